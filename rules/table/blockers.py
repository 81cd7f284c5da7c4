"""What blocks sight, as the players have chosen: some of the terrain, and perhaps other units' models."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from rules.table.board import Board, Standing
from rules.table.description import Table
from rules.table.sight import SightLine, sight_lines
from rules.table.terrain import Pillar, Terrain

_ANY_HEIGHT = 1000.0  # inches


def terrain_blockers(table: Table) -> list[Terrain]:
    """The terrain that blocks sight. An area that is said to block sight does so as a ruin does."""
    return [
        each if each.blocks_sight else replace(each, kind="ruin", height=each.height or _ANY_HEIGHT)
        for each in table.terrain
        if (each.blocks_sight if each.opaque is None else each.opaque)
    ]


def bystanders(board: Board, involved: Sequence[Standing]) -> list[Standing]:
    """The models that may block a view. Those of the two units never do."""
    ids = {model.piece.id for model in involved}
    units = board.units if board.table.measuring.models_block_sight else ()
    return [model for unit in units if ids.isdisjoint(m.id for m in unit.models) for model in board.models(unit)]


@lru_cache(maxsize=2048)
def as_blocker(model: Standing, name: str) -> Terrain:
    """A model as something that blocks sight: a solid as wide as its base."""
    outline = tuple((x, y) for x, y in model.outline[:: max(len(model.outline) // 12, 1)].tolist())
    if model.radius:
        return Pillar(name, "wall", outline, model.top, centre=(model.place.x, model.place.y), radius=model.radius)
    return Terrain(name, "wall", outline, model.top)


def blockers_between(board: Board, ours: Sequence[Standing], theirs: Sequence[Standing]) -> list[Terrain]:
    field = shapely.LineString(np.vstack([model.outline for model in (*ours, *theirs)])).convex_hull
    others = bystanders(board, (*ours, *theirs))
    gaps = shapely.distance(field, np.array([model.core for model in others], object))
    return [each for each in terrain_blockers(board.table) if each.shape.dwithin(field, 0.5)] + [
        as_blocker(model, board.table.group_name(model.piece.id))
        for model, gap in zip(others, gaps, strict=True)
        if gap <= model.radius + 0.5
    ]


def views(board: Board, ours: Sequence[Standing], units: Sequence[Sequence[Standing]]) -> list[list[SightLine]]:
    """Each of our models' view of each unit, in a list for each unit."""
    if not (ours and board.table.measuring.models_block_sight):
        return sight_lines(ours, units, terrain_blockers(board.table))
    return [sight_lines(ours, [theirs], blockers_between(board, ours, theirs))[0] for theirs in units]
