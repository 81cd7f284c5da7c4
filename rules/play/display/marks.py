"""How a game shows itself. Screens draw these without knowing which game made them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rules.play.display.score_sheet import ScoreSheet
from rules.table.lengths import Point
from rules.table.positions import Place

Tone = Literal["plain", "good", "warn", "bad"]


@dataclass(frozen=True)
class Mark:
    """Something drawn on the map.

    A ring has one point and a `radius`. A line or a zone has its points in order. A ghost is the base of `piece` at
    `place`. A badge is `text` beside `unit` or `piece`. A front is a heavy line.
    """

    shape: Literal["ring", "line", "front", "zone", "ghost", "badge"]
    points: tuple[Point, ...] = ()
    radius: float = 0.0
    piece: str | None = None
    place: Place | None = None
    unit: str | None = None
    text: str = ""
    side: str | None = None
    tone: Tone = "plain"


@dataclass(frozen=True)
class Row:
    """A line of status, such as a unit's hits. Those of a `group` show under its heading, beside the question."""

    label: str
    value: str
    side: str | None = None
    tone: Tone = "plain"
    group: str = ""


@dataclass(frozen=True)
class Counter:
    """A number that the players may set. A game with a yes or no keeps it as 0 or 1.

    Setting one to `fix` it is an override. The players `keep` others themselves, and give reasons for `points`
    and for a `box` of the score sheet. Setting one to 1 marks the model that it `kills` as dead.
    Those in a named `group` are offered as soon as their unit is picked, and on the buttons.
    """

    key: str
    label: str
    value: int
    most: int
    least: int = 0
    unit: str | None = None
    piece: str | None = None
    side: str | None = None
    kind: Literal["fix", "keep", "points", "box"] = "fix"
    kills: str | None = None
    group: str = ""


# Two real armies have hundreds of counters, and a step changes few. This makes each only once.
shared_counter = lru_cache(maxsize=4096)(Counter)


@dataclass(frozen=True)
class Readout:
    """A length to show large. One about a `unit`'s move shows while that unit is the last to have moved."""

    label: str
    length: float
    note: str = ""
    unit: str | None = None
    tone: Tone = "plain"


@dataclass(frozen=True)
class Clock:
    """A side's clock, with its seconds `left`. A running one had that many at the time `since`."""

    side: str
    left: float
    since: float | None = None


@dataclass(frozen=True)
class Scene:
    """What a game shows whatever it is asking. A `hint` teaches a newcomer."""

    rows: tuple[Row, ...] = ()
    marks: tuple[Mark, ...] = ()
    warnings: tuple[str, ...] = ()
    counters: tuple[Counter, ...] = ()
    readouts: tuple[Readout, ...] = ()
    clocks: tuple[Clock, ...] = ()
    hint: str = ""
    sheet: ScoreSheet | None = None

    def __add__(self, more: "Scene") -> "Scene":
        return Scene(
            self.rows + more.rows,
            self.marks + more.marks,
            self.warnings + more.warnings,
            self.counters + more.counters,
            self.readouts + more.readouts,
            self.clocks + more.clocks,
            self.hint or more.hint,
            self.sheet or more.sheet,
        )
