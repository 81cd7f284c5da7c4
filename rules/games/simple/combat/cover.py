"""Cover, exposure and flanks, as the table shows them."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from rules.play.contact import CONTACT
from rules.table.bases import Points
from rules.table.board import Standing
from rules.table.gaps import Spot, gap, gap_table
from rules.table.measures import Finding, Measure
from rules.table.sight import NUDGES, Flags, passes_through
from rules.table.terrain import SOLID, Terrain

_AREAS = ("wood", "town", "ruin")  # S11: a ruin is a town
_BEHIND_WALL = 1.0
_LEAST_AGREEMENT = 0.7


def sheltered(shooters: Sequence[Standing], targets: Sequence[Standing], terrain: Sequence[Terrain]) -> list[Finding]:
    """S13: whether each target model has cover. It is a close call if the models' errors could change that."""
    nearest = [shooters[index] for index in gap_table(targets, shooters).argmin(axis=1)]
    nudges = np.vstack([np.zeros(2), NUDGES])

    def nudged(models: Sequence[Standing], heights: list[float]) -> Points:
        places = np.array([(model.place.x, model.place.y, z) for model, z in zip(models, heights, strict=True)])
        errors = np.array([model.place.error for model in models])
        return np.asarray(places + errors[:, None] * np.pad(nudges, ((0, 0), (0, 1)))[:, None]).reshape(-1, 3)

    eyes = nudged(nearest, [model.top for model in nearest])
    middles = nudged(targets, [(model.place.z + model.top) / 2 for model in targets])
    shelter = np.zeros(len(eyes), bool)
    for each in terrain:
        if each.kind in _AREAS:
            inside, shooting_from = (shapely.intersects_xy(each.shape, *at.T[:2]) for at in (middles, eyes))
            shelter |= (inside | passes_through(eyes, middles, each, each.height or math.inf)) & ~shooting_from
        elif each.kind == "wall":
            behind = _within(targets, middles, each, _BEHIND_WALL) & passes_through(eyes, middles, each, math.inf)
            leant_on = _within(nearest, eyes, each, CONTACT) & (each.height < eyes[:, 2])
            shelter |= (behind | passes_through(eyes, middles, each)) & ~leant_on
        elif each.kind in SOLID:
            shelter |= passes_through(eyes, middles, each)
    return [
        Finding(bool(views[0]), bool(views.all() or not views.any())) for views in shelter.reshape(len(nudges), -1).T
    ]


def _within(models: Sequence[Standing], nudged: Points, wall: Terrain, limit: float) -> Flags:
    """Whether each nudged base is within a limit of the wall. A nudge changes the gap as it does the centre's."""
    centres = shapely.distance(wall.shape, shapely.points(nudged[:, :2])).reshape(-1, len(models))
    return np.asarray(gap_table(models, [Spot(wall.shape)])[:, 0] + centres - centres[0] <= limit + 1e-9).ravel()


def gap_to_cover(models: Sequence[Standing], terrain: Sequence[Terrain]) -> Measure | None:
    """S14: the gap from the nearest model to the nearest wood, town, wall or building."""
    shapes = [Spot(each.shape) for each in terrain if each.kind in (*_AREAS, "wall", "building")]
    return gap(models, shapes) if shapes else None


def centre(models: Sequence[Standing]) -> Points:
    """S1: a unit's centre, which is the mean of its base centres."""
    return np.asarray(np.mean([(model.place.x, model.place.y) for model in models], axis=0))


def facing(models: Sequence[Standing]) -> tuple[float, Finding]:
    """S1: the circular mean of a unit's models' facings, and whether they agree well enough to use it."""
    headings = np.radians([model.place.heading for model in models])
    mean = np.exp(1j * headings).mean()
    error = math.radians(models[0].place.heading_error) * math.sqrt(max(1 - abs(mean) ** 2, 0) / len(models))
    return math.degrees(np.angle(mean)), Measure(-float(abs(mean)), error).within(-_LEAST_AGREEMENT)


def angle_off_front(shooters: Sequence[Standing], targets: Sequence[Standing]) -> Measure:
    """S15: the bearing from the target's centre to the shooter's, off the target's facing."""
    x, y = centre(shooters) - centre(targets)
    slip = math.hypot(*(max(model.place.error for model in models) for models in (shooters, targets)))
    twist = max(model.place.heading_error for model in targets) / math.sqrt(len(targets))
    off = abs((math.degrees(math.atan2(y, x)) - facing(targets)[0] + 180) % 360 - 180)
    return Measure(off, math.hypot(twist, math.degrees(math.atan2(slip, math.hypot(x, y)))))
