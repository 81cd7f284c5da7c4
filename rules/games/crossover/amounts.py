"""Numbers that may be dice, such as `2`, `D3` and `6+D3`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rules.play.display.questions import Dice
from rules.table.words import quoted


@dataclass(frozen=True)
class Amount:
    """A fixed number `plus` so many dice of three or six `sides`."""

    plus: int = 0
    dice: int = 0
    sides: int = 6

    @classmethod
    def parse(cls, text: object) -> "Amount":
        found = re.fullmatch(
            r"(?:(\d{1,2})\+)?(\d{0,2})d([36])(?:\+(\d{1,2}))?|(\d{1,2})", str(text).lower().replace(" ", "")
        )
        if not found:
            raise ValueError(f"{quoted(text)} is not a number or dice. Write it like 2, D3, 2D6 or 6+D3.")
        before, dice, sides, after, fixed = found.groups()
        return cls(int(fixed)) if fixed else cls(int(before or 0) + int(after or 0), int(dice or 1), int(sides))

    def times(self, count: int, more: int = 0) -> "Amount":
        """So many of this amount, and a fixed number `more`."""
        return Amount(count * self.plus + more, count * self.dice, self.sides)

    def total(self, faces: Sequence[int]) -> int:
        """What the amount comes to with these faces. X2: a D3 is half a d6, rounded up."""
        return max(self.plus + sum(face if self.sides == 6 else (face + 1) // 2 for face in faces), 0)

    def roll(self, runs_on: bool = True) -> Dice:
        return Dice(self.dice, None, "sum" if self.sides == 6 else "each", runs_on)

    @property
    def mean(self) -> Fraction:
        return self.plus + Fraction(self.dice * (self.sides + 1), 2)

    def __str__(self) -> str:
        if not self.dice:
            return str(self.plus)
        dice = f"{self.dice if self.dice > 1 else ''}D{self.sides}"
        return f"{dice}+{self.plus}" if self.plus else dice
