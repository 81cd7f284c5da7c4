"""What a game asks of its players, as plain data."""

from dataclasses import dataclass
from typing import Literal

from rules.play.calls import Call
from rules.play.marks import Mark
from rules.table.positions import Place


@dataclass(frozen=True)
class Choice:
    """Tapping `unit` on the map picks it. One with a `why_not` is illegal, and needs an override.

    `worth` is the game's own sense of it, which the automatic player follows.
    """

    key: str
    label: str
    detail: str = ""
    unit: str | None = None
    why_not: str | None = None
    worth: float = 0.0


BACK = Choice("back", "Back", worth=-1)


@dataclass(frozen=True)
class Dice:
    """Six-sided dice. A roll that `runs_on` is a later stage of an action, which the app makes without another tap."""

    count: int = 1
    needs: int | None = None
    keep: Literal["each", "worst", "sum"] = "each"
    runs_on: bool = False


@dataclass(frozen=True)
class Question:
    """`side` is who answers, and the first legal choice is the default.

    `goals` are where pieces must be put, with `None` for off the table. `calls` are those that the question rests on.
    """

    kind: Literal["pick", "roll", "move", "call", "wait"]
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

    @property
    def legal(self) -> tuple[Choice, ...]:
        return tuple(choice for choice in self.choices if not choice.why_not)
