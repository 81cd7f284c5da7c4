"""One model's move, from where it started to where it stands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import shapely

from rules.play.display.marks import Mark, Readout, Tone
from rules.play.paths import footprint, route_length
from rules.table.board import Standing
from rules.table.lengths import Point, inches
from rules.table.positions import Place
from rules.table.terrain import Terrain

STIRRED = 0.25  # inches: less is a model knocked or turned, not moved


@dataclass(frozen=True)
class Leg:
    """One model's move. `length` is the shortest legal way, or infinity if none is near its allowance."""

    model: Standing
    start: Place
    allowance: float
    length: float

    @property
    def straight(self) -> float:
        return self.start.distance(self.model.place)

    @property
    def distance(self) -> float:
        return self.length if math.isfinite(self.length) else self.straight

    @property
    def is_detour(self) -> bool:
        return self.length > self.straight + 0.01

    def is_over(self, limit: float) -> bool:
        """Whether it is surely longer than this. A move that ends within error of its limit is legal."""
        return self.length > limit + math.hypot(self.start.error, self.model.place.error) + 1e-9

    @property
    def is_too_long(self) -> bool:
        return self.is_over(self.allowance)


@lru_cache(maxsize=512)
def leg_of(model: Standing, start: Place, allowed: float, walls: tuple[shapely.Polygon, ...], size: Point) -> Leg:
    """Measure a model's move from its start, round these walls."""
    straight = Leg(model, start, allowed, start.distance(model.place))
    if straight.is_too_long:
        return straight
    length = route_length(Standing(model.piece, start), [(model.place.x, model.place.y)], walls, size, allowed + 3)
    return Leg(model, start, allowed, length)


def furthest_of(legs: Sequence[Leg]) -> Leg:
    """The leg with the least of its allowance left."""
    return max(legs, key=lambda leg: (leg.length - leg.allowance, leg.straight))


def bad_footing(model: Standing, size: Point, impassable: Sequence[Terrain]) -> str | None:
    """Why a model may not stand where it is, such as "over the table's edge"."""
    if (inner := footprint(model).buffer(-model.edge_error - 0.01)).is_empty:
        return None
    if not shapely.box(0, 0, *size).contains(inner):
        return "over the table's edge"
    return next((f"in {each.name}, which is impassable" for each in impassable if each.shape.intersects(inner)), None)


def move_readout(unit: str, distance: float, allowance: float | None, fault: bool) -> Readout:
    """A unit's move, to show large, with what is left of any allowance."""
    if allowance is None:
        note = ""
    elif not fault:
        note = f"{inches(max(allowance - distance, 0))} left"
    elif allowance == 0:
        note = "may not move"
    elif distance > allowance:
        note = f"{inches(distance - allowance)} over"
    else:
        note = "illegal"
    return Readout(unit, distance, note, unit, "bad" if fault else "good")


def leg_readout(unit: str, legs: Sequence[Leg], fault: str | None) -> Readout:
    furthest = furthest_of(legs)
    return move_readout(unit, furthest.distance, furthest.allowance, bool(fault))


def leg_marks(legs: Sequence[Leg], side: str, tone: Tone) -> list[Mark]:
    """An outline at each model's start, and the line and the allowance of the furthest."""
    furthest = furthest_of(legs)
    start, end = furthest.start, furthest.model.place
    marks = [Mark("ghost", piece=leg.model.piece.id, place=leg.start, side=side) for leg in legs]
    marks.append(Mark("line", ((start.x, start.y), (end.x, end.y)), tone=tone))
    if furthest.allowance:
        marks.append(Mark("ring", ((start.x, start.y),), furthest.allowance, tone=tone))
    return marks
