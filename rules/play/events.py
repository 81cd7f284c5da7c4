"""What has happened, in sentences for the log."""

from dataclasses import dataclass
from typing import Literal

from rules.play.questions import Dice

Kind = Literal["ruling", "roll", "stage", "warning", "override", "undo", "end"]


@dataclass(frozen=True)
class Event:
    text: str
    rules: tuple[str, ...] = ()
    kind: Kind = "ruling"
    side: str | None = None
    dice: Dice | None = None
    faces: tuple[int, ...] = ()
    approximate: bool = False
    cards: tuple[str, ...] = ()
    tally: int | None = None


@dataclass(frozen=True)
class Outcome:
    """A draw has no `winner`."""

    winner: str | None
    reason: str
