"""What the camera makes of each unit's move, of whichever kind, and what is wrong with it."""

from dataclasses import dataclass, replace

import shapely

from rules.games.crossover.nearness import between, engagement, foes_within, groups
from rules.games.crossover.profiles import has_keyword, is_sigmar
from rules.games.crossover.state import CrossoverView, bonus, present
from rules.play.overrides.put_back import NEAR_ENOUGH
from rules.play.paths import footprint
from rules.play.phases.legs import STIRRED, Leg, bad_footing, furthest_of, leg_of
from rules.table.board import Standing
from rules.table.description import Model, Unit
from rules.table.gaps import gap
from rules.table.lengths import inches

RULES = {"move": "X7", "charge": "X20", "intervene": "X21", "pile in": "X22", "consolidate": "X22"}


@dataclass(frozen=True)
class Move:
    unit: Unit
    legs: tuple[Leg, ...]
    fault: str | None


def allowance(view: CrossoverView, unit: Unit, model: Model) -> float:
    rules_state = view.rules_state
    if rules_state.moving != "move" or unit.name not in rules_state.free:
        return rules_state.free.get(unit.name, 0.0)
    return max(
        float(model.profile.get("move") or 0)
        + bonus(view, unit, "move")
        + rules_state.deeds.advances.get(unit.name, 0),
        0.0,
    )


def charge_reach(unit: Unit) -> float:
    """X20: how near a charger must finish."""
    return 0.5 if is_sigmar(unit) else 1.0


def barriers(view: CrossoverView, unit: Unit) -> list[shapely.Polygon]:
    """X7: not through other models. A friend that has moved too may have gone first, so it does not count."""
    others = [m for other in view.board.units if other != unit for m in view.board.models(other)]
    stayed = [m for m in others if view.rules_state.starts.get(m.piece.id, m.place).distance(m.place) <= STIRRED]
    return [*map(footprint, stayed), *(terrain.shape for terrain in view.table.terrain if terrain.kind == "lake")]


def moves(view: CrossoverView) -> list[Move]:
    """Every unit that is not where it started."""
    return [move for unit in view.board.units if (move := move_of(view, unit))]


def move_of(view: CrossoverView, unit: Unit) -> Move | None:
    rules_state, legs, walls = view.rules_state, [], None
    for model in present(view, unit):
        here, start = view.board.standing[model.id], rules_state.starts.get(model.id)
        if start and start.distance(here.place) > (STIRRED if unit.name in rules_state.free else NEAR_ENOUGH):
            flies = has_keyword(model, "fly")
            walls = tuple(barriers(view, unit)) if walls is None and unit.name in rules_state.free else walls
            leg = leg_of(here, start, allowance(view, unit, model), () if flies else walls or (), view.table.size)
            legs.append(leg if flies else replace(leg, length=leg.length + abs(here.place.z - start.z)))
    fault = legs and _fault(view, unit, legs)
    return Move(unit, tuple(legs), f"{unit.name} {fault}." if fault else None) if legs else None


def _fault(view: CrossoverView, unit: Unit, legs: list[Leg]) -> str | None:
    kind, furthest = view.rules_state.moving, furthest_of(legs)
    if unit.name not in view.rules_state.free:
        return f"has moved {inches(furthest.distance)}, and it is not their move (X4)"
    if any(leg.is_too_long for leg in legs):
        way = ", by the shortest way" * (furthest.length > furthest.straight + 0.01)
        return f"has gone further than its {inches(furthest.allowance)}{way} ({RULES[kind]})"
    lakes = [terrain for terrain in view.table.terrain if terrain.kind == "lake"]
    if where := next(filter(None, (bad_footing(leg.model, view.table.size, lakes) for leg in legs)), None):
        return f"is {where} (X7)"
    if len(groups(unit, view.board.models(unit))) > 1:
        return f'is out of coherency: each model must be within {1 if is_sigmar(unit) else 2}" of another (X8)'
    if kind == "move":
        near = foes_within(view, unit, engagement(view, unit), surely=True)
        return f"must end more than {inches(engagement(view, unit))} from {near[0].name} (X6)" if near else None
    return _fault_in_charge(view, unit) if kind == "charge" else _fault_in_closing(view, unit, legs)


def has_reached(view: CrossoverView, unit: Unit) -> bool:
    targets = [view.table.unit[name] for name in view.rules_state.deeds.declared.get(unit.name, ())]
    return any(between(view, unit, target).within(charge_reach(unit)).possibly for target in targets)


def _fault_in_charge(view: CrossoverView, unit: Unit) -> str | None:
    declared = view.rules_state.deeds.declared.get(unit.name, ())
    if stranger := next((foe for foe in foes_within(view, unit, 1.0, surely=True) if foe.name not in declared), None):
        return f'is within 1" of {stranger.name}, which it did not declare (X20)'
    return None if has_reached(view, unit) else f"must end within {inches(charge_reach(unit))} of a target (X20)"


def _fault_in_closing(view: CrossoverView, unit: Unit, legs: list[Leg]) -> str | None:
    """X22: each model ends closer to the enemy that was nearest. A Sigmar pile-in need only end no further off."""
    foes = [model for foe in view.board.enemies(unit) for model in view.board.models(foe)]
    level = is_sigmar(unit) and view.rules_state.moving == "pile in"
    for leg in legs if foes else ():
        start = Standing(leg.model.piece, leg.start)
        nearest = min(foes, key=lambda foe: foe.place.distance(leg.start) - foe.piece.base.reach)
        was, now_is = gap([start], [nearest]), gap([leg.model], [nearest])
        if now_is.value - now_is.error > was.value + (1e-9 if level else -1e-9):
            way = "no further from" if level else "closer to"
            return f"has a model that must end {way} the nearest enemy ({RULES[view.rules_state.moving]})"
    return None
