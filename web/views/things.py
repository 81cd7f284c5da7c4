"""The things on the map that a player can tap, by the names that the page gives them."""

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


def thing_called(board: Board, thing: str) -> Sequence[Edged]:
    """A piece's or a zone's id, `terrain:` and a number from 0, or `point:x,y`."""
    if thing in board.standing:
        return [board.standing[thing]]
    if thing in board.table.pieces:
        raise TablesightError(f"{board.table.pieces[thing].name} is not on the table.")
    if zones := [Spot(zone.shape) for zone in board.table.zones if zone.id == thing]:
        return zones
    kind, _, which = thing.partition(":")
    try:
        if kind == "terrain" and which.isdecimal():
            return [Spot(board.table.terrain[int(which)].shape)]
        x, y = map(float, which.split(","))
        if kind == "point" and board.table.holds(x, y):
            return [Spot.at(x, y, z=board.table.ground_at(x, y))]
    except (ValueError, IndexError):
        pass
    raise TablesightError(f"{quoted(thing)} is not a piece, a zone, terrain or a point on the table.")


def with_its_unit(board: Board, thing: str) -> Sequence[Edged]:
    alone, unit = thing_called(board, thing), board.table.unit_of.get(thing)
    return board.models(unit) if unit else alone
