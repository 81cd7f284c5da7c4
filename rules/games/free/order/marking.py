"""What a tap on a unit can mark: that it has acted, its order, its conditions, its move, and whom it leads."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from rules.games.free.absences import is_dead, living
from rules.games.free.order import activations
from rules.games.free.order.actors import Actor, actor_of, actors, acts_singly, together
from rules.games.free.order.allowances import chosen_move
from rules.games.free.order.conditions import MOST_STACKED, conditions_of, set_condition
from rules.games.free.order.record import ChosenMove
from rules.games.free.state import FreeStep, FreeView
from rules.play.display.marks import Counter, Mark, shared_counter
from rules.play.display.questions import BACK, Dice, Question
from rules.play.engine.state import Task
from rules.table.description import Unit
from rules.table.rule_set.moves import MoveKind

_ACTED = "✓ acted"

Setter = Callable[[FreeStep, int], None]


def counters(view: FreeView) -> list[Counter]:
    return [counter for counter, _ in _settable(view)]


def set_counter(step: FreeStep, key: str, value: int) -> bool:
    """Set one of `counters`. Returns whether the key was one of theirs."""
    setter = next((setter for counter, setter in _settable(step) if counter.key == key), None)
    if setter:
        setter(step, value)
    return setter is not None


def summary(view: FreeView, unit: Unit) -> list[str]:
    """What is marked on a unit, for its row. Where its models act singly, each mark says how many have it."""
    if acts_singly(view) and len(unit.models) > 1:
        alive = [model for model in unit.models if not is_dead(view, model.id)]
        marks = [word for model in alive for word in _words(view, actor_of(view, unit, model))]
        return [f"{word} ({marks.count(word)})" for word in dict.fromkeys(marks)]
    led = together(view, unit)[0]
    return _words(view, actor_of(view, unit)) if led.name == unit.name else [f"with {led.name}"]


def _words(view: FreeView, actor: Actor) -> list[str]:
    """What is marked on an actor, in a word or two each."""
    found = []
    if activation := activations.activation_of(view, actor):
        found.append(f"✓ {activation.order}" if activation.order else _ACTED)
    if chosen := chosen_move(view, actor):
        kind, rolled = chosen
        found.append(f"{kind.name} +{rolled}" if rolled else kind.name)
    return found + [f"{name} ×{count}" if count > 1 else name for name, count in conditions_of(view, actor).items()]


def badges(view: FreeView) -> Iterator[Mark]:
    for actor in actors(view):
        if (standing := actor.standing(view)) and (text := ", ".join(_words(view, actor))):
            badge = Mark("badge", text=text.replace(_ACTED, "✓"), tone="warn" if conditions_of(view, actor) else "good")
            first = standing[0].piece.id
            yield (
                replace(badge, piece=first)
                if acts_singly(view)
                else replace(badge, unit=view.table.unit_of[first].name)
            )


def _settable(view: FreeView) -> Iterator[tuple[Counter, Setter]]:
    """Each counter with what sets it. A leader shows those of its unit, so that tapping either will do."""
    for actor in actors(view):
        if all(is_dead(view, model) for model in actor.models):
            continue
        piece = actor.models[0] if acts_singly(view) else None
        for counter, setter in _of_actor(view, actor):
            for unit in actor.units:
                yield _for_unit(counter, unit.name, piece), setter
    if view.table.rules.movement.leaders:
        alive = {unit.name: unit for unit in view.table.units if living(view, unit)}
        for unit in alive.values():
            yield from _of_leader(view, unit, alive)


def _switch(key: str, label: str, is_on: bool, group: str, unit: str | None = None) -> Counter:
    return shared_counter(key, label, int(is_on), 1, unit=unit, kind="keep", group=group)


@lru_cache(maxsize=4096)
def _for_unit(counter: Counter, unit: str, piece: str | None) -> Counter:
    return replace(counter, key=f"{counter.key}:{piece or unit}", unit=unit, piece=piece)


def _of_actor(view: FreeView, actor: Actor) -> Iterator[tuple[Counter, Setter]]:
    rules, had, chosen = view.table.rules, conditions_of(view, actor), chosen_move(view, actor)
    is_playing = bool(view.rules_state.round) and not view.state.outcome
    if is_playing and rules.order.has_activations:
        activation = activations.activation_of(view, actor)
        yield _switch("acted", "Has acted", activation is not None, "Go"), partial(_set_acted, actor)
        for order in rules.order.orders:
            is_given = activation is not None and activation.order == order
            yield _switch(f"order:{order}", order, is_given, "Go"), partial(_set_order, actor, order)
    for kind in rules.moves if is_playing else ():
        is_chosen = chosen is not None and chosen[0] == kind
        yield _switch(f"move:{kind.name}", kind.name, is_chosen, "Move"), partial(_set_move, actor, kind)
    for each in rules.conditions:
        counter = _switch(f"condition:{each.name}", each.name, each.name in had, "Conditions")
        if each.stacks:
            counter = replace(counter, value=had.get(each.name, 0), most=MOST_STACKED)
        yield counter, partial(_set_condition, actor, each.name)


def _of_leader(view: FreeView, leader: Unit, alive: Container[str]) -> Iterator[tuple[Counter, Setter]]:
    """A lone model may join any friend that is not itself a leader with a unit."""
    joined = view.rules_state.marked.joined
    if len(leader.models) > 1 or leader.approximate or leader.name in joined.values():
        return
    for unit in view.table.units:
        is_with = joined.get(leader.name) == unit.name
        may_join = unit.side == leader.side and unit.name not in (leader.name, *joined) and unit.name in alive
        if is_with or may_join:
            counter = _switch(
                f"join:{leader.name}:{unit.name}", f"With {unit.name}", is_with, "Join a unit", leader.name
            )
            yield counter, partial(_set_joined, leader.name, unit.name)


def _set_acted(actor: Actor, step: FreeStep, value: int) -> None:
    activation = activations.activation_of(step, actor)
    if value and not activation:
        activations.mark_by_hand(step, actor)
    elif activation and not value:
        activations.take_back(step, activation)


def _set_order(actor: Actor, order: str, step: FreeStep, value: int) -> None:
    """An order that is given before the unit moves begins its go."""
    if value and not activations.activation_of(step, actor):
        activations.begin(step, actor, "moving")
    if (activation := activations.activation_of(step, actor)) and (value or activation.order == order):
        activations.amend(step, activation, order=order if value else "")


def _set_condition(actor: Actor, name: str, step: FreeStep, value: int) -> None:
    set_condition(step, actor, name, value)


def _set_move(actor: Actor, kind: MoveKind, step: FreeStep, value: int) -> None:
    chosen = chosen_move(step, actor)
    if bool(value) == (chosen is not None and chosen[0] == kind):
        return
    if isinstance(step.state.stack[-1], RollForMove):
        step.pop()
    if value and kind.dice:
        step.push(RollForMove(actor.name, actor.side, actor.keys, kind.name, kind.dice))
    else:
        _choose_move(step, actor.keys, ChosenMove(kind.name) if value else None)


def _choose_move(step: FreeStep, keys: tuple[str, ...], move: ChosenMove | None) -> None:
    marked = step.rules_state.marked
    others = {key: each for key, each in marked.moves.items() if key not in keys}
    step.update(marked=replace(marked, moves=others | (dict.fromkeys(keys, move) if move else {})))


def _set_joined(leader: str, unit: str, step: FreeStep, value: int) -> None:
    marked = step.rules_state.marked
    joined = {each: its for each, its in marked.joined.items() if (each, its) != (leader, unit)}
    step.update(marked=replace(marked, joined=joined | ({leader: unit} if value else {})))


@dataclass(frozen=True)
class RollForMove(Task, tag="roll-for-move"):
    """Rolls the `dice` that a `move` adds, for the actor with this `name` and these `keys`."""

    name: str
    side: str
    keys: tuple[str, ...]
    move: str
    dice: int

    def run(self, step: FreeStep) -> Question:
        prompt, dice = f"{self.name}: {self.move}", Dice(self.dice, keep="sum")
        return Question("roll", prompt, self.side, "The roll is added to the move, in inches.", (), (BACK,), dice)

    def rolled(self, step: FreeStep, faces: tuple[int, ...]) -> None:
        _choose_move(step, self.keys, ChosenMove(self.move, sum(faces)))
