"""What a game asks of its players, as plain data."""

from dataclasses import dataclass, replace
from typing import Literal

from rules.play.chance.cards import Draw
from rules.play.display.marks import Mark
from rules.play.display.thrown import Thrown
from rules.play.overrides.close_calls import Call
from rules.table.description import Table
from rules.table.dice import Sides
from rules.table.positions import Place


@dataclass(frozen=True)
class Choice:
    """One answer to a question.

    Tapping its `unit`, or its `piece`, on the map picks it. One with a `why_not` is illegal, and needs an override.
    `worth` is the game's own sense of it, which the automatic player follows. Its `look` on a page is a button, one
    that is so `rare` that it is folded away, one `key` of a pad, a box that is `ticked` or `unticked`, or nothing but
    its piece `on-map`.
    """

    key: str
    label: str
    detail: str = ""
    unit: str | None = None
    why_not: str | None = None
    worth: float = 0.0
    piece: str | None = None
    look: Literal["button", "rare", "key", "ticked", "unticked", "on-map"] = "button"


BACK = Choice("back", "Back", worth=-1)


@dataclass(frozen=True)
class Dice:
    """Dice to roll. A roll that `runs_on` is a later stage of an action, which the app makes without another tap."""

    count: int = 1
    needs: int | None = None
    keep: Literal["each", "worst", "sum"] = "each"
    runs_on: bool = False
    reroll_below: int = 0
    sides: Sides = 6

    @property
    def is_readable(self) -> bool:
        """Whether the camera can read them. It knows only six-sided dice, which are halved for a D3."""
        return self.sides in (3, 6)

    @property
    def as_thrown(self) -> "Dice":
        """The same roll, by the pips of the six-sided dice that stand in for a D3."""
        if self.sides != 3:
            return self
        needs, below = self.needs and 2 * self.needs - 1, max(2 * self.reroll_below - 1, 0)
        return replace(self, sides=6, needs=needs, reroll_below=below)

    def face_for(self, pips: int) -> int:
        """What a six-sided die on the table counts as."""
        return (pips + 1) // 2 if self.sides == 3 else pips

    @property
    def tallies(self) -> range:
        """What players may give instead of every face of a handful of real dice: its successes, or its total."""
        if self.count > 2 and self.keep == "sum":
            return range(self.count, self.sides * self.count + 1)
        return range(self.count + 1 if self.count > 2 and self.keep == "each" and self.needs else 0)

    def faces_for(self, tally: int) -> tuple[int, ...]:
        """Some faces that come to this tally."""
        if self.keep == "sum":
            return tuple((tally + n) // self.count for n in range(self.count))
        return (self.sides,) * tally + (1,) * (self.count - tally)


@dataclass(frozen=True)
class Question:
    """What a game asks. `side` is who answers, and the first legal choice is the default.

    Programs know it by its `type`, which is the tag of the task that asks unless that gives another.

    `goals` are where pieces must be put, with `None` for off the table. `calls` are those that the question rests on.
    A roll or a draw is made for the models that it is `about`, and cannot be re-rolled if it `is_final`.
    Where the camera reads the dice, `thrown` is what it has so far.
    """

    kind: Literal["pick", "roll", "draw", "move", "call", "wait"]
    prompt: str
    side: str | None = None
    detail: str = ""
    rules: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    dice: Dice | None = None
    goals: tuple[tuple[str, Place | None], ...] = ()
    calls: tuple[Call, ...] = ()
    marks: tuple[Mark, ...] = ()
    warnings: tuple[str, ...] = ()
    approximate: bool = False
    draw: Draw | None = None
    about: tuple[str, ...] = ()
    is_final: bool = False
    notes: tuple[str, ...] = ()
    type: str = ""
    thrown: Thrown | None = None

    @property
    def is_chance(self) -> bool:
        return bool(self.dice or self.draw)

    @property
    def legal(self) -> tuple[Choice, ...]:
        return tuple(choice for choice in self.choices if not choice.why_not)


def who_shoots(table: Table, side: str | None, rule: str, *choices: Choice, after: tuple[Choice, ...] = ()) -> Question:
    """The question that opens a shooting phase, with "Done shooting" between these choices and those `after`."""
    done = Choice("done", "Done shooting")
    return Question(
        "pick", f"{table.side_name(side)}: who shoots?", side, rules=(rule,), choices=(*choices, done, *after)
    )
