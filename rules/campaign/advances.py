"""C13 to C17: Oaths, and the Advances that they bring."""

from dataclasses import replace

from rules.campaign.records import HIGHEST, STATS, Advance, CampaignEvent, Character, Stat
from rules.play.overrides.corrections import RefusedError
from rules.table.words import plain, tidy

Done = tuple[Character, str]

_ROWS: dict[int, tuple[Stat, Stat]] = {5: ("S", "A"), 6: ("WS", "BS"), 7: ("I", "Ld"), 8: ("WS", "BS"), 9: ("W", "T")}


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise RefusedError(otherwise)


def below_limit(who: Character) -> list[Stat]:
    """C16: limits count from the norm."""
    return [stat for stat in STATS if who.stats[stat] < min(who.norm[stat] + who.limits[stat], HIGHEST)]


def swear(who: Character, deed: CampaignEvent) -> Done:
    require(not who.shirked, f"{who.name} has shirked an Oath, and may never swear another (C14).")
    require(not who.oath, f"{who.name} already has an Oath pending (C13).")
    require(tidy(deed.text), "Say what the Oath is.")
    who, said = replace(who, oath=tidy(deed.text), owed="roll"), f"Swears: {tidy(deed.text)} (C13)."
    again = who.forfeited
    if deed.options.retry_same_advance and again and (not again.stat or again.stat in below_limit(who)):
        who, gained = _gain(who, again)
        return who, f"{said} {gained}"
    return who, said


def roll_advance(who: Character, deed: CampaignEvent) -> Done:
    """C15: two dice for the row, and one for the column. C16: at a limit take the other, and then any."""
    require(who.owed == "roll", "No Advance is owed.")
    total, open_ = sum(deed.faces[:2]), below_limit(who)
    said = f"Rolls {total}{f', then {deed.faces[2]},' * (total in _ROWS)} for an Advance (C15)."
    if total not in _ROWS or not open_:
        return replace(who, owed="rule"), said
    if not (row := [stat for stat in _ROWS[total][:: 1 if deed.faces[2] <= 3 else -1] if stat in open_]):
        return replace(who, owed="characteristic"), said
    who, gained = _gain(who, Advance(row[0]))
    return who, f"{said} {gained}"


def choose_advance(who: Character, deed: CampaignEvent) -> Done:
    if who.owed == "characteristic":
        stat = next((stat for stat in below_limit(who) if stat == deed.text), None)
        require(stat, "Choose a characteristic that is below its limit (C16).")
        return _gain(who, Advance(stat))
    require(who.owed == "rule", "No Advance is owed.")
    require(tidy(deed.text), "Name the special rule.")
    require(
        all(plain(each.rule) != plain(deed.text) for each in who.advances), f"{who.name} already has that rule (C17)."
    )
    return _gain(who, Advance(None, tidy(deed.text), tidy(deed.detail)))


def _gain(who: Character, advance: Advance) -> Done:
    who = replace(who, owed="", sworn_for=advance, forfeited=None, advances=(*who.advances, advance))
    if advance.stat:
        wounds = who.wounds + (advance.stat == "W" and who.condition == "fit")
        who = replace(who, stats={**who.stats, advance.stat: who.stats[advance.stat] + 1}, wounds=wounds)
    return who, f"Gains {advance}."


def end_oath(who: Character, deed: CampaignEvent) -> Done:
    """C14: a failed or shirked Oath takes back exactly its own Advance."""
    require(who.oath, "No Oath is pending.")
    require(deed.text in ("fulfilled", "failed", "shirked"), "An Oath is fulfilled, failed or shirked.")
    require(deed.text != "fulfilled" or not who.owed, "Finish its Advance first.")
    advance, said = who.sworn_for, f"Has {deed.text} the Oath: {who.oath} (C14)."
    who = replace(who, oath="", owed="", sworn_for=None, shirked=deed.text == "shirked")
    if deed.text == "fulfilled" or not advance:
        return who, said
    who = replace(who, advances=who.advances[:-1], forfeited=advance)
    if advance.stat:
        wounds = max(who.wounds - (advance.stat == "W"), min(who.wounds, 1))
        who = replace(who, stats={**who.stats, advance.stat: max(who.stats[advance.stat] - 1, 0)}, wounds=wounds)
    return who, f"{said} Loses {advance}."
