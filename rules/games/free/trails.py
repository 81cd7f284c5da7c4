"""How far each model has moved. Every place where it comes to rest ends a leg, and the legs add up."""

import itertools
import math
from dataclasses import dataclass

from rules.games.free.state import FreeStep, FreeView
from rules.play.overrides.put_back import is_at
from rules.play.phases.legs import STIRRED
from rules.table.description import Model, Unit
from rules.table.measures import Measure
from rules.table.positions import Place, Position
from rules.table.standing import place_on

_TURNING_BACK = math.cos(math.radians(135))

Trail = tuple[Place, ...]


def follow(step: FreeStep) -> None:
    """Add to each model's trail the place where it has come to rest."""
    removed = step.state.overrides.removed
    trails = {model: trail for model, trail in step.rules_state.trails.items() if model not in removed}
    for unit in step.board.units:
        for model in unit.models:
            if (position := step.board.position(model)).place and position.still:
                trail = trails.get(model.id, ())
                if trail and _only_its_floor_changed(model, trail[-1], position):
                    trails[model.id] = (*trail[:-1], position.place)
                else:
                    trails[model.id] = _extended(trail, position.place)
    step.update(trails=trails)


def _only_its_floor_changed(model: Model, last: Place, position: Position) -> bool:
    if not (position.sighting and position.place and position.place.z != last.z):
        return False
    return place_on(position.sighting, model, last.z).distance(last) <= STIRRED


def _extended(trail: Trail, place: Place) -> Trail:
    """A trail with one more stop. Going back to an earlier one undoes the legs since; drawing back mends the last."""
    if (back := next((n for n, stop in enumerate(trail[:-2]) if is_at(stop, place)), None)) is not None:
        trail = trail[: back + 1]
    elif len(trail) > 1 and (trail[-1].distance(place) <= STIRRED or _turns_back(trail[-2], trail[-1], place)):
        trail = trail[:-1]
    if trail and math.hypot(trail[-1].distance(place), trail[-1].z - place.z) <= STIRRED:
        return trail
    return (*trail, place)


def _turns_back(start: Place, stop: Place, end: Place) -> bool:
    along = (stop.x - start.x) * (end.x - stop.x) + (stop.y - start.y) * (end.y - stop.y)
    return along < _TURNING_BACK * start.distance(stop) * stop.distance(end)


@dataclass(frozen=True)
class Move:
    """One model's way along its trail. Unlike a unit's move in a game with rules, it is measured but not judged."""

    model: Model
    trail: Trail
    length: Measure
    climb: float

    @property
    def allowance(self) -> float | None:
        allowed = self.model.profile.get("move")
        return None if allowed is None else float(allowed)

    @property
    def is_too_long(self) -> bool:
        """Whether it is surely over its allowance. A move that ends within error of its limit is legal."""
        return self.allowance is not None and not self.length.within(self.allowance).possibly


def moves(view: FreeView, unit: Unit) -> list[Move]:
    """The moves of a unit's models: any that has gone too far first, and then the furthest."""
    found = []
    for model in unit.models:
        trail = view.rules_state.trails.get(model.id, ())
        if model.id in view.board.standing and (legs := list(itertools.pairwise(trail))):
            straight = view.table.measuring.straight
            length = sum(math.hypot(a.distance(b), a.z - b.z) if straight else a.distance(b) for a, b in legs)
            error = math.hypot(*(end.error for leg in legs for end in leg))
            climb = sum(abs(a.z - b.z) for a, b in legs)
            found.append(Move(model, trail, Measure(length, error), climb))
    return sorted(found, key=lambda move: (move.is_too_long, move.length.value), reverse=True)
