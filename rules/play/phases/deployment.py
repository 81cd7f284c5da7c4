"""Laying out a table that nobody has set up: objectives across the middle, and armies along opposite edges."""

import math
from collections.abc import Iterator

import numpy as np
import shapely

from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.overrides.close_calls import Places
from rules.table.bases import Points
from rules.table.board import Board
from rules.table.description import Table, Unit
from rules.table.lengths import Point
from rules.table.positions import Place

_SPACING = 0.45  # inches between bases, which leaves room for tags on toppers to lean
_EDGE = 4.0  # clear of the anchors


def suggested_objectives(size: Point, count: int) -> tuple[Point, ...]:
    """Places that favour neither long edge."""
    if count == 5:
        shares = [(0.2, 0.36), (0.2, 0.64), (0.5, 0.5), (0.8, 0.36), (0.8, 0.64)]
    else:
        shares = [((n + 0.5) / count, 0.5) for n in range(count)]
    across = size[0] >= size[1]
    return tuple((size[0] * (a if across else b), size[1] * (b if across else a)) for a, b in shares)


def deployment_zones(size: Point, depth: float) -> tuple[shapely.Polygon, ...]:
    """Strips along the two long edges, the near or left one first."""
    width, length = size
    if width >= length:
        return shapely.box(0, 0, width, depth), shapely.box(0, length - depth, width, length)
    return shapely.box(0, 0, depth, length), shapely.box(width - depth, 0, width, length)


def zones_of(board: Board, depth: float) -> dict[str, shapely.Polygon]:
    """Each of two sides takes the zone that it is nearer to."""
    zones, sides = deployment_zones(board.table.size, depth), board.table.sides

    def strays(ways: tuple[shapely.Polygon, ...]) -> float:
        zone = dict(zip(sides, ways, strict=True))
        return sum(zone[unit.side].distance(model.core) for unit in board.units for model in board.models(unit))

    return dict(zip(sides, min(zones, zones[::-1], key=strays), strict=True))


def ask_to_deploy(board: Board, depth: float, detail: str, rule: str) -> Question:
    if len(board.table.sides) != 2:
        return Question(
            "pick", "This game needs exactly two sides", detail="Start a new game, and give each side some units."
        )
    marks = [
        Mark("zone", tuple((x, y) for x, y in zone.exterior.coords), side=side)
        for side, zone in zones_of(board, depth).items()
    ]
    start = Choice("start", "Start the battle")
    return Question("move", "Deploy the armies", detail=detail, rules=(rule,), choices=(start,), marks=tuple(marks))


def lay_out(table: Table, depth: float) -> Places:
    """Each side's front rank stands about `depth` in from its own long edge. A unit with no room is left off."""
    tagged = [objective for objective in table.objectives if not objective.at]
    spots = [o.goes_at or spot for o, spot in zip(tagged, suggested_objectives(table.size, len(tagged)), strict=True)]
    places = {o.id: Place(x, y, table.ground_at(x, y)) for o, (x, y) in zip(tagged, spots, strict=True)}
    places |= {landmark.id: landmark.drawn for landmark in table.landmarks}
    taken = [t.shape.buffer(0.3) for t in table.terrain if t.blocks_sight or t.kind in ("lake", "river")]
    taken += [shapely.Point(at).buffer(2) for at in (*spots, *(anchor.at for anchor in table.anchors))]
    taken += [zone.shape for zone in table.zones if zone.use == "casualties"]
    room = shapely.box(0, 0, *table.size)
    across = table.size[0] >= table.size[1]
    length, width = table.size if across else table.size[::-1]
    for number, side in enumerate(table.sides):
        units, far = [unit for unit in table.units if unit.side == side], number % 2 == 1
        heading = (90.0 if across else 0.0) + 180 * far
        for slot, unit in enumerate(units):
            ranks, reach = _ranks(unit)
            for along, forward in _near((slot + 0.5) / len(units) * (length - 2 * _EDGE) + _EDGE, depth - reach):
                points = ranks + np.array([along, forward])
                points = np.array([length, width]) - points if far else points
                points = points if across else points[:, ::-1]
                ground = shapely.MultiPoint(points).convex_hull.buffer(reach + _SPACING / 2)
                if len(points) == 1 and unit.models[0].base.shape == "rect":
                    ground = shapely.Polygon(unit.models[0].base.outline(points[0, 0], points[0, 1], heading)).buffer(
                        _SPACING / 2
                    )
                if room.contains(ground) and not shapely.intersects(ground, taken).any():
                    taken.append(ground)
                    places |= {
                        m.id: Place(x, y, 0.0, heading) for m, (x, y) in zip(unit.models, points.tolist(), strict=True)
                    }
                    break
    return places


def _ranks(unit: Unit) -> tuple[Points, float]:
    """Each model's offset from the middle of the front rank, and the reach of the largest base."""
    reach = max(max(model.base.reach, math.hypot(*model.mount.offset) + model.mount.size / 2) for model in unit.models)
    files = len(unit.models) if len(unit.models) <= 3 else math.ceil(math.sqrt(1.5 * len(unit.models)))
    rank, file = np.divmod(np.arange(len(unit.models)), files)
    return np.column_stack([file - (files - 1) / 2, -rank]) * (2 * reach + _SPACING), reach


def _near(along: float, forward: float) -> Iterator[Point]:
    """Ever further from the wanted place, to either side or back."""
    steps = sorted(((x, y) for x in range(-24, 25) for y in range(12)), key=lambda step: math.hypot(*step))
    return ((along + x, forward - y) for x, y in steps)
