"""Which lines go through which solids, for many of each at once.

Points are columns here: an array of them has a row each for x, y and z.
"""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.table.bases import Points
from rules.table.measures import ROUNDING
from rules.table.terrain import Pillar, Terrain

Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

_SLACK = 1e-6  # inches, so that rounding cannot hide a solid that a line only touches
_WELL_ASIDE = 1e-3  # square inches: a corner's distance from a line, times that line's length
_BATCH = 12_000  # lines times corners at a time. Arrays this small stay in the processor's cache.


class Solids:
    """Pieces of terrain, each risen from the table to its height, and known by its number."""

    def __init__(self, terrain: Sequence[Terrain]) -> None:
        self.terrain = terrain
        self._circles = np.array([(*each.circle, each.height) for each in terrain]).reshape(-1, 4).T.copy()
        self.is_ruin = np.array([each.kind == "ruin" for each in terrain], bool)
        self.is_convex = np.array([isinstance(each, Pillar) or each.is_convex for each in terrain], bool)
        # Solids with as many corners are tried together. A pillar has none.
        self._corners = np.array([0 if isinstance(each, Pillar) else len(each.outline) for each in terrain], int)
        self._slot = np.zeros(len(terrain), int)
        self._alike: dict[int, _Pillars | _Prisms] = {}
        for corners in set(self._corners.tolist()):
            numbers = np.flatnonzero(self._corners == corners)
            self._slot[numbers] = np.arange(len(numbers))
            self._alike[corners] = _alike([terrain[n] for n in numbers.tolist()])

    def __len__(self) -> int:
        return len(self.terrain)

    def near(self, starts: Points, ends: Points, margins: Points) -> tuple[Indices, Indices]:
        """The lines and solids, in pairs, where the solid is high enough to matter and may be within the margin."""
        x, y, radius, height = self._circles
        dx, dy = ends[:2] - starts[:2]
        length = np.sqrt(dx * dx + dy * dy)
        ux, uy = np.where(length > 0, (dx, dy) / np.where(length > 0, length, 1), [[1.0], [0.0]])
        # Only this first test is made on every pair. Most solids lie well to one side of a line.
        aside = np.outer(ux, y)
        aside -= np.outer(uy, x)
        aside -= (ux * starts[1] - uy * starts[0])[:, None]
        aside = np.abs(aside, out=aside)
        aside -= radius
        line, solid = np.divmod(np.flatnonzero(aside <= margins[:, None] + _SLACK), max(len(self), 1))
        along = ux[line] * (x[solid] - starts[0][line]) + uy[line] * (y[solid] - starts[1][line])
        room = radius[solid] + margins[line] + _SLACK
        kept = (along >= -room) & (along <= length[line] + room)
        kept &= np.minimum(starts[2], ends[2])[line] < height[solid]
        return line[kept], solid[kept]

    def stop(self, starts: Points, ends: Points, solids: Indices) -> Flags:
        """Whether each line goes through the solid that is named for it."""
        through, corners = np.zeros(len(solids), bool), self._corners[solids]
        for count, alike in self._alike.items():
            every, size = np.flatnonzero(corners == count), _BATCH // max(count, 3) + 1
            for first in range(0, len(every), size):
                which = solids[lines := every[first : first + size]]
                top = self._circles[3][which] - ROUNDING
                through[lines] = alike.stop(
                    starts.take(lines, axis=1), ends.take(lines, axis=1), self._slot[which], top
                )
        return through

    def hold(self, points: Points, solids: Indices) -> Flags:
        """Whether each point is over the solid that is named for it."""
        shapes = [self.terrain[n].shape for n in solids.tolist()]
        return np.asarray(shapely.intersects_xy(shapes, points[0], points[1]))


def passes_through(starts: Points, ends: Points, terrain: Terrain, height: float | None = None) -> Flags:
    """Whether each line goes through the terrain below its height. Here a point is a row, (x, y, z)."""
    top = np.full(len(starts), (terrain.height if height is None else height) - ROUNDING)
    return _alike([terrain]).stop(starts.T, ends.T, np.zeros(len(starts), np.intp), top)


class _Pillars:
    """Solids that are exactly round."""

    def __init__(self, pillars: Sequence[Pillar]) -> None:
        self._circles = np.array([(*each.centre, each.radius) for each in pillars], float).T.copy()

    def stop(self, starts: Points, ends: Points, which: Indices, top: Points) -> Flags:
        (x, y, z), (dx, dy, dz), (cx, cy, radius) = starts, ends - starts, self._circles.take(which, axis=1)
        rx, ry, squared = cx - x, cy - y, np.maximum(dx * dx + dy * dy, ROUNDING)
        nearest = (rx * dx + ry * dy) / squared
        half = np.sqrt(np.maximum(nearest**2 - (rx * rx + ry * ry - radius**2) / squared, 0))
        enters, leaves = np.maximum(nearest - half, 0), np.minimum(nearest + half, 1)
        return np.asarray((enters < leaves) & (z + np.minimum(enters * dz, leaves * dz) < top))


class _Prisms:
    """Solids whose outlines have the same number of corners."""

    def __init__(self, terrain: Sequence[Terrain]) -> None:
        rings = np.array([(*each.outline, each.outline[0]) for each in terrain], float).T.copy()
        self._x, self._y = rings
        self._edges = np.diff(rings, axis=1).reshape(2, -1)
        self._bounds = np.vstack([rings.min(axis=1), rings.max(axis=1)])
        self._shapes = np.array([each.shape for each in terrain])

    def stop(self, starts: Points, ends: Points, which: Indices, top: Points) -> Flags:
        # A line's height changes evenly, so it is lowest inside the outline at a crossing or at one of its ends.
        through = self._crossed(starts, ends - starts, which, top)
        left, near, right, far = self._bounds.take(which, axis=1)
        for x, y, z in (starts, ends):
            if (maybe := ~through & (z < top) & (x > left) & (x < right) & (y > near) & (y < far)).any():
                through[maybe] = shapely.contains_xy(self._shapes[which[maybe]], x[maybe], y[maybe])
        return through

    def _crossed(self, starts: Points, steps: Points, which: Indices, top: Points) -> Flags:
        """Whether each line crosses an edge below the top."""
        to_x, to_y = self._x.take(which, axis=1) - starts[0], self._y.take(which, axis=1) - starts[1]
        aside = to_x * steps[1] - to_y * steps[0]
        # Most edges lie well to one side, and need no more arithmetic.
        right, left = aside > _WELL_ASIDE, aside < -_WELL_ASIDE
        tried = np.flatnonzero(~((right[:-1] & right[1:]) | (left[:-1] & left[1:])))
        edge, line = np.divmod(tried, max(len(which), 1))
        (dx, dy, dz), (ex, ey) = (
            steps.take(line, axis=1),
            self._edges.take(edge * len(self._shapes) + which[line], axis=1),
        )
        with np.errstate(all="ignore"):
            slant = 1 / (dx * ey - dy * ex)
            along, across = (to_x.take(tried) * ey - to_y.take(tried) * ex) * slant, aside.take(tried) * slant
            crosses = (np.abs(along - 0.5) <= 0.5) & (np.abs(across - 0.5) <= 0.5 + ROUNDING)
            crosses &= starts[2][line] + along * dz < top[line]
        crossed = np.zeros(len(which), bool)
        crossed[line[crosses]] = True
        return crossed


def _alike(terrain: Sequence[Terrain]) -> _Pillars | _Prisms:
    pillars = [each for each in terrain if isinstance(each, Pillar)]
    return _Pillars(pillars) if pillars else _Prisms(terrain)
