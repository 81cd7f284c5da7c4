"""The largest figures that a deck can serve, and the warning for a profile that goes past them."""

import math

from rules.games.skirmish.options import number
from rules.games.skirmish.state import SkirmishView, weapons_of

MOST_CARDS = 20  # a hand comes from one deck, so it cannot be drawn in batches as dice are
_MOST_SHOTS = 200


def most_shots(view: SkirmishView) -> int:
    """K12: pooled shots are one hand of cards, and others are a contest each."""
    return MOST_CARDS if view.state.options["shots"] == "pool" else _MOST_SHOTS


def over_the_limit(view: SkirmishView) -> tuple[str, ...]:
    """A sentence for each figure that counts for less than is written."""
    most_armour = math.inf if view.state.options["armour"] == "ranks" else MOST_CARDS
    figures: list[tuple[str, int, float]] = []
    for model in (model for unit in view.table.units for model in unit.models):
        figures.append((f"{model.name}'s Leader rating", number(model, "leader"), MOST_CARDS))
        figures.append((f"{model.name}'s armour", number(model, "armour"), most_armour))
        for weapon in weapons_of(view, model.id):
            figures.append((f"{weapon.name}'s Shots", max(weapon.shots, weapon.close_shots), most_shots(view)))
            figures.append((f"{weapon.name}'s AP", weapon.ap, most_armour))
    over = (f"{what} of {figure} will count as {most}." for what, figure, most in figures if figure > most)
    return tuple(dict.fromkeys(over))
