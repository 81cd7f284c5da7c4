"""Laying out a table that nobody has set up: objectives across the middle, and armies along opposite edges."""

import math
from collections.abc import Iterator
from itertools import chain

import numpy as np
import shapely

from rules.play.overrides.close_calls import Places
from rules.table.bases import Points
from rules.table.description import Table, Unit
from rules.table.lengths import Point
from rules.table.positions import Place

_SPACING = 0.45  # inches between bases, which leaves room for tags on toppers to lean
_TRAY_SPACING = 0.3
_EDGE = 4.0  # clear of the anchors


def suggested_objectives(size: Point, count: int) -> tuple[Point, ...]:
    """Places that favour neither long edge."""
    if count == 5:
        shares = [(0.2, 0.36), (0.2, 0.64), (0.5, 0.5), (0.8, 0.36), (0.8, 0.64)]
    else:
        shares = [((n + 0.5) / count, 0.5) for n in range(count)]
    across = size[0] >= size[1]
    return tuple((size[0] * (a if across else b), size[1] * (b if across else a)) for a, b in shares)


def lay_out(table: Table, depth: float, from_anchors: float = 2.0, in_zones: bool = False) -> Places:
    """Places for every piece, with each front rank about `depth` in from its edge. A unit with no room is left off.

    Units keep `from_anchors` inches from each anchor's centre. With `in_zones`, they first fill their side's zones.
    """
    tagged = [objective for objective in table.objectives if not objective.at]
    spots = [o.goes_at or spot for o, spot in zip(tagged, suggested_objectives(table.size, len(tagged)), strict=True)]
    places = {o.id: Place(x, y, table.ground_at(x, y)) for o, (x, y) in zip(tagged, spots, strict=True)}
    places |= {landmark.id: landmark.drawn for landmark in table.landmarks}
    taken = [t.shape.buffer(0.3) for t in table.terrain if t.blocks_sight or t.kind in ("lake", "river")]
    taken += [shapely.Point(at).buffer(2) for at in spots]
    taken += [shapely.Point(anchor.at).buffer(from_anchors) for anchor in table.anchors]
    taken += [zone.shape for zone in table.zones if zone.use == "casualties"]
    room = shapely.box(0, 0, *table.size)
    for number, side in enumerate(table.sides):
        units = [unit for unit in table.units if unit.side == side]
        for slot, unit in enumerate(units):
            along = (slot + 0.5) / len(units) * (max(table.size) - 2 * _EDGE) + _EDGE
            usual = _formations(table.size, unit, along, depth, far_edge=number % 2 == 1)
            for formation, ground in chain(_in_zones(table, unit, taken) if in_zones else (), usual):
                if room.contains(ground) and not shapely.intersects(ground, taken).any():
                    taken.append(ground)
                    places |= formation
                    break
    return places


def _in_zones(table: Table, unit: Unit, taken: list[shapely.Polygon]) -> Iterator[tuple[Places, shapely.Polygon]]:
    """Ways to draw a unit up on free ground in its side's zones, the nearest to the table's centre first.

    A unit that does not fit in its usual ranks is tried in ever less usual ones.
    """
    if not (zones := table.zones_of(unit.side)):
        return
    markers = [shapely.Point(objective.at).buffer(1) for objective in table.objectives if objective.at]
    free = shapely.union_all([zone.shape for zone in zones]) - shapely.union_all(taken + markers)
    shapely.prepare(free)
    fronts = np.mgrid[0 : table.size[0], 0 : table.size[1]].reshape(2, -1).T
    for files in sorted(range(1, len(unit.models) + 1), key=lambda files: abs(files - _usual_files(unit))):
        ranks, reach = _ranks(unit, files)
        least, most = ranks.min(axis=0) - reach - _SPACING / 2, ranks.max(axis=0) + reach + _SPACING / 2
        grounds = shapely.box(*(fronts + least).T, *(fronts + most).T)
        fitting = np.flatnonzero(shapely.covers(free, grounds)).tolist()
        for n in sorted(fitting, key=lambda n: math.dist(2 * fronts[n], table.size)):
            heading = 90.0 if 2 * fronts[n, 1] < table.size[1] else 270.0
            spots = zip(unit.models, (ranks + fronts[n]).tolist(), strict=True)
            yield {model.id: Place(x, y, 0.0, heading) for model, (x, y) in spots}, grounds[n]


def _formations(
    size: Point, unit: Unit, along: float, depth: float, far_edge: bool
) -> Iterator[tuple[Places, shapely.Polygon]]:
    """Ways to draw a unit up near the wanted place, the nearest first, each with the ground that it takes."""
    across = size[0] >= size[1]
    heading = 90.0 if across else 0.0
    if far_edge:
        heading += 180
    ranks, reach = _ranks(unit, _usual_files(unit))
    base = unit.models[0].base
    is_tray = len(unit.models) == 1 and base.shape == "rect"
    for front in _near(along, depth - (base.depth / 2 if is_tray else reach)):
        points = ranks + np.array(front)
        if far_edge:
            points = np.array([max(size), min(size)]) - points
        if not across:
            points = points[:, ::-1]
        if is_tray:
            ground = shapely.Polygon(base.outline(points[0, 0], points[0, 1], heading)).buffer(_TRAY_SPACING / 2)
        else:
            ground = shapely.MultiPoint(points).convex_hull.buffer(reach + _SPACING / 2)
        spots = zip(unit.models, points.tolist(), strict=True)
        yield {model.id: Place(x, y, 0.0, heading) for model, (x, y) in spots}, ground


def _usual_files(unit: Unit) -> int:
    return len(unit.models) if len(unit.models) <= 3 else math.ceil(math.sqrt(1.5 * len(unit.models)))


def _ranks(unit: Unit, files: int) -> tuple[Points, float]:
    """Each model's offset from the middle of the front rank, and the reach of the largest base."""
    reach = max(max(model.base.reach, math.hypot(*model.mount.offset) + model.mount.size / 2) for model in unit.models)
    rank, file = np.divmod(np.arange(len(unit.models)), files)
    return np.column_stack([file - (files - 1) / 2, -rank]) * (2 * reach + _SPACING), reach


def _near(along: float, forward: float) -> Iterator[Point]:
    """Places ever further from the wanted one, to either side or back."""
    steps = sorted(((x, y) for x in range(-24, 25) for y in range(12)), key=lambda step: math.hypot(*step))
    return ((along + x, forward - y) for x, y in steps)
