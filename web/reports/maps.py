"""The table at one moment of a stored game, drawn as an SVG that needs no style sheet and no script."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import shapely
from flask import render_template
from markupsafe import Markup
from shapely.geometry.base import BaseGeometry

from pi_app.tables.colours import MAT, TERRAIN, side_styles
from rules.play.engine.replay import ReplayFrame
from rules.table.bases import Base
from rules.table.description import Table
from rules.table.lengths import Point

Placing = tuple[float, float, float]  # x, y and heading
_STRIDE = 1.0  # inches: a unit that moved less gets no line
_MOST_NAMED, _LONGEST_NAME = 14, 22  # more units, or a longer name, go by number
_LETTERS_ACROSS = 34  # the table's longer side, in heights of a letter


@dataclass(frozen=True)
class MapUnit:
    """A unit on the map: its bases, the `outline` that holds them together, and the way that it came."""

    name: str
    side: str
    models: list[tuple[Base, Placing]]
    outline: BaseGeometry
    way: tuple[Point, Point] | None


@dataclass(frozen=True)
class Label:
    """A unit's name or else its number, with the box that it takes up."""

    unit: MapUnit
    number: int | None
    box: shapely.Polygon


def table_svg(
    table: Table,
    frame: ReplayFrame,
    before: ReplayFrame | None = None,
    numbers: Mapping[str, int] | None = None,
    photo: str | None = None,
    has_ground: bool = True,
) -> Markup:
    """The map, with the moves since `before`, and with labels if the units' `numbers` are given.

    Over a `photo`, given as an address, it has only outlines. So it has without a ground, to be laid over one.
    """
    units = list(map_units(table, frame, before))
    zones = {zone.id: zone.outline for zone in table.areas}
    drawn = render_template(
        "report/map.svg",
        table=table,
        units=units,
        labels=labels_of(table, units, numbers) if numbers else [],
        held=[(each, frame.places.get(each.id), zones.get(each.id)) for each in frame.objectives],
        looks=side_styles(table.sides),
        colours={"mat": MAT, **TERRAIN},
        letter=max(table.size) / _LETTERS_ACROSS,
        photo=photo,
        is_drawn=has_ground and not photo,
        points=points_text,
        parts=shapely.get_parts,
    )
    return Markup(drawn)


def points_text(points: Iterable[Iterable[float]]) -> str:
    return " ".join(",".join(f"{each:.4g}" for each in point) for point in points)


def map_units(table: Table, frame: ReplayFrame, before: ReplayFrame | None = None) -> Iterator[MapUnit]:
    then, now = (before or frame).places, frame.places
    for unit in table.units:
        if models := [(model.base, now[model.id]) for model in unit.models if model.id in now]:
            # Growing the bases and shrinking them again closes the gaps between neighbours.
            grown = [shapely.Polygon(_corners(base, at)).buffer(1.3, 4) for base, at in models]
            outline = shapely.union_all(grown).buffer(-1.0, 4).simplify(0.04)
            stayed = [model.id for model in unit.models if model.id in then and model.id in now]
            way = (_middle(then[each] for each in stayed), _middle(now[each] for each in stayed)) if stayed else None
            yield MapUnit(unit.name, unit.side, models, outline, way if way and math.dist(*way) > _STRIDE else None)


def _corners(base: Base, at: Placing) -> list[list[float]]:
    corners: list[list[float]] = base.outline(*at)[:: 1 if base.shape == "rect" else 4].tolist()
    return corners


def _middle(places: Iterable[Placing]) -> Point:
    xs, ys, _ = zip(*places, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def labels_of(table: Table, units: list[MapUnit], numbers: Mapping[str, int]) -> list[Label]:
    """A label for each unit that has room near it, clear of the others. A name goes beside it, and a number on it."""
    letter, edge = max(table.size) / _LETTERS_ACROSS, shapely.box(0, 0, *table.size)
    outlines = [unit.outline for unit in units]
    labels: list[Label] = []

    def free(boxes: Iterable[shapely.Polygon], of: list[BaseGeometry]) -> shapely.Polygon | None:
        taken = [*of, *(label.box for label in labels)]
        return next((box for box in boxes if edge.covers(box) and not shapely.intersects(box, taken).any()), None)

    # A lone model has the fewest good places, so it chooses first.
    for unit in sorted(units, key=lambda unit: len(unit.models)):
        may_be_named = len(numbers) <= _MOST_NAMED and len(unit.name) <= _LONGEST_NAME
        if may_be_named and (box := free(_beside(unit, letter), outlines)):
            labels.append(Label(unit, None, box))
        elif box := free(_upon(unit, letter), []):
            labels.append(Label(unit, numbers[unit.name], box))
    return labels


def _beside(unit: MapUnit, letter: float) -> Iterator[shapely.Polygon]:
    # The reader's font is not known, so this allows for a wide one. Chinese and its like are a square a letter.
    width, height = letter * sum(0.6 if ord(each) < 0x1100 else 1.05 for each in unit.name), 1.15 * letter
    left, near, right, far = unit.outline.buffer(0.05).bounds
    for x in ((left + right - width) / 2, left, right - width):
        yield shapely.box(x, near - height, x + width, near)
        yield shapely.box(x, far, x + width, far + height)
    for x in (right, left - width):
        yield shapely.box(x, (near + far - height) / 2, x + width, (near + far + height) / 2)


def _upon(unit: MapUnit, letter: float) -> Iterator[shapely.Polygon]:
    middle, half = _middle(at for _, at in unit.models), 0.64 * letter
    centres = sorted((at[:2] for _, at in unit.models), key=lambda at: math.dist(at, middle))
    for ring in range(6):
        for x, y in centres:
            for turn in range(8 if ring else 1):
                reach, angle = ring * half / 1.5, turn * math.pi / 4
                yield shapely.Point(x + reach * math.cos(angle), y + reach * math.sin(angle)).buffer(half, 3)
