"""C9 to C12: gaining, spending and burning Fate."""

from dataclasses import replace

from rules.campaign.advances import Result, require
from rules.campaign.records import CampaignEvent, Character


def starting_fate(face: int) -> int:
    """C9: the Fate that a new character gets for a roll of the die."""
    return 1 + face // 2


def spend(who: Character, event: CampaignEvent) -> Result:
    """C10: spend a point of Fate on a re-roll."""
    require(event.options.fate and who.fate, f"{who.name} has no Fate to spend.")
    return replace(who, fate=who.fate - 1), f"Spends Fate to re-roll: {event.text} (C10)."


def is_safe(who: Character) -> bool:
    """C11: whether it has no death to avert. Only a new burn is refused for that, so that older sheets stand."""
    return who.condition == "recuperating"


def can_burn(who: Character, event: CampaignEvent) -> bool:
    return _has_fate_to_burn(who, event) and not is_safe(who)


def _has_fate_to_burn(who: Character, event: CampaignEvent) -> bool:
    return event.options.fate and bool(who.fate if event.options.burn_needs_unspent else who.most_fate)


def burn(who: Character, event: CampaignEvent) -> Result:
    """C11: burn a point of Fate, even a spent one. The character lives, and takes no further part in that battle."""
    require(_has_fate_to_burn(who, event), f"{who.name} has no Fate to burn.")
    unspent = who.fate - 1 if event.options.burn_needs_unspent else who.fate
    most_fate = who.most_fate - 1
    who = replace(who, fate=min(unspent, most_fate), most_fate=most_fate, condition="recuperating", wounds=0)
    return who, "Burns Fate, and lives (C11)."


def award(who: Character, event: CampaignEvent) -> Result:
    return replace(who, fate=who.fate + 1, most_fate=who.most_fate + 1), "Is awarded a point of Fate (C12)."


def refresh(who: Character, event: CampaignEvent) -> Result:
    return replace(who, fate=who.most_fate), "Regains its spent Fate (C12)."
