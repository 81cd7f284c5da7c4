"""Who sees whom, in three dimensions.

A model's eye is above its base's centre, at its height. It sees a target if a straight line reaches any point of
it. Terrain rises from the table with no overhang, so only the rim of the target's top needs trying.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.table.bases import Base, Points, turned
from rules.table.board import Standing
from rules.table.lengths import Point
from rules.table.measures import ROUNDING, Finding
from rules.table.terrain import Terrain

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

RIM_STEP = 0.1  # inches between the points tried along a target's rim
_BATCH = 20_000  # pairs of models at a time, to bound memory
# Six nudges whose hexagon holds the whole circle of error.
NUDGES = np.array([(np.cos(a), np.sin(a)) for a in np.arange(6) * np.pi / 3]) / np.cos(np.pi / 6)


@dataclass(frozen=True)
class SightLine:
    """One model's view of a unit: a line that reaches it, or the line to its nearest model and what stops that."""

    model: str
    sees: Finding
    start: Point
    end: Point
    blocked_by: tuple[str, ...]


def passes_through(starts: Points, ends: Points, terrain: Terrain, height: float | None = None) -> Flags:
    """Whether each line, from (x, y, z) to (x, y, z), goes through the terrain below its height."""
    top = (terrain.height if height is None else height) - ROUNDING
    corners = np.array(terrain.outline)
    (x, y, z), (dx, dy, dz) = starts.T, (ends - starts).T
    through = np.zeros(len(starts), bool)
    # A line's height changes evenly, so it is lowest inside the outline at a crossing or at one of its ends.
    for (ax, ay), (ex, ey) in zip(corners, np.roll(corners, -1, axis=0) - corners, strict=True):
        rx, ry = ax - x, ay - y
        with np.errstate(all="ignore"):
            slant = 1 / (dx * ey - dy * ex)
            along, across = (rx * ey - ry * ex) * slant, (rx * dy - ry * dx) * slant
            through |= (np.abs(along - 0.5) <= 0.5) & (np.abs(across - 0.5) <= 0.5 + ROUNDING) & (z + along * dz < top)
    low, high = corners.min(axis=0), corners.max(axis=0)
    for points in (starts, ends):
        px, py, pz = points.T
        maybe = ~through & (pz < top) & (px > low[0]) & (px < high[0]) & (py > low[1]) & (py < high[1])
        through[maybe] = shapely.contains_xy(terrain.shape, px[maybe], py[maybe])
    return through


@lru_cache(maxsize=256)
def _rim(base: Base) -> Points:
    edge = shapely.LinearRing(base.outline(0, 0, 0))
    if base.shape == "rect":
        return shapely.get_coordinates(edge.segmentize(RIM_STEP))[:-1]
    return shapely.get_coordinates(shapely.line_interpolate_point(edge, np.arange(0, edge.length, RIM_STEP)))


class _View:
    """Some models looking at some units, with every model nudged by a share of its own error."""

    def __init__(
        self, lookers: Sequence[Standing], units: Sequence[Sequence[Standing]], terrain: Sequence[Terrain]
    ) -> None:
        targets = [model for unit in units for model in unit]
        self._blockers = [t for t in terrain if t.blocks_sight]
        self._shape = (len(lookers), len(units))
        self._unit = np.repeat(np.arange(len(units)), [len(unit) for unit in units])
        self.eyes, self.tops = (np.array([(m.place.x, m.place.y, m.top) for m in ms]) for ms in (lookers, targets))
        self._errors = np.array([m.place.error for m in lookers]), np.array([m.edge_error for m in targets])
        self._reach = np.array([m.piece.base.reach for m in targets])
        rims = [turned(_rim(m.piece.base), m.place.heading) for m in targets]
        self._rims = np.pad(np.concatenate(rims), ((0, 0), (0, 1)))
        self._rim_count = np.array([len(rim) for rim in rims])
        self._rim_start = np.cumsum(self._rim_count) - self._rim_count

    def look(self, nudge: Points | None = None) -> Points:
        """For each model and unit, a point (x, y, z) of the unit that the model sees, or NaN."""
        eyes, tops = self.eyes, self.tops
        if nudge is not None:
            eyes, tops = (at + np.outer(e, [*nudge, 0]) for at, e in zip((eyes, tops), self._errors, strict=True))
        seen = np.full((*self._shape, 3), np.nan)
        for first in range(0, len(eyes) * len(tops), _BATCH):
            eye, target = np.divmod(np.arange(first, min(first + _BATCH, len(eyes) * len(tops))), len(tops))
            # Furthest first, so that the nearest model seen is the one that is kept.
            order = np.argsort(-np.hypot(*(eyes[eye] - tops[target])[:, :2].T))
            eye, target = eye[order], target[order]
            threats = [self._threatens(t, eyes[eye], tops[target], self._reach[target]) for t in self._blockers]
            # Most views are settled by the line to a model's middle. Only the rest need its rim.
            clear = self._clear(eyes[eye], tops[target], threats)
            seen[eye[clear], self._unit[target[clear]]] = tops[target[clear]]
            left = np.flatnonzero(np.isnan(seen[eye, self._unit[target], 0]))
            counts = self._rim_count[target[left]]
            pair = np.repeat(left, counts)
            point = self._rim_start[target[pair]] + np.arange(len(pair)) - np.repeat(np.cumsum(counts) - counts, counts)
            ends = tops[target[pair]] + self._rims[point]
            clear = self._clear(eyes[eye[pair]], ends, [threat[pair] for threat in threats])
            seen[eye[pair[clear]], self._unit[target[pair[clear]]]] = ends[clear]
        return seen

    def _clear(self, starts: Points, ends: Points, threats: Sequence[Flags]) -> Flags:
        clear = np.ones(len(starts), bool)
        for terrain, threat in zip(self._blockers, threats, strict=True):
            if len(lines := np.flatnonzero(threat & clear)):
                clear[lines] = ~passes_through(starts[lines], ends[lines], terrain)
        return clear

    @staticmethod
    def _threatens(terrain: Terrain, eyes: Points, tops: Points, reach: Points) -> Flags:
        """Whether the terrain is near and high enough to block any line between each pair of models."""
        corners = np.array(terrain.outline)
        middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
        span, offset = (tops - eyes)[:, :2], middle - eyes[:, :2]
        along = np.clip((span * offset).sum(axis=1) / np.maximum((span * span).sum(axis=1), ROUNDING), 0, 1)
        near = np.hypot(*(offset - along[:, None] * span).T) <= np.hypot(*(corners - middle).T).max() + reach
        threat: Flags = near & (np.minimum(eyes[:, 2], tops[:, 2]) < terrain.height)
        if terrain.kind == "ruin":
            for centres in (eyes, tops):
                threat &= ~shapely.intersects_xy(terrain.shape, centres[:, 0], centres[:, 1])
        return threat

    def blockers(self, eye: int, unit: int) -> tuple[Points, tuple[str, ...]]:
        """The unit's nearest model, and what stands in the way of its middle."""
        tops = self.tops[self._unit == unit]
        start, end = self.eyes[[eye]], tops[[np.hypot(*(tops - self.eyes[eye])[:, :2].T).argmin()]]
        in_the_way = [
            t
            for t in self._blockers
            if (self._threatens(t, start, end, np.zeros(1)) & passes_through(start, end, t))[0]
        ]
        in_the_way.sort(key=lambda t: t.shape.distance(shapely.Point(start[0, :2])))
        return end[0], tuple(t.name for t in in_the_way)


def sees(lookers: Sequence[Standing], units: Sequence[Sequence[Standing]], terrain: Sequence[Terrain]) -> Flags:
    """As measured, whether each model (a row) sees each unit (a column)."""
    if not (lookers and units):
        return np.zeros((len(lookers), len(units)), bool)
    return ~np.isnan(_View(lookers, units, terrain).look()[..., 0])


def sight_lines(
    lookers: Sequence[Standing], units: Sequence[Sequence[Standing]], terrain: Sequence[Terrain]
) -> list[list[SightLine]]:
    """For each unit, each model's view of it. A view is a close call if moving the models by their errors flips it."""
    if not (lookers and units):
        return [[] for _ in units]
    view = _View(lookers, units, terrain)
    points = view.look()
    seen = ~np.isnan(points[..., 0])
    sure = np.logical_and.reduce([~np.isnan(view.look(nudge)[..., 0]) == seen for nudge in NUDGES])

    def line(eye: int, unit: int) -> SightLine:
        end, blocked_by = (points[eye, unit], ()) if seen[eye, unit] else view.blockers(eye, unit)
        model, finding = lookers[eye], Finding(bool(seen[eye, unit]), bool(sure[eye, unit]))
        return SightLine(model.piece.id, finding, (model.place.x, model.place.y), (end[0], end[1]), blocked_by)

    return [[line(eye, unit) for eye in range(len(lookers))] for unit in range(len(units))]
