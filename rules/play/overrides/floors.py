"""Which floor of a ruin a model stands on. One camera cannot always tell, so the players are asked, once."""

from dataclasses import dataclass
from typing import Any

from rules.play.engine.view import GameView
from rules.table.description import Landmark, Piece
from rules.table.positions import Position
from rules.table.standing import place_on
from rules.table.terrain import Terrain

_RULED_OUT = 5.0  # times the error of the height that a tag's apparent size suggests


@dataclass(frozen=True)
class FloorQuestion:
    """A question about the floor of one unit's models, or of one marker, that may be upstairs in a ruin."""

    name: str
    ruin: str
    heights: tuple[float, ...]
    pieces: tuple[str, ...]


def floor_name(heights: tuple[float, ...], height: float) -> str:
    return f"floor {heights.index(height)}" if height else "the ground"


def ruin_under(view: GameView[Any], piece: Piece) -> Terrain | None:
    """The ruin on one of whose floors this piece may be."""
    if not (sighting := view.seen.get(piece.id, Position()).sighting) or isinstance(piece, Landmark):
        return None
    for ruin in view.table.terrain:
        for floor in filter(None, ruin.floors):
            place = place_on(sighting, piece, floor)
            looks_off_by = abs(floor + piece.mount.height - sighting.height) / sighting.height_error
            if looks_off_by < _RULED_OUT and ruin.holds(place.x, place.y):
                return ruin
    return None


def heights_in(ruin: Terrain) -> tuple[float, ...]:
    return tuple(dict.fromkeys((0.0, *ruin.floors)))


def floor_questions(view: GameView[Any]) -> list[FloorQuestion]:
    groups: dict[tuple[str, Terrain], list[str]] = {}
    for key, placed in view.board.standing.items():
        is_open = key not in view.state.overrides.given and not view.moving([key])
        if is_open and (ruin := ruin_under(view, placed.piece)):
            groups.setdefault((view.table.group_name(key), ruin), []).append(key)
    return [FloorQuestion(name, ruin.name, heights_in(ruin), tuple(pieces)) for (name, ruin), pieces in groups.items()]
