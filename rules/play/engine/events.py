"""What has happened, in sentences for the log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.play.display.questions import Dice

Kind = Literal["ruling", "roll", "stage", "warning", "override", "undo", "end"]
Fact = str | int | float | bool | tuple[str, ...] | None

UNIT_ACTED = "unit-acted"  # the one event that the table sets off and that Undo stops at


@dataclass(frozen=True)
class Event:
    """One line of the log.

    `text` is for players, and may be reworded. Programs go by its `type`, such as "unit-removed", and its `data`.
    `kind` is the broad sort, which decides how it is shown.
    """

    text: str
    rules: tuple[str, ...] = ()
    kind: Kind = "ruling"
    side: str | None = None
    dice: Dice | None = None
    faces: tuple[int, ...] = ()
    approximate: bool = False
    cards: tuple[str, ...] = ()
    tally: int | None = None
    type: str = field(kw_only=True)
    data: Mapping[str, Fact] = field(default_factory=dict, hash=False)


def begins_turn(event: Event) -> bool:
    """Whether an event announces a turn, as against a phase within one."""
    return event.kind == "stage" and event.type != "phase-began"


@dataclass(frozen=True)
class Outcome:
    """How a game ended. A draw has no `winner`.

    `score` is the final one, which every screen shows. If a game gives none, it is the score as the game ended.
    """

    winner: str | None
    reason: str
    score: Mapping[str, int] = field(default_factory=dict, hash=False)
