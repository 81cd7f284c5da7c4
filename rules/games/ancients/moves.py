"""What the camera makes of each unit's move: its pivots, its distance, and what is wrong with it."""

import math
from dataclasses import dataclass

import numpy as np

from rules.games.ancients.charges import Charge, charge, start_of
from rules.games.ancients.facing import bearing, face_struck, gap_from_front, swing
from rules.games.ancients.ground import in_the_way, is_by_road, overlapped
from rules.games.ancients.state import AncientsView, contacts_of, tray
from rules.play.contact import CONTACT
from rules.play.overrides.put_back import NEAR_ENOUGH
from rules.play.phases.legs import STIRRED
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.lengths import inches

ROAD_BONUS = 3
_TWITCH = 8.0  # degrees: less is a tray knocked, not pivoted


@dataclass(frozen=True)
class Move:
    """A6: a pivot, a straight move of the centre, and a pivot. A charge has its own pivot and distance."""

    unit: Unit
    start: Standing
    pivots: tuple[float, float]
    distance: float
    allowance: float
    charge: Charge | None = None
    fault: str | None = None

    def __str__(self) -> str:
        first, last = (
            f"pivots {abs(turn):.0f}° {'left' if turn > 0 else 'right'}" * (abs(turn) >= 3) for turn in self.pivots
        )
        if self.charge:
            goes = f"charges {inches(self.distance)} into the {self.charge.face} of {self.charge.target.name}"
        else:
            goes = f"moves {inches(self.distance)} of {inches(self.allowance)}" * bool(self.distance)
        return ", ".join(filter(None, (first, goes, last)))


def moves(view: AncientsView) -> list[Move]:
    """Every unit that is not as it started."""
    found = [move for unit in view.board.units if (move := move_of(view, unit))]
    active = [
        move for move in found if move.unit.side == view.rules_state.active and view.rules_state.phase == "movement"
    ]
    limit = view.rules_state.activations.get(view.rules_state.active or "", 0)
    if limit and len({*view.rules_state.acted, *(move.unit.name for move in active)}) > limit:
        too_many = f"is one of too many: the scenario allows {limit} a turn (A4)"
        return [_faulted(move, too_many) if move in active else move for move in found]
    return found


def _faulted(move: Move, fault: str | None) -> Move:
    said = move.fault or (fault and f"{move.unit.name} {fault}.")
    return Move(move.unit, move.start, move.pivots, move.distance, move.allowance, move.charge, said)


def move_of(view: AncientsView, unit: Unit) -> Move | None:
    rules_state, start, end = view.rules_state, start_of(view, unit), tray(view, unit).place
    distance, turn = start.place.distance(end), swing(start.place.heading, end.heading)
    its_move = unit.name in (*rules_state.free, *rules_state.may_turn)
    if distance <= (STIRRED if its_move else NEAR_ENOUGH) and abs(turn) <= _TWITCH * (2 - its_move):
        return None
    travel = bearing(np.array([start.place.x, start.place.y]), np.array([end.x, end.y]))
    distance, travel = (distance, travel) if distance > STIRRED else (0.0, end.heading)
    pivots = swing(start.place.heading, travel), swing(travel, end.heading)
    allowance = rules_state.troop(unit).move + ROAD_BONUS * is_by_road(view, start.place, end)
    move = Move(unit, start, pivots, distance, allowance)
    if unit.name in rules_state.may_turn:
        return _faulted(Move(unit, start, (turn, 0), 0, 0), _fault_in_turning(view, unit, start))
    if not its_move:
        mine = unit.side == rules_state.active and rules_state.phase == "movement"
        why = "it is held by an event (A19)" if unit.name in rules_state.halted else "it is engaged (A10)"
        return _faulted(move, f"has moved, but {why if mine and rules_state.may_charge else 'it is not its move (A5)'}")
    if foes := [foe for foe, call in contacts_of(view, unit).items() if view.finds(call).measured]:
        return _as_charge(view, move, foes)
    return _faulted(move, _fault(view, move, travel))


def _fault(view: AncientsView, move: Move, travel: float) -> str | None:
    start, end = move.start, tray(view, move.unit)
    slip = math.hypot(start.place.error, end.place.error) + 1e-9
    if move.distance > move.allowance + slip:
        return f"has moved {inches(move.distance)}, and may move {inches(move.allowance)} (A2)"
    doubt = end.place.heading_error + math.degrees(math.atan2(slip, move.distance or math.inf))
    if (
        view.state.options["pivot_limit"] == "45"
        and max(map(abs, move.pivots)) > (45 if move.distance else 90) + doubt + 1e-6
    ):
        return f"has pivoted {max(map(abs, move.pivots)):.0f}°, and may pivot 45° (A6)"
    if other := overlapped(view, move.unit, end):
        return f"cannot finish overlapping {other.name} (A8)"
    return in_the_way(view, move.unit, start, end.place, travel)


def _as_charge(view: AncientsView, move: Move, foes: list[Unit]) -> Move:
    """A6: only charges may make enemy contact."""
    end = tray(view, move.unit)
    tries = [charge(view, move.unit, foe) for foe in foes]
    made = min(tries, key=lambda each: (bool(each.why_not), gap_from_front(end, tray(view, each.target)).value))
    if made.why_not or not view.rules_state.may_charge:
        return _faulted(move, f"cannot charge {made.target.name}: {made.why_not or 'only its second move may (A20)'}")
    theirs = tray(view, made.target)
    squared = face_struck(end, theirs) == made.face and gap_from_front(end, theirs).within(CONTACT).possibly
    move = Move(move.unit, move.start, (made.pivot, 0), made.distance, view.rules_state.troop(move.unit).move, made)
    return _faulted(move, None if squared else f"should square up to the {made.face} of {made.target.name} (A9)")


def _fault_in_turning(view: AncientsView, unit: Unit, start: Standing) -> str | None:
    """A10: it may turn to face, and make no other move."""
    end = tray(view, unit)
    facing = any(gap_from_front(end, tray(view, foe)).within(CONTACT).possibly for foe in contacts_of(view, unit))
    return (
        None
        if facing and start.place.distance(end.place) <= 2 * start.piece.base.reach
        else "is engaged, and may only turn to face (A10)"
    )
