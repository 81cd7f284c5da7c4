"""What is stored of the score, and the moments at which it is counted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

MomentKind = Literal["round-start", "turn-start", "phase-end", "turn-end", "round-end", "game-end"]
Track = Literal["main", "side", "other"]


@dataclass(frozen=True)
class Moment:
    """A point in the order of play, in the round that the rules state is at.

    A turn's and a phase's moments name the `side` whose turn it is. Where the sides share a round, as with alternating
    units, each side's turn starts and ends with that round.
    """

    kind: MomentKind
    side: str | None = None
    phase: str = ""


@dataclass(frozen=True)
class Entry:
    """A line of the ledger: a side `earned` so much, and `points` of it count. The rest was cut by the `cap`.

    It was won `at` a moment, and perhaps in the turn of `turn_of`, unless it was given by hand. Round 0 holds the
    totals of a game that was begun before there was a ledger.
    """

    round: int
    turn_of: str | None
    side: str
    track: Track
    earned: int
    points: int
    reason: str
    at: MomentKind | None = None
    cap: str = ""

    @property
    def box(self) -> tuple[str, Track, int | None]:
        """Where it stands on the score sheet. The battle's end has no round."""
        return self.side, self.track, None if self.at == "game-end" else self.round


@dataclass(frozen=True)
class Opening:
    """A round whose first turn has not ended, so that another side may yet go first.

    The ledger had so many `entries` as it began. Because of whose turn it is, these counters have `risen`, each side
    has `drawn` these goals and `reshuffled` those, and these conditions have `ended`.
    """

    entries: int
    risen: Mapping[str, int] = field(default_factory=dict)
    drawn: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    reshuffled: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ended: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
