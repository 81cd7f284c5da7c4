"""The automatic player's sense: take the objectives, and close with whatever it has charged."""

import math

import numpy as np

from rules.games.crossover.books import Now, present
from rules.games.crossover.moves import allowance, barriers, charge_reach, move_of
from rules.games.crossover.nearness import between, engagement
from rules.play.calls import Places
from rules.play.planning import plan_charge, plan_move
from rules.table.bases import Points
from rules.table.description import Unit
from rules.table.positions import Place

_CROWDING = 10.0  # inches of walk that a unit would give to avoid sharing an objective with a friend


def advise(now: Now) -> Places:
    plan, taken, books = dict[str, Place](), list[str](), now.books
    for unit in now.board.units:
        if unit.name in books.free and books.moving != "consolidate" and not move_of(now, unit):
            allowed = min(allowance(now, unit, model) for model in present(now, unit))
            for places in _advance(now, unit, allowed, taken) if books.moving == "move" else _close(now, unit, allowed):
                tried = now.supposing(places)
                made = [
                    move_of(tried, other) for other in tried.board.units if other == unit or other.models[0].id in plan
                ]
                if places and all(move and not move.fault for move in made):
                    now, plan = tried, plan | dict(places)
                    break
    return plan


def _advance(now: Now, unit: Unit, allowed: float, taken: list[str]) -> list[Places]:
    if unit.name in now.books.deeds.engaged:
        return []
    here = now.board.models(unit)[0].place
    spots = [o.id for o in now.table.objectives if o.id in now.places] or [
        m.id for f in now.board.enemies(unit) for m in present(now, f)
    ]
    if not spots:
        return []
    taken.append(best := min(spots, key=lambda spot: here.distance(now.places[spot]) + _CROWDING * taken.count(spot)))
    goal = np.array([now.places[best].x, now.places[best].y])

    def cost(centres: Points) -> float:
        return max(math.dist(centres.mean(axis=0), goal), 2.5)

    return [plan_move(now.board, unit, allowed, barriers(now, unit), cost, None, engagement(now, unit) + 0.4)]


def _close(now: Now, unit: Unit, allowed: float) -> list[Places]:
    declared = now.books.deeds.declared.get(unit.name) if now.books.moving == "charge" else None
    foes = sorted(
        (f for f in now.board.enemies(unit) if declared is None or f.name in declared),
        key=lambda f: between(now, unit, f).value,
    )
    shorts = (0.1, charge_reach(unit) - 0.2)
    return [
        plan_charge(now.board, unit, foe, allowed, barriers(now, unit), short) for foe in foes[:1] for short in shorts
    ]
