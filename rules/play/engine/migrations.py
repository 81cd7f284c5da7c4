"""Migrations: bringing a game's stored state up from any released version to today's.

They work on plain JSON and import no task or state class, so that those can change. After changing what is stored,
extend the last migration, or add one if that is released, and run `python -m scripts.state_schema`.
"""

import re
from collections.abc import Callable
from typing import Any

from rules.table.errors import TablesightError

Stored = dict[str, Any]


class NewerVersionError(TablesightError):
    """A stored game comes from a later release. It is not damaged."""

    def __init__(self, what: str = "This game") -> None:
        super().__init__(f"{what} was made by a newer Tablesight, and has been left as it is. Upgrade to open it.")


# Version 1 never judged a shot again once it was chosen, which is what these say.
_ALLOWED_AT_VERSION_2 = {
    ("simple", "roll-to-hit"): ("shooter_forced", "target_forced"),
    ("ancients", "choose-target"): ("forced",),
    ("ancients", "shoot"): ("shooter_forced",),
    ("skirmish", "choose-target"): ("forced",),
    ("skirmish", "fire"): ("shooter_forced",),
}


def _to_version_2(game: str, state: Stored) -> None:
    """Tasks go by tags in place of class names, two keys have plainer names, and the question has a type."""
    state["overrides"] = state.pop("word")
    state["covered"], state["vanished"] = {}, {}
    state["gentle"], state["shuffle"] = [], 0
    state["camera_dice"], state["plain_roll"], state["plain_roller"] = [], None, None
    state["table_dice"] = {"lying": [], "gone": [], "recalled": [], "throws": 0, "rolls": 0, "symbols": {}}
    state["table_dice"] |= {"asked": None, "full_at": None, "followed": False}
    state["learning"] = dict.fromkeys(("stage", "unit", "lesson", "latest"))
    state["learning"] |= {"looping": False, "orders": 0, "unfinished": [], "reserves": [], "declined": False}
    state["numbering"], state["unsure"], state["identified"] = {}, [], []
    state["labels"] = {key: {} for key in ("said", "replaced", "placed", "doubted")}
    state["labels"] |= {"ignored": [], "replaced_at": 0, "singly": None}
    state["trails"], state["guessed"] = {}, []
    for given in state["overrides"]["given"].values():
        given["tag_height"] = None
    for checkpoint in state["checkpoints"]:
        checkpoint["rerolled"] = False
    for holder in (state, *state["checkpoints"]):
        holder["rules_state"] = holder.pop("books") | ({"guessed": []} if game == "free" else {})
        holder["stack"] = [_task_at_version_2(game, name, fields) for name, fields in holder["stack"]]
        if game == "free":
            _score_at_version_2(holder)
            holder["rules_state"]["goals"] = {}
            holder["rules_state"]["habits"] = {
                "weapon": {},
                "ticked": {},
                "given": {},
                "inflicted": [],
                "dismissed": [],
            }
            holder["rules_state"]["progress"] = {"phase": 0, "acted": [], "drawn": True, "seed": None}
            holder["rules_state"]["marked"] = {"conditions": {}, "moves": {}, "joined": {}}
    if state["outcome"]:
        state["outcome"]["score"] = {}  # the first step takes it from the stored places
    if state["question"]:
        state["question"]["type"] = _question_type_at_version_2(state["question"], state["stack"])
        state["question"]["thrown"] = None
        for choice in state["question"]["choices"]:
            choice["look"] = "button"
        if state["question"]["dice"]:
            state["question"]["dice"]["sides"] = 6


def _score_at_version_2(holder: Stored) -> None:
    """Free play's totals begin its ledger, and the scoring at a turn's end is a task of its own."""
    rules_state, stack = holder["rules_state"], []
    undated = {"round": 0, "turn_of": None, "track": "other", "reason": "", "at": None, "cap": ""}
    rules_state["opening"] = None
    totals = rules_state.pop("points").items()
    rules_state["ledger"] = [undated | {"side": side, "earned": total, "points": total} for side, total in totals]
    for tag, fields in holder["stack"]:
        stack.append([tag, fields])
        if tag == "end-turn":
            # A mission scored at just one of these, so naming them all scores it once.
            ends = {"turn-end": rules_state["order"][rules_state["turn"]], "round-end": None, "game-end": None}
            moments = [{"kind": kind, "side": side, "phase": ""} for kind, side in ends.items()]
            stack.append(["score-objectives", {"moments": moments if fields.pop("scoring") else []}])
    holder["stack"] = stack


def _task_at_version_2(game: str, class_name: str, fields: Stored) -> list[Any]:
    tag = re.sub(r"(?<=.)([A-Z])", r"-\1", class_name).lower()
    match game, tag:
        case "simple", "roll-off":
            rolls = [] if fields["first_roll"] is None else [fields["first_roll"]]
            return [tag, {"rolls": rolls, "again": fields["again"], "winner": None}]
        case "simple", "choose-first":
            return ["roll-off", {"rolls": [], "again": False, "winner": fields["winner"]}]
        case "crossover", "roll-off":
            return [tag, {"rolls": fields["rolls"], "again": False, "winner": None}]
        case "crossover", "declare":
            return [tag, fields | {"orders": fields["orders"] | {"shares": []}, "sharing": None}]
        case "crossover", "volley":
            unbatched = {"done": 0, "made": 0, "waiting": 0, "saver": "", "just_one": False, "is_split": False}
            return [tag, fields | unbatched | {"kinds": [""] * len(fields["blows"])}]
        case "crossover", "suffer" | "lift":
            return [tag, fields | {"kinds": []}]
    return [tag, fields | dict.fromkeys(_ALLOWED_AT_VERSION_2.get((game, tag), ()), True)]


def _question_type_at_version_2(question: Stored, stack: list[list[Any]]) -> str:
    if question["prompt"] == "The table has changed":
        return "put-back"
    if question["kind"] == "call":
        return "close-call"
    if question["kind"] == "wait":
        return "wait"
    tag: str = stack[-1][0]
    return "choose-first" if (tag, question["kind"]) == ("roll-off", "pick") else tag


# Each brings a state up one version, in place. A released one is never edited.
_MIGRATIONS: tuple[Callable[[str, Stored], None], ...] = (_to_version_2,)
VERSION = len(_MIGRATIONS) + 1
LAST_RELEASED = 1  # a release sets this to VERSION, which freezes that version's schema snapshot


def migrated(game: str, state: Stored) -> Stored:
    """The state of this game at today's version. It raises `NewerVersionError`, or `ValueError` for no version."""
    version = state["version"]
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"{version!r} is no version")
    if version > VERSION:
        raise NewerVersionError
    for migrate in _MIGRATIONS[version - 1 :]:
        migrate(game, state)
    return state


def migrated_event(event: Stored) -> Stored:
    """An event as it is stored today. Version 1 had no types, so most of its events take their kind as their type."""
    if "type" in event:
        return event
    if event["kind"] == "roll":
        dice = {"dice": event["dice"] | {"sides": 6}} if event.get("dice") else {}
        return event | dice | {"type": "roll", "data": _roll_data(event["text"])}
    if event["kind"] == "override" and event["text"].startswith("Re-roll of "):
        return event | {"type": "roll-taken-back", "data": {}}
    return event | {"type": {"end": "game-ended", "undo": "undone"}.get(event["kind"], event["kind"]), "data": {}}


def _roll_data(text: str) -> Stored:
    """What a roll's sentence in version 1 tells. The type of its question was not kept."""
    label = text.rpartition(": ")[0]
    dice = re.search(r", with (\d+) re-rolled$", label)
    if dice:
        label = label[: dice.start()]
    what = label.removesuffix(", re-rolled")
    return {"what": what, "question": "", "rerolled": what != label, "dice_rerolled": int(dice[1]) if dice else 0}
