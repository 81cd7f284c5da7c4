"""The demo's hands: they move things in the simulated camera's world, and tell the game nothing."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from flask import Blueprint, request
from pydantic import BaseModel

from pi_app.session.snapshot import AppSnapshot
from rules.play.automatic.player import pieces_to_move
from rules.play.engine.commands import Coordinate
from rules.table.positions import Place
from web.auth.access import allow
from web.views.table_report import Json


class Hands(Protocol):
    def move(self, places: Mapping[str, Place | None]) -> None:
        """`None` lifts a piece off the table."""

    def put_back(self, pieces: Sequence[str]) -> None:
        """Set these down where they last stood."""


class Moves(BaseModel):
    """Each piece's x, y and heading, and the height of the ruin's `floor` that they are put on."""

    places: dict[str, tuple[Coordinate, Coordinate, Coordinate] | None]
    floor: Coordinate = 0.0


class Lifted(BaseModel):
    pieces: list[str]


def demo(hands: Hands, latest: Callable[[], AppSnapshot]) -> Blueprint:
    routes = Blueprint("demo", __name__, url_prefix="/api/demo")

    @routes.post("/move")
    @allow("play")
    def move() -> Json:
        moves = Moves.model_validate_json(request.get_data())
        hands.move({piece: at and Place(at[0], at[1], moves.floor, at[2] % 360) for piece, at in moves.places.items()})
        return {}

    @routes.post("/put-back")
    @allow("play")
    def put_back() -> Json:
        hands.put_back(Lifted.model_validate_json(request.get_data()).pieces)
        return {}

    @routes.post("/lend-a-hand")
    @allow("play")
    def lend_a_hand() -> Json:
        """Make the moves that the automatic player would, and lift what has been removed."""
        snapshot = latest()
        hands.move(moves := pieces_to_move(snapshot.match.game, snapshot.view))
        return {"moved": [{"id": piece, "to": place and (place.x, place.y)} for piece, place in moves.items()]}

    return routes
