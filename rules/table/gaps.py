"""Distances between the nearest edges of things. They are level, unless asked for `straight`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from rules.table.bases import Points
from rules.table.lengths import Point
from rules.table.measures import ROUNDING, Measure

Cores = NDArray[np.object_]

_FAR = 1e9  # inches, in place of a limit that is infinite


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
    return np.asarray(np.fmax(np.abs(np.subtract.outer(*heights)), 0.0))


def _distances(ours: Cores, theirs: Cores) -> Points:
    """What `shapely.distance` gives, but by plain arithmetic between two points, which is many times quicker."""
    dx, dy = shapely.get_x(ours) - shapely.get_x(theirs), shapely.get_y(ours) - shapely.get_y(theirs)
    found: Points = np.sqrt(dx * dx + dy * dy)
    if (outlines := np.isnan(found)).any():
        shapely.distance(ours, theirs, out=found, where=outlines)
    return found


def _cores(things: Sequence[Edged]) -> Cores:
    return np.fromiter((each.core for each in things), object, len(things))


def gaps_and_errors(ours: Sequence[Edged], theirs: Sequence[Edged], straight: bool = False) -> tuple[Points, Points]:
    """The gap between each of ours and each of theirs, and its error."""
    cores = _distances(_cores(ours)[:, None], _cores(theirs)[None])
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


class _Groups:
    """Groups of things as arrays, with an entry for each thing."""

    def __init__(self, groups: Sequence[Sequence[Edged]]) -> None:
        things = [each for group in groups for each in group]
        self.group = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        self.cores = _cores(things)
        self.radii, self.errors = np.array([(each.radius, each.edge_error) for each in things], float).T


def near_pairs(
    ours: Sequence[Sequence[Edged]], theirs: Sequence[Sequence[Edged]], limit: float
) -> dict[tuple[int, int], Measure]:
    """The gaps that may be within a limit between groups of ours and of theirs, by the numbers of the two groups."""
    if not (any(ours) and any(theirs)):
        return {}
    a, b = _Groups(ours), _Groups(theirs)
    # A group's nearest gap is no longer than any that may be within the limit, so this finds it too.
    reach = a.radii + b.radii.max() + np.hypot(a.errors.max(), b.errors.max()) + min(limit, _FAR) + ROUNDING
    boxes = shapely.box(*(shapely.bounds(a.cores) + np.outer(reach, (-1, -1, 1, 1))).T)
    i, j = shapely.STRtree(b.cores).query(boxes)
    gaps = np.maximum(_distances(a.cores[i], b.cores[j]) - (a.radii[i] + b.radii[j]), 0.0)
    least, lowest = np.full((2, len(ours), len(theirs)), np.inf)
    np.minimum.at(least, (a.group[i], b.group[j]), gaps)
    np.minimum.at(lowest, (a.group[i], b.group[j]), gaps - np.hypot(a.errors[i], b.errors[j]))
    near = np.nonzero(lowest <= min(limit, _FAR))
    measures = map(Measure, least[near].tolist(), (least[near] - lowest[near]).tolist())
    return dict(zip(zip(near[0].tolist(), near[1].tolist(), strict=True), measures, strict=True))


class Between:
    """Every way of measuring between two groups, from one table of their gaps."""

    def __init__(self, ours: Sequence[Edged], theirs: Sequence[Edged]) -> None:
        self._ours, self._theirs = ours, theirs
        self._gaps, self._errors = gaps_and_errors(ours, theirs)
        self._nearest = divmod(int(self._gaps.argmin()), len(theirs))

    @cached_property
    def _rises(self) -> Points:
        return rises(self._ours, self._theirs)

    def gap(self, straight: bool = False) -> Measure:
        return _least(np.hypot(self._gaps, self._rises) if straight else self._gaps, self._errors)

    def tape(self) -> tuple[Point, Point]:
        ours, theirs = self._ours[self._nearest[0]], self._theirs[self._nearest[1]]
        start, end = shapely.get_coordinates(shapely.shortest_line(ours.core, theirs.core))
        length = float(np.hypot(*(end - start)))
        along = (end - start) / (length or 1)
        start = start + along * min(ours.radius, length)
        end = start + along * self._gaps[self._nearest]
        return (float(start[0]), float(start[1])), (float(end[0]), float(end[1]))

    def rise(self) -> float:
        return float(self._rises[self._nearest])


def tape(ours: Sequence[Edged], theirs: Sequence[Edged]) -> tuple[Point, Point]:
    """The two ends of the gap, where a tape measure would lie."""
    return Between(ours, theirs).tape()


def rise(ours: Sequence[Edged], theirs: Sequence[Edged]) -> float:
    """The vertical gap between the two that the tape lies between."""
    return Between(ours, theirs).rise()
