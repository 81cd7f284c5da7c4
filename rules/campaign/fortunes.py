"""C3 to C12: tests, casualties and Fate."""

from dataclasses import replace

from rules.campaign.advances import Done, require
from rules.campaign.records import STATS, CampaignEvent, Character
from rules.table.words import listed, tidy


def starting_fate(face: int) -> int:
    """C9."""
    return 1 + face // 2


def passes(value: int, modifier: int, faces: tuple[int, ...]) -> bool:
    """C4: at or below it; a 6 fails and a 1 passes, but not for a characteristic of 0. C5: so does a double 1."""
    if len(faces) == 1 and (faces[0] == 6 or not value):
        return False
    return bool(value) and (sum(faces) == len(faces) or sum(faces) <= value + modifier)


def take_test(who: Character, deed: CampaignEvent) -> Done:
    """C3: with no characteristic, `number` is the chance that the Referee names."""
    if stat := next((stat for stat in STATS if stat == deed.text), None):
        value = who.wounds if stat == "W" else who.stats[stat]
        passed, what = passes(value, deed.number, deed.faces), f"{stat} {value}{f'{deed.number:+}' * bool(deed.number)}"
    else:
        require(deed.text == "chance" and 2 <= deed.number <= 6, "Choose a characteristic, or a chance from 2+ to 6+.")
        passed, what = deed.faces[0] >= deed.number, f"a {deed.number}+ chance"
    rule = "C5" if stat == "Ld" else "C4" if stat else "C3"
    return who, f"{'Passes' if passed else 'Fails'} a test of {what} with {listed(deed.faces)} ({rule})."


def fall(who: Character, deed: CampaignEvent) -> Done:
    """C7: `number` says whether it is brought home, and `text` why."""
    require(who.condition == "fit", f"{who.name} is not in the field.")
    return replace(who, wounds=0, condition="casualty" if deed.number else "lost"), f"Falls. {deed.text} (C7)."


def referee(who: Character, deed: CampaignEvent) -> Done:
    """C7: the Referee may record a rescue, a loss or a death."""
    turns = {
        "rescue": (("lost",), "casualty"),
        "lose": (("casualty",), "lost"),
        "die": (("lost", "dying", "casualty"), "dead"),
    }
    require(who.condition in turns[deed.do][0], f"{who.name} is {who.condition}.")
    said = {"rescue": "Is brought home (C7).", "lose": "Is lost (C7).", "die": "Dies (C6)."}[deed.do]
    return replace(who, condition=turns[deed.do][1]), said  # type: ignore[arg-type]


def recover(who: Character, deed: CampaignEvent) -> Done:
    """C6: a Toughness test. One who fails is dying, until a re-roll, burnt Fate or the players' word."""
    require(who.condition == "casualty", f"{who.name} is not a casualty that has been brought home.")
    flat = deed.options.recovery
    lives = deed.faces[0] >= flat if flat else passes(who.stats["T"], 0, deed.faces)
    said = f"Rolls {deed.faces[0]} to recover, and {'recuperates' if lives else 'fails'} (C6)."
    return replace(who, condition="recuperating" if lives else "dying"), said


def spend(who: Character, deed: CampaignEvent) -> Done:
    """C10."""
    require(deed.options.fate and who.fate, f"{who.name} has no Fate to spend (C10).")
    return replace(who, fate=who.fate - 1), f"Spends Fate to re-roll: {deed.text} (C10)."


def can_burn(who: Character, deed: CampaignEvent) -> bool:
    return deed.options.fate and bool(who.fate if deed.options.burn_needs_unspent else who.most_fate)


def burn(who: Character, deed: CampaignEvent) -> Done:
    """C11: a spent point can be burned. It lives, and takes no further part in that battle."""
    require(can_burn(who, deed), f"{who.name} has no Fate to burn (C11).")
    fate = min(who.fate - deed.options.burn_needs_unspent, who.most_fate - 1)
    return replace(
        who, fate=fate, most_fate=who.most_fate - 1, condition="recuperating", wounds=0
    ), "Burns Fate, and lives (C11)."


def award(who: Character, deed: CampaignEvent) -> Done:
    return replace(who, fate=who.fate + 1, most_fate=who.most_fate + 1), "Is awarded a point of Fate (C12)."


def refresh(who: Character, deed: CampaignEvent) -> Done:
    return replace(who, fate=who.most_fate), "Regains its spent Fate (C12)."


def new_session(who: Character, deed: CampaignEvent) -> Done:
    """C8: recuperation restores all but lingering wounds. C12: spent Fate returns."""
    heals = who.condition in ("fit", "recuperating")
    wounds = max(who.stats["W"] - len(who.lingering), 0) if heals else who.wounds
    said = "A new game night." + " Has recuperated (C8)." * (who.condition == "recuperating")
    return replace(who, fate=who.most_fate, wounds=wounds, condition="fit" if heals else who.condition), said


def linger(who: Character, deed: CampaignEvent) -> Done:
    require(tidy(deed.text), "Say what caused the wound.")
    require(len(who.lingering) < who.stats["W"], "It has no more wounds to lose.")
    return replace(
        who, lingering=(*who.lingering, tidy(deed.text)), wounds=max(who.wounds - 1, 0)
    ), f"Has a lingering wound: {tidy(deed.text)} (C8)."


def cure(who: Character, deed: CampaignEvent) -> Done:
    require(deed.text in who.lingering, "It has no such wound.")
    at, wounds = who.lingering.index(deed.text), min(who.wounds + (who.condition == "fit"), who.stats["W"])
    return replace(
        who, lingering=who.lingering[:at] + who.lingering[at + 1 :], wounds=wounds
    ), f"Is cured of: {deed.text} (C8)."
