"""How far a base must travel, when there are things that it may not cross."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from rules.table.board import Standing
from rules.table.description import Table
from rules.table.lengths import Point
from rules.table.path_finder import Barrier
from rules.table.terrain import SOLID, Terrain

_SQUEEZE = 0.15  # inches of overlap that a route is forgiven, since bases are never placed exactly


def footprint(model: Standing) -> shapely.Polygon:
    return shapely.Polygon(model.outline)


def base_barrier(model: Standing, clearance: float = 0.0) -> Barrier:
    """A model's base, as something that others must keep so many inches from."""
    return Barrier(model.core, model.radius + clearance)


def climbable_terrain(table: Table) -> tuple[Terrain, ...]:
    """The terrain that a model gets over, or up, only by climbing. A wood's height is that of its trees."""
    return tuple(each for each in table.terrain if each.floors or (each.kind in SOLID and each.height > 0))


def route_length(
    model: Standing, goals: Sequence[Point], barriers: Sequence[shapely.Polygon], size: Point, limit: float
) -> float:
    """The shortest way for the base's centre to any of the goals. Beyond `limit` it may say infinity.

    A base may turn as it goes, so it passes wherever its narrow side would.
    """
    start, base = (model.place.x, model.place.y), model.piece.base
    girth = max(min(base.width, base.depth) / 2 - _SQUEEZE, 0.01)
    near = [barrier for barrier in barriers if barrier.dwithin(shapely.Point(start), limit + girth)]
    walls = shapely.union_all(shapely.buffer(shapely.simplify(near, 0.03), girth, quad_segs=2))
    # A model that starts or ends a little inside a barrier must still be able to leave or arrive.
    walls = walls.difference(shapely.MultiPoint([start, *goals]).buffer(0.05)) if len(goals) == 1 else walls
    points = np.array([start, *goals])
    if not walls.intersects(shapely.LineString([start, nearest := min(goals, key=lambda g: math.dist(start, g))])):
        return math.dist(start, nearest)
    corners = shapely.get_coordinates(walls.buffer(0.02, join_style="mitre").simplify(0.01))
    on_table = ((corners >= girth) & (corners <= np.array(size) - girth)).all(axis=1)
    points = np.vstack([points, corners[on_table & (np.hypot(*(corners - start).T) <= limit)]])
    shapely.prepare(walls)
    to_goal = np.hypot(*(points[:, None] - points[1 : len(goals) + 1]).T).min(axis=0)
    travelled, waiting = np.r_[0.0, np.full(len(points) - 1, np.inf)], np.ones(len(points), bool)
    while (hope := np.where(waiting, travelled + to_goal, np.inf)).min() <= limit:
        here = int(hope.argmin())
        if 1 <= here <= len(goals):
            return float(travelled[here])
        waiting[here] = False
        further = travelled[here] + np.hypot(*(points - points[here]).T)
        better = np.flatnonzero(waiting & (further < travelled) & (further + to_goal <= limit))
        legs = shapely.linestrings(np.stack([np.broadcast_to(points[here], (len(better), 2)), points[better]], axis=1))
        clear = better[~shapely.intersects(walls, legs)]
        travelled[clear] = further[clear]
    return math.inf


def slide(model: Standing, direction: Point, distance: float, barriers: Sequence[shapely.Polygon]) -> float:
    """How far the base goes in a straight line before it meets a barrier. It may leave one that it starts against."""
    shape = footprint(model)
    others = shapely.union_all(np.array(barriers)[shapely.dwithin(barriers, shape, distance)] if barriers else [])
    # Of a barrier that the base already seems to overlap, only what lies ahead is in its way.
    others = others.difference(shape.buffer(0.005))
    outline, along = model.outline, np.array(direction)

    def is_clear(length: float) -> bool:
        return not shapely.LineString(np.vstack([outline, outline + length * along])).convex_hull.intersects(others)

    if is_clear(distance):
        return distance
    low, high = 0.0, distance
    while high - low > 0.005:
        low, high = (middle, high) if is_clear(middle := (low + high) / 2) else (low, middle)
    return low


def room_ahead(model: Standing, direction: Point, size: Point) -> float:
    """How far the base goes in a straight line before it reaches the table's edge."""
    low, high = model.outline.min(axis=0), model.outline.max(axis=0)
    rooms = [
        ((side - b) if way > 0 else -a) / way
        for way, side, a, b in zip(direction, size, low, high, strict=True)
        if abs(way) > 1e-9
    ]
    return max(float(min(rooms)), 0.0)
