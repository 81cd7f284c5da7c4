"""What the camera makes of each unit's move: how far it went, and what is wrong with it."""

from dataclasses import dataclass

import shapely

from rules.games.simple.contact import contacts_of, is_locked
from rules.games.simple.state import SimpleView
from rules.play.overrides.put_back import NEAR_ENOUGH
from rules.play.paths import footprint
from rules.play.phases.legs import STIRRED, Leg, bad_footing, furthest_of, leg_of
from rules.table.board import Board
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.terrain import Terrain

_HIGHEST_CLIMB = 2.0


def is_impassable(terrain: Terrain) -> bool:
    """S8: lakes, and walls over 2" high."""
    return terrain.kind == "lake" or (terrain.kind == "wall" and terrain.height > _HIGHEST_CLIMB + 1e-9)


def barriers(board: Board, unit: Unit) -> list[shapely.Polygon]:
    """S8: paths cannot cross enemy bases or impassable terrain."""
    enemies = [footprint(model) for enemy in board.enemies(unit) for model in board.models(enemy)]
    return [*enemies, *(terrain.shape for terrain in board.table.terrain if is_impassable(terrain))]


@dataclass(frozen=True)
class Move:
    """`furthest` is the leg with the least left. `fault` says why it is illegal, with the rule's number."""

    unit: Unit
    legs: tuple[Leg, ...]
    fault: str | None

    @property
    def furthest(self) -> Leg:
        return furthest_of(self.legs)

    @property
    def distance(self) -> float:
        return self.furthest.distance


def allowance(view: SimpleView, unit: Unit, model: str) -> float:
    rules_state = view.rules_state
    shared = rules_state.phase == "assaults" and rules_state.options.assault == "shared"
    return max(rules_state.allowances.get(unit.name, 0.0) - (rules_state.spent.get(model, 0.0) if shared else 0.0), 0.0)


def moves(view: SimpleView) -> list[Move]:
    """Every unit that is not where it started."""
    found = []
    for unit in view.board.units:
        least = STIRRED if unit.name in view.rules_state.allowances else NEAR_ENOUGH
        starts = [(model, view.rules_state.starts.get(model.piece.id)) for model in view.board.models(unit)]
        gone = [(model, start) for model, start in starts if start and start.distance(model.place) > least]
        if gone:
            walls = tuple(barriers(view.board, unit)) if unit.name in view.rules_state.allowances else ()
            legs = tuple(
                leg_of(model, start, allowance(view, unit, model.piece.id), walls, view.table.size)
                for model, start in gone
            )
            found.append(Move(unit, legs, _fault(view, Move(unit, legs, None))))
    return found


def _fault(view: SimpleView, move: Move) -> str | None:
    rules_state, name, assault = view.rules_state, move.unit.name, view.rules_state.phase == "assaults"
    rule = "S17" if assault else "S8"
    if name in rules_state.locked and rules_state.phase in ("movement", "assaults"):
        return f"{name} is locked and cannot move ({rule})."
    if name not in rules_state.allowances:
        return f"{name} has moved {inches(move.distance)}, and it is not their move (S5)."
    if leg := max(
        (leg for leg in move.legs if leg.is_too_long), key=lambda leg: leg.straight - leg.allowance, default=None
    ):
        if leg.length > leg.straight + 0.01:
            return f"{name} cannot get round enemies or impassable terrain in {inches(leg.allowance)} (S8)."
        return f"{name} has moved {inches(leg.length)}, and may move {inches(leg.allowance)} ({rule})."
    impassable = [terrain for terrain in view.table.terrain if is_impassable(terrain)]
    for leg in move.legs:
        if where := bad_footing(leg.model, view.table.size, impassable):
            return f"{name} is {where} (S8)."
    if not assault and is_locked(view, move.unit, surely=True):
        return f"{name} may not end its move in contact with the enemy (S8)."
    if assault and not any(view.finds(call).possibly for call in contacts_of(view, move.unit)):
        return f"{name} must end its assault in contact with the enemy (S17)."
    return None
