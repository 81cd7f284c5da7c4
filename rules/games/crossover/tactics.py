"""The automatic player's tactics: take the objectives, and close with whatever it has charged."""

import math

import numpy as np

from rules.games.crossover.moves import allowance, barriers, charge_reach, move_of
from rules.games.crossover.nearness import engagement, gap_between
from rules.games.crossover.state import CrossoverView, present
from rules.play.automatic.planning import plan_charge, plan_move
from rules.play.overrides.close_calls import Places
from rules.table.bases import Points
from rules.table.description import Unit
from rules.table.positions import Place

_CROWDING = 10.0  # inches of walk that a unit would give to avoid sharing an objective with a friend


def advise(view: CrossoverView) -> Places:
    plan, taken, rules_state = dict[str, Place](), list[str](), view.rules_state
    for unit in view.board.units:
        if unit.name in rules_state.free and rules_state.moving != "consolidate" and not move_of(view, unit):
            allowed = min(allowance(view, unit, model) for model in present(view, unit))
            for places in (
                _advance(view, unit, allowed, taken) if rules_state.moving == "move" else _close_in(view, unit, allowed)
            ):
                tried = view.supposing(places)
                moves_made = [
                    move_of(tried, other) for other in tried.board.units if other == unit or other.models[0].id in plan
                ]
                if places and all(move and not move.fault for move in moves_made):
                    view, plan = tried, plan | dict(places)
                    break
    return plan


def _advance(view: CrossoverView, unit: Unit, allowed: float, taken: list[str]) -> list[Places]:
    if unit.name in view.rules_state.this_turn.engaged:
        return []
    here = view.board.models(unit)[0].place
    spots = [o.id for o in view.table.objectives if o.id in view.places] or [
        m.id for f in view.board.enemies(unit) for m in present(view, f)
    ]
    if not spots:
        return []
    taken.append(best := min(spots, key=lambda spot: here.distance(view.places[spot]) + _CROWDING * taken.count(spot)))
    goal = np.array([view.places[best].x, view.places[best].y])

    def cost(centres: Points) -> float:
        return max(math.dist(centres.mean(axis=0), goal), 2.5)

    return [plan_move(view.board, unit, allowed, barriers(view, unit), cost, None, engagement(view, unit) + 0.4)]


def _close_in(view: CrossoverView, unit: Unit, allowed: float) -> list[Places]:
    declared = view.rules_state.this_turn.declared.get(unit.name) if view.rules_state.moving == "charge" else None
    foes = sorted(
        (f for f in view.board.enemies(unit) if declared is None or f.name in declared),
        key=lambda f: gap_between(view, unit, f).value,
    )
    shorts = (0.1, charge_reach(unit) - 0.2)
    return [
        plan_charge(view.board, unit, foe, allowed, barriers(view, unit), short) for foe in foes[:1] for short in shorts
    ]
