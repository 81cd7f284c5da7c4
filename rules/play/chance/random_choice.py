"""Choosing one of several things fairly, with dice that the players could roll themselves."""

from collections.abc import Sequence
from itertools import groupby, product
from typing import TypeVar

from rules.play.display.questions import Dice, Question

Thing = TypeVar("Thing")


def _dice_for(count: int) -> int:
    return next(dice for dice in range(1, 9) if 6**dice >= count)


def roll_to_choose(prompt: str, side: str, names: Sequence[str], rule: str) -> Question:
    """The roll that picks one of these, which says what each result means. Several dice are read in order."""
    dice = Dice(_dice_for(len(names)), runs_on=True)
    meanings = []
    for name, group in groupby(product(range(1, 7), repeat=dice.count), lambda faces: chosen_by_roll(names, faces)):
        first, *rest = ("".join(map(str, faces)) for faces in group)
        results = f"{first}–{rest[-1]}" if rest else first
        meanings.append(f"{results}: {name or 'roll again'}.")
    if dice.count > 1:
        meanings.insert(0, "Read the dice in order, as digits.")
    return Question("roll", prompt, side, " ".join(meanings), (rule,), dice=dice)


def chosen_by_roll(things: Sequence[Thing], faces: Sequence[int]) -> Thing | None:
    """The thing that these faces choose, or `None` for the odd results that must be rolled again."""
    number = sum((face - 1) * 6**n for n, face in enumerate(reversed(faces)))
    results_each = 6 ** len(faces) // len(things)
    return things[number // results_each] if number < results_each * len(things) else None
