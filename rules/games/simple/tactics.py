"""The automatic player's tactics: take the objectives, and assault when that helps."""

import math
from functools import partial

import numpy as np

from rules.games.simple.combat.cover import centre
from rules.games.simple.moves import MOVE_RULES
from rules.games.simple.objectives import RANGE
from rules.games.simple.options import can_shoot, save, speed
from rules.games.simple.state import SimpleView
from rules.play.automatic.moving import MovePlanner
from rules.play.automatic.objectives import Contender, goals_of
from rules.play.automatic.player import plays_gently
from rules.play.automatic.routes import Route
from rules.play.contact import CONTACT
from rules.play.overrides.close_calls import Places
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.positions import Place

_COMFORTABLY_IN = 4.5  # inches from an objective
_CLEAR_OF_ENEMIES = 0.9
_GENTLE_PACE = 0.5  # of a unit's speed
_IN_HAND = 0.15  # inches, on both an assault's length and its contact


def advise(view: SimpleView) -> Places:
    side, plan = view.rules_state.active or "", dict[str, Place]()
    goals = goals_of(view, side, RANGE, partial(_contender, view)) if side else {}
    for unit in view.units_of(side):
        if unit.name in view.rules_state.allowances and unit.name in goals and not MOVE_RULES.move_of(view, unit):
            act = _assault if view.rules_state.phase == "assaults" else _advance
            places = act(view, unit, goals[unit.name])
            view, plan = view.supposing(places), plan | dict(places)
    return plan


def choose(view: SimpleView) -> str | None:
    """A gentle player shoots at the target that it is least likely to finish off."""
    if not (plays_gently(view) and (question := view.state.question) and question.type == "choose-target"):
        return None
    targets = [choice for choice in question.legal if choice.worth > 0]
    return min(targets, key=lambda choice: choice.worth).key if targets else None


def _contender(view: SimpleView, unit: Unit) -> Contender:
    """S6: every unit counts as one. A broken one is slow, and may not last."""
    state = view.rules_state
    turns = (state.last_turn - state.turn + (2 if unit.side == state.active else 1)) // 2
    moves = turns - (unit.name in state.locked)
    if state.is_broken(unit):
        return Contender(0.8 ** (state.last_turn - state.turn) * state.options.broken_score, 2.5 * max(moves, 0))
    return Contender(1.0, speed(unit) * max(moves, 0))


def _advance(view: SimpleView, unit: Unit, goal: Place) -> Places:
    here, route = centre(view.board.models(unit)), Route(view, MOVE_RULES, unit, goal)
    enemies = [centre(view.board.models(enemy)) for enemy in view.board.enemies(unit)]
    nearest = min(enemies, key=partial(math.dist, here), default=None)
    near_enough = _COMFORTABLY_IN
    if plays_gently(view) and math.isfinite(to_go := float(route.lengths(np.array([here]))[0])):
        near_enough = max(near_enough, to_go - _GENTLE_PACE * speed(unit))
    return MovePlanner(view, MOVE_RULES, unit, _CLEAR_OF_ENEMIES).advance(
        lambda _, points: np.maximum(route.lengths(points), near_enough),
        None if nearest is None else (nearest[0], nearest[1]),
    )


def _assault(view: SimpleView, unit: Unit, goal: Place) -> Places:
    if view.rules_state.is_broken(unit):
        return {}
    planner = MovePlanner(view, MOVE_RULES, unit, _CLEAR_OF_ENEMIES)
    for enemy in sorted(
        view.board.enemies(unit), key=lambda e: gap(view.board.models(unit), view.board.models(e)).value
    ):
        if _is_worth_assaulting(view, unit, enemy, goal) and (places := planner.charge([enemy], CONTACT, _IN_HAND)):
            return places
    return {}


def _is_worth_assaulting(view: SimpleView, unit: Unit, enemy: Unit, goal: Place) -> bool:
    """A gentle player assaults only with what cannot shoot, and spares the broken. A strong one picks its fights."""
    if plays_gently(view):
        return not (can_shoot(unit) or view.rules_state.is_broken(enemy))
    ours, theirs = (math.dist(centre(view.board.models(each)), (goal.x, goal.y)) for each in (unit, enemy))
    has_the_edge = view.rules_state.is_broken(enemy) or save(unit) < save(enemy) or not can_shoot(unit)
    return has_the_edge and theirs <= max(ours, RANGE)
