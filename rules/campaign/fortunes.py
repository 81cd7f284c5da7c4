"""C3 to C12: tests, casualties and Fate."""

from dataclasses import replace

from rules.campaign.advances import Result, require
from rules.campaign.records import STATS, CampaignEvent, Character, Condition
from rules.table.words import listed, tidy

# For each ruling: the conditions that allow it, the condition that follows, and the sentence.
_RULINGS: dict[str, tuple[tuple[Condition, ...], Condition, str]] = {
    "rescue": (("lost",), "casualty", "Is brought home (C7)."),
    "lose": (("casualty",), "lost", "Is lost (C7)."),
    "die": (("lost", "dying", "casualty"), "dead", "Dies (C6)."),
}


def starting_fate(face: int) -> int:
    """C9: the Fate that a new character gets for a roll of the die."""
    return 1 + face // 2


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


def fall(who: Character, event: CampaignEvent) -> Result:
    """C7: record a casualty. The event's `number` says whether it is brought home, and its `text` why."""
    require(who.condition == "fit", f"{who.name} is not in the field.")
    return replace(who, wounds=0, condition="casualty" if event.number else "lost"), f"Falls. {event.text} (C7)."


def record_ruling(who: Character, event: CampaignEvent) -> Result:
    """C7: record a rescue, a loss or a death, as the Referee rules."""
    allowed_from, condition, sentence = _RULINGS[event.do]
    require(who.condition in allowed_from, f"{who.name} is {who.condition}.")
    return replace(who, condition=condition), sentence


def recover(who: Character, event: CampaignEvent) -> Result:
    """C6: a casualty's Toughness test. One who fails is dying, until a re-roll, burnt Fate or a ruling."""
    require(who.condition == "casualty", f"{who.name} is not a casualty that has been brought home.")
    flat = event.options.recovery
    lives = event.faces[0] >= flat if flat else passes(who.stats["T"], 0, event.faces)
    sentence = f"Rolls {event.faces[0]} to recover, and {'recuperates' if lives else 'fails'} (C6)."
    return replace(who, condition="recuperating" if lives else "dying"), sentence


def spend(who: Character, event: CampaignEvent) -> Result:
    """C10: spend a point of Fate on a re-roll."""
    require(event.options.fate and who.fate, f"{who.name} has no Fate to spend (C10).")
    return replace(who, fate=who.fate - 1), f"Spends Fate to re-roll: {event.text} (C10)."


def can_burn(who: Character, event: CampaignEvent) -> bool:
    return event.options.fate and bool(who.fate if event.options.burn_needs_unspent else who.most_fate)


def burn(who: Character, event: CampaignEvent) -> Result:
    """C11: burn a point of Fate, even a spent one. The character lives, and takes no further part in that battle."""
    require(can_burn(who, event), f"{who.name} has no Fate to burn (C11).")
    unspent = who.fate - 1 if event.options.burn_needs_unspent else who.fate
    most_fate = who.most_fate - 1
    who = replace(who, fate=min(unspent, most_fate), most_fate=most_fate, condition="recuperating", wounds=0)
    return who, "Burns Fate, and lives (C11)."


def award(who: Character, event: CampaignEvent) -> Result:
    return replace(who, fate=who.fate + 1, most_fate=who.most_fate + 1), "Is awarded a point of Fate (C12)."


def refresh(who: Character, event: CampaignEvent) -> Result:
    return replace(who, fate=who.most_fate), "Regains its spent Fate (C12)."


def new_session(who: Character, event: CampaignEvent) -> Result:
    """Begin a game night. C8: recuperation restores all but lingering wounds. C12: spent Fate returns."""
    heals = who.condition in ("fit", "recuperating")
    wounds = max(who.stats["W"] - len(who.lingering), 0) if heals else who.wounds
    sentence = "A new game night."
    if who.condition == "recuperating":
        sentence += " Has recuperated (C8)."
    return replace(who, fate=who.most_fate, wounds=wounds, condition="fit" if heals else who.condition), sentence


def linger(who: Character, event: CampaignEvent) -> Result:
    """C8: add a lingering wound."""
    require(tidy(event.text), "Say what caused the wound.")
    require(len(who.lingering) < who.stats["W"], "It has no more wounds to lose.")
    who = replace(who, lingering=(*who.lingering, tidy(event.text)), wounds=max(who.wounds - 1, 0))
    return who, f"Has a lingering wound: {tidy(event.text)} (C8)."


def cure(who: Character, event: CampaignEvent) -> Result:
    """C8: remove a lingering wound."""
    require(event.text in who.lingering, "It has no such wound.")
    lingering = list(who.lingering)
    lingering.remove(event.text)
    wounds = who.wounds + 1 if who.condition == "fit" else who.wounds
    who = replace(who, lingering=tuple(lingering), wounds=min(wounds, who.stats["W"]))
    return who, f"Is cured of: {event.text} (C8)."
