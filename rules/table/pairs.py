"""The gap and the view between every two opposing units."""

from dataclasses import dataclass

from rules.table.board import Board
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.measures import Measure
from rules.table.sight import sees


@dataclass(frozen=True, slots=True)
class Pair:
    """`can_see` counts the models of `unit` that see `enemy`."""

    unit: str
    enemy: str
    gap: Measure
    can_see: int


@dataclass(frozen=True)
class Survey:
    board: Board
    pairs: tuple[Pair, ...]


def survey(board: Board, earlier: Survey | None = None) -> Survey:
    """Every ordered pair of opposing units. Pairs in which neither has moved since `earlier` are carried over."""
    models = {unit.name: board.models(unit) for unit in board.units}
    known: dict[tuple[str, str], Pair] = {}
    moved = set(models)
    if earlier and earlier.board.table is board.table:
        moved = {unit.name for unit in board.units if models[unit.name] != earlier.board.models(unit)}
        known = {(p.unit, p.enemy): p for p in earlier.pairs if p.unit not in moved and p.enemy not in moved}

    def measure(units: list[Unit], enemies: list[Unit]) -> None:
        lookers = [model for unit in units for model in models[unit.name]]
        views, row = sees(lookers, [models[enemy.name] for enemy in enemies], board.table.terrain), 0
        for unit in units:
            counts = views[row : (row := row + len(models[unit.name]))].sum(axis=0)
            for enemy, count in zip(enemies, counts, strict=True):
                back = known.get((enemy.name, unit.name))
                between = back.gap if back else gap(models[unit.name], models[enemy.name])
                known[unit.name, enemy.name] = Pair(unit.name, enemy.name, between, int(count))

    for side in board.table.sides if moved else ():
        ours, theirs = ([u for u in board.units if (u.side == side) == own] for own in (True, False))
        measure([unit for unit in ours if unit.name in moved], theirs)
        measure([unit for unit in ours if unit.name not in moved], [unit for unit in theirs if unit.name in moved])
    return Survey(board, tuple(known[unit.name, enemy.name] for unit in board.units for enemy in board.enemies(unit)))
