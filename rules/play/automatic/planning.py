"""Finding a legal move for a whole unit, for the automatic player."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from rules.play.overrides.close_calls import Places
from rules.play.paths import footprint, slide
from rules.table.bases import Points
from rules.table.board import Board, Standing
from rules.table.description import Unit
from rules.table.gaps import tape
from rules.table.lengths import Point
from rules.table.positions import standing_at

_TO_SPARE = 0.2  # inches short of a limit, so that the camera's error never makes a planned move look illegal
_CLEAR_OF_ENEMIES = 0.9
_CLEAR_OF_FRIENDS = 0.25
_TOUCHING = 0.04


def moved(board: Board, places: Places) -> Board:
    """The board with these pieces moved."""
    return Board(board.table, {**board.positions, **standing_at(places)})


def plan_move(
    board: Board,
    unit: Unit,
    allowance: float,
    barriers: Sequence[shapely.Polygon],
    cost: Callable[[Points], float],
    facing: Point | None,
    clear_of_enemies: float = _CLEAR_OF_ENEMIES,
) -> Places:
    """The cheapest straight move that keeps the unit's shape. `cost` is given the centres of its bases."""
    models = board.models(unit)
    centres = np.array([(model.place.x, model.place.y) for model in models])
    lengths = max(allowance - _TO_SPARE, 0) * np.array([1, 0.75, 0.5, 0.25])
    turns = np.arange(24) * np.pi / 12
    shifts = [np.zeros(2), *(length * np.array([math.cos(a), math.sin(a)]) for length in lengths for a in turns)]
    obstacles = _Obstacles(board, unit, barriers)
    for shift in sorted(shifts, key=lambda shift: cost(centres + shift)):
        x, y = np.subtract(facing, (centres + shift).mean(axis=0)) if facing else (0.0, 0.0)
        ends = [
            _shifted(board, model, shift, math.degrees(math.atan2(y, x)) % 360 if facing else None) for model in models
        ]
        if obstacles.allow(models, ends, clear_of_enemies):
            return {end.piece.id: end.place for end in ends}
    return {}


def plan_charge(
    board: Board,
    unit: Unit,
    enemy: Unit,
    allowance: float,
    barriers: Sequence[shapely.Polygon],
    short: float = _TOUCHING,
) -> Places:
    """A straight move into contact, or so far `short` of it, that keeps the unit's shape, or nothing."""
    models = board.models(unit)
    start, end = np.array(tape(models, board.models(enemy)))
    if not short < (gap := math.dist(start, end)) <= allowance + short - _TO_SPARE:
        return {}
    direction = (end - start) / gap
    if any(slide(model, tuple(direction), gap, barriers) < gap - short for model in models):
        return {}
    ends = [_shifted(board, model, direction * (gap - short), None) for model in models]
    return {end.piece.id: end.place for end in ends} if _Obstacles(board, unit, ()).allow(models, ends, 0.0) else {}


def _shifted(board: Board, model: Standing, shift: Points, heading: float | None) -> Standing:
    x, y = model.place.x + float(shift[0]), model.place.y + float(shift[1])
    heading = model.place.heading if heading is None else heading
    return Standing(model.piece, replace(model.place, x=x, y=y, z=board.table.ground_at(x, y), heading=heading))


class _Obstacles:
    """What a planned move must keep clear of."""

    def __init__(self, board: Board, unit: Unit, barriers: Sequence[shapely.Polygon]) -> None:
        table = board.table
        self._table = shapely.box(0, 0, *table.size).buffer(-0.1)
        self._barriers = shapely.STRtree(barriers)
        self._enemies = shapely.STRtree(
            [footprint(model) for enemy in board.enemies(unit) for model in board.models(enemy)]
        )
        friends = [
            m
            for other in board.units
            if other.side == unit.side
            for m in board.models(other)
            if m.piece not in unit.models
        ]
        markers = [board.standing[objective.id] for objective in table.objectives if objective.id in board.standing]
        # A base cannot balance on a wall or a hill's edge, and should not cover a tag.
        self._no_standing = shapely.STRtree(
            [
                *map(footprint, (*friends, *markers)),
                *(
                    t.shape.exterior if t.kind == "hill" else t.shape
                    for t in table.terrain
                    if t.kind in ("hill", "wall", "building")
                ),
                *(shapely.Point(anchor.at).buffer(anchor.size) for anchor in table.anchors),
            ]
        )

    def allow(self, starts: Sequence[Standing], ends: Sequence[Standing], clear_of_enemies: float) -> bool:
        shapes = [footprint(end) for end in ends]
        paths = [
            shapely.LineString(np.vstack([a.outline, b.outline])).convex_hull for a, b in zip(starts, ends, strict=True)
        ]
        return (
            bool(shapely.contains(self._table, shapes).all())
            and not self._no_standing.query(shapes, "dwithin", _CLEAR_OF_FRIENDS).size
            and not self._enemies.query(shapes, "dwithin", clear_of_enemies).size
            and not self._barriers.query(paths, "intersects").size
            and shapely.STRtree(shapes).query(shapes, "intersects").shape[1] == len(shapes)
        )
