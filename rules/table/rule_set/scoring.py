"""The parts of `[mission]` that have keys of their own: its scoring lines, its caps and its rising counters."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rules.table.keys import Name, Section, up_to, word

MOST_LINES = 20
MOST_NAMED = 12  # objectives in a line

Round = Annotated[int, up_to(99, 1)]
Amount = Annotated[int, up_to(999)]
TimeToScore = Annotated[Any, word("time to score", "turn", "round", "game", "turn start", "phase")]


class ScoringLine(Section):
    """One `[[mission.lines]]` entry: `points` for `each` objective held, for `at least` a `count`, or for `more`.

    Only the objectives in `names` count, if it has any. What it leaves out is as `[mission]` says.
    """

    holding: Annotated[Any, word("thing to score for", "each", "at least", "more")] = "each"
    count: Annotated[int, up_to(99, 1)] | None = None
    names: list[Name] = Field(default=[], max_length=MOST_NAMED)
    side: Name | None = None
    points: Amount | None = None
    scored: TimeToScore | None = None
    phase: Name | None = None
    from_round: Round | None = None
    until_round: Round | None = None

    @model_validator(mode="after")
    def _count_suits(self) -> Self:
        if self.count and self.holding != "at least":
            raise ValueError('"count" goes with holding = "at least". Remove it, or write that.')
        return self


class Cap(Section):
    """The most points that count in one `turn`, one `round` and the whole `game`."""

    turn: Amount | None = None
    round: Amount | None = None
    game: Amount | None = None


class SideCaps(Section):
    """The caps on a side's `main` points, on its `side` points, and on `both` together."""

    main: Cap | None = None
    side: Cap | None = None
    both: Cap | None = None


class Caps(SideCaps):
    """The `[mission.caps]` section: every side's caps, and those that the `first` side or another has instead."""

    first: SideCaps | None = None
    second: SideCaps | None = None
    third: SideCaps | None = None
    fourth: SideCaps | None = None

    def most(self, place: str | None, kind: str, span: str) -> int | None:
        """The cap on a `kind` of points in a `span`, such as `main` in a `turn`, for the side in this place."""
        own = getattr(self, place) if place else None
        given = (getattr(cap, span) for caps in (own, self) if caps and (cap := getattr(caps, kind)))
        return next((most for most in given if most is not None), None)


class RisingCounter(Section):
    """One `[[mission.rising]]` entry: a counter that has a `start`, and rises `by` so much `each` turn or round."""

    name: Name
    start: Amount = 0
    by: Amount = 1
    each: Annotated[Any, word("time to rise", "own turn", "turn", "round")] = "own turn"
    most: Annotated[int, up_to(999, 1)] | None = None

    @model_validator(mode="after")
    def _starts_within_its_most(self) -> Self:
        if self.most and self.start > self.most:
            raise ValueError(f"it starts at {self.start}, above its most of {self.most}. Check both.")
        return self
