"""The automatic player's sense: spend up to half its points on getting to its objective or the enemy."""

import itertools
import math
from dataclasses import replace

import numpy as np

from rules.games.skirmish.books import Now, is_down, is_in_melee, model_of, standing
from rules.games.skirmish.goals import goals_of
from rules.games.skirmish.movement import MOVE, RUN, barriers, bought, pace
from rules.games.skirmish.options import number
from rules.games.skirmish.shots import loaded, targets_of
from rules.play.calls import Places
from rules.play.planning import plan_charge, plan_move
from rules.table.bases import Points
from rules.table.description import Unit
from rules.table.gaps import gap, tape
from rules.table.positions import Place

_CLOSE = 3.0  # inches


def advise(now: Now) -> Places:
    side, plan = now.books.active or "", dict[str, Place]()
    budget = 0 if bought(now) else (now.books.points.get(side, 0) + 1) // 2
    if budget and (aid := _first_aid(now, side)):
        return aid
    for whole in now.units_of(side):
        ours = {model.piece.id for model in standing(now, side) if not is_in_melee(now, model.piece.id)}
        foes = standing(now, now.other_side(side))
        unit = Unit(whole.name, side, tuple(model for model in whole.models if model.id in ours))
        if not (unit.models and foes and budget):
            continue
        speed, walls = min(pace(now, model.id) for model in unit.models), barriers(now, side)
        nearest = min(foes, key=lambda foe: gap(now.board.models(unit), [foe]).value)
        fighter = min(unit.models, key=lambda model: gap([now.board.standing[model.id]], [nearest]).value)
        prey = Unit(
            "",
            now.other_side(side),
            tuple(m for m in now.table.unit_of[nearest.piece.id].models if m.id == nearest.piece.id),
        )
        places, cost = (
            plan_charge(now.board, Unit(unit.name, side, (fighter,)), prey, pace(now, fighter.id), walls),
            MOVE,
        )
        if not places:
            can_shoot = any(targets_of(now, m.id, weapon) for m in unit.models for weapon in loaded(now, m.id))
            cost, goal = RUN if budget >= RUN and not can_shoot else MOVE, _goal(now, side, nearest.place)

            def miss(centres: Points, goal: Points = goal) -> float:
                return max(math.dist(centres.mean(axis=0), goal), _CLOSE)

            places = plan_move(now.board, unit, speed * cost, walls, miss, None)
        if any(now.places[model].distance(place) > 0.5 for model, place in places.items()):
            now, budget = now.supposing(places), budget - cost
            plan |= places
    return plan


def _first_aid(now: Now, side: str) -> Places:
    """A Medic goes to a downed friend that it can reach with a Move."""
    models = [model for unit in now.units_of(side) for model in now.board.models(unit)]
    medics = [each for each in standing(now, side) if number(model_of(now, each.piece.id), "medic")]
    for medic, fallen in itertools.product(medics, (model for model in models if is_down(now, model.piece.id))):
        start, end = np.array(tape([medic], [fallen]))
        if 0.4 < (length := math.dist(start, end)) < pace(now, medic.piece.id) - 0.5:
            x, y = (np.array([medic.place.x, medic.place.y]) + (end - start) * (1 - 0.08 / length)).tolist()
            tried = now.supposing(places := {medic.piece.id: replace(medic.place, x=x, y=y, z=fallen.place.z)})
            others = [
                each for key, each in tried.board.standing.items() if key not in (medic.piece.id, fallen.piece.id)
            ]
            clear = (
                gap([tried.board.standing[medic.piece.id]], others).value > 0.05
                and now.table.ground_at(x, y) == fallen.place.z
            )
            if clear and not any(move.fault or move.runners for move in bought(tried)):
                return places
    return {}


def _goal(now: Now, side: str, foe: Place) -> Points:
    """Its marker or edge for the first few rounds of each ten, and otherwise the enemy, so that no game stalls."""
    markers = {o.name: now.places[o.id] for o in now.table.objectives if o.id in now.places}
    for goal in goals_of(now.table) if now.books.round % 10 < 6 else ():
        if goal.side == side and goal.kind == "hold" and goal.what in markers:
            return np.array([markers[goal.what].x, markers[goal.what].y])
        if goal.side == side and goal.kind == "edge":
            shares = {"near": (0.3, 0), "far": (0.3, 1), "left": (0, 0.3), "right": (1, 0.3)}[goal.what]
            return np.asarray(np.multiply(now.table.size, shares), float)
    return np.array([foe.x, foe.y])
