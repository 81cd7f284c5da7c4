"""What terrain does, and what lies in a tray's way."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from rules.games.ancients.state import AncientsView, foes_touching
from rules.games.ancients.troops import LIGHT
from rules.play.paths import base_barrier, footprint
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.measures import Finding
from rules.table.path_finder import Barrier, Obstacles, girth
from rules.table.positions import Place
from rules.table.terrain import Terrain

TOWNS = ("town", "building", "ruin")
CROSSINGS = ("bridge", "ford")
_BY_HAND = 0.06  # inches of overlap that are forgiven, on top of the camera's error


def of_kind(view: AncientsView, *kinds: str) -> list[Terrain]:
    return [terrain for terrain in view.table.terrain if terrain.kind in kinds]


def is_in(tray: Standing, terrain: Sequence[Terrain]) -> Finding:
    """Whether the tray is in any of this terrain. A12: a unit is in or on a feature when its centre is."""
    return tray.stands_in([each.shape for each in terrain])


def is_by_road(view: AncientsView, start: Place, end: Place) -> bool:
    """Whether a move is made by road. A7: the centre must stay on the road throughout."""
    roads = shapely.union_all([each.shape for each in of_kind(view, "road", *CROSSINGS)]).buffer(end.error + 0.01)
    return bool(of_kind(view, "road")) and roads.contains(shapely.LineString([(start.x, start.y), (end.x, end.y)]))


def swept(start: Standing, end: Place, heading: float) -> shapely.Polygon:
    """All that a tray covers on its way at this heading, less a margin for error."""
    ends = [Standing(start.piece, replace(place, heading=heading)).outline for place in (start.place, end)]
    return shapely.MultiPoint(np.vstack(ends)).convex_hull.buffer(-start.edge_error - _BY_HAND)


def in_the_way(
    view: AncientsView, unit: Unit, start: Standing, end: Place, heading: float, but: Unit | None = None
) -> str | None:
    """Why it cannot go straight there, such as "cannot enter Marsh (A7)"."""
    arrived = swept(Standing(start.piece, end), end, end.heading)
    if not shapely.box(0, 0, *view.table.size).contains(arrived):
        return "would be over the table's edge (A6)"
    # These share edges almost exactly, which GEOS can only be trusted with on a grid.
    area = swept(start, end, heading).union(arrived, grid_size=1e-6)
    area = area.difference(footprint(start).buffer(0.01), grid_size=1e-6)
    if terrain := next((each for each in _barred(view, unit) if each.shape.intersects(area)), None):
        return f"cannot enter {terrain.name} (A7)"
    crossings = shapely.union_all([each.shape for each in of_kind(view, *CROSSINGS)])
    path = shapely.MultiPoint([(start.place.x, start.place.y), (end.x, end.y)]).convex_hull
    for river in of_kind(view, "river"):
        # A tray is wider than most bridges, so it may overhang one that its centre keeps to.
        wet = river.shape.difference(crossings.buffer(end.error + _BY_HAND))
        if wet.intersects(path) or wet.difference(crossings.buffer(start.piece.base.reach)).intersects(area):
            return f"can cross {river.name} only at a bridge or ford (A7)"
    for other in view.board.units:
        if other not in (unit, but) and (reason := _blocks(view, unit, other, area)):
            return reason
    return None


def obstacles_to(view: AncientsView, unit: Unit) -> Obstacles:
    """A7, A8: what a tray must go round, over as many moves as it takes. `in_the_way` judges each single move."""
    base = unit.models[0].base
    barriers = [Barrier(terrain.shape) for terrain in _barred(view, unit)]
    crossings = shapely.union_all([each.shape for each in of_kind(view, *CROSSINGS)])
    for river in of_kind(view, "river"):
        # Beside a crossing, only the tray's centre must keep out of the water.
        barriers.append(Barrier(river.shape.difference(crossings), _BY_HAND - girth(base)))
        barriers.append(Barrier(river.shape.difference(crossings.buffer(base.reach))))
    others = [other for other in view.board.units if other != unit and not _lets_through(view, unit, other)]
    barriers += [base_barrier(view.board.models(other)[0]) for other in others]
    return Obstacles(view.table.size, tuple(barrier for barrier in barriers if not barrier.shape.is_empty))


def _barred(view: AncientsView, unit: Unit) -> list[Terrain]:
    """A7: the terrain that a unit may not enter."""
    is_skirmishers = view.rules_state.types[unit.name] == "skirmishers"
    return of_kind(view, "lake") if is_skirmishers else of_kind(view, "lake", "wood", "marsh")


def _lets_through(view: AncientsView, unit: Unit, other: Unit) -> bool:
    """A8: friends pass through each other if either is light, and the one that stands there is not engaged."""
    light = any(view.rules_state.types[each.name] in LIGHT for each in (unit, other))
    return other.side == unit.side and light and not foes_touching(view, other)


def _blocks(view: AncientsView, unit: Unit, other: Unit, area: shapely.Geometry) -> str | None:
    """Why another unit bars the way, if it does (A8).

    The camera cannot tell which moved first, so one that has moved too must be in the way at both its ends.
    """
    there = view.board.models(other)[0]
    started = Standing(there.piece, view.rules_state.starts.get(there.piece.id, there.place))
    if not (footprint(there).intersects(area) and footprint(started).intersects(area)):
        return None
    return None if _lets_through(view, unit, other) else f"cannot pass through {other.name} (A8)"


def overlapped(view: AncientsView, unit: Unit, tray: Standing, clear: float = 0.0) -> Unit | None:
    """Another unit that the tray overlaps, or comes within `clear` inches of."""
    inner = footprint(tray).buffer(clear) if clear else swept(tray, tray.place, tray.place.heading)
    return next(
        (u for u in view.board.units if u != unit and footprint(view.board.models(u)[0]).intersects(inner)), None
    )
