"""What blocks sight, as the players have chosen: some of the terrain, and perhaps other units' models."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from rules.table.board import Board, Standing
from rules.table.description import Table
from rules.table.sight import SightLine, Sights, sight_lines
from rules.table.solids import Flags, Solids
from rules.table.terrain import Pillar, Terrain

_ANY_HEIGHT = 1000.0  # inches
_MARGIN = 0.5  # inches around two units, within which a blocker counts
_SMALL_ERROR = 0.4  # inches. No nudge by this much takes a line out of the margin, so all blockers may as well count.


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
    return [each for each in terrain_blockers(board.table) if each.shape.dwithin(field, _MARGIN)] + [
        as_blocker(model, board.table.group_name(model.piece.id))
        for model, gap in zip(others, gaps, strict=True)
        if gap <= model.radius + _MARGIN
    ]


def views(board: Board, ours: Sequence[Standing], units: Sequence[Sequence[Standing]]) -> list[list[SightLine]]:
    """Each of our models' view of each unit, in a list for each unit."""
    if not (ours and board.table.measuring.models_block_sight):
        return sight_lines(ours, units, terrain_blockers(board.table))
    is_rough = [max(model.edge_error for model in (*ours, *theirs)) > _SMALL_ERROR for theirs in units]
    exact = [theirs for theirs, rough in zip(units, is_rough, strict=True) if not rough]
    at_once = iter(_views_at_once(board, ours, exact) if exact else ())
    return [
        sight_lines(ours, [theirs], blockers_between(board, ours, theirs))[0] if rough else next(at_once)
        for theirs, rough in zip(units, is_rough, strict=True)
    ]


def _views_at_once(
    board: Board, ours: Sequence[Standing], units: Sequence[Sequence[Standing]]
) -> list[list[SightLine]]:
    solids, belong = solids_on(board)
    numbers = {unit.name: n for n, unit in enumerate(board.units)}

    def own(models: Sequence[Standing]) -> Flags:
        found = (board.table.unit_of.get(model.piece.id) for model in models)
        rows = {numbers[unit.name] for unit in found if unit and unit.name in numbers}
        return np.asarray(belong[list(rows)].any(axis=0))

    ignored = np.tile(own(ours), (len(ours), 1)), np.array([own(theirs) for theirs in units])
    return Sights(ours, units, solids, ignored).sight_lines()


def solids_on(board: Board) -> tuple[Solids, Flags]:
    """All that blocks sight on a board, and which of it (columns) belongs to each of the board's units (rows)."""
    return board.once(_solids_on)


def _solids_on(board: Board) -> tuple[Solids, Flags]:
    blockers = terrain_blockers(board.table)
    owners = [-1] * len(blockers)
    for number, unit in enumerate(board.units if board.table.measuring.models_block_sight else ()):
        blockers += [as_blocker(model, unit.name) for model in board.models(unit)]
        owners += [number] * len(board.models(unit))
    return Solids(blockers), np.equal.outer(np.arange(len(board.units)), owners)
