"""The shortest legal path for a base: round barriers, and round or over terrain, with every inch up or down paid for.

Obstacles are grown by the base's radius, so that the base is a point. A shortest path then bends only at their
corners, and A* searches the visibility graph of those.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from rules.table.bases import Base, Points
from rules.table.lengths import Point
from rules.table.positions import Place
from rules.table.terrain import Terrain

_SQUEEZE = 0.15  # inches of overlap that a path is forgiven, since bases are never placed exactly
_HAIR = 1e-3  # inches between a bend and its obstacle, so that the lines through it touch nothing
_ARC_SEGMENTS = 4  # in a quarter circle: a path round a base is then short by under 1 % of its curve

Lengths = NDArray[np.float64]


@dataclass(frozen=True)
class Barrier:
    """A shape that no path may cross. The edge of the moving base also keeps `clearance` inches from it."""

    shape: BaseGeometry
    clearance: float = 0.0


@dataclass(frozen=True)
class Obstacles:
    """What is in a base's way on a table of this `size`.

    It may go over the `climbs`, by paying for their height. A climb with floors is walked through at ground level,
    and matters only to a path that begins or ends upstairs. With no climbs at all, height is free.
    """

    size: Point
    barriers: tuple[Barrier, ...] = ()
    climbs: tuple[Terrain, ...] = ()

    @cached_property
    def shapes(self) -> NDArray[np.object_]:
        return np.array([barrier.shape for barrier in self.barriers], dtype=object)

    @cached_property
    def clearances(self) -> Lengths:
        return np.array([barrier.clearance for barrier in self.barriers])

    def room(self, shapes: BaseGeometry | NDArray[np.object_]) -> Lengths:
        """How far a shape is beyond each barrier's clearance. A column of shapes gets a row each."""
        return np.asarray(shapely.distance(shapes, self.shapes) - self.clearances)


@dataclass(frozen=True)
class Path:
    """The way that a base's centre takes. Its `length` includes its `climb`, the inches up and down."""

    points: tuple[Point, ...]
    length: float
    climb: float = 0.0


def girth(base: Base) -> float:
    """The radius that a base needs. It may turn as it goes, so it passes wherever its narrow side would."""
    return max(min(base.width, base.depth) / 2 - _SQUEEZE, 0.01)


def shortest_path(
    radius: float, start: Place, goals: Sequence[Place], obstacles: Obstacles, limit: float = math.inf
) -> Path | None:
    """The shortest path to any of the goals, or `None` if there is none within `limit` inches.

    A base that starts too near an obstacle, or whose only goal is, may come as near to that one as it is there.
    """
    if len(goals) == 1 and (straight := straight_path(radius, start, goals[0], obstacles)):
        return straight if straight.length <= limit else None
    if not (near := tuple(goal for goal in goals if start.distance(goal) <= limit)):
        return None
    return _searched(radius, start, near, len(goals) == 1, _on_the_way(radius, start, near, obstacles, limit), limit)


def straight_path(radius: float, start: Place, goal: Place, obstacles: Obstacles) -> Path | None:
    """The straight line, if it is level and nothing is in its way. This is far quicker than a search."""
    points = ((start.x, start.y), (goal.x, goal.y))
    line = shapely.linestrings(points)
    if obstacles.climbs and not _is_level(line, radius, start.z, goal.z, obstacles.climbs):
        return None
    return None if (obstacles.room(line) <= radius).any() else Path(points, start.distance(goal))


def may_stop(radius: float, start: Place, place: Place, obstacles: Obstacles) -> bool:
    """Whether a base may stand here on its way: it is clear of each barrier, or no nearer to it than at its start."""
    at_start, here = obstacles.room(shapely.points([[(start.x, start.y)], [(place.x, place.y)]]))
    return bool((here >= np.minimum(radius, at_start - _SQUEEZE)).all())


def path_lengths(radius: float, start: Place, points: Points, obstacles: Obstacles, limit: float = math.inf) -> Lengths:
    """The length of the shortest path to the ground at each point: infinity if there is none within `limit`."""
    field = _Field(radius, obstacles, [start], [], limit)
    return _Search(field, start, points, field.height_at(points).tolist(), limit).every_goal()


def _is_level(line: BaseGeometry, radius: float, start: float, end: float, climbs: Sequence[Terrain]) -> bool:
    """Whether a line between these two heights surely climbs nothing."""
    near = shapely.dwithin([terrain.shape for terrain in climbs], line, radius)
    return start == end == 0 and all(each.floors or each.kind == "ruin" for each in itertools.compress(climbs, near))


def _on_the_way(radius: float, start: Place, goals: Sequence[Place], obstacles: Obstacles, limit: float) -> Obstacles:
    """The obstacles without the barriers that no path within the limit could touch."""
    ends = [[shapely.Point(start.x, start.y)], [shapely.multipoints([(goal.x, goal.y) for goal in goals])]]
    by_way_of = np.maximum(obstacles.room(np.array(ends)) - radius, 0).sum(axis=0)
    return replace(obstacles, barriers=tuple(itertools.compress(obstacles.barriers, by_way_of <= limit)))


@lru_cache(maxsize=1024)
def _searched(
    radius: float, start: Place, goals: tuple[Place, ...], is_only_goal: bool, obstacles: Obstacles, limit: float
) -> Path | None:
    """A search, remembered, since each step asks again about every model that has moved."""
    field = _Field(radius, obstacles, [start, *goals] if is_only_goal else [start], goals, limit)
    places = np.array([(goal.x, goal.y, goal.z) for goal in goals])
    # A goal inside a barrier would draw the search all round it.
    places = places[~shapely.intersects_xy(field.blocked, places[:, :2])]
    return _Search(field, start, places[:, :2], places[:, 2].tolist(), limit).nearest_goal() if len(places) else None


class _Field:
    """The obstacles near a start, as a point meets them: `blocked` ground, and contour lines that cost height."""

    def __init__(
        self, radius: float, obstacles: Obstacles, ends: Sequence[Place], goals: Sequence[Place], limit: float
    ) -> None:
        self._radius, self._limit = radius, limit
        self._ends = shapely.points([(end.x, end.y) for end in ends])
        self.counts_height = bool(obstacles.climbs)
        self.low, self.high = np.full(2, radius), np.array(obstacles.size) - radius
        self.blocked = self._blocked(obstacles)
        self._levels = self._levels_of(obstacles.climbs, [ends[0], *goals])
        self._contours = [(_edges(area), rise) for area, rise in self._levels]

    def _blocked(self, obstacles: Obstacles) -> BaseGeometry:
        shapes, margins = obstacles.shapes, self._radius + obstacles.clearances
        gaps = shapely.distance(shapes[:, None], self._ends)
        # A base that stands in a barrier must be able to leave it.
        matters = (gaps[:, 0] - margins <= self._limit) & (gaps.min(axis=1) > 0)
        blocked = _grown(shapes[matters], np.minimum(margins, gaps.min(axis=1) - _HAIR)[matters])
        shapely.prepare(blocked)
        return blocked

    def _levels_of(self, climbs: Sequence[Terrain], places: Sequence[Place]) -> list[tuple[BaseGeometry, float]]:
        """For each height that terrain has: all the ground at least so high, and the rise from the height below."""
        tops = []
        for terrain in climbs:
            gaps, height = shapely.distance(terrain.shape, self._ends), terrain.height
            if terrain.floors or terrain.kind == "ruin":
                height = max((place.z for place in places if terrain.holds(place.x, place.y)), default=0.0)
            if height > 0 and gaps[0] - self._radius <= self._limit:
                tops.append((terrain.shape, min([self._radius, *(gaps[gaps > 0] - _HAIR)]), height))
        levels, below = [], 0.0
        for level in sorted({height for _, _, height in tops}):
            shapes, margins = zip(*((shape, margin) for shape, margin, height in tops if height >= level), strict=True)
            levels.append((_grown(shapes, margins), level - below))
            below = level
        return levels

    def height_at(self, points: Points) -> Lengths:
        heights = np.zeros(len(points))
        for area, rise in self._levels:
            heights[shapely.intersects_xy(area, points)] += rise
        return heights

    def corners(self) -> tuple[Points, Points]:
        """Each point where a path may bend, and the directions of the two edges that meet there."""
        # A path keeps outside a barrier, but may as well keep to the top of a hill as to its foot.
        areas = [self.blocked, *(area for area, _ in self._levels)]
        found = [_corners(ring, 1) for area in areas for ring in _rings(area)]
        found += [_corners(ring, -1) for area in areas[1:] for ring in _rings(area)]
        points = np.concatenate([np.empty((0, 2)), *(each for each, _ in found)])
        edges = np.concatenate([np.empty((0, 2, 2)), *(each for _, each in found)])
        on_table = ((points >= self.low) & (points <= self.high)).all(axis=1)
        return points[on_table], edges[on_table]

    def climbs_between(self, start: Points, ends: Points) -> Lengths:
        """The inches up and down along the straight line from a point to each of some others."""
        climbs, ways = np.zeros(len(ends)), (ends - start)[:, None]
        for edges, rise in self._contours:
            first, last = edges[:, 0] - start, edges[:, 1] - start
            straddles = (_cross(ways, first) > 0) != (_cross(ways, last) > 0)
            parts = (_cross(last - first, -first) > 0) != (_cross(last - first, ways - first) > 0)
            climbs += rise * (straddles & parts).sum(axis=1)
        return climbs

    def is_clear(self, start: Points, ends: Points) -> NDArray[np.bool_]:
        lines = shapely.linestrings(np.stack([np.broadcast_to(start, ends.shape), ends], axis=1))
        return np.asarray(~shapely.intersects(self.blocked, lines))


class _Search:
    """A search from one start. Its nodes are the start, then the goals, then the field's corners."""

    def __init__(self, field: _Field, start: Place, goals: Points, heights: Sequence[float], limit: float) -> None:
        self._field, self._limit, self._goals = field, limit, slice(1, len(goals) + 1)
        corners, edges = field.corners()
        near = np.hypot(*(corners - (start.x, start.y)).T) <= limit
        ends = np.vstack([(start.x, start.y), np.reshape(goals, (-1, 2))])
        self._points = np.vstack([ends, corners[near]])
        self._edges = np.concatenate([np.zeros((len(ends), 2, 2)), edges[near]])
        # From the field's ground to where a model really stands, such as under an upper floor.
        self._stairs = np.zeros(len(self._points))
        if field.counts_height:
            self._stairs[: len(ends)] = abs(field.height_at(ends) - [start.z, *heights])
        self._travelled = np.full(len(self._points), np.inf)
        self._travelled[0] = self._stairs[0]
        self._came_from = np.zeros(len(self._points), int)
        self._waiting = np.ones(len(self._points), bool)

    def nearest_goal(self) -> Path | None:
        offsets = self._points[:, None] - self._points[self._goals]
        to_go = np.hypot(offsets[..., 0], offsets[..., 1]).min(axis=1, initial=np.inf)
        while (here := self._next(to_go)) is not None:
            if self._goals.start <= here < self._goals.stop:
                return self._path_to(here)
            self._relax(here, to_go)
        return None

    def every_goal(self) -> Lengths:
        self._waiting[self._goals] = False
        to_go = np.zeros(len(self._points))
        while (here := self._next(to_go)) is not None:
            self._relax(here, to_go)
        return self._travelled[self._goals]

    def _next(self, to_go: Lengths) -> int | None:
        hope = np.where(self._waiting, self._travelled + to_go, np.inf)
        here = int(hope.argmin())
        self._waiting[here] = False
        return here if math.isfinite(hope[here]) and hope[here] <= self._limit else None

    def _relax(self, here: int, to_go: Lengths) -> None:
        """Try the straight line from this node to every other."""
        point = self._points[here]
        ways = self._points - point
        further = self._travelled[here] + np.hypot(*ways.T) + self._stairs
        is_better = (further < self._travelled) & (further + to_go <= self._limit)
        better = np.flatnonzero(is_better & _is_tangent(ways, self._edges) & _is_tangent(ways, self._edges[[here]]))
        better = better[self._field.is_clear(point, self._points[better])]
        further[better] += self._field.climbs_between(point, self._points[better])
        better = better[(further[better] < self._travelled[better]) & (further[better] <= self._limit)]
        self._travelled[better], self._came_from[better] = further[better], here

    def _path_to(self, goal: int) -> Path:
        nodes = [goal]
        while nodes[-1]:
            nodes.append(int(self._came_from[nodes[-1]]))
        points, length = self._points[nodes[::-1]], float(self._travelled[goal])
        climb = length - float(np.hypot(*np.diff(points, axis=0).T).sum())
        return Path(tuple((x, y) for x, y in points.tolist()), length, round(climb, 6) + 0.0)


def _grown(shapes: Sequence[BaseGeometry] | NDArray[np.object_], margins: Sequence[float] | Lengths) -> BaseGeometry:
    grown = shapely.buffer(np.asarray(shapes, dtype=object), np.asarray(margins), quad_segs=_ARC_SEGMENTS)
    return shapely.simplify(shapely.union_all(grown), _HAIR / 10)


def _rings(area: BaseGeometry) -> list[Points]:
    """An area's outlines, each closed and with the area on its left."""
    polygons = [shapely.geometry.polygon.orient(part) for part in shapely.get_parts(area) if part.area]
    return [shapely.get_coordinates(ring) for polygon in polygons for ring in shapely.get_rings(polygon)]


def _edges(area: BaseGeometry) -> Points:
    return np.concatenate([np.empty((0, 2, 2)), *(np.stack([ring[:-1], ring[1:]], axis=1) for ring in _rings(area))])


def _corners(ring: Points, turn: int) -> tuple[Points, Points]:
    """A point just wide of each corner where a ring turns left (1) or right (-1), and its edges in and out."""
    out = np.diff(ring, axis=0)
    out /= np.hypot(*out.T)[:, None]
    into = np.roll(out, 1, axis=0)
    turns = turn * _cross(into, out) > 1e-9
    wide = (into - out)[turns]
    return ring[:-1][turns] + _HAIR / 2 * wide / np.hypot(*wide.T)[:, None], np.stack([into, out], axis=1)[turns]


def _is_tangent(ways: Points, edges: Points) -> NDArray[np.bool_]:
    """Whether each line only grazes its corner. One that aims into the obstacle is part of no shortest path."""
    slack = _HAIR * (1 + np.hypot(*ways.T))
    into, out = _cross(edges[:, 0], ways), _cross(edges[:, 1], ways)
    return np.asarray((into * out <= 0) | (np.minimum(abs(into), abs(out)) <= slack))


def _cross(a: Points, b: Points) -> Lengths:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
