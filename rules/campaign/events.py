"""Working out a character's record by replaying its campaign events."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from rules.campaign import advances, casualties, characteristics, fate
from rules.campaign.advances import Result, require
from rules.campaign.records import LIMITS, STATS, CampaignEvent, Character
from rules.play.overrides.corrections import RefusedError
from rules.table.words import counted, quoted, tidy


def _edit(who: Character, event: CampaignEvent) -> Result:
    require(tidy(event.text), "Give the character a name.")
    stats = {**who.stats, **event.stats}
    changed = replace(
        who,
        name=tidy(event.text),
        model=tidy(event.detail),
        norm={**who.norm, **event.norm},
        stats=stats,
        limits={**who.limits, **event.limits},
    )
    return replace(changed, wounds=min(max(event.number, 0), stats["W"])), "Its record is edited (C1)."


_HANDLERS: dict[str, Callable[[Character, CampaignEvent], Result]] = {
    "edit": _edit,
    "test": characteristics.take_test,
    "fall": casualties.fall,
    **dict.fromkeys(("rescue", "lose", "die"), casualties.record_ruling),
    "recover": casualties.recover,
    "spend": fate.spend,
    "burn": fate.burn,
    "award": fate.award,
    "refresh": fate.refresh,
    "session": casualties.new_session,
    "linger": casualties.linger,
    "cure": casualties.cure,
    "swear": advances.swear,
    "advance": advances.roll_advance,
    "choose": advances.choose_advance,
    "oath": advances.end_oath,
}


def dice_for(who: Character | None, event: CampaignEvent) -> int:
    """How many dice the event needs."""
    if event.do in ("reroll", "support"):
        return len(who.last_roll.faces) if who and who.last_roll else 0
    if event.do == "test":
        return 2 if event.text == "Ld" else 1
    return {"create": 1, "recover": 1, "advance": 3}.get(event.do, 0)


def faces_for(who: Character | None, event: CampaignEvent) -> tuple[int, ...]:
    """The real dice that a player gave, as they are stored. C15: an Advance may need no third die."""
    rolled = who.last_roll if who and event.do == "reroll" else event
    if not (rolled and rolled.do == "advance" and event.faces) or len(event.faces) == 3:
        return event.faces
    require(len(event.faces) == 2, "An Advance takes two dice, and a third if they come to 5 to 9.")
    total = sum(event.faces)
    require(not advances.needs_third_die(total), f"An Advance of {total} needs a third die. Roll it, and add it.")
    return (*event.faces, 1)  # never read


def after(who: Character | None, event: CampaignEvent) -> Character:
    """The character as the event leaves it. Raises `RefusedError` for an event that the rules do not allow."""
    dice = dice_for(who, event)
    require(len(event.faces) == dice, f"This takes {counted(dice, 'die', 'dice')}, not {len(event.faces)}.")
    if not who:
        return _created(event)
    require(who.condition != "dead" or event.do == "edit", f"{who.name} is dead.")
    if event.do in ("reroll", "support"):
        return _rerolled(who, event)
    require(event.do in _HANDLERS, f"There is no deed {quoted(event.do)}.")
    before = replace(who, last_roll=None, stood=None)
    changed, sentence = _HANDLERS[event.do](before, event)
    rerollable = event.faces and (event.do != "advance" or event.options.fate_rerolls_advances)
    return replace(
        changed,
        history=(*changed.history, sentence),
        last_roll=event if rerollable else None,
        stood=before if rerollable else None,
    )


def _created(event: CampaignEvent) -> Character:
    require(event.do == "create", "There is no such character.")
    require(
        tidy(event.text) and set(event.norm) == set(STATS), "A character needs a name and all eight characteristics."
    )
    stats = {**event.norm, **event.stats}
    points = fate.starting_fate(event.faces[0]) if event.options.fate else 0
    if points:
        sentence = f"Joins the campaign, with {points} Fate from a roll of {event.faces[0]} (C9)."
    else:
        sentence = "Joins the campaign (C1)."
    return Character(
        id=event.who,
        name=tidy(event.text),
        model=tidy(event.detail),
        norm=event.norm,
        stats=stats,
        limits={**LIMITS, **event.limits},
        wounds=stats["W"],
        fate=points,
        most_fate=points,
        history=(sentence,),
    )


def _rerolled(who: Character, event: CampaignEvent) -> Character:
    """The character with its last roll made again.

    C10: every die is rolled again, and no roll is re-rolled twice by any means. C6: support's re-roll is free.
    """
    if not (who.last_roll and who.stood):
        raise RefusedError("That roll stands.")
    before = replace(who.stood, history=who.history)
    if event.do == "support":
        require(who.last_roll.do == "recover", "Support re-rolls only a recovery.")
        before = replace(before, history=(*before.history, "Support gives a re-roll (C6)."))
    else:
        before = after(before, CampaignEvent("spend", who.id, "its last roll", options=event.options))
    again = after(before, replace(who.last_roll, faces=event.faces))
    return again if event.options.fate_chain else replace(again, last_roll=None, stood=None)


def characters(events: Iterable[CampaignEvent]) -> dict[str, Character]:
    """Every character, by id. An event that rested on one that has since been undone is passed over."""
    found: dict[str, Character] = {}
    for event in events:
        with suppress(RefusedError):
            found[event.who] = after(found.get(event.who), event)
    return found


def histories(events: Iterable[CampaignEvent]) -> dict[str, list[CampaignEvent]]:
    """Each character's events, by its id. The options' are under the empty id."""
    found: dict[str, list[CampaignEvent]] = {}
    for event in events:
        found.setdefault(event.who, []).append(event)
    return found


def shared_start(one: Sequence[CampaignEvent], other: Sequence[CampaignEvent]) -> int:
    """How many events two histories have in common before they part."""
    pairs = list(zip(one, other, strict=False))
    return next((number for number, (a, b) in enumerate(pairs) if a != b), len(pairs))
