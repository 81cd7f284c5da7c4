"""A tray's front, flanks and rear."""

import math
from typing import Literal

import numpy as np
import shapely

from rules.table.bases import Points, turned
from rules.table.board import Standing
from rules.table.gaps import Spot, gap
from rules.table.lengths import Point
from rules.table.measures import Measure

Face = Literal["front", "left flank", "right flank", "rear"]
OUTWARD: dict[Face, float] = {"front": 0, "left flank": 90, "rear": 180, "right flank": -90}
_CORNER = 0.35  # inches at each end of the front, which an enemy on the flank touches too


def on_table(tray: Standing, points: list[Point]) -> Points:
    """Table coordinates for points that are given as inches forward and left of the tray's centre."""
    return np.asarray(turned(np.array(points), tray.place.heading) + np.array([tray.place.x, tray.place.y]))


def front_centre(tray: Standing) -> Points:
    return np.asarray(on_table(tray, [(tray.piece.base.depth / 2, 0)])[0])


def front(tray: Standing, trimmed: float = 0.0) -> shapely.LineString:
    """The tray's front edge, less `trimmed` inches at each end."""
    nose, half = tray.piece.base.depth / 2, max(tray.piece.base.width / 2 - trimmed, 0.01)
    return shapely.LineString(on_table(tray, [(nose, half), (nose, -half)]))


def gap_from_front(tray: Standing, enemy: Standing) -> Measure:
    """The gap from a tray's front edge, corners apart, to an enemy."""
    return gap([Spot(front(tray, _CORNER), tray.edge_error)], [enemy])


def swing(start: float, end: float) -> float:
    """The turn from one heading to another, in degrees to the left."""
    return (end - start + 180) % 360 - 180


def bearing(start: Points, end: Points) -> float:
    """The direction from one point to another, in degrees."""
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def sector(target: Standing, point: Points) -> Face:
    """The face of the target that a point lies off.

    A9: between 45° lines from the target's corners. On a line, the face nearer the front.
    """
    forward, left = turned(point - np.array([target.place.x, target.place.y]), -target.place.heading)
    ahead, aside = abs(forward) - target.piece.base.depth / 2, abs(left) - target.piece.base.width / 2
    if forward > 0 and ahead >= aside - 1e-9:
        return "front"
    if forward < 0 and ahead > aside + 1e-9:
        return "rear"
    return "left flank" if left > 0 else "right flank"


def face_struck(striker: Standing, target: Standing) -> Face:
    """The face of the target that is attacked.

    Once squared up, a striker faces straight into the face that it attacks.
    """
    return min(OUTWARD, key=lambda face: abs(swing(target.place.heading + OUTWARD[face] + 180, striker.place.heading)))


def arc(tray: Standing, reach: float, half_angle: float = 45.0) -> tuple[Point, ...]:
    """The outline of a tray's arc of fire."""
    angles, nose = np.radians(np.linspace(-half_angle, half_angle, 25)), tray.piece.base.depth / 2
    rim = [(nose + reach * math.cos(angle), reach * math.sin(angle)) for angle in angles]
    outline = [(nose, 0.0), *rim] if half_angle < 180 else rim
    return tuple((x, y) for x, y in on_table(tray, outline).tolist())


def corner_lines(tray: Standing, length: float) -> list[tuple[Point, ...]]:
    """The 45° lines from the tray's corners, which divide its faces."""
    nose, half, out = tray.piece.base.depth / 2, tray.piece.base.width / 2, length / math.sqrt(2)
    ends = [[(a * nose, b * half), (a * (nose + out), b * (half + out))] for a in (1, -1) for b in (1, -1)]
    return [tuple((x, y) for x, y in on_table(tray, line).tolist()) for line in ends]
