"""The automatic player's movement step: turn to face, charge, and then place the other units one by one.

The gentle player marches on the nearest free enemy, shoots when it can, and fights one against one while there are
enemies enough. The strong one weighs each melee first, picks on the weak, gangs up on flanks, and guards its own.
"""

from collections.abc import Iterable

import numpy as np

from rules.games.ancients.combat.charges import attackers, charges_by, squared_up
from rules.games.ancients.combat.shooting import stands_to_shoot
from rules.games.ancients.ground import overlapped
from rules.games.ancients.moves import move_of
from rules.games.ancients.options import Options
from rules.games.ancients.reinforcements import Arrive, place_for
from rules.games.ancients.state import AncientsView, foes_touching, tray
from rules.games.ancients.tactics.prospects import dangers, openings, shots
from rules.games.ancients.tactics.stances import TO_SPARE, Numbers, Stances, distances, within_a_move
from rules.games.ancients.tactics.worth import Worth
from rules.games.ancients.victory import kills
from rules.play.automatic.player import plays_gently
from rules.play.overrides.close_calls import Places
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.positions import Place

# These weigh a place against a charge, in the units of `Worth`.
_AN_INCH = 0.03  # nearer to the unit's quarry
_SHOOTING = 2.0  # a place to shoot from is good for about two turns
_OPENING = 0.6
_CAUTION = 0.4
_DASH = 0.4  # for any charge, since waiting wins nothing
_STANDING_STILL = 0.02  # saves the players from moving a tray for next to nothing

_MOST_TRIES = 12
_CHARGING_DISTANCE = 5.0  # inches between centres, at which a unit is near enough


def plan_moves(view: AncientsView) -> Places:
    """Places for the side that is asked to move, or for its reinforcements."""
    if view.state.stack and isinstance(arrival := view.state.stack[-1], Arrive):
        place = place_for(view, arrival)
        return {view.table.unit[arrival.unit].models[0].id: place} if place else {}
    return _Planner(view).plan()


class _Planner:
    """One side's moves as they are chosen. Its view has those so far already made."""

    def __init__(self, view: AncientsView) -> None:
        self._view, self._worth, self._is_gentle = view, Worth(view), plays_gently(view)
        self._state = view.rules_state
        self._planned: dict[Unit, Place] = {}

    def plan(self) -> Places:
        view, state = self._view, self._state
        units = [unit for unit in view.units_of(state.active) if view.board.enemies(unit) and not move_of(view, unit)]
        for unit in units:
            if unit.name in state.may_turn:
                self._close_with(
                    unit, (at for foe in attackers(view, unit) for at in squared_up(self._view, unit, foe, "front"))
                )
        # Those nearest the enemy go first, to clear the way and to pin it for the rest.
        for unit in sorted((unit for unit in units if unit.name in state.free), key=self._gap_to_enemy):
            self._move(unit)
        return {unit.models[0].id: place for unit, place in self._planned.items()}

    def _gap_to_enemy(self, unit: Unit) -> float:
        here = tray(self._view, unit).place
        return min(here.distance(tray(self._view, foe).place) for foe in self._view.board.enemies(unit))

    def _move(self, unit: Unit) -> None:
        view, here = self._view, tray(self._view, unit).place
        quarry = self._quarry(unit)
        nearest = min(
            view.board.enemies(unit), key=lambda foe: (foe in self._worth.engaged, here.distance(tray(view, foe).place))
        )
        stances = within_a_move(view, unit, [tray(view, foe) for foe in dict.fromkeys((quarry, nearest))])
        gains, progress = self._gains(unit, stances), self._progress(unit, quarry, stances)
        scores = gains + progress
        scores[0] += _STANDING_STILL
        if self._charge(unit, better_than=float(gains[scores.argmax()])):
            return
        for number in np.argsort(-scores, kind="stable")[:_MOST_TRIES].tolist():
            if number == 0 or self._take(unit, stances.place(view, here, number)):
                return

    def _quarry(self, unit: Unit) -> Unit:
        """The enemy to make for: the nearest free one, or for the strong player a richer one a little further off."""
        view, foes = self._view, self._view.board.enemies(unit)
        centres = np.vstack([Stances.of(tray(view, foe)).centres for foe in foes])
        scores = -2 * _AN_INCH * distances(view, unit, tray(view, unit).place, centres)
        if self._is_gentle or self._state.troop(unit).range:
            scores -= [foe in self._worth.engaged for foe in foes]
        else:
            scores += [0.4 * self._worth.of_charge(unit, foe, foe in self._worth.engaged) for foe in foes]
        return foes[int(scores.argmax())]

    def _progress(self, unit: Unit, quarry: Unit, stances: Stances) -> Numbers:
        """How near each stance is to the quarry, and how squarely it faces it."""
        theirs = tray(self._view, quarry)
        near_enough = 0.6 * self._state.troop(unit).range or _CHARGING_DISTANCE
        to_go = np.maximum(distances(self._view, unit, theirs.place, stances.centres), near_enough)
        if Options.of(self._view).pivot_limit == "45":
            # It cannot turn freely as it sets off, so it must already face along its road.
            a_step_on = distances(self._view, unit, theirs.place, stances.centres + stances.forwards)
            return np.asarray(-_AN_INCH * (to_go + 2 * np.clip(a_step_on - to_go, -1, 1)))
        forward, left = stances.local(Stances.of(theirs).centres)
        return np.asarray(-_AN_INCH * (to_go + abs(np.arctan2(left, forward))))

    def _gains(self, unit: Unit, stances: Stances) -> Numbers:
        """What the unit stands to gain in each stance, of which the first is to stay as it is."""
        view, worth, troop = self._view, self._worth, self._state.troop(unit)
        gains = _SHOOTING * shots(view, worth, unit, stances)
        if stands_to_shoot(view, unit):
            gains[1:] *= 0.4
        if self._is_gentle:
            return np.asarray(gains + (gains > 0) * _AN_INCH * troop.move)
        danger = self._caution() * dangers(view, worth, unit, stances)
        return np.asarray(gains + _OPENING * openings(view, worth, unit, stances) - danger)

    def _caution(self) -> float:
        """A side that is not ahead takes more risks as the turns run out."""
        score, side = kills(self._view), self._state.active or ""
        is_ahead = score[side] > score[self._view.other_side(side)]
        return _CAUTION * (1 if is_ahead else 1 - self._state.turn / self._state.last_turn)

    def _charge(self, unit: Unit, better_than: float) -> bool:
        """Make the best charge, if there is one that is worth more than this."""
        view, troop, gains = self._view, self._state.troop(unit), {}
        for each in charges_by(view, unit) if self._state.may_charge else ():
            if each.end and each.distance < troop.move - TO_SPARE:
                if not self._is_gentle:
                    gains[each] = _DASH + self._worth.of_charge(unit, each.target, each.face != "front")
                elif each.target not in self._worth.engaged or self._worth.engaged >= set(view.board.enemies(unit)):
                    gains[each] = 0.1 / (1 + each.distance)
        good = sorted((each for each in gains if gains[each] > better_than), key=lambda each: -gains[each])
        return any(self._close_with(unit, squared_up(view, unit, each.target, each.face)) for each in good)

    def _close_with(self, unit: Unit, places: Iterable[Place]) -> bool:
        """Move into contact, at a place that is well clear of other enemies if there is one."""

        def crowding(place: Place) -> int:
            there = Standing(unit.models[0], place).core
            return sum(there.dwithin(tray(self._view, foe).core, 0.6) for foe in self._view.board.enemies(unit))

        return any(self._take(unit, place) for place in sorted(places, key=crowding))

    def _take(self, unit: Unit, place: Place) -> bool:
        """Add a move to the plan, if the game finds no fault with it or with those before it."""
        limit = self._state.activations.get(unit.side, 0)
        if limit and len({*self._state.acted, *(each.name for each in (unit, *self._planned))}) > limit:
            return False
        tried = self._view.supposing({unit.models[0].id: place})
        # Only a new contact can spoil an earlier move, by taking its face or closing its way through a friend.
        moves = (move_of(tried, each) for each in (unit, *(self._planned if foes_touching(tried, unit) else ())))
        if overlapped(tried, unit, tray(tried, unit), 0.02) or not all(move and not move.fault for move in moves):
            return False
        self._view, self._worth, self._planned[unit] = tried, Worth(tried), place
        return True
