"""A11: what a unit has in arc, range and sight, from its front centre."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely

from rules.games.ancients.facing import front_centre, swing
from rules.games.ancients.ground import TOWNS, is_in, of_kind
from rules.games.ancients.state import AncientsView, tray
from rules.play.paths import footprint
from rules.table.bases import Points
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.lengths import Point, inches
from rules.table.measures import Finding

Blockers = tuple[tuple[str, shapely.Polygon], ...]


@dataclass(frozen=True)
class Look:
    """Whether some point of a target is in arc, range and sight, or else `why_not`.

    `end` is the nearest such point, or failing that the nearest of all, which is `distance` away.
    """

    finding: Finding
    why_not: str | None
    blocker: str | None
    end: Point
    distance: float


def half_arc(view: AncientsView, unit: Unit) -> float:
    """The degrees to either side that a unit may shoot: 45°, or all round from a town."""
    return 180.0 if is_in(tray(view, unit), of_kind(view, *TOWNS)).measured else 45.0


def eye_of(looker: Standing) -> Point:
    """Where a tray looks from. One that is only supposed has no front, and looks from its place."""
    x, y = front_centre(looker).tolist() if looker.piece.id else (looker.place.x, looker.place.y)
    return x, y


def blockers(view: AncientsView, *trays: Standing) -> Blockers:
    """What may block sight between these trays: the woods, towns and hills that none is in, and perhaps other units."""
    features = of_kind(view, "wood", "hill", *TOWNS)
    found = [(each.name, each.shape) for each in features if not any(is_in(one, [each]).measured for one in trays)]
    if view.state.options["units_block"]:
        found += [
            (unit.name, footprint(there)) for unit in view.board.units if (there := tray(view, unit)) not in trays
        ]
    return tuple(found)


def aim(view: AncientsView, shooter: Unit, target: Unit) -> Look:
    """A shooter's look at a target, within its own range and arc."""
    ours, theirs = tray(view, shooter), tray(view, target)
    return look(
        ours, theirs, blockers(view, ours, theirs), view.rules_state.troop(shooter).range, half_arc(view, shooter)
    )


@lru_cache(maxsize=512)
def look(ours: Standing, theirs: Standing, in_the_way: Blockers, reach: float = math.inf, half: float = 180.0) -> Look:
    """One tray's look at another: by default, all round and to any distance."""
    eye, shape = eye_of(ours), footprint(theirs)
    nearest = shapely.get_coordinates(shapely.shortest_line(shape, shapely.Point(eye)))[0]
    points = np.vstack([shapely.get_coordinates(shape.exterior.segmentize(0.1)), nearest])
    x, y = (points - eye).T
    far, off = np.hypot(x, y), np.abs([swing(ours.place.heading, angle) for angle in np.degrees(np.arctan2(y, x))])
    slip = math.hypot(ours.edge_error, theirs.edge_error)

    def tried(doubt: int) -> tuple[Points, str | None, str | None]:
        """The points seen, or why none is and what blocks, with the camera's error for (1) or against (-1) it."""
        in_range = far <= reach + doubt * slip + 1e-9
        leeway = ours.place.heading_error + np.degrees(np.arctan2(slip, far)) if half < 180 else 0.0
        ends = points[in_range & (off <= half + doubt * leeway + 1e-9)]
        if not in_range.any():
            return ends, f"It is {inches(far.min())} away, and the range is {inches(reach)}", None
        if not len(ends):
            return ends, "It is outside the arc", None
        lines = shapely.linestrings([(eye, end) for end in ends])
        crossed = [shapely.intersects(each.buffer(-doubt * slip), lines) for _, each in in_the_way]
        if len(seen := ends[~np.any(crossed, axis=0)] if crossed else ends):
            return seen, None, None
        blocker = in_the_way[int(np.sum(crossed, axis=1).argmax())][0]
        return seen, f"{blocker} blocks the view", blocker

    seen, why_not, blocker = tried(0)
    is_sure = not slip or bool(tried(1 if why_not else -1)[1]) == bool(why_not)
    end = nearest if why_not else seen[np.hypot(*(seen - eye).T).argmin()]
    return Look(Finding(not why_not, is_sure), why_not, blocker, (float(end[0]), float(end[1])), float(far.min()))
