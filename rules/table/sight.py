"""Who sees whom, in three dimensions.

A model's eye is above its base's centre, at its height. It sees a target if a straight line reaches any point of
it. Terrain rises from the table with no overhang, so only the rim of the target's top needs trying.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.table.bases import Base, Points, turned
from rules.table.board import Standing
from rules.table.lengths import Point
from rules.table.measures import ROUNDING, Finding
from rules.table.terrain import Pillar, Terrain

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

RIM_STEP = 0.1  # inches between the points tried along a target's rim
_BATCH = 200_000  # pairs of models times blockers, at a time, to bound memory
# Six nudges whose hexagon holds the whole circle of error.
NUDGES = np.array([(np.cos(a), np.sin(a)) for a in np.arange(6) * np.pi / 3]) / np.cos(np.pi / 6)
_AS_MEASURED = np.zeros((1, 2))
_SQUARE = np.array([(1.0, 1, 0), (1, -1, 0), (-1, -1, 0), (-1, 1, 0)])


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
    (x, y, z), (dx, dy, dz) = starts.T, (ends - starts).T
    if isinstance(terrain, Pillar):
        rx, ry, squared = terrain.centre[0] - x, terrain.centre[1] - y, np.maximum(dx * dx + dy * dy, ROUNDING)
        nearest = (rx * dx + ry * dy) / squared
        half = np.sqrt(np.maximum(nearest**2 - (rx * rx + ry * ry - terrain.radius**2) / squared, 0))
        enters, leaves = np.maximum(nearest - half, 0), np.minimum(nearest + half, 1)
        return np.asarray((enters < leaves) & (z + np.minimum(enters * dz, leaves * dz) < top))
    through, corners = np.zeros(len(starts), bool), np.array(terrain.outline)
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
        self._circles = np.array([(*t.circle, t.height) for t in self._blockers]).reshape(-1, 4)
        self._shape = (len(lookers), len(units))
        self._unit = np.repeat(np.arange(len(units)), [len(unit) for unit in units])
        self.eyes, self.tops = (np.array([(m.place.x, m.place.y, m.top) for m in ms]) for ms in (lookers, targets))
        self._errors = np.array([m.place.error for m in lookers]), np.array([m.edge_error for m in targets])
        self._reach = np.array([m.piece.base.reach for m in targets])
        rims = [turned(_rim(m.piece.base), m.place.heading) for m in targets]
        self._rims = np.pad(np.concatenate(rims), ((0, 0), (0, 1)))
        self._rim_count = np.array([len(rim) for rim in rims])
        self._rim_start = np.cumsum(self._rim_count) - self._rim_count

    def look(self, nudges: Points = _AS_MEASURED) -> Points:
        """Find, for each nudge, model and unit, a point (x, y, z) of the unit that the model sees, or NaN."""
        shifts = np.pad(nudges, ((0, 0), (0, 1)))[:, None]
        eyes, tops = (
            (at + error[:, None] * shifts).reshape(-1, 3)
            for at, error in zip((self.eyes, self.tops), self._errors, strict=True)
        )
        seen, pairs = np.full((len(eyes), self._shape[1], 3), np.nan), len(eyes) * len(self.tops)
        batch = _BATCH // max(len(self._blockers), 10)
        for first in range(0, pairs, batch):
            eye, target = np.divmod(np.arange(first, min(first + batch, pairs)), len(self.tops))
            top = tops[target + eye // len(self.eyes) * len(self.tops)]
            # Furthest first, so that the nearest model seen is the one that is kept.
            order = np.argsort(-np.hypot(*(eyes[eye] - top)[:, :2].T))
            eye, target, top = eye[order], target[order], top[order]
            threats = self._threats(eyes[eye], top, self._reach[target])
            # Most views are settled by the line to a model's middle. Only the rest need its rim.
            clear = self._clear(eyes[eye], top, threats)
            seen[eye[clear], self._unit[target[clear]]] = top[clear]
            left = np.flatnonzero(np.isnan(seen[eye, self._unit[target], 0]))
            left = left[~self._walled_off(eyes[eye[left]], top[left], target[left], threats[:, left])]
            counts = self._rim_count[target[left]]
            pair = np.repeat(left, counts)
            point = self._rim_start[target[pair]] + np.arange(len(pair)) - np.repeat(np.cumsum(counts) - counts, counts)
            ends = top[pair] + self._rims[point]
            clear = self._clear(eyes[eye[pair]], ends, threats[:, pair])
            seen[eye[pair[clear]], self._unit[target[pair[clear]]]] = ends[clear]
        return seen.reshape(len(nudges), *self._shape, 3)

    def _walled_off(self, eyes: Points, tops: Points, targets: Indices, threats: Flags) -> Flags:
        """Find the views that one solid hides wholly.

        A convex solid casts a convex shadow, so one that hides a square around a rim hides the whole rim.
        """
        hidden = np.zeros(len(eyes), bool)
        for terrain, threat in zip(self._blockers, threats, strict=True):
            if terrain.is_convex and len(lines := np.flatnonzero(threat & ~hidden)):
                corners = tops[lines] + _SQUARE[:, None] * self._reach[targets[lines], None]
                through = passes_through(np.tile(eyes[lines], (4, 1)), corners.reshape(-1, 3), terrain)
                hidden[lines] = through.reshape(4, -1).all(axis=0)
        return hidden

    def _clear(self, starts: Points, ends: Points, threats: Flags) -> Flags:
        clear = np.ones(len(starts), bool)
        for terrain, threat in zip(self._blockers, threats, strict=True):
            if len(lines := np.flatnonzero(threat & clear)):
                clear[lines] = ~passes_through(starts[lines], ends[lines], terrain)
        return clear

    def _threats(self, eyes: Points, tops: Points, reach: Points) -> Flags:
        """Whether each blocker (a row) is near and high enough to block any line between each pair."""
        x, y, radius, height = self._circles.T[..., None]
        (dx, dy, _), x, y = (tops - eyes).T, x - eyes[:, 0], y - eyes[:, 1]
        along = np.clip((dx * x + dy * y) / np.maximum(dx * dx + dy * dy, ROUNDING), 0, 1)
        near = (x - along * dx) ** 2 + (y - along * dy) ** 2 <= (radius + reach) ** 2
        threats: Flags = near & (np.minimum(eyes[:, 2], tops[:, 2]) < height)
        for terrain, threat in zip(self._blockers, threats, strict=True):
            for centres in (eyes, tops) if terrain.kind == "ruin" else ():
                threat &= ~shapely.intersects_xy(terrain.shape, centres[:, 0], centres[:, 1])
        return threats

    def blockers(self, unit: int) -> tuple[Points, list[tuple[str, ...]]]:
        """The unit's nearest model to each of ours, and what stands in the way of its middle."""
        tops = self.tops[self._unit == unit]
        ends = tops[np.linalg.norm((tops - self.eyes[:, None])[..., :2], axis=-1).argmin(axis=1)]
        in_the_way: list[list[tuple[float, str]]] = [[] for _ in ends]
        for terrain, threat in zip(self._blockers, self._threats(self.eyes, ends, np.zeros(1)), strict=True):
            if len(lines := np.flatnonzero(threat)):
                for eye in lines[passes_through(self.eyes[lines], ends[lines], terrain)]:
                    in_the_way[eye].append((terrain.shape.distance(shapely.Point(self.eyes[eye, :2])), terrain.name))
        return ends, [tuple(name for _, name in sorted(each)) for each in in_the_way]


def sees(lookers: Sequence[Standing], units: Sequence[Sequence[Standing]], terrain: Sequence[Terrain]) -> Flags:
    """Whether each model (a row) sees each unit (a column), as measured."""
    if not (lookers and units):
        return np.zeros((len(lookers), len(units)), bool)
    return ~np.isnan(_View(lookers, units, terrain).look()[0, ..., 0])


def sight_lines(
    lookers: Sequence[Standing], units: Sequence[Sequence[Standing]], terrain: Sequence[Terrain]
) -> list[list[SightLine]]:
    """Each model's view of each unit, in a list for each unit.

    A view is a close call if moving the models by their errors flips it.
    """
    if not (lookers and units):
        return [[] for _ in units]
    view = _View(lookers, units, terrain)
    points = view.look(np.vstack([_AS_MEASURED, NUDGES]))
    views = ~np.isnan(points[..., 0])
    seen, sure = views[0], (views == views[0]).all(axis=0)

    def lines(unit: int) -> Iterator[SightLine]:
        nearest, blockers = (points[0, :, unit], []) if seen[:, unit].all() else view.blockers(unit)
        for eye, model in enumerate(lookers):
            end, blocked_by = (points[0, eye, unit], ()) if seen[eye, unit] else (nearest[eye], blockers[eye])
            finding = Finding(bool(seen[eye, unit]), bool(sure[eye, unit]))
            start = (model.place.x, model.place.y)
            yield SightLine(model.piece.id, finding, start, (float(end[0]), float(end[1])), blocked_by)

    return [list(lines(unit)) for unit in range(len(units))]
