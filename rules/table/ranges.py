"""How far a base is from something at its nearest and at its furthest, and how closely a unit holds together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.bases import Points
from rules.table.board import Standing
from rules.table.gaps import Edged, gaps_and_errors, rises
from rules.table.lengths import Point
from rules.table.measures import Measure
from rules.table.solids import Indices

_STEP = 0.15  # inches between the points tried along a straight edge


@dataclass(frozen=True)
class Span:
    """A base's least and greatest distance from something.

    A base is within a distance if its `nearest` point is, and wholly within if its `furthest` is.
    """

    nearest: Measure
    furthest: Measure


def _edge(model: Standing) -> Points:
    if model.piece.base.shape != "rect":
        return model.outline
    return shapely.get_coordinates(shapely.LinearRing(model.outline).segmentize(_STEP))


def _edges(models: Sequence[Standing]) -> tuple[Points, Indices, Indices]:
    """The points along the edges of all the bases, whose each is, and where each base's points begin."""
    edges = [_edge(model) for model in models]
    sizes = np.array([len(edge) for edge in edges])
    return np.concatenate(edges), np.repeat(np.arange(len(models)), sizes), np.cumsum(sizes) - sizes


def spans(ours: Sequence[Standing], theirs: Sequence[Edged], straight: bool = False) -> list[Span]:
    """Each base's distances from the nearest of some things."""
    if not ours:
        return []
    gaps, errors = gaps_and_errors(ours, theirs, straight)
    ups, nearest = rises(ours, theirs) * straight, gaps.min(axis=1)
    # Only those within a base's width of the nearest can be the nearest to some point of it.
    near = gaps <= (nearest + [2 * model.piece.base.reach for model in ours])[:, None]
    points, owner, firsts = _edges(ours)
    apart = np.full(len(points), np.inf)
    for n in np.flatnonzero(near.any(axis=0)).tolist():
        tried = np.flatnonzero(near[owner, n])
        level = _from_each(points.take(tried, axis=0), theirs[n])
        apart[tried] = np.minimum(apart[tried], np.hypot(level, ups[owner[tried], n]))
    furthest = np.maximum.reduceat(apart, firsts)
    for row in np.flatnonzero(near.sum(axis=1) == 1).tolist():
        model, thing = ours[row], theirs[n := int(near[row].argmax())]
        if model.radius and thing.radius:  # between two circles it is exact
            furthest[row] = np.hypot(max(model.core.distance(thing.core) + model.radius - thing.radius, 0), ups[row, n])
    found = zip(nearest.tolist(), furthest.tolist(), (nearest - (gaps - errors).min(axis=1)).tolist(), strict=True)
    return [Span(Measure(least, error), Measure(most, error)) for least, most, error in found]


def _from_each(points: Points, thing: Edged) -> Points:
    if isinstance(thing.core, shapely.Point):
        return np.asarray(np.maximum(_from_lines(points, thing.core) - thing.radius, 0))
    if not isinstance(shape := thing.core.simplify(0.005), shapely.Polygon):
        return np.asarray(shapely.distance(shapely.points(points), shape))
    return np.where(shapely.intersects_xy(shape, *points.T), 0.0, _from_lines(points, shape.boundary))


def _from_lines(points: Points, lines: BaseGeometry) -> Points:
    """How far each point is from some lines and points. Shapely would make an object of each, which is far slower."""
    (x, y), squared = points.T.copy(), np.full(len(points), np.inf)
    for part in shapely.get_parts(lines):
        corners = shapely.get_coordinates(part).tolist()
        for (ax, ay), (bx, by) in pairwise(corners * 2 if len(corners) == 1 else corners):
            dx, dy, ex, ey = x - ax, y - ay, bx - ax, by - ay
            if length := ex * ex + ey * ey:
                along = np.clip(dx * (ex / length) + dy * (ey / length), 0, 1)
                dx, dy = dx - along * ex, dy - along * ey
            np.minimum(squared, dx * dx + dy * dy, out=squared)
    return np.asarray(np.sqrt(squared))


def spans_to_area(ours: Sequence[Standing], area: shapely.Polygon, size: Point) -> list[Span]:
    """Each base's distances from an area.

    Inside it, distances are below zero. Where it runs along the table's edge, it has no border to be near.
    """
    if not ours:
        return []
    border = area.exterior & shapely.box(0.01, 0.01, size[0] - 0.01, size[1] - 0.01)
    points, _, firsts = _edges(ours)
    points = points.clip(0.02, np.subtract(size, 0.02))
    apart = np.full(len(points), max(size)) if border.is_empty else _from_lines(points, border)
    apart = np.where(shapely.intersects_xy(area, *points.T), -apart, apart)
    nearest, furthest = np.minimum.reduceat(apart, firsts), np.maximum.reduceat(apart, firsts)
    covers = shapely.distance([model.core for model in ours], area) <= [model.radius for model in ours]
    nearest[covers] = np.minimum(nearest[covers], 0.0)
    return [
        Span(Measure(least, model.edge_error), Measure(most, model.edge_error))
        for model, least, most in zip(ours, nearest.tolist(), furthest.tolist(), strict=True)
    ]


def widest_gap(models: Sequence[Standing], straight: bool) -> tuple[Measure, Standing, Standing]:
    """The gap between the two models that are furthest apart, and those two."""
    gaps, errors = gaps_and_errors(models, models, straight)
    np.fill_diagonal(gaps, -np.inf)
    i, j = divmod(int(gaps.argmax()), len(models))
    return Measure(float(gaps[i, j]), float((gaps + errors).max() - gaps[i, j])), models[i], models[j]


def loosest_link(models: Sequence[Standing], neighbours: int, straight: bool) -> tuple[Measure, Standing, Standing]:
    """The least distance at which the models are one group and each has so many neighbours, and the two that set it."""
    gaps, errors = gaps_and_errors(models, models, straight)
    np.fill_diagonal(gaps, np.inf)
    links = list(enumerate(gaps.argsort(axis=1)[:, min(neighbours, len(models) - 1) - 1].tolist()))
    joined = np.arange(len(models)) == 0
    while not joined.all():
        i, j = divmod(int(np.where(np.outer(joined, ~joined), gaps, np.inf).argmin()), len(models))
        links.append((j, i))
        joined[j] = True
    i, j = max(links, key=lambda link: gaps[link])
    return Measure(float(gaps[i, j]), float(max(gaps[k] + errors[k] for k in links) - gaps[i, j])), models[i], models[j]
