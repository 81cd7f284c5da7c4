"""How far each model has moved. Every place where it comes to rest ends a leg, and the legs add up."""

import itertools
import math
from dataclasses import dataclass

import shapely

from rules.games.free.state import FreeStep, FreeView
from rules.play.overrides.floors import only_its_floor_changed
from rules.play.overrides.misplaced import BY_EYE
from rules.play.overrides.put_back import NEAR_ENOUGH, is_at
from rules.play.phases.legs import STIRRED
from rules.table.description import Model, Unit
from rules.table.measures import Measure
from rules.table.positions import Place

Trail = tuple[Place, ...]


def follow(step: FreeStep) -> None:
    """Add to each model's trail the place where it has come to rest."""
    removed = step.state.overrides.removed
    step.update(trails={model: trail for model, trail in step.rules_state.trails.items() if model not in removed})
    for unit in step.board.units:
        for model in unit.models:
            if (position := step.board.position(model)).place and position.still:
                _stop_at(step, model, position.place)


def count_afresh(step: FreeStep) -> None:
    """Begin every model's trail again, from where it stands."""
    follow(step)
    trails = {model: trail[-1:] for model, trail in step.rules_state.trails.items() if model in step.board.standing}
    step.update(trails=trails, guessed=())


def correct_stop(step: FreeStep, model: str, was: Place | None) -> None:
    """Put a model's corrected place in that of its last stop. With no place that it `was` in, drop all its legs."""
    earlier = step.rules_state.trails.get(model, ())[:-1] if was else ()
    trail, guessed = _extended(earlier, step.places[model]), set(step.rules_state.guessed)
    is_guess = was and step.is_placed_unseen(model) and (len(trail) > 1 or (model in guessed and not earlier))
    guessed = guessed | {model} if is_guess else guessed - {model}
    step.update(trails={**step.rules_state.trails, model: trail}, guessed=tuple(sorted(guessed)))


def _stop_at(step: FreeStep, model: Model, place: Place) -> None:
    """End a leg at this place. A correction is no move, so it takes the place of the last stop."""
    old, guessed = step.rules_state.trails.get(model.id, ()), step.rules_state.guessed
    if old and old[-1] == place:
        return
    is_guess, was_guess = step.is_placed_unseen(model.id), model.id in guessed
    if old and only_its_floor_changed(step, model, old[-1], STIRRED):
        trail = (*old[:-1], place)
    elif old and ((is_guess and was_guess) or ((is_guess or was_guess) and old[-1].distance(place) <= BY_EYE)):
        trail = _extended(old[:-1], place)
    else:
        trail = _extended(old, place)
    if trail == old:
        return
    # The start of a count stays its start, even once corrected, or the model's next move would replace it.
    is_start = len(trail) == 1 and bool(old) and not (was_guess and len(old) == 1)
    guessed = tuple(each for each in guessed if each != model.id)
    if is_guess and trail[-1] == place and not is_start:
        guessed += (model.id,)
    step.update(trails={**step.rules_state.trails, model.id: trail}, guessed=guessed)


def _extended(trail: Trail, place: Place) -> Trail:
    """A trail with one more stop. Going back to an earlier one undoes the legs since; drawing back mends the last."""
    earlier = (n for n, stop in enumerate(trail[:-1]) if is_at(stop, place) and stop.z == place.z)
    if (back := next(earlier, None)) is not None:
        trail = trail[: back + 1]
    elif len(trail) > 1 and (_is_nudge(trail[-1], place) or _draws_back(trail[-2], trail[-1], place)):
        trail = trail[:-1]
    return trail if trail and _is_nudge(trail[-1], place) else (*trail, place)


def _is_nudge(start: Place, end: Place) -> bool:
    return math.hypot(start.distance(end), start.z - end.z) <= STIRRED


def _draws_back(start: Place, stop: Place, end: Place) -> bool:
    """Whether a model has gone back along its last leg's own line, on the level that it came by."""
    if not (length := start.distance(stop)) or end.z not in (start.z, stop.z):
        return False
    times = 1 + stop.distance(end) / length
    way_back = [(stop.x, stop.y), (stop.x + times * (start.x - stop.x), stop.y + times * (start.y - stop.y))]
    has_turned = (stop.x - start.x) * (end.x - stop.x) + (stop.y - start.y) * (end.y - stop.y) < 0
    return has_turned and shapely.LineString(way_back).distance(shapely.Point(end.x, end.y)) <= NEAR_ENOUGH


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
