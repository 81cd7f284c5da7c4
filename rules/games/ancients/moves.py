"""What the camera makes of each unit's move: its pivots, its distance, and what is wrong with it."""

import math
from dataclasses import dataclass

import numpy as np

from rules.games.ancients.books import Now, contacts_of, tray
from rules.games.ancients.charges import Charge, charge, start_of
from rules.games.ancients.facing import bearing, face_struck, gap_from_front, swing
from rules.games.ancients.ground import in_the_way, is_by_road, overlapped
from rules.play.contact import CONTACT
from rules.play.legs import STIRRED
from rules.play.matching import NEAR_ENOUGH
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


def moves(now: Now) -> list[Move]:
    """Every unit that is not as it started."""
    found = [move for unit in now.board.units if (move := move_of(now, unit))]
    active = [move for move in found if move.unit.side == now.books.active and now.books.phase == "movement"]
    limit = now.books.activations.get(now.books.active or "", 0)
    if limit and len({*now.books.acted, *(move.unit.name for move in active)}) > limit:
        too_many = f"is one of too many: the scenario allows {limit} a turn (A4)"
        return [_faulted(move, too_many) if move in active else move for move in found]
    return found


def _faulted(move: Move, fault: str | None) -> Move:
    said = move.fault or (fault and f"{move.unit.name} {fault}.")
    return Move(move.unit, move.start, move.pivots, move.distance, move.allowance, move.charge, said)


def move_of(now: Now, unit: Unit) -> Move | None:
    books, start, end = now.books, start_of(now, unit), tray(now, unit).place
    distance, turn = start.place.distance(end), swing(start.place.heading, end.heading)
    its_move = unit.name in (*books.free, *books.may_turn)
    if distance <= (STIRRED if its_move else NEAR_ENOUGH) and abs(turn) <= _TWITCH * (2 - its_move):
        return None
    travel = bearing(np.array([start.place.x, start.place.y]), np.array([end.x, end.y]))
    distance, travel = (distance, travel) if distance > STIRRED else (0.0, end.heading)
    pivots = swing(start.place.heading, travel), swing(travel, end.heading)
    allowance = books.troop(unit).move + ROAD_BONUS * is_by_road(now, start.place, end)
    move = Move(unit, start, pivots, distance, allowance)
    if unit.name in books.may_turn:
        return _faulted(Move(unit, start, (turn, 0), 0, 0), _fault_in_turning(now, unit, start))
    if not its_move:
        mine = unit.side == books.active and books.phase == "movement"
        why = "it is held by an event (A19)" if unit.name in books.halted else "it is engaged (A10)"
        return _faulted(move, f"has moved, but {why if mine and books.may_charge else 'it is not its move (A5)'}")
    if foes := [foe for foe, call in contacts_of(now, unit).items() if now.finds(call).measured]:
        return _as_charge(now, move, foes)
    return _faulted(move, _fault(now, move, travel))


def _fault(now: Now, move: Move, travel: float) -> str | None:
    start, end = move.start, tray(now, move.unit)
    slip = math.hypot(start.place.error, end.place.error) + 1e-9
    if move.distance > move.allowance + slip:
        return f"has moved {inches(move.distance)}, and may move {inches(move.allowance)} (A2)"
    doubt = end.place.heading_error + math.degrees(math.atan2(slip, move.distance or math.inf))
    if (
        now.play.options["pivot_limit"] == "45"
        and max(map(abs, move.pivots)) > (45 if move.distance else 90) + doubt + 1e-6
    ):
        return f"has pivoted {max(map(abs, move.pivots)):.0f}°, and may pivot 45° (A6)"
    if other := overlapped(now, move.unit, end):
        return f"cannot finish overlapping {other.name} (A8)"
    return in_the_way(now, move.unit, start, end.place, travel)


def _as_charge(now: Now, move: Move, foes: list[Unit]) -> Move:
    """A6: only charges may make enemy contact."""
    end = tray(now, move.unit)
    tries = [charge(now, move.unit, foe) for foe in foes]
    made = min(tries, key=lambda each: (bool(each.why_not), gap_from_front(end, tray(now, each.target)).value))
    if made.why_not or not now.books.may_charge:
        return _faulted(move, f"cannot charge {made.target.name}: {made.why_not or 'only its second move may (A20)'}")
    theirs = tray(now, made.target)
    squared = face_struck(end, theirs) == made.face and gap_from_front(end, theirs).within(CONTACT).possibly
    move = Move(move.unit, move.start, (made.pivot, 0), made.distance, now.books.troop(move.unit).move, made)
    return _faulted(move, None if squared else f"should square up to the {made.face} of {made.target.name} (A9)")


def _fault_in_turning(now: Now, unit: Unit, start: Standing) -> str | None:
    """A10: it may turn to face, and make no other move."""
    end = tray(now, unit)
    facing = any(gap_from_front(end, tray(now, foe)).within(CONTACT).possibly for foe in contacts_of(now, unit))
    return (
        None
        if facing and start.place.distance(end.place) <= 2 * start.piece.base.reach
        else "is engaged, and may only turn to face (A10)"
    )
