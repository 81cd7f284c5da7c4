"""Tags that the camera cannot read, and where the missing pieces may therefore be."""

import math
from dataclasses import dataclass, replace

import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.board import Board, Standing
from rules.table.description import Model, Objective, Piece, Unit
from rules.table.lengths import Point
from rules.table.positions import Place, Sighting, State
from rules.table.standing import stand

_OWN_TAG = 0.7  # inches: a spot this near where an unseen piece's tag should be is that tag
_ONE_MOVE, _IN_FILE = 6.0, 2.0  # inches, the second between the bases of a unit that is strung out


@dataclass(frozen=True)
class UnreadSpot:
    """Something like a tag that cannot be read. Each of its `suspects` stands where it would, the likeliest first."""

    suspects: tuple[Standing, ...]

    @property
    def at(self) -> Point:
        return self.suspects[0].place.x, self.suspects[0].place.y

    @property
    def radius(self) -> float:
        """How far from the spot the likeliest suspect's base may reach."""
        return _extent(self.suspects[0])

    @property
    def words(self) -> str:
        return f'({self.at[0]:.0f}", {self.at[1]:.0f}")'

    def models_within(self, reach: float, of: BaseGeometry) -> list[Model]:
        """The suspects that would be in reach of a point or an area."""
        return [
            each.piece
            for each in self.suspects
            if isinstance(each.piece, Model)
            and of.distance(shapely.Point(each.place.x, each.place.y)) <= reach + _extent(each)
        ]


def unread_spots(board: Board) -> list[UnreadSpot]:
    """The spots that could be a missing model or objective. With none missing, there are none."""
    return board.once(_find_spots)


def obscured_models(board: Board, reach: float, of: BaseGeometry) -> list[Model]:
    """The models lost to a fault of the picture that may be in reach of a point or an area.

    Each is taken to be near its last place or the rest of its unit. With no such clue it may be anywhere.
    """
    found = []
    for unit, lost in board.once(_find_obscured):
        spread = max(_ONE_MOVE, sum(_IN_FILE + 2 * model.base.reach for model in lost))
        for model in lost:
            gaps = [of.distance(shapely.Point(clue.x, clue.y)) for clue in _clues(board, model, unit)]
            if min(gaps, default=0) <= reach + spread + model.base.reach:
                found.append(model)
    return found


def _find_obscured(board: Board) -> list[tuple[Unit, list[Model]]]:
    def is_lost(model: Model) -> bool:
        return (position := board.position(model)).obscured and not position.place

    return [(unit, lost) for unit in board.table.units if (lost := list(filter(is_lost, unit.models)))]


def _find_spots(board: Board) -> list[UnreadSpot]:
    suspects: dict[Sighting, list[Piece]] = {}
    for piece in board.table.pieces.values():
        if isinstance(piece, Model | Objective) and not (position := board.position(piece)).place:
            for sighting in position.unread:
                suspects.setdefault(sighting, []).append(piece)
    spots = [_spot(board, sighting, pieces) for sighting, pieces in suspects.items()]
    return [spot for spot in spots if not _is_explained(board, spot)]


def _spot(board: Board, sighting: Sighting, pieces: list[Piece]) -> UnreadSpot:
    alike = {(piece.base, piece.mount): piece for piece in pieces}
    places = {key: _place(board, sighting, piece) for key, piece in alike.items()}
    suspects = [Standing(piece, places[piece.base, piece.mount]) for piece in pieces]
    return UnreadSpot(tuple(sorted(suspects, key=lambda each: _unlikeliness(board, each))))


def _place(board: Board, sighting: Sighting, piece: Piece) -> Place:
    """The place under the tag. Which way an unread tag faces is unknown, so its mount's offset becomes an error."""
    place = stand(sighting, replace(piece, mount=replace(piece.mount, offset=(0.0, 0.0))), board.table)
    return replace(place, error=place.error + math.hypot(*piece.mount.offset))


def _extent(suspect: Standing) -> float:
    return suspect.piece.base.reach + suspect.place.error


def _unlikeliness(board: Board, suspect: Standing) -> float:
    """How far it is from where it was last seen, or from the rest of its unit."""
    clues = _clues(board, suspect.piece, board.table.unit_of.get(suspect.piece.id))
    return min((suspect.place.distance(clue) for clue in clues), default=math.inf)


def _clues(board: Board, piece: Piece, unit: Unit | None) -> list[Place]:
    """Where a missing piece was last seen, and where the rest of its unit is."""
    places = [board.position(piece).vanished, *(each.place for each in (board.models(unit) if unit else ()))]
    return [place for place in places if place]


def _is_explained(board: Board, spot: UnreadSpot) -> bool:
    """Whether it lies in a casualty area, or on a piece that has a place although its tag is not read."""
    point = shapely.Point(spot.at)
    unseen = [each for each in board.standing.values() if board.position(each.piece).state is State.HIDDEN]
    return any(zone.use == "casualties" and zone.shape.intersects(point) for zone in board.table.zones) or any(
        math.dist(spot.at, (each.place.x, each.place.y)) <= math.hypot(*each.piece.mount.offset) + _OWN_TAG
        for each in unseen
    )
