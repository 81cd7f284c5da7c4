"""C13 to C17: Oaths, and the Advances that they bring."""

from dataclasses import replace

from rules.campaign.records import HIGHEST, STATS, Advance, CampaignEvent, Character, Stat
from rules.play.overrides.corrections import RefusedError
from rules.table.words import plain, tidy

# The character after an event, and the sentence for its history.
Result = tuple[Character, str]

_ROWS: dict[int, tuple[Stat, Stat]] = {5: ("S", "A"), 6: ("WS", "BS"), 7: ("I", "Ld"), 8: ("WS", "BS"), 9: ("W", "T")}


def require(holds: object, otherwise: str) -> None:
    """Raise `RefusedError`, saying `otherwise`, unless the condition holds."""
    if not holds:
        raise RefusedError(otherwise)


def below_limit(who: Character) -> list[Stat]:
    """The characteristics that can still be improved. C16: limits count from the norm."""
    return [stat for stat in STATS if who.stats[stat] < min(who.norm[stat] + who.limits[stat], HIGHEST)]


def needs_third_die(total: int) -> bool:
    """C15: whether this row of the table of Advances has two results."""
    return total in _ROWS


def swear(who: Character, event: CampaignEvent) -> Result:
    """C13: swear an Oath, which brings an Advance."""
    require(not who.shirked, f"{who.name} has shirked an Oath, and may never swear another.")
    require(not who.oath, f"{who.name} already has an Oath pending.")
    require(tidy(event.text), "Say what the Oath is.")
    who = replace(who, oath=tidy(event.text), owed="roll")
    sentence = f"Swears: {who.oath} (C13)."
    forfeited = who.forfeited
    if event.options.retry_same_advance and forfeited and (not forfeited.stat or forfeited.stat in below_limit(who)):
        who, gained = _gain(who, forfeited)
        return who, f"{sentence} {gained}"
    return who, sentence


def roll_advance(who: Character, event: CampaignEvent) -> Result:
    """Roll on the table of Advances.

    C15: two dice for the row, and one for the column. C16: at a limit take the other, and then any.
    """
    require(who.owed == "roll", "No Advance is owed.")
    total, column, improvable = sum(event.faces[:2]), event.faces[2], below_limit(who)
    rolled = f"{total}, then {column}," if total in _ROWS else str(total)
    sentence = f"Rolls {rolled} for an Advance (C15)."
    if total not in _ROWS or not improvable:
        return replace(who, owed="rule"), sentence
    in_order = _ROWS[total] if column <= 3 else _ROWS[total][::-1]
    if not (row := [stat for stat in in_order if stat in improvable]):
        return replace(who, owed="characteristic"), sentence
    who, gained = _gain(who, Advance(row[0]))
    return who, f"{sentence} {gained}"


def choose_advance(who: Character, event: CampaignEvent) -> Result:
    """Take the characteristic or special rule that the player names, when the roll left a choice."""
    if who.owed == "characteristic":
        stat = next((stat for stat in below_limit(who) if stat == event.text), None)
        require(stat, "Choose a characteristic that is below its limit.")
        return _gain(who, Advance(stat))
    require(who.owed == "rule", "No Advance is owed.")
    require(tidy(event.text), "Name the special rule.")
    require(all(plain(each.rule) != plain(event.text) for each in who.advances), f"{who.name} already has that rule.")
    return _gain(who, Advance(None, tidy(event.text), tidy(event.detail)))


def _gain(who: Character, advance: Advance) -> Result:
    who = replace(who, owed="", sworn_for=advance, forfeited=None, advances=(*who.advances, advance))
    if advance.stat:
        wounds = who.wounds + 1 if advance.stat == "W" and who.condition == "fit" else who.wounds
        who = replace(who, stats={**who.stats, advance.stat: who.stats[advance.stat] + 1}, wounds=wounds)
    return who, f"Gains {advance}."


def end_oath(who: Character, event: CampaignEvent) -> Result:
    """Settle the pending Oath. C14: a failed or shirked Oath takes back exactly its own Advance."""
    require(who.oath, "No Oath is pending.")
    require(event.text in ("fulfilled", "failed", "shirked"), "An Oath is fulfilled, failed or shirked.")
    require(event.text != "fulfilled" or not who.owed, "Finish its Advance first.")
    advance, sentence = who.sworn_for, f"Has {event.text} the Oath: {who.oath} (C14)."
    who = replace(who, oath="", owed="", sworn_for=None, shirked=event.text == "shirked")
    if event.text == "fulfilled" or not advance:
        return who, sentence
    who = replace(who, advances=who.advances[:-1], forfeited=advance)
    if advance.stat:
        wounds = who.wounds - 1 if advance.stat == "W" and who.wounds > 1 else who.wounds
        who = replace(who, stats={**who.stats, advance.stat: max(who.stats[advance.stat] - 1, 0)}, wounds=wounds)
    return who, f"{sentence} Loses {advance}."
