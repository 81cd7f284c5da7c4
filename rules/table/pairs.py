"""The gap and the view between every two opposing units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rules.table.bases import Points
from rules.table.blockers import solids_on
from rules.table.board import Board, Standing
from rules.table.gaps import near_pairs
from rules.table.measures import Measure
from rules.table.sight import Sights
from rules.table.solids import Flags, Indices, Solids
from rules.table.terrain import Terrain


@dataclass(frozen=True, slots=True)
class Pair:
    """The gap from a unit to an enemy. `can_see` counts the models of `unit` that see `enemy`."""

    unit: str
    enemy: str
    gap: Measure
    can_see: int


@dataclass(frozen=True)
class Survey:
    """Every pair of opposing units on a board, measured.

    `seen` has the point (x, y, z) that each of the board's models (rows) sees of each of its units (columns), or NaN.
    """

    board: Board
    pairs: tuple[Pair, ...]
    seen: Points | None = field(default=None, kw_only=True, compare=False, repr=False)


def survey(board: Board, earlier: Survey | None = None) -> Survey:
    """Every ordered pair of opposing units. Only what can have changed since `earlier` is measured again."""
    if len({unit.side for unit in board.units}) < 2:
        return Survey(board, ())
    seen, between = _seen(board, earlier), _gaps(board, earlier)
    firsts = np.cumsum([0, *(len(board.models(unit)) for unit in board.units[:-1])])
    counts = np.add.reduceat(~np.isnan(seen[..., 0]), firsts, dtype=int).tolist()
    pairs = (
        Pair(unit.name, enemy.name, between[unit.name, enemy.name], count)
        for unit, row in zip(board.units, counts, strict=True)
        for enemy, count in zip(board.units, row, strict=True)
        if unit.side != enemy.side
    )
    return Survey(board, tuple(pairs), seen=seen)


def _models(board: Board) -> dict[str, tuple[Standing, ...]]:
    return {unit.name: board.models(unit) for unit in board.units}


def _gaps(board: Board, earlier: Survey | None) -> Mapping[tuple[str, str], Measure]:
    """The gap between each two opposing units, by their names, both ways round."""
    now, known = _models(board), dict[tuple[str, str], Measure]()
    unchanged = set[str]()
    if earlier and earlier.seen is not None:
        before, sides = _models(earlier.board), {unit.name: unit.side for unit in earlier.board.units}
        unchanged = {u.name for u in board.units if before.get(u.name) == now[u.name] and sides[u.name] == u.side}
        known = {(pair.unit, pair.enemy): pair.gap for pair in earlier.pairs}
    left = list(board.units)
    for side in board.table.sides:
        ours = [unit.name for unit in left if unit.side == side and unit.name not in unchanged]
        left = [unit for unit in left if unit.name not in ours]
        theirs = [unit.name for unit in left if unit.side != side]
        for (i, j), gap in near_pairs([now[name] for name in ours], [now[name] for name in theirs], np.inf).items():
            known[ours[i], theirs[j]] = known[theirs[j], ours[i]] = gap
    return known


def _seen(board: Board, earlier: Survey | None) -> Points:
    units = list(_models(board).values())
    models = [model for unit in units for model in unit]
    unit_of = np.repeat(np.arange(len(units)), [len(unit) for unit in units])
    solids, belong = solids_on(board)
    sights = Sights(models, units, solids, (belong[unit_of], belong))
    sides = np.array([unit.side for unit in board.units])
    opposed = sides[unit_of, None] != sides
    seen, holds = _carried_over(board, earlier, (len(models), len(units)))
    holds &= opposed
    if earlier:
        before, now = _placed_solids(earlier.board), _placed_solids(board)
        come, gone = (Solids([solid for _, solid in each]) for each in (now - before, before - now))
        # A view is lost only if a new solid stops its line, and gained only if one that hid it has gone.
        is_hidden = np.isnan(seen[..., 0])
        clear, hidden = np.nonzero(holds & ~is_hidden), np.nonzero(holds & is_hidden)
        holds[clear] = ~sights.is_stopped_by(clear[0], seen[clear], come)
        holds[hidden] = ~sights.may_be_hidden_by(hidden[0], hidden[1], gone)
    seen[~holds] = np.nan
    rows, columns = np.nonzero(opposed & ~holds)
    seen[rows, columns] = sights.look(rows, columns)[0]
    return seen


def _carried_over(board: Board, earlier: Survey | None, shape: tuple[int, int]) -> tuple[Points, Flags]:
    """What was seen earlier, and whether each view is one in which neither the model nor the unit has changed."""
    if not earlier or earlier.seen is None:
        return np.full((*shape, 3), np.nan), np.zeros(shape, bool)
    rows, columns = (
        _numbers_among(now, before) for now, before in zip(_poses(board), _poses(earlier.board), strict=True)
    )
    return earlier.seen[np.ix_(rows, columns)], np.outer(rows >= 0, columns >= 0)


def _numbers_among(things: Sequence[object], others: Sequence[object]) -> Indices:
    """Where each thing is among the others, or -1."""
    numbers = {other: number for number, other in enumerate(others)}
    return np.array([numbers.get(thing, -1) for thing in things])


def _poses(board: Board) -> tuple[list[object], list[object]]:
    """All that sight depends on, of each model and of each unit. Errors play no part in what is seen as measured."""
    units = [
        tuple((u.name, u.side, m.piece.base, m.place.x, m.place.y, m.top, m.place.heading) for m in board.models(u))
        for u in board.units
    ]
    return [model for unit in units for model in unit], [*units]


def _placed_solids(board: Board) -> set[tuple[bool, Terrain]]:
    """All that blocks sight, with whether it is a model. A model's solid bears its unit's name."""
    solids, belong = solids_on(board)
    return set(zip(np.asarray(belong.any(axis=0)).tolist(), solids.terrain, strict=True))
