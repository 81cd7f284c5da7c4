"""A game in progress together with its table: all that a rule may read."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Generic

from rules.play.calls import Call, Places
from rules.play.state import Books, Play
from rules.play.word import Word
from rules.table.board import Board
from rules.table.description import Piece, Table, Unit
from rules.table.measures import Finding
from rules.table.positions import Position, Positions, State


class Moment(Generic[Books]):
    def __init__(self, table: Table, play: Play[Books], seen: Positions) -> None:
        self.table, self.play = table, play
        self.seen = {piece.id: _remembered(piece, seen, play.places) for piece in table.tagged.values()}
        self._laid: tuple[Word, Board] | None = None

    @property
    def books(self) -> Books:
        return self.play.books

    @property
    def board(self) -> Board:
        """The table as the camera and the players' word together have it."""
        if not self._laid or self._laid[0] is not self.play.word:
            self._laid = self.play.word, Board(self.table, self.play.word.lay_over(self.seen))
        return self._laid[1]

    @property
    def places(self) -> Places:
        return {piece: standing.place for piece, standing in self.board.standing.items()}

    def moving(self, pieces: Iterable[str]) -> list[str]:
        return [piece for piece in pieces if not self.board.position(self.table.pieces[piece]).still]

    def finds(self, call: Call) -> Finding:
        """The camera's finding, unless the players have had their say."""
        verdict = self.play.verdicts.get(call.key)
        return Finding(verdict.holds) if verdict else call.finding


def ids_of(*units: Unit) -> tuple[str, ...]:
    return tuple(model.id for unit in units for model in unit.models)


def _remembered(piece: Piece, seen: Positions, places: Places) -> Position:
    """While the camera knows nothing of a piece, as after a restart, its last place stands."""
    position = seen.get(piece.id, Position(still=False))
    if position.place or position.still or piece.id not in places:
        return position
    return replace(position, state=State.HIDDEN, place=places[piece.id])
