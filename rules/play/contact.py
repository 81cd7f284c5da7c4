"""Which opposing units touch, and how far a model must go to."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.play.paths import route_length
from rules.table.board import Board, Standing
from rules.table.gaps import gap, near_pairs, tape
from rules.table.lengths import Point

CONTACT = 0.25
_WORTH_OVERRULING = 1.0  # inches


def unit_contacts(board: Board, rule: str) -> dict[tuple[str, str], Call]:
    """A call for each pair that is at all near, with the first side's unit first."""
    if len(board.table.sides) != 2:
        return {}
    ours, theirs = ([unit for unit in board.units if unit.side == side] for side in board.table.sides)
    near = near_pairs([board.models(unit) for unit in ours], [board.models(unit) for unit in theirs], _WORTH_OVERRULING)
    return {
        (unit.name, enemy.name): Call(
            f"contact:{unit.name}:{enemy.name}",
            f"{unit.name} and {enemy.name} are in contact",
            rule,
            between.within(CONTACT),
            ids_of(unit, enemy),
            evidence=f'They are {between} apart, and contact is 0.25".',
        )
        for (i, j), between in near.items()
        for unit, enemy in [(ours[i], theirs[j])]
    }


def way_into_contact(
    model: Standing, enemies: Sequence[Standing], barriers: Sequence[shapely.Polygon], size: Point, allowance: float
) -> float | None:
    """The length of a model's shortest way into contact, if that is within its allowance or within error of it."""
    nearest = gap([model], enemies)
    limit = allowance + nearest.error + 1e-9
    if nearest.value - CONTACT > limit:
        return None
    length = route_length(model, _contact_points(model, enemies), barriers, size, limit)
    return length if length <= limit else None


def _contact_points(model: Standing, enemies: Sequence[Standing]) -> list[Point]:
    """Where the model's centre would be in contact: straight ahead, and all round each enemy."""
    start, end = np.array(tape([model], enemies))
    share_of_gap = max(1 - CONTACT / (math.dist(start, end) or 1), 0)
    ahead = np.array([model.place.x, model.place.y]) + (end - start) * share_of_gap
    girth = min(model.piece.base.width, model.piece.base.depth) / 2 + CONTACT
    rings = [shapely.buffer(enemy.core, enemy.radius + girth, quad_segs=3) for enemy in enemies]
    return [(ahead[0], ahead[1]), *((x, y) for ring in rings for x, y in ring.exterior.coords)]
