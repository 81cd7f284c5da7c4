"""Conditions such as Shaken: who has which, what that stops, and when each ends."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from rules.games.free.order.actors import Actor, actor_of, actors
from rules.games.free.state import FreeStep, FreeView
from rules.table.description import Model, Unit
from rules.table.words import listed, plain

MOST_STACKED = 99


def conditions_of(view: FreeView, actor: Actor) -> dict[str, int]:
    """The conditions that an actor has, and how many of each."""
    kept = [view.rules_state.marked.conditions.get(key, {}) for key in actor.keys]
    counts = {each.name: max(own.get(each.name, 0) for own in kept) for each in view.table.rules.conditions}
    return {name: count for name, count in counts.items() if count}


def condition_count(view: FreeView, unit: Unit, name: str, model: Model | None = None) -> int:
    """How many of a condition a unit has, or 0. Where models act singly, it is this `model`'s, or else the most."""
    counts = conditions_of(view, actor_of(view, unit, model))
    return next((count for own, count in counts.items() if plain(own) == plain(name)), 0)


def may_hold(view: FreeView, unit: Unit, model: Model | None = None) -> bool:
    """Whether a unit, or this model of it, counts at objectives: neither the players nor a condition stop it."""
    actor = actor_of(view, unit, model)
    if any(each.name in view.rules_state.not_counting for each in actor.units):
        return False
    had = conditions_of(view, actor)
    return all(each.holds for each in view.table.rules.conditions if each.name in had)


def set_condition(step: FreeStep, actor: Actor, name: str, count: int) -> None:
    marked = step.rules_state.marked
    kept = dict(marked.conditions)
    for key in actor.keys:
        kept[key] = {own: n for own, n in {**kept.get(key, {}), name: count}.items() if n}
    step.update(marked=replace(marked, conditions={key: own for key, own in kept.items() if own}))


def inflict(step: FreeStep, actor: Actor, names: Collection[str]) -> None:
    """Give an actor these conditions, or one more of each that stacks, and say so."""
    had = conditions_of(step, actor)
    for each in step.table.rules.conditions:
        if each.name in names:
            count = min(had.get(each.name, 0) + 1, MOST_STACKED if each.stacks else 1)
            set_condition(step, actor, each.name, count)
            text = f"{actor.name}: {each.name}{f' ×{count}' if count > 1 else ''}."
            step.log(text, side=actor.side, type="condition-inflicted", unit=actor.units[0].name, condition=each.name)


def ending(view: FreeView, actor: Actor, when: Collection[str]) -> tuple[str, ...]:
    """The actor's conditions that end at any of these times."""
    had = conditions_of(view, actor)
    return tuple(each.name for each in view.table.rules.conditions if each.ends in when and each.name in had)


def end_conditions(step: FreeStep, when: Collection[str], side: str | None = None) -> None:
    """End every condition that lasts until one of these times, on one side or on all."""
    for actor in actors(step):
        if side in (None, actor.side):
            take_off(step, actor, ending(step, actor, when))


def take_off(step: FreeStep, actor: Actor, names: Iterable[str]) -> None:
    """End those of these conditions that the actor still has, and say so."""
    had = conditions_of(step, actor)
    if ended := tuple(name for name in names if name in had):
        for name in ended:
            set_condition(step, actor, name, 0)
        text = f"{actor.name}: no longer {listed(ended)}."
        step.log(text, side=actor.side, type="condition-ended", unit=actor.units[0].name, conditions=ended)
