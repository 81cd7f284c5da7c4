"""Which floor of a ruin a model stands on. One camera cannot always tell, so the players are asked, once."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rules.play.engine.view import GameView
from rules.table.description import Landmark, Piece
from rules.table.positions import Place, Position, Sighting
from rules.table.standing import place_on
from rules.table.terrain import Terrain

_RULED_OUT = 5.0  # times the error of the height that a tag's apparent size suggests
_UNLIKELY = 3.0


@dataclass(frozen=True)
class FloorQuestion:
    """A question about the floor of one unit's models, or of one marker, that may be upstairs in a ruin."""

    name: str
    ruin: str
    heights: tuple[float, ...]
    pieces: tuple[str, ...]


def floor_name(heights: tuple[float, ...], height: float) -> str:
    return f"floor {heights.index(height)}" if height else "the ground"


def _looks_off_by(sighting: Sighting, piece: Piece, level: float) -> float:
    return abs(level + piece.mount.height - sighting.height) / sighting.height_error


def only_its_floor_changed(view: GameView[Any], piece: Piece, last: Place, within: float) -> bool:
    """Whether a piece still stands where it was `last` placed, and is only now known to be on another level."""
    position = view.board.position(piece)
    if not (position.sighting and position.place and position.place.z != last.z):
        return False
    is_given = piece.id in view.state.overrides.given
    has_climbed = not is_given and _looks_off_by(position.sighting, piece, last.z) > _UNLIKELY
    return not has_climbed and place_on(position.sighting, piece, last.z).distance(last) <= within


def ruin_under(view: GameView[Any], piece: Piece) -> Terrain | None:
    """The ruin on one of whose floors this piece may be."""
    if not (sighting := view.seen.get(piece.id, Position()).sighting) or isinstance(piece, Landmark):
        return None
    return _ruin_under(sighting, piece, tuple(each for each in view.table.terrain if each.floors))


@lru_cache(maxsize=2048)
def _ruin_under(sighting: Sighting, piece: Piece, ruins: tuple[Terrain, ...]) -> Terrain | None:
    for ruin in ruins:
        for floor in filter(None, ruin.floors):
            place = place_on(sighting, piece, floor)
            if _looks_off_by(sighting, piece, floor) < _RULED_OUT and ruin.holds(place.x, place.y):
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
