"""A20: a new unit takes a spare tray, and is placed beside a piece of terrain in its own half."""

from dataclasses import dataclass

import shapely

from rules.games.ancients.combat.charges import stands_badly
from rules.games.ancients.ground import overlapped
from rules.games.ancients.state import AncientsStep, AncientsView, foes_touching, tray
from rules.games.ancients.troops import TROOPS
from rules.play.chance.random_choice import chosen_by_roll, roll_to_choose
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.paths import footprint
from rules.play.phases.deployment import Arrival, deployment_zones
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.positions import Place

_WITHIN = 1.0


def _home(view: AncientsView, side: str, depth: float | None = None) -> shapely.Polygon:
    """The side's own half, or a strip of this depth along its own edge."""
    return deployment_zones(view.table.size, depth or min(view.table.size) / 2)[view.rules_state.homes[side]]


def _landmarks(view: AncientsView, side: str) -> list[str]:
    """The names of the terrain in the side's own half."""
    return [terrain.name for terrain in view.table.terrain if _home(view, side).intersects(terrain.shape.centroid)]


def _beside(view: AncientsView, side: str, name: str | None) -> shapely.Polygon:
    """The shape that a new unit is placed beside: the named terrain, or else the home edge."""
    return next((terrain.shape for terrain in view.table.terrain if terrain.name == name), _home(view, side, 0.01))


def _known_by(unit: Unit) -> str:
    return "no tag" if unit.models[0].bare else f"tag {unit.models[0].tag}"


@dataclass(frozen=True)
class ChooseSpare(Task, tag="choose-spare"):
    """Chooses the spare tray that becomes the new unit."""

    side: str
    type: str

    def run(self, step: AncientsStep) -> Question | None:
        spares = [unit for unit in step.table.units if unit.side == self.side and step.rules_state.is_spare(unit)]
        if not spares:
            step.log(
                "No spare tray is left, so the reinforcements cannot come.",
                "A20",
                side=self.side,
                type="no-reinforcements",
                troop=self.type,
            )
        elif len(spares) == 1 or all(unit.models[0].bare for unit in spares):
            self.picked(step, spares[0].name)
        else:
            choices = tuple(Choice(unit.name, _known_by(unit).capitalize(), unit.name) for unit in spares)
            return Question(
                "pick",
                f"Which spare tag do the {TROOPS[self.type].label.lower()} carry?",
                self.side,
                rules=("A20",),
                choices=choices,
            )
        return None

    def picked(self, step: AncientsStep, key: str) -> None:
        step.update(types={**step.rules_state.types, key: self.type})
        step.restore(ids_of(step.table.unit[key]))
        step.push(RollWhere(key))


@dataclass(frozen=True)
class RollWhere(Arrival, tag="roll-where"):
    """Rolls for the piece of terrain that the new unit arrives beside."""

    def run(self, step: AncientsStep) -> Question | None:
        if step.is_removed(step.table.unit[self.unit]):
            return None
        names = _landmarks(step, side := step.table.unit[self.unit].side)
        if len(names) > 1:
            return roll_to_choose("Where they arrive", side, names, "A20")
        step.push(Arrive(self.unit, names[0] if names else None))
        return None

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        name = chosen_by_roll(_landmarks(step, step.table.unit[self.unit].side), faces)
        step.push(Arrive(self.unit, name) if name else self)


@dataclass(frozen=True)
class Arrive(Arrival, tag="arrive"):
    """Asks for the new unit to be placed."""

    beside: str | None

    def _fault(self, step: AncientsStep) -> str | None:
        unit = step.table.unit[self.unit]
        if unit not in step.board.units:
            return f"The camera has not found {'it' if unit.models[0].bare else _known_by(unit)}."
        here = tray(step, unit)
        near = _beside(step, unit.side, self.beside).distance(footprint(here)) <= _WITHIN + here.edge_error
        if not (near and _home(step, unit.side).buffer(0.1).intersects(shapely.Point(here.place.x, here.place.y))):
            return f'{self.unit} should be in its own half, within 1" of {self.beside or "its home edge"} (A20).'
        return f"{self.unit} should be clear of enemy contact (A20)." if foes_touching(step, unit) else None

    def run(self, step: AncientsStep) -> Question | None:
        unit, fault = step.table.unit[self.unit], self._fault(step)
        if step.is_removed(unit):
            return None
        area = _beside(step, unit.side, self.beside).buffer(_WITHIN, quad_segs=3)
        return Question(
            "move",
            f"Place the new {step.rules_state.troop(unit).label.lower()}, with {_known_by(unit)}",
            unit.side,
            f'In your own half, within 1" of {self.beside or "your home edge"}.',
            ("A20",),
            (Choice("done", "It is placed"),),
            marks=(Mark("zone", tuple((x, y) for x, y in area.exterior.coords), tone="good"),),
            warnings=(fault,) if fault else (),
            about=tuple(ids_of(unit)),
        )

    def picked(self, step: AncientsStep, key: str) -> None:
        unit, fault = step.table.unit[self.unit], self._fault(step)
        text = f"{self.unit} arrives as {step.rules_state.troop(unit).label.lower()}."
        step.log(
            f"{text} {fault}" if fault else text,
            "A20",
            kind="warning" if fault else "ruling",
            side=unit.side,
            type="unit-arrived",
            unit=self.unit,
            fault=fault,
        )
        step.update(starts={k: place for k, place in step.rules_state.starts.items() if k not in ids_of(unit)})


def place_for(view: AncientsView, arrival: Arrive) -> Place | None:
    """A legal place for a new unit, for the automatic player."""
    unit: Unit = view.table.unit[arrival.unit]
    model, beside, home = unit.models[0], _beside(view, unit.side, arrival.beside), _home(view, unit.side)
    forward = 90.0 if view.table.size[0] >= view.table.size[1] else 0.0
    room = shapely.box(0, 0, *view.table.size).difference(
        shapely.MultiPoint([a.at for a in view.table.anchors]).buffer(1.5)
    )
    foes = shapely.union_all([footprint(tray(view, foe)) for foe in view.board.enemies(unit)])
    for turn in (0, 90, 45, -45):
        for out in (0.5, 1.5, 2.5, -1.0):
            for x, y in shapely.get_coordinates(beside.buffer(model.base.depth / 2 + out).segmentize(0.7)).tolist():
                heading = (forward + 180 * view.rules_state.homes[unit.side] + turn) % 360
                there = Standing(model, Place(x, y, view.table.ground_at(x, y), heading))
                shape = footprint(there)
                fits = (
                    home.contains(shapely.Point(x, y))
                    and room.contains(shape)
                    and beside.distance(shape) < _WITHIN - 0.2
                )
                if fits and not (
                    foes.dwithin(shape, 0.7) or overlapped(view, unit, there, 0.3) or stands_badly(view, unit, there)
                ):
                    return there.place
    return None
