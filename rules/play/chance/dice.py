"""Dice: where their faces come from, and how a roll reads in the log."""

import random
from collections.abc import Callable

from rules.play.display.questions import Dice
from rules.play.engine.events import Event
from rules.table.words import listed

# From the number of rolls made so far in the game, and the number of dice, to their faces.
DiceSource = Callable[[int, int], tuple[int, ...]]


def seeded(seed: int) -> DiceSource:
    """The same seed gives the same rolls in the same order, also after an undo or a restart."""

    def dice_source(roll: int, count: int) -> tuple[int, ...]:
        # Python promises to keep the sequence of `random()` alone from version to version.
        source = random.Random(f"{seed}:{roll}")
        return tuple(1 + int(6 * source.random()) for _ in range(count))

    return dice_source


def thrown(what: str, dice: Dice, faces: tuple[int, ...], side: str | None, rules: tuple[str, ...]) -> Event:
    result = listed(faces)
    if len(faces) > 1 and dice.keep == "worst":
        result += f", keeping {min(faces)}"
    elif len(faces) > 1 and dice.keep == "sum":
        result += f", making {sum(faces)}"
    elif len(faces) > 1 and dice.needs:
        result += f" ({sum(face >= dice.needs for face in faces)} of {len(faces)} on {dice.needs}+)"
    return Event(f"{what}: {result}.", rules, "roll", side, dice, faces)
