"""The gap and the view between every two opposing units."""

import itertools
from dataclasses import dataclass

from rules.table.blockers import blockers_between, terrain_blockers
from rules.table.board import Board
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.measures import Measure
from rules.table.sight import sees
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
    """Every pair of opposing units on a board, measured."""

    board: Board
    pairs: tuple[Pair, ...]


def survey(board: Board, earlier: Survey | None = None) -> Survey:
    """Every ordered pair of opposing units. Pairs in which neither has moved since `earlier` are carried over."""
    models = {unit.name: board.models(unit) for unit in board.units}
    known: dict[tuple[str, str], Pair] = {}
    moved = set(models)
    crowded = board.table.measuring.models_block_sight
    if earlier and earlier.board.table is board.table and (not crowded or earlier.board.standing == board.standing):
        moved = {unit.name for unit in board.units if models[unit.name] != earlier.board.models(unit)}
        known = {(p.unit, p.enemy): p for p in earlier.pairs if p.unit not in moved and p.enemy not in moved}

    def measure(units: list[Unit], enemies: list[Unit], blockers: list[Terrain]) -> None:
        lookers = [model for unit in units for model in models[unit.name]]
        views, row = sees(lookers, [models[enemy.name] for enemy in enemies], blockers), 0
        for unit in units:
            counts = views[row : (row := row + len(models[unit.name]))].sum(axis=0)
            for enemy, count in zip(enemies, counts, strict=True):
                back = known.get((enemy.name, unit.name))
                between = back.gap if back else gap(models[unit.name], models[enemy.name])
                known[unit.name, enemy.name] = Pair(unit.name, enemy.name, between, int(count))

    for side in board.table.sides if moved else ():
        ours, theirs = ([u for u in board.units if (u.side == side) == own] for own in (True, False))
        if crowded:
            for unit, enemy in itertools.product(ours, theirs):
                measure([unit], [enemy], blockers_between(board, models[unit.name], models[enemy.name]))
        else:
            blockers = terrain_blockers(board.table)
            measure([unit for unit in ours if unit.name in moved], theirs, blockers)
            measure([u for u in ours if u.name not in moved], [u for u in theirs if u.name in moved], blockers)
    return Survey(board, tuple(known[unit.name, enemy.name] for unit in board.units for enemy in board.enemies(unit)))
