"""Distances between the nearest edges of things. They are level, unless asked for `straight`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.bases import Points
from rules.table.lengths import Point
from rules.table.measures import Measure


class Edged(Protocol):
    """A shape grown by a radius, whose edge is known to within an error."""

    @property
    def core(self) -> BaseGeometry: ...
    @property
    def radius(self) -> float: ...
    @property
    def edge_error(self) -> float: ...
    @property
    def z(self) -> float | None:
        """The height that it lies at. An area has none, and is always measured to on the level."""


@dataclass(frozen=True)
class Spot:
    """A point or an outline to measure to."""

    core: BaseGeometry
    edge_error: float = 0.0
    radius: float = 0.0
    z: float | None = None

    @classmethod
    def at(cls, x: float, y: float, error: float = 0.0, z: float | None = None) -> "Spot":
        return cls(shapely.Point(x, y), error, z=z)


def rises(ours: Sequence[Edged], theirs: Sequence[Edged]) -> Points:
    """How far each of ours (a row) stands above or below each of theirs (a column)."""
    heights = (np.array([each.z for each in side], float) for side in (ours, theirs))
    return np.asarray(np.nan_to_num(np.abs(np.subtract.outer(*heights))))


def gaps_and_errors(ours: Sequence[Edged], theirs: Sequence[Edged], straight: bool = False) -> tuple[Points, Points]:
    """The gap between each of ours and each of theirs, and its error."""
    cores = shapely.distance(np.array([a.core for a in ours])[:, None], np.array([b.core for b in theirs])[None])
    radii = np.add.outer([a.radius for a in ours], [b.radius for b in theirs])
    errors = np.hypot.outer([a.edge_error for a in ours], [b.edge_error for b in theirs])
    level = np.maximum(cores - radii, 0.0)
    return np.hypot(level, rises(ours, theirs)) if straight else level, errors


def _least(gaps: Points, errors: Points) -> Measure:
    # A piece that is a little further off but much less certain may be the true nearest.
    least = gaps.min()
    return Measure(float(least), float(least - (gaps - errors).min()))


def gap(ours: Sequence[Edged], theirs: Sequence[Edged], straight: bool = False) -> Measure:
    """The gap between the nearest of ours and the nearest of theirs, never below zero."""
    return _least(*gaps_and_errors(ours, theirs, straight))


def each_gap(ours: Sequence[Edged], theirs: Sequence[Edged], straight: bool = False) -> list[Measure]:
    """The gap from each of ours to the nearest of theirs."""
    if not ours:
        return []
    gaps, errors = gaps_and_errors(ours, theirs, straight)
    least = gaps.min(axis=1)
    return list(map(Measure, least.tolist(), (least - (gaps - errors).min(axis=1)).tolist()))


def gap_table(ours: Sequence[Edged], theirs: Sequence[Edged]) -> Points:
    """The gap from each of ours (a row) to each of theirs (a column)."""
    return gaps_and_errors(ours, theirs)[0]


def near_pairs(
    ours: Sequence[Sequence[Edged]], theirs: Sequence[Sequence[Edged]], limit: float
) -> dict[tuple[int, int], Measure]:
    """The gaps that may be within a limit between groups of ours and of theirs, by the numbers of the two groups."""
    if not (ours and theirs):
        return {}
    gaps, errors = gaps_and_errors(
        [each for group in ours for each in group], [each for group in theirs for each in group]
    )
    rows, columns = (np.repeat(np.arange(len(side)), [len(group) for group in side]) for side in (ours, theirs))
    near = sorted({(int(rows[i]), int(columns[j])) for i, j in np.argwhere(gaps - errors <= limit)})
    return {(i, j): _least(gaps[rows == i][:, columns == j], errors[rows == i][:, columns == j]) for i, j in near}


def tape(ours: Sequence[Edged], theirs: Sequence[Edged]) -> tuple[Point, Point]:
    """The two ends of the gap, where a tape measure would lie."""
    gaps, _ = gaps_and_errors(ours, theirs)
    i, j = divmod(int(gaps.argmin()), len(theirs))
    start, end = shapely.get_coordinates(shapely.shortest_line(ours[i].core, theirs[j].core))
    length = float(np.hypot(*(end - start)))
    along = (end - start) / (length or 1)
    start = start + along * min(ours[i].radius, length)
    end = start + along * gaps[i, j]
    return (float(start[0]), float(start[1])), (float(end[0]), float(end[1]))


def rise(ours: Sequence[Edged], theirs: Sequence[Edged]) -> float:
    """The vertical gap between the two that the tape lies between."""
    return float(rises(ours, theirs).flat[gap_table(ours, theirs).argmin()])
