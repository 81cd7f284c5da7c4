"""What the camera makes of each unit's move: how far it went, and what is wrong with it."""

import math
from dataclasses import dataclass
from functools import lru_cache

import shapely

from rules.games.simple.books import Now
from rules.games.simple.contact import contacts_of, is_locked
from rules.play.matching import NEAR_ENOUGH
from rules.play.routes import footprint, route_length
from rules.table.board import Board, Standing
from rules.table.description import Unit
from rules.table.lengths import Point, inches
from rules.table.positions import Place
from rules.table.terrain import Terrain

_HIGHEST_CLIMB = 2.0
_STIRRED = 0.25  # inches: less is a model knocked or turned, not moved


def is_impassable(terrain: Terrain) -> bool:
    """S8: lakes, and walls over 2" high."""
    return terrain.kind == "lake" or (terrain.kind == "wall" and terrain.height > _HIGHEST_CLIMB + 1e-9)


def barriers(board: Board, unit: Unit) -> list[shapely.Polygon]:
    """S8: paths cannot cross enemy bases or impassable terrain."""
    enemies = [footprint(model) for enemy in board.enemies(unit) for model in board.models(enemy)]
    return [*enemies, *(terrain.shape for terrain in board.table.terrain if is_impassable(terrain))]


@dataclass(frozen=True)
class Leg:
    """One model's move. `length` is the shortest legal way, or infinity if none is near its allowance."""

    model: Standing
    start: Place
    allowance: float
    length: float

    @property
    def straight(self) -> float:
        return self.start.distance(self.model.place)

    @property
    def is_too_long(self) -> bool:
        """A move that ends within error of its limit is legal."""
        return self.length > self.allowance + math.hypot(self.start.error, self.model.place.error) + 1e-9


@dataclass(frozen=True)
class Move:
    """`furthest` is the leg with the least left. `fault` says why it is illegal, with the rule's number."""

    unit: Unit
    legs: tuple[Leg, ...]
    fault: str | None

    @property
    def furthest(self) -> Leg:
        return max(self.legs, key=lambda leg: (leg.length - leg.allowance, leg.straight))

    @property
    def distance(self) -> float:
        return self.furthest.length if math.isfinite(self.furthest.length) else self.furthest.straight


def allowance(now: Now, unit: Unit, model: str) -> float:
    books = now.books
    shared = books.phase == "assaults" and books.options.assault == "shared"
    return max(books.allowances.get(unit.name, 0.0) - (books.spent.get(model, 0.0) if shared else 0.0), 0.0)


def moves(now: Now) -> list[Move]:
    """Every unit that is not where it started."""
    found = []
    for unit in now.board.units:
        least = _STIRRED if unit.name in now.books.allowances else NEAR_ENOUGH
        starts = [(model, now.books.starts.get(model.piece.id)) for model in now.board.models(unit)]
        gone = [(model, start) for model, start in starts if start and start.distance(model.place) > least]
        if gone:
            walls = tuple(barriers(now.board, unit)) if unit.name in now.books.allowances else ()
            legs = tuple(
                _leg(model, start, allowance(now, unit, model.piece.id), walls, now.table.size) for model, start in gone
            )
            found.append(Move(unit, legs, _fault(now, Move(unit, legs, None))))
    return found


@lru_cache(maxsize=512)
def _leg(model: Standing, start: Place, allowed: float, walls: tuple[shapely.Polygon, ...], size: Point) -> Leg:
    straight = Leg(model, start, allowed, start.distance(model.place))
    if straight.is_too_long:
        return straight
    length = route_length(Standing(model.piece, start), [(model.place.x, model.place.y)], walls, size, allowed + 3)
    return Leg(model, start, allowed, length)


def _fault(now: Now, move: Move) -> str | None:
    books, name, assault = now.books, move.unit.name, now.books.phase == "assaults"
    rule = "S17" if assault else "S8"
    if name in books.locked and books.phase in ("movement", "assaults"):
        return f"{name} is locked and cannot move ({rule})."
    if name not in books.allowances:
        return f"{name} has moved {inches(move.distance)}, and it is not their move (S5)."
    if leg := max(
        (leg for leg in move.legs if leg.is_too_long), key=lambda leg: leg.straight - leg.allowance, default=None
    ):
        if leg.length > leg.straight + 0.01:
            return f"{name} cannot get round enemies or impassable terrain in {inches(leg.allowance)} (S8)."
        return f"{name} has moved {inches(leg.length)}, and may move {inches(leg.allowance)} ({rule})."
    impassable = [terrain for terrain in now.table.terrain if is_impassable(terrain)]
    for leg in move.legs:
        inner = footprint(leg.model).buffer(-leg.model.edge_error - 0.01)
        if not shapely.box(0, 0, *now.table.size).contains(inner) and not inner.is_empty:
            return f"{name} is over the table's edge (S8)."
        if terrain := next((terrain for terrain in impassable if terrain.shape.intersects(inner)), None):
            return f"{name} is in {terrain.name}, which is impassable (S8)."
    if not assault and is_locked(now, move.unit, surely=True):
        return f"{name} may not end its move in contact with the enemy (S8)."
    if assault and not any(now.finds(call).possibly for call in contacts_of(now, move.unit)):
        return f"{name} must end its assault in contact with the enemy (S17)."
    return None
