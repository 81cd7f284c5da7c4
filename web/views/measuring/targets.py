"""What a player can tap on the map to measure to, by the name that the page gives it."""

from collections.abc import Sequence

from rules.table.board import Board
from rules.table.description import Unit
from rules.table.errors import TablesightError
from rules.table.gaps import Edged, Spot
from rules.table.words import quoted


def unit_called(board: Board, name: str) -> Unit:
    if name not in board.table.unit:
        raise TablesightError(f"No unit is called {quoted(name)}.")
    return board.table.unit[name]


def target_called(board: Board, target: str) -> Sequence[Edged]:
    """The target with this name: a piece's or a zone's id, `terrain:` and a number from 0, or `point:x,y`."""
    if target in board.standing:
        return [board.standing[target]]
    if target in board.table.pieces:
        raise TablesightError(f"{board.table.pieces[target].name} is not on the table.")
    if zones := [Spot(zone.shape) for zone in board.table.areas if zone.id == target]:
        return zones
    kind, _, which = target.partition(":")
    try:
        if kind == "terrain" and which.isdecimal():
            return [Spot(board.table.terrain[int(which)].shape)]
        x, y = map(float, which.split(","))
        if kind == "point" and board.table.holds(x, y):
            return [Spot.at(x, y, z=board.table.ground_at(x, y))]
    except (ValueError, IndexError):
        pass
    raise TablesightError(f"{quoted(target)} is not a piece, a zone, terrain or a point on the table.")


def with_its_unit(board: Board, target: str) -> Sequence[Edged]:
    alone, unit = target_called(board, target), board.table.unit_of.get(target)
    return board.models(unit) if unit else alone
