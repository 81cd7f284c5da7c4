"""A tray's front, flanks and rear."""

import math
from typing import Literal

import numpy as np
import shapely

from rules.table.bases import Points, turned
from rules.table.board import Standing
from rules.table.lengths import Point

Face = Literal["front", "left flank", "right flank", "rear"]
OUTWARD: dict[Face, float] = {"front": 0, "left flank": 90, "rear": 180, "right flank": -90}


def on_table(tray: Standing, points: list[Point]) -> Points:
    """Table coordinates for points that are given as inches forward and left of the tray's centre."""
    return np.asarray(turned(np.array(points), tray.place.heading) + np.array([tray.place.x, tray.place.y]))


def front_centre(tray: Standing) -> Points:
    return np.asarray(on_table(tray, [(tray.piece.base.depth / 2, 0)])[0])


def to_tray(tray: Standing, points: Points) -> Points:
    """Table coordinates, as inches forward and left of the tray's centre."""
    return turned(points - np.array([tray.place.x, tray.place.y]), -tray.place.heading)


def edge(tray: Standing, face: Face) -> shapely.LineString:
    """The edge of the tray that is this face."""
    nose, half = tray.piece.base.depth / 2, tray.piece.base.width / 2
    ends = {
        "front": [(nose, half), (nose, -half)],
        "rear": [(-nose, half), (-nose, -half)],
        "left flank": [(nose, half), (-nose, half)],
        "right flank": [(nose, -half), (-nose, -half)],
    }
    return shapely.LineString(on_table(tray, ends[face]))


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
    forward, left = to_tray(target, point)
    ahead, aside = abs(forward) - target.piece.base.depth / 2, abs(left) - target.piece.base.width / 2
    if forward > 0 and ahead >= aside - 1e-9:
        return "front"
    if forward < 0 and ahead > aside + 1e-9:
        return "rear"
    return "left flank" if left > 0 else "right flank"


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
