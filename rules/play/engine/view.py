"""A game in progress together with its table: all that a rule may read."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np
import shapely

from rules.play.engine.memory import with_memory
from rules.play.engine.state import GameState, RulesState
from rules.play.overrides.close_calls import Call, Places
from rules.play.overrides.pieces import Overrides
from rules.table.board import Board, board_of
from rules.table.description import Piece, Prop, Table, Unit
from rules.table.measures import Finding
from rules.table.positions import Position, Positions, State, standing_at
from rules.table.untagged import Learnt

Fact = TypeVar("Fact")


class GameView(Generic[RulesState]):
    """A game's state, with the table as the camera has `seen` it and the players have corrected it.

    The `remembered` pieces are those in `seen` that the camera has looked for in vain, and the game keeps in place.
    `learnt` is what the camera knows of the untagged models. With `None`, positions are all that there is to go by.
    """

    def __init__(
        self, table: Table, state: GameState[RulesState], seen: Positions, learnt: Learnt | None = None
    ) -> None:
        self._table, self.state, self.learnt = table, state, learnt
        self.in_casualty_area = in_casualty_area(table, seen)
        seen = {**seen, **{piece: Position(still=seen[piece].still, off_table=True) for piece in self.in_casualty_area}}
        self.seen = with_memory(table, state, seen)
        self.remembered = [key for key, at in self.seen.items() if at.place and at.still and not seen[key].place]
        self._board: Board | None = None
        self._board_overrides: Overrides | None = None
        self._facts: dict[object, tuple[Any, Board]] = {}

    @property
    def rules_state(self) -> RulesState:
        return self.state.rules_state

    @property
    def table(self) -> Table:
        return self.board.table

    @property
    def board(self) -> Board:
        """The table as the camera and the players' overrides together have it."""
        overrides = self.state.overrides
        if self._board is None or self._board_overrides is not overrides:
            positions = overrides.lay_over(self.seen)
            self._board, self._board_overrides = board_of(self._table.arranged(positions), positions), overrides
        return self._board

    def supposing(self, places: Places) -> "GameView[RulesState]":
        """The view as it would be with these pieces moved."""
        overrides = self.state.overrides.without_given(places)
        seen = {**self.seen, **standing_at(places)}
        return GameView(self._table, replace(self.state, overrides=overrides, verdicts={}), seen)

    def once(self, work: Callable[[Board], Fact]) -> Fact:
        """A fact about the board that many rules need, worked out only the first time."""
        if (key := (work, id(self.board))) not in self._facts:
            self._facts[key] = work(self.board), self.board
        fact: Fact = self._facts[key][0]
        return fact

    def missing(self) -> list[Piece]:
        """The pieces that should be on the table, but that the camera cannot find."""
        spoken_for = self.state.overrides.spoken_for
        unplaced = [piece for key, piece in self.table.pieces.items() if key not in self.board.standing]
        unplaced = [piece for piece in unplaced if not isinstance(piece, Prop)]
        return [piece for piece in unplaced if piece.id not in spoken_for and self.board.position(piece).still]

    def is_placed_unseen(self, piece: str) -> bool:
        """Whether the players have placed a piece that a working camera cannot see."""
        seen = self.seen.get(piece, Position())
        return piece in self.state.overrides.by_hand and seen.still and seen.state != State.SEEN

    def is_removed(self, unit: Unit) -> bool:
        return all(model.id in self.state.overrides.removed for model in unit.models)

    def units_of(self, side: str | None) -> list[Unit]:
        """The side's units that are on the table."""
        return [unit for unit in self.board.units if unit.side == side]

    def other_side(self, side: str | None) -> str:
        return next(other for other in self.table.sides if other != side)

    @property
    def places(self) -> Places:
        return {piece: placed.place for piece, placed in self.board.standing.items()}

    def moving(self, pieces: Iterable[str]) -> list[str]:
        """The ids, among these, of the pieces that have not come to rest."""
        return [piece for piece in pieces if not self.board.position(self.table.pieces[piece]).still]

    def finds(self, call: Call) -> Finding:
        """The camera's finding, unless the players have had their say."""
        verdict = self.state.verdicts.get(call.key)
        return Finding(verdict.holds) if verdict else call.finding


def ids_of(*units: Unit) -> tuple[str, ...]:
    """The ids of these units' models."""
    return tuple(model.id for unit in units for model in unit.models)


def in_casualty_area(table: Table, seen: Positions) -> set[str]:
    """The models in a casualty area, which every game takes to be off the table."""
    areas = [zone.shape for zone in table.zones if zone.use == "casualties"]
    places = {model: place for model in table.unit_of if areas and (place := seen.get(model, Position()).place)}
    return {model for model, at in places.items() if shapely.intersects_xy(np.array(areas), at.x, at.y).any()}
