"""Level distances between the nearest edges of things."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import shapely

from rules.table.bases import Points
from rules.table.lengths import Point
from rules.table.measures import Measure


class Edged(Protocol):
    """A shape grown by a radius, whose edge is known to within an error."""

    @property
    def core(self) -> shapely.Geometry: ...
    @property
    def radius(self) -> float: ...
    @property
    def edge_error(self) -> float: ...


@dataclass(frozen=True)
class Spot:
    """A point or an outline to measure to."""

    core: shapely.Geometry
    edge_error: float = 0.0
    radius: float = 0.0

    @classmethod
    def at(cls, x: float, y: float, error: float = 0.0) -> "Spot":
        return cls(shapely.Point(x, y), error)


def _gaps(ours: Sequence[Edged], theirs: Sequence[Edged]) -> tuple[Points, Points]:
    """The gap between each of ours and each of theirs, and its error."""
    cores = shapely.distance(np.array([a.core for a in ours])[:, None], np.array([b.core for b in theirs])[None])
    radii = np.add.outer([a.radius for a in ours], [b.radius for b in theirs])
    errors = np.hypot.outer([a.edge_error for a in ours], [b.edge_error for b in theirs])
    return np.maximum(cores - radii, 0.0), errors


def _least(gaps: Points, errors: Points) -> Measure:
    # A piece that is a little further off but much less certain may be the true nearest.
    least = gaps.min()
    return Measure(float(least), float(least - (gaps - errors).min()))


def gap(ours: Sequence[Edged], theirs: Sequence[Edged]) -> Measure:
    """The gap between the nearest of ours and the nearest of theirs, never below zero."""
    return _least(*_gaps(ours, theirs))


def each_gap(ours: Sequence[Edged], theirs: Sequence[Edged]) -> list[Measure]:
    """From each of ours to the nearest of theirs."""
    if not ours:
        return []
    gaps, errors = _gaps(ours, theirs)
    least = gaps.min(axis=1)
    return list(map(Measure, least.tolist(), (least - (gaps - errors).min(axis=1)).tolist()))


def gap_table(ours: Sequence[Edged], theirs: Sequence[Edged]) -> Points:
    """From each of ours (a row) to each of theirs (a column)."""
    return _gaps(ours, theirs)[0]


def near_pairs(
    ours: Sequence[Sequence[Edged]], theirs: Sequence[Sequence[Edged]], limit: float
) -> dict[tuple[int, int], Measure]:
    """The gaps that may be within a limit between groups of ours and of theirs, by the numbers of the two groups."""
    if not (ours and theirs):
        return {}
    gaps, errors = _gaps([each for group in ours for each in group], [each for group in theirs for each in group])
    rows, columns = (np.repeat(np.arange(len(side)), [len(group) for group in side]) for side in (ours, theirs))
    near = sorted({(int(rows[i]), int(columns[j])) for i, j in np.argwhere(gaps - errors <= limit)})
    return {(i, j): _least(gaps[rows == i][:, columns == j], errors[rows == i][:, columns == j]) for i, j in near}


def tape(ours: Sequence[Edged], theirs: Sequence[Edged]) -> tuple[Point, Point]:
    """The two ends of the gap, where a tape measure would lie."""
    gaps, _ = _gaps(ours, theirs)
    i, j = divmod(int(gaps.argmin()), len(theirs))
    start, end = shapely.get_coordinates(shapely.shortest_line(ours[i].core, theirs[j].core))
    length = float(np.hypot(*(end - start)))
    along = (end - start) / (length or 1)
    start = start + along * min(ours[i].radius, length)
    end = start + along * gaps[i, j]
    return (float(start[0]), float(start[1])), (float(end[0]), float(end[1]))
