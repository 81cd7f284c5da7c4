"""The automatic player's tactics: spend up to half its points on getting to its objective or the enemy."""

import itertools
import math
from dataclasses import replace

import numpy as np

from rules.games.skirmish.combat.shots import loaded, targets_of
from rules.games.skirmish.goals import goals_of
from rules.games.skirmish.movement import MOVE, RUN, barriers, bought, pace
from rules.games.skirmish.options import number
from rules.games.skirmish.state import SkirmishView, is_down, is_in_melee, model_of, upright_models
from rules.play.automatic.planning import plan_charge, plan_move
from rules.play.overrides.close_calls import Places
from rules.table.bases import Points
from rules.table.description import Unit
from rules.table.gaps import gap, tape
from rules.table.positions import Place

_CLOSE = 3.0  # inches


def advise(view: SkirmishView) -> Places:
    side, plan = view.rules_state.active or "", dict[str, Place]()
    budget = 0 if bought(view) else (view.rules_state.points.get(side, 0) + 1) // 2
    if budget and (aid := _first_aid(view, side)):
        return aid
    for whole in view.units_of(side):
        ours = {model.piece.id for model in upright_models(view, side) if not is_in_melee(view, model.piece.id)}
        foes = upright_models(view, view.other_side(side))
        unit = Unit(whole.name, side, tuple(model for model in whole.models if model.id in ours))
        if not (unit.models and foes and budget):
            continue
        speed, walls = min(pace(view, model.id) for model in unit.models), barriers(view, side)
        nearest = min(foes, key=lambda foe: gap(view.board.models(unit), [foe]).value)
        fighter = min(unit.models, key=lambda model: gap([view.board.standing[model.id]], [nearest]).value)
        prey = Unit(
            "",
            view.other_side(side),
            tuple(m for m in view.table.unit_of[nearest.piece.id].models if m.id == nearest.piece.id),
        )
        places = plan_charge(view.board, Unit(unit.name, side, (fighter,)), prey, pace(view, fighter.id), walls)
        cost = MOVE
        if not places:
            can_shoot = any(targets_of(view, m.id, weapon) for m in unit.models for weapon in loaded(view, m.id))
            cost = RUN if budget >= RUN and not can_shoot else MOVE
            goal = _goal(view, side, nearest.place)

            def miss(centres: Points, goal: Points = goal) -> float:
                return max(math.dist(centres.mean(axis=0), goal), _CLOSE)

            places = plan_move(view.board, unit, speed * cost, walls, miss, None)
        if any(view.places[model].distance(place) > 0.5 for model, place in places.items()):
            view, budget = view.supposing(places), budget - cost
            plan |= places
    return plan


def _first_aid(view: SkirmishView, side: str) -> Places:
    """A place for a Medic beside a downed friend that it can reach with a Move, if there is one."""
    models = [model for unit in view.units_of(side) for model in view.board.models(unit)]
    medics = [each for each in upright_models(view, side) if number(model_of(view, each.piece.id), "medic")]
    for medic, fallen in itertools.product(medics, (model for model in models if is_down(view, model.piece.id))):
        start, end = np.array(tape([medic], [fallen]))
        if 0.4 < (length := math.dist(start, end)) < pace(view, medic.piece.id) - 0.5:
            x, y = (np.array([medic.place.x, medic.place.y]) + (end - start) * (1 - 0.08 / length)).tolist()
            tried = view.supposing(places := {medic.piece.id: replace(medic.place, x=x, y=y, z=fallen.place.z)})
            others = [
                each for key, each in tried.board.standing.items() if key not in (medic.piece.id, fallen.piece.id)
            ]
            clear = (
                gap([tried.board.standing[medic.piece.id]], others).value > 0.05
                and view.table.ground_at(x, y) == fallen.place.z
            )
            if clear and not any(move.fault or move.runners for move in bought(tried)):
                return places
    return {}


def _goal(view: SkirmishView, side: str, foe: Place) -> Points:
    """Where a side heads for.

    Its marker or edge for the first few rounds of each ten, and otherwise the enemy, so that no game stalls.
    """
    markers = {o.name: view.places[o.id] for o in view.table.objectives if o.id in view.places}
    for goal in goals_of(view.table) if view.rules_state.round % 10 < 6 else ():
        if goal.side == side and goal.kind == "hold" and goal.what in markers:
            return np.array([markers[goal.what].x, markers[goal.what].y])
        if goal.side == side and goal.kind == "edge":
            shares = {"near": (0.3, 0), "far": (0.3, 1), "left": (0, 0.3), "right": (1, 0.3)}[goal.what]
            return np.asarray(np.multiply(view.table.size, shares), float)
    return np.array([foe.x, foe.y])
