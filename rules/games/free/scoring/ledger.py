"""The ledger: every point that is scored goes through it."""

from dataclasses import replace

from rules.games.free.scoring.caps import capped
from rules.games.free.scoring.record import Entry, MomentKind, Track
from rules.games.free.state import FreeStep, FreeView
from rules.play.control import leader
from rules.play.engine.events import Fact, Outcome
from rules.table.words import counted

_BY_HAND = "By hand"


def new_entry(view: FreeView, side: str, track: Track, points: int, reason: str, at: MomentKind) -> Entry:
    """An entry for points that are won now, before any cap."""
    turn_of = side if view.table.rules.order.has_activations else view.rules_state.active
    is_in_a_turn = at not in ("round-start", "round-end", "game-end")
    return Entry(view.rules_state.round, turn_of if is_in_a_turn else None, side, track, points, points, reason, at)


def award(
    step: FreeStep, side: str, track: Track, points: int, reason: str, at: MomentKind = "turn-end", **data: Fact
) -> int:
    """Give a side points `at` a moment of this round, and log it with `data`. Returns how many the caps let count.

    The `reason` begins the log's sentence, such as "Red holds Hill and Ford".
    """
    ledger = step.rules_state.ledger
    entry = capped(new_entry(step, side, track, points, reason, at), ledger, step.table)
    step.update(ledger=(*ledger, entry))
    total = step.rules_state.points[side]
    cut = f", cut to {entry.points} by the cap of {entry.cap}" if entry.cap else ""
    text = f"{reason}: {counted(points, 'point')}{cut}, now {total}."
    step.log(text, kind="ruling", side=side, type="points-scored", points=entry.points, total=total, **data)
    return entry.points


def set_total(step: FreeStep, side: str, total: int) -> None:
    """Make a side's score what the players say. The difference is neither main nor side, so no cap cuts it."""
    rules_state = step.rules_state
    if change := total - rules_state.points.get(side, 0):
        step.update(
            ledger=(*rules_state.ledger, Entry(rules_state.round, None, side, "other", change, change, _BY_HAND))
        )


def set_box(step: FreeStep, side: str, track: Track, round_: int | None, points: int) -> None:
    """Make a box of the score sheet what the players say, as far as the caps allow. No round is the battle's end."""
    ledger, box = step.rules_state.ledger, (side, track, round_)
    had = sum(each.points for each in ledger if each.box == box)
    if not (change := points - had):
        return
    at: MomentKind | None = None if round_ else "game-end"
    entry = Entry(round_ or step.rules_state.round, None, side, track, change, change, _BY_HAND, at)
    entry = capped(entry, ledger, step.table)
    if change < 0:  # the box is now as the players want it, so it has no claim left on what a cap cut from it
        ledger = tuple(replace(each, earned=each.points, cap="") if each.box == box else each for each in ledger)
    step.update(ledger=(*ledger, entry))
    if entry.cap:
        cut = f"{counted(change, 'point')} by hand to {entry.points}"
        text = f"The cap of {entry.cap} cuts {step.table.side_name(side)}'s {cut}."
        step.log(text, kind="warning", side=side, type="points-capped", points=entry.points, earned=change)
    if change < 0:
        _give_back_cuts(step, side)


def _give_back_cuts(step: FreeStep, side: str) -> None:
    """Count the points that a cap had cut, wherever a correction has made room for them."""
    ledger, before = list(step.rules_state.ledger), step.rules_state.points[side]
    for number, entry in enumerate(ledger):
        if entry.side == side and entry.cap:
            again = capped(entry, ledger[:number] + ledger[number + 1 :], step.table)
            ledger[number] = again if again.points > entry.points else entry
    step.update(ledger=tuple(ledger))
    total = step.rules_state.points[side]
    if regained := total - before:
        text = f"{step.table.side_name(side)} regains {counted(regained, 'point')} lost to a cap, now {total}."
        step.log(text, side=side, type="points-regained", points=regained, total=total)


def outcome(view: FreeView) -> Outcome:
    """The result that the points give."""
    points = {side: view.rules_state.points.get(side, 0) for side in view.table.sides}
    winner = leader({side: each - min(points.values()) for side, each in points.items()})
    scores = " to ".join(map(str, sorted(points.values(), reverse=True)))
    reason = f"{view.table.side_name(winner)} wins on points, {scores}." if winner else f"A draw on points, {scores}."
    return Outcome(winner, reason, points)
