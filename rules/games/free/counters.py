"""What the players keep by hand: points, named counters, wounds, and each unit's state."""

from collections.abc import Iterator
from functools import partial

from rules.games.free.absences import bring_back, is_dead, kill, living, send_away, whereabouts
from rules.games.free.goals.hands import set_held
from rules.games.free.order import marking
from rules.games.free.order.actors import together
from rules.games.free.scoring.ledger import set_total
from rules.games.free.scoring.rising import counter_key, counter_value, kept_counters
from rules.games.free.scoring.sheet import write_in_box
from rules.games.free.state import FreeStep, FreeView, Reason
from rules.play.display.marks import Counter, shared_counter
from rules.play.engine.view import ids_of
from rules.table.description import Unit

_MOST = 9999
_REASONS: dict[str, Reason] = {"reserve": "in reserve", "embarked": "embarked"}


def counters(view: FreeView) -> Iterator[Counter]:
    rules_state = view.rules_state
    for side in view.table.sides if rules_state.round else ():
        name = view.table.side_name(side)
        yield Counter(
            f"points:{side}",
            f"{name}'s points",
            rules_state.points.get(side, 0),
            _MOST,
            -_MOST,
            side=side,
            kind="points",
        )
        for each in kept_counters(view.table.mission):
            value = counter_value(view, side, each)
            yield Counter(counter_key(side, each), f"{name}: {each.name}", value, _MOST, side=side, kind="keep")
    if rules_state.round:
        yield Counter("round", "Round", rules_state.round, view.table.mission.rounds or _MOST, 1)
    yield from marking.counters(view)
    for unit in view.table.units:
        yield from _of_unit(view, unit)


def _of_unit(view: FreeView, unit: Unit) -> Iterator[Counter]:
    rules_state, name, away = view.rules_state, unit.name, whereabouts(view, unit)
    kept = partial(shared_counter, unit=name, kind="keep")
    if len(unit.models) > 1:
        yield kept(f"wounds:{name}", "Wounds on the unit", rules_state.wounds.get(name, 0), _MOST)
    for model in unit.models:
        taken, dead = rules_state.wounds.get(model.id, 0), is_dead(view, model.id)
        label = f"{model.name}: wounds taken" if len(unit.models) > 1 else "Wounds taken"
        yield kept(f"wounds:{model.id}", label, taken, _MOST, piece=model.id)
        if len(unit.models) > 1:
            yield kept(f"slain:{model.id}", f"{model.name}: dead", int(dead), 1, piece=model.id, kills=model.id)
    alone = unit.models[0].id if len(unit.models) == 1 else None
    yield kept(f"dead:{name}", "Dead", int(not living(view, unit)), 1, kills=alone)
    for key, why in _REASONS.items():
        yield kept(f"{key}:{name}", why.capitalize(), int(away == why), 1)
    yield kept(f"counts:{name}", "Counts at objectives", int(name not in rules_state.not_counting), 1)


def set_counter(step: FreeStep, key: str, value: int) -> None:
    rules_state, (kind, _, which) = step.rules_state, key.partition(":")
    if marking.set_counter(step, key, value):
        return
    if kind == "round":
        step.update(round=value)
    elif kind == "points":
        set_total(step, which, value)
    elif kind == "box":
        write_in_box(step, which, value)
    elif kind == "counter":
        step.update(counters={**rules_state.counters, key: value})
    elif kind == "goal":
        set_held(step, which, bool(value))
    elif kind == "counts":
        others = tuple(name for name in rules_state.not_counting if name != which)
        step.update(not_counting=others if value else (*others, which))
    elif kind == "wounds":
        _wound(step, which, value)
    elif kind in ("slain", "dead"):
        models = [which] if kind == "slain" else list(ids_of(step.table.unit[which]))
        if value:
            kill(step, models)
        else:
            bring_back(step, models)
    else:
        models = [model for each in together(step, step.table.unit[which]) for model in living(step, each)]
        if value:
            send_away(step, models, _REASONS[kind])
        else:
            bring_back(step, models)


def _wound(step: FreeStep, which: str, taken: int) -> None:
    """Set the wounds taken by a model or a unit. A model whose profile gives its Wounds dies of that many."""
    had = step.rules_state.wounds.get(which, 0)
    step.update(wounds={**step.rules_state.wounds, which: taken})
    models = step.table.unit_of[which].models if which in step.table.unit_of else ()
    for model in (model for model in models if model.id == which):
        if (wounds := int(model.profile.get("wounds") or 0)) and had < wounds <= taken:
            kill(step, [which])
            step.log(
                f"{model.name} is dead.",
                side=step.table.unit_of[which].side,
                type="casualties",
                unit=step.table.unit_of[which].name,
                models=(which,),
            )
        elif taken < wounds <= had:
            bring_back(step, [which])
