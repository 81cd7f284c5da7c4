"""Working a character out from its deeds."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from rules.campaign import advances, fortunes
from rules.campaign.advances import Done, require
from rules.campaign.records import LIMITS, STATS, CampaignEvent, Character
from rules.play.overrides.corrections import RefusedError
from rules.table.words import quoted, tidy


def _edit(who: Character, deed: CampaignEvent) -> Done:
    require(tidy(deed.text), "Give the character a name.")
    stats = {**who.stats, **deed.stats}
    changed = replace(
        who,
        name=tidy(deed.text),
        model=tidy(deed.detail),
        norm={**who.norm, **deed.norm},
        stats=stats,
        limits={**who.limits, **deed.limits},
    )
    return replace(changed, wounds=min(max(deed.number, 0), stats["W"])), "Its record is edited (C1)."


_DEEDS: dict[str, Callable[[Character, CampaignEvent], Done]] = {
    "edit": _edit,
    "test": fortunes.take_test,
    "fall": fortunes.fall,
    **dict.fromkeys(("rescue", "lose", "die"), fortunes.referee),
    "recover": fortunes.recover,
    "spend": fortunes.spend,
    "burn": fortunes.burn,
    "award": fortunes.award,
    "refresh": fortunes.refresh,
    "session": fortunes.new_session,
    "linger": fortunes.linger,
    "cure": fortunes.cure,
    "swear": advances.swear,
    "advance": advances.roll_advance,
    "choose": advances.choose_advance,
    "oath": advances.end_oath,
}


def dice_for(who: Character | None, deed: CampaignEvent) -> int:
    if deed.do in ("reroll", "support"):
        return len(who.last_roll.faces) if who and who.last_roll else 0
    return {"create": 1, "recover": 1, "advance": 3, "test": 1 + (deed.text == "Ld")}.get(deed.do, 0)


def after(who: Character | None, deed: CampaignEvent) -> Character:
    """It raises `RefusedError` for a deed that the rules do not allow."""
    require(len(deed.faces) == dice_for(who, deed), f"This takes {dice_for(who, deed)} dice.")
    if not who:
        return _created(deed)
    require(who.condition != "dead" or deed.do == "edit", f"{who.name} is dead.")
    if deed.do in ("reroll", "support"):
        return _rerolled(who, deed)
    require(deed.do in _DEEDS, f"There is no deed {quoted(deed.do)}.")
    stood = replace(who, last_roll=None, stood=None)
    changed, said = _DEEDS[deed.do](stood, deed)
    rerollable = deed.faces and (deed.do != "advance" or deed.options.fate_rerolls_advances)
    return replace(
        changed,
        history=(*changed.history, said),
        last_roll=deed if rerollable else None,
        stood=stood if rerollable else None,
    )


def _created(deed: CampaignEvent) -> Character:
    require(deed.do == "create", "There is no such character.")
    require(tidy(deed.text) and set(deed.norm) == set(STATS), "A character needs a name and all eight characteristics.")
    stats, fate = {**deed.norm, **deed.stats}, fortunes.starting_fate(deed.faces[0]) * deed.options.fate
    said = (
        f"Joins the campaign, with {fate} Fate from a roll of {deed.faces[0]} (C9)."
        if fate
        else "Joins the campaign (C1)."
    )
    return Character(
        deed.who,
        tidy(deed.text),
        tidy(deed.detail),
        deed.norm,
        stats,
        {**LIMITS, **deed.limits},
        stats["W"],
        fate,
        fate,
        history=(said,),
    )


def _rerolled(who: Character, deed: CampaignEvent) -> Character:
    """C10: every die is rolled again, and no roll is re-rolled twice by any means. C6: support's re-roll is free."""
    if not (who.last_roll and who.stood):
        raise RefusedError("That roll stands (C10).")
    before = replace(who.stood, history=who.history)
    if deed.do == "support":
        require(who.last_roll.do == "recover", "Support re-rolls only a recovery (C6).")
        before = replace(before, history=(*before.history, "Support gives a re-roll (C6)."))
    else:
        before = after(before, CampaignEvent("spend", who.id, "its last roll", options=deed.options))
    again = after(before, replace(who.last_roll, faces=deed.faces))
    return again if deed.options.fate_chain else replace(again, last_roll=None, stood=None)


def characters(deeds: Iterable[CampaignEvent]) -> dict[str, Character]:
    """A deed that rested on one that has since been undone is passed over."""
    found: dict[str, Character] = {}
    for deed in deeds:
        with suppress(RefusedError):
            found[deed.who] = after(found.get(deed.who), deed)
    return found
