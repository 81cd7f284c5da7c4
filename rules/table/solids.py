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


class Solids:
    """Pieces of terrain, each risen from the table to its height, and known by its number."""

    def __init__(self, terrain: Sequence[Terrain]) -> None:
        self.terrain = terrain
        self._circles = np.array([(*each.circle, each.height) for each in terrain]).reshape(-1, 4).T.copy()
        self.is_ruin = np.array([each.kind == "ruin" for each in terrain], bool)
        self.is_convex = np.array([isinstance(each, Pillar) or each.is_convex for each in terrain], bool)
        self._shapes = np.array([None if isinstance(each, Pillar) else each.shape for each in terrain], object)
        # Solids with as many corners are tried together. A pillar has none.
        self._corners = np.array([0 if isinstance(each, Pillar) else len(each.outline) for each in terrain], int)
        self._slot = np.zeros(len(terrain), int)
        self._plans: dict[int, Points] = {}
        for corners in set(self._corners.tolist()):
            alike = np.flatnonzero(self._corners == corners)
            self._slot[alike] = np.arange(len(alike))
            self._plans[corners] = np.array([_plan(terrain[n]) for n in alike.tolist()]).T.copy()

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
        for count, plans in self._plans.items():
            if len(lines := np.flatnonzero(corners == count)):
                which, a, b = solids[lines], starts.take(lines, axis=1), ends.take(lines, axis=1)
                plan, top = plans.take(self._slot[which], axis=-1), self._circles[3][which] - ROUNDING
                through[lines] = (
                    _through_outlines(a, b, plan, top, self._shapes, which)
                    if count
                    else _through_pillars(a, b, plan, top)
                )
        return through

    def hold(self, points: Points, solids: Indices) -> Flags:
        """Whether each point is over the solid that is named for it, which is not a pillar."""
        return np.asarray(shapely.intersects_xy(self._shapes[solids], points[0], points[1]))


def passes_through(starts: Points, ends: Points, terrain: Terrain, height: float | None = None) -> Flags:
    """Whether each line goes through the terrain below its height. Here a point is a row, (x, y, z)."""
    top, plan = np.array([(terrain.height if height is None else height) - ROUNDING]), _plan(terrain).T[..., None]
    if isinstance(terrain, Pillar):
        return _through_pillars(starts.T, ends.T, plan, top)
    return _through_outlines(starts.T, ends.T, plan, top, np.array([terrain.shape]), np.zeros(len(starts), np.intp))


def _plan(terrain: Terrain) -> Points:
    """A pillar's centre and radius, or else a row for each edge: its start, and the step to its end."""
    if isinstance(terrain, Pillar):
        return np.array([*terrain.centre, terrain.radius])
    edges = zip(terrain.outline, (*terrain.outline[1:], terrain.outline[0]), strict=True)
    return np.array([(ax, ay, bx - ax, by - ay) for (ax, ay), (bx, by) in edges], float)


def _through_pillars(starts: Points, ends: Points, plans: Points, top: Points) -> Flags:
    (x, y, z), (dx, dy, dz), (cx, cy, radius) = starts, ends - starts, plans
    rx, ry, squared = cx - x, cy - y, np.maximum(dx * dx + dy * dy, ROUNDING)
    nearest = (rx * dx + ry * dy) / squared
    half = np.sqrt(np.maximum(nearest**2 - (rx * rx + ry * ry - radius**2) / squared, 0))
    enters, leaves = np.maximum(nearest - half, 0), np.minimum(nearest + half, 1)
    return np.asarray((enters < leaves) & (z + np.minimum(enters * dz, leaves * dz) < top))


def _through_outlines(
    starts: Points, ends: Points, plans: Points, top: Points, shapes: NDArray[np.object_], which: Indices
) -> Flags:
    (x, y, z), (dx, dy, dz), (ax, ay, ex, ey) = starts, ends - starts, plans
    rx, ry = ax - x, ay - y
    # A line's height changes evenly, so it is lowest inside the outline at a crossing or at one of its ends.
    with np.errstate(all="ignore"):
        slant = 1 / (dx * ey - dy * ex)
        along, across = (rx * ey - ry * ex) * slant, (rx * dy - ry * dx) * slant
        crosses = (np.abs(along - 0.5) <= 0.5) & (np.abs(across - 0.5) <= 0.5 + ROUNDING) & (z + along * dz < top)
    through = np.asarray(crosses.any(axis=0))
    (left, near), (right, far) = plans[:2].min(axis=1), plans[:2].max(axis=1)
    for px, py, pz in (starts, ends):
        if (maybe := ~through & (pz < top) & (px > left) & (px < right) & (py > near) & (py < far)).any():
            through[maybe] = shapely.contains_xy(shapes[which[maybe]], px[maybe], py[maybe])
    return through
