"""How two trays in contact meet: whose front touches, and which face it is on.

Players seldom square up exactly, so each pair is read as the squared-up contact that it is nearest to. Both trays'
answers come from that one reading, and so two units are never each in the other's flank.
"""

import math
from functools import lru_cache

import numpy as np
import shapely

from rules.games.ancients.facing import OUTWARD, Face, edge, front_centre, on_table, swing, to_tray
from rules.table.board import Standing
from rules.table.measures import Finding, Measure

_CORNER = 0.35  # inches of a front that an enemy on the flank, or the next in a line, may touch as well
_AHEAD = 0.4  # inches beyond the gap in which an enemy is still against a slanting front
_SQUARE = 10.0  # degrees by which a tray squared up by hand may be out


@lru_cache(maxsize=256)
def front_touches(striker: Standing, target: Standing) -> Finding:
    """A13: of two trays in contact, whether the striker's front is against the target, and by more than a corner."""
    if face_struck(target, striker) != "front":
        return Finding(False)
    return ~_frontage(striker, target).within(_CORNER)


@lru_cache(maxsize=256)
def face_struck(striker: Standing, target: Standing) -> Face:
    """A14: the target's face that the striker is on. Only the pair's attacker can be on a flank or the rear."""
    return _face_met(striker, target) if _misfit(striker, target) < _misfit(target, striker) else "front"


def is_squared(striker: Standing, target: Standing, face: Face) -> bool:
    """A9: whether the striker's front lies along this face of the target."""
    allowed = _SQUARE + math.hypot(striker.place.heading_error, target.place.heading_error)
    is_on_face = face_struck(striker, target) == face and front_touches(striker, target).possibly
    return is_on_face and _slant(striker, target, face) <= allowed


def gap_along_front(striker: Standing, target: Standing) -> Measure:
    """The gap at the point of the striker's front that is midway between the two centres.

    The true gap is no wider than this. A doubtful heading swings a tray's corners, but hardly moves this point.
    """
    base, (_, aside) = striker.piece.base, to_tray(striker, np.array([target.place.x, target.place.y]))
    along = float(np.clip(aside / 2, -base.width / 2, base.width / 2))
    point = shapely.Point(on_table(striker, [(base.depth / 2, along)])[0])
    swings = (
        math.radians(striker.place.heading_error) * along,
        math.radians(target.place.heading_error) * (aside - along),
    )
    return Measure(target.core.distance(point), math.hypot(striker.place.error, target.place.error, *swings))


def _frontage(striker: Standing, target: Standing) -> Measure:
    """How many inches of the striker's front have the target against them."""
    nose, half = striker.piece.base.depth / 2, striker.piece.base.width / 2
    ahead = shapely.box(nose - 0.01, -half, nose + striker.core.distance(target.core) + _AHEAD, half)
    met = ahead.intersection(shapely.Polygon(to_tray(striker, target.outline)))
    width = 0.0 if met.is_empty else met.bounds[3] - met.bounds[1]
    return Measure(width, math.hypot(striker.place.error, target.place.error))


def _slant(striker: Standing, target: Standing, face: Face) -> float:
    """The degrees by which the striker is out of square with this face."""
    return abs(swing(target.place.heading + OUTWARD[face] + 180, striker.place.heading))


def _face_met(striker: Standing, target: Standing) -> Face:
    """The face that the striker would square up to with least movement."""
    front = edge(striker, "front")
    return min(
        OUTWARD, key=lambda face: front.distance(edge(target, face)) + math.radians(_slant(striker, target, face))
    )


@lru_cache(maxsize=256)
def _misfit(striker: Standing, target: Standing) -> tuple[bool, float]:
    """How little the striker looks like the attacker: one whose front touches, and is centred on the face."""
    off_centre = edge(target, _face_met(striker, target)).distance(shapely.Point(front_centre(striker)))
    return _frontage(striker, target).value <= _CORNER, off_centre
