"""C6 to C8: falling in battle, recovery and lingering wounds."""

from dataclasses import replace

from rules.campaign.advances import Result, require
from rules.campaign.characteristics import passes
from rules.campaign.records import CampaignEvent, Character, Condition
from rules.table.words import tidy

# For each ruling: the conditions that allow it, the condition that follows, and the sentence.
_RULINGS: dict[str, tuple[tuple[Condition, ...], Condition, str]] = {
    "rescue": (("lost",), "casualty", "Is brought home (C7)."),
    "lose": (("casualty",), "lost", "Is lost (C7)."),
    "die": (("lost", "dying", "casualty"), "dead", "Dies (C6)."),
}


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
