"""The demo's hands: they move things in the simulated camera's world, and tell the game nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import Blueprint
from pydantic import BaseModel, Field

from pi_app.hardware.demo_dice import DemoDice, Throw
from pi_app.hardware.demo_hands import DemoHands
from pi_app.hardware.demo_table import DemoTable
from pi_app.session.snapshot import AppSnapshot
from rules.play.automatic.player import Plan
from rules.play.engine.commands import MOST_DICE, Coordinate, Face
from rules.table.lengths import Point
from rules.table.positions import Place
from web.auth.access import allow
from web.messages import Empty, json_body


class MoveRequest(BaseModel):
    """Each piece's x, y and heading, and the height of the ruin's `floor` that they are put on."""

    places: dict[str, tuple[Coordinate, Coordinate, Coordinate] | None]
    floor: Coordinate = 0.0


class PutBackRequest(BaseModel):
    """The lifted pieces that the demo's hand is to put back on the table."""

    pieces: list[str]


class ThrowRequest(BaseModel):
    """A `Throw`. Its `faces` are how the simulated dice land, which the camera still has to read."""

    faces: list[Face] = Field([], max_length=MOST_DICE)
    in_glare: int = Field(0, ge=0)


@dataclass(frozen=True)
class MovedPiece:
    """A piece that the demo's hand moved, and where to. A lifted one has no place."""

    id: str
    to: Point | None


@dataclass(frozen=True)
class MovedPieces:
    """All that the demo's hand moved for the players."""

    moved: list[MovedPiece]


def _moved(moves: Plan) -> MovedPieces:
    return MovedPieces([MovedPiece(piece, (at.x, at.y) if at else None) for piece, at in moves.items()])


def demo(table: DemoTable, hands: DemoHands, dice: DemoDice, latest: Callable[[], AppSnapshot]) -> Blueprint:
    routes = Blueprint("demo", __name__, url_prefix="/api/demo")

    @routes.post("/move")
    @allow("play")
    def move() -> Empty:
        asked = json_body(MoveRequest)
        table.move({piece: at and Place(at[0], at[1], asked.floor, at[2] % 360) for piece, at in asked.places.items()})
        return Empty()

    @routes.post("/put-back")
    @allow("play")
    def put_back() -> Empty:
        table.put_back(json_body(PutBackRequest).pieces)
        return Empty()

    @routes.post("/lend-a-hand")
    @allow("play")
    def lend_a_hand() -> MovedPieces:
        """Make the moves that the automatic player would, lift what has been removed, or set the next unit down."""
        return _moved(hands.lend(latest()))

    @routes.post("/take-an-objective")
    @allow("play")
    def take_an_objective() -> MovedPieces:
        return _moved(hands.take_an_objective(latest()))

    @routes.post("/set-down-all")
    @allow("play")
    def set_down_all() -> Empty:
        """Set each untagged unit down as the game asks for it."""
        hands.set_down_all(latest())
        return Empty()

    @routes.post("/throw")
    @allow("play")
    def throw() -> Empty:
        asked = json_body(ThrowRequest)
        dice.throw(latest(), Throw(asked.faces, asked.in_glare))
        return Empty()

    @routes.post("/pick-up-dice")
    @allow("play")
    def pick_up_dice() -> Empty:
        dice.pick_up_all()
        return Empty()

    return routes
