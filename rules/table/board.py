"""The table with its pieces in their places."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.bases import Points
from rules.table.description import Model, Objective, Piece, Table, Unit
from rules.table.measures import Finding, at_least
from rules.table.positions import Place, Position, Positions, State

Fact = TypeVar("Fact")


@dataclass(frozen=True)
class Standing:
    """A piece in a place."""

    piece: Piece
    place: Place

    @property
    def z(self) -> float:
        return self.place.z

    @property
    def top(self) -> float:
        return self.place.z + (self.piece.height if isinstance(self.piece, Model) else 0.0)

    @cached_property
    def outline(self) -> Points:
        return self.piece.base.outline(self.place.x, self.place.y, self.place.heading)

    @cached_property
    def core(self) -> BaseGeometry:
        """The shape that, grown by `radius`, is the exact base: a point for a round one, and otherwise its outline."""
        return shapely.Point(self.place.x, self.place.y) if self.radius else shapely.Polygon(self.outline)

    @cached_property
    def radius(self) -> float:
        return self.piece.base.reach if self.piece.base.shape == "round" else 0.0

    def stands_in(self, areas: Sequence[shapely.Polygon]) -> Finding:
        """Whether its centre is in any of them."""
        centre, error = shapely.Point(self.place.x, self.place.y), self.place.error
        return at_least(
            1, (Finding(area.intersects(centre), area.exterior.distance(centre) >= error) for area in areas)
        )

    @cached_property
    def edge_error(self) -> float:
        """The centre's error, and what a wrong heading adds at the edge of a base that is not round."""
        base = self.piece.base
        lever = max(base.width, base.depth) / 2 if base.shape == "rect" else (base.depth - base.width) / 2
        return math.hypot(self.place.error, math.radians(self.place.heading_error) * lever)


# Boards share the pieces that have not moved, and with them the shapes that have been worked out for those.
_standing = lru_cache(maxsize=2048)(Standing)


@dataclass(frozen=True)
class Board:
    """A table with its pieces in their places, which is what every measurement is made on."""

    table: Table
    positions: Positions

    def position(self, piece: Piece) -> Position:
        if isinstance(piece, Objective) and piece.at and piece.id not in self.positions:
            return Position(State.SEEN, Place(*piece.at, self.table.ground_at(*piece.at)))
        return self.positions.get(piece.id, Position())

    @cached_property
    def standing(self) -> Mapping[str, Standing]:
        """Every piece that is on the table, by id."""
        places = ((piece, self.position(piece).place) for piece in self.table.pieces.values())
        return {piece.id: _standing(piece, place) for piece, place in places if place}

    def models(self, unit: Unit) -> tuple[Standing, ...]:
        """The unit's models that are on the table."""
        return self._models[unit.name] if self.table.unit.get(unit.name) is unit else self._find_models(unit)

    @cached_property
    def _models(self) -> Mapping[str, tuple[Standing, ...]]:
        return {unit.name: self._find_models(unit) for unit in self.table.units}

    def _find_models(self, unit: Unit) -> tuple[Standing, ...]:
        return tuple(self.standing[model.id] for model in unit.models if model.id in self.standing)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The units with a model on the table."""
        return tuple(unit for unit in self.table.units if self.models(unit))

    def once(self, work: Callable[["Board"], Fact]) -> Fact:
        """A fact about the board, worked out only the first time. Two threads that race get the same."""
        if work not in self._facts:
            self._facts[work] = work(self)
        fact: Fact = self._facts[work]
        return fact

    @cached_property
    def _facts(self) -> dict[object, Any]:
        return {}

    def enemies(self, unit: Unit) -> tuple[Unit, ...]:
        return tuple(other for other in self.units if other.side != unit.side)


_latest_boards: deque[Board] = deque(maxlen=2)  # as the camera has the table, and as the game has stored it


def board_of(table: Table, positions: Positions) -> Board:
    """A board. Most steps move nothing, and then it is the one before, with all that has been worked out for it."""
    for board in tuple(_latest_boards):
        if board.table is table and board.positions == positions:
            return board
    _latest_boards.append(board := Board(table, positions))
    return board
