"""How lucky a side's dice were."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rules.play.chance.cards import JOKER, rank
from rules.play.chance.odds import at_least, two_dice
from rules.play.engine.events import Event


@dataclass(frozen=True)
class Luck:
    """One side's dice and cards, against what chance would give.

    Of the `tries` that needed a score, it `made` so many, where fair dice would be `expected` to make so many.
    `luckier_than` is the share of fair games that would have gone worse, with ties counting half.
    """

    faces: tuple[int, ...]
    tries: int
    made: int
    expected: float
    luckier_than: float
    ranks: tuple[int, ...]
    jokers: int


def _tries(roll: Event) -> list[tuple[float, bool]]:
    """The chance of each try in a roll, and whether it came off."""
    if not ((dice := roll.dice) and (needs := dice.needs)):
        return []
    faces = roll.faces if roll.tally is None else dice.faces_for(roll.tally)
    if dice.keep == "worst":
        return [(float(at_least(needs, dice.count)), min(faces) >= needs)]
    if dice.keep == "sum":
        if dice.count > 2:
            return []
        chance = two_dice(needs) if dice.count == 2 else at_least(needs)
        return [(float(chance), sum(faces) >= needs)]
    chance = at_least(max(needs, dice.reroll_below)) + (1 - at_least(dice.reroll_below)) * at_least(needs)
    return [(float(chance), face >= needs) for face in faces]


def luck_of(side: str, events: Iterable[Event]) -> Luck:
    rolls = [event for event in events if event.kind == "roll" and event.side == side]
    tries = [each for roll in rolls for each in _tries(roll)]
    spread, made = np.ones(1), sum(came_off for _, came_off in tries)
    for chance, _ in tries:
        spread = np.convolve(spread, (1 - chance, chance))
    cards = [card for roll in rolls for card in roll.cards]
    return Luck(
        tuple(face for roll in rolls for face in roll.faces),
        len(tries),
        made,
        sum(chance for chance, _ in tries),
        float(spread[:made].sum() + spread[made] / 2),
        tuple(rank(card) for card in cards if card != JOKER),
        cards.count(JOKER),
    )
