"""Who acts as one: a unit with the leaders that have joined it, or a single model."""

from dataclasses import dataclass, replace

from rules.games.free.absences import living
from rules.games.free.state import FreeView
from rules.play.engine.view import ids_of
from rules.table.board import Standing
from rules.table.description import Model, Unit
from rules.table.words import listed


@dataclass(frozen=True)
class Actor:
    """Models that take their go together, and share their conditions. What is marked on them is kept under `keys`."""

    name: str
    units: tuple[Unit, ...]
    models: tuple[str, ...]
    keys: tuple[str, ...]

    @property
    def side(self) -> str:
        return self.units[0].side

    def standing(self, view: FreeView) -> list[Standing]:
        return [view.board.standing[model] for model in self.models if model in view.board.standing]


def together(view: FreeView, unit: Unit) -> tuple[Unit, ...]:
    """The units that count as one with this: the one that is led, and then its leaders. Mostly it is alone."""
    units, joined = view.table.unit, view.rules_state.marked.joined
    if not (joined and view.table.rules.movement.leaders):
        return (unit,)
    led = units.get(joined.get(unit.name, ""), unit)
    return led, *(units[leader] for leader, its in joined.items() if its == led.name and leader in units)


def survivors(view: FreeView, unit: Unit) -> tuple[Unit, ...]:
    """Those `together` with a unit that are not dead, or else the unit alone."""
    return tuple(each for each in together(view, unit) if living(view, each)) or (unit,)


def as_one(view: FreeView, unit: Unit) -> Unit:
    """A unit and its leaders as one unit to measure. A leader that has outlived its unit goes by its own name."""
    first, *others = units = survivors(view, unit)
    return replace(first, models=tuple(model for each in units for model in each.models)) if others else first


def enemies_as_one(view: FreeView, unit: Unit) -> list[Unit]:
    """A unit's enemies on the table, each with its leaders."""
    return list({(whole := as_one(view, each)).name: whole for each in view.board.enemies(unit)}.values())


def acts_singly(view: FreeView) -> bool:
    return bool(view.table.rules.order.by == "models")


def actor_of(view: FreeView, unit: Unit, model: Model | None = None) -> Actor:
    """The actor that a unit is part of or, where models act singly, this model of it."""
    if model and acts_singly(view):
        return Actor(model.name if len(unit.models) > 1 else unit.name, (unit,), (model.id,), (model.id,))
    led, *leaders = units = together(view, unit)
    name = f"{led.name} with {listed(each.name for each in leaders)}" if leaders else led.name
    keys = ids_of(*units) if acts_singly(view) else tuple(each.name for each in units)
    return Actor(name, units, ids_of(*units), keys)


def actors(view: FreeView) -> list[Actor]:
    """Every actor, dead or alive, in the order of the table's units."""
    if acts_singly(view):
        return [actor_of(view, unit, model) for unit in view.table.units for model in unit.models]
    return [actor_of(view, unit) for unit in view.table.units if together(view, unit)[0].name == unit.name]
