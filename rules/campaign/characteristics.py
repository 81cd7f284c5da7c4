"""C3 to C5: tests of a characteristic or of a chance."""

from rules.campaign.advances import Result, require
from rules.campaign.records import STATS, CampaignEvent, Character
from rules.table.words import listed


def passes(value: int, modifier: int, faces: tuple[int, ...]) -> bool:
    """Whether the dice pass a test of a characteristic.

    C4: at or below it; a 6 fails and a 1 passes, but not for a characteristic of 0. C5: so does a double 1.
    """
    if len(faces) == 1 and (faces[0] == 6 or not value):
        return False
    return bool(value) and (sum(faces) == len(faces) or sum(faces) <= value + modifier)


def take_test(who: Character, event: CampaignEvent) -> Result:
    """Test a characteristic. C3: with no characteristic, `number` is the chance that the Referee names."""
    if stat := next((stat for stat in STATS if stat == event.text), None):
        value = who.wounds if stat == "W" else who.stats[stat]
        passed = passes(value, event.number, event.faces)
        what = f"{stat} {value}{event.number:+}" if event.number else f"{stat} {value}"
    else:
        require(
            event.text == "chance" and 2 <= event.number <= 6, "Choose a characteristic, or a chance from 2+ to 6+."
        )
        passed, what = event.faces[0] >= event.number, f"a {event.number}+ chance"
    rule = {"Ld": "C5", None: "C3"}.get(stat, "C4")
    return who, f"{'Passes' if passed else 'Fails'} a test of {what} with {listed(event.faces)} ({rule})."
