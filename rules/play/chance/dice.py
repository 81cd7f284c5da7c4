"""Dice: where their faces come from, and how a roll reads in the log."""

import random
from collections.abc import Callable

from rules.play.display.questions import Dice
from rules.table.words import listed

# From the number of rolls made so far in the game, and the number of dice, to their faces.
DiceSource = Callable[[int, int], tuple[int, ...]]


def seeded(seed: int) -> DiceSource:
    """Dice that give the same rolls in the same order for one seed, also after an undo or a restart."""

    def dice_source(roll: int, count: int) -> tuple[int, ...]:
        # Python promises to keep the sequence of `random()` alone from version to version.
        source = random.Random(f"{seed}:{roll}")
        return tuple(1 + int(6 * source.random()) for _ in range(count))

    return dice_source


def faces_in_words(dice: Dice, faces: tuple[int, ...]) -> str:
    """Such as "2 and 5, keeping 2"."""
    result = listed(faces)
    if len(faces) > 1 and dice.keep == "worst":
        result += f", keeping {min(faces)}"
    elif len(faces) > 1 and dice.keep == "sum":
        result += f", total {sum(faces)}"
    elif len(faces) > 1 and dice.needs:
        result += f" ({sum(face >= dice.needs for face in faces)} of {len(faces)} on {dice.needs}+)"
    return result


def tally_in_words(dice: Dice, tally: int) -> str:
    return f"{tally} in all" if dice.keep == "sum" else f"{tally} of {dice.count} on {dice.needs}+"
