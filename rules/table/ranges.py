"""How far a base is from something at its nearest and at its furthest, and how closely a unit holds together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from rules.table.board import Standing
from rules.table.gaps import Edged, each_gap, gaps_and_errors, rises
from rules.table.lengths import Point
from rules.table.measures import Measure

_STEP = 0.15  # inches between the points tried along a straight edge


@dataclass(frozen=True)
class Span:
    """A base's least and greatest distance from something.

    A base is within a distance if its `nearest` point is, and wholly within if its `furthest` is.
    """

    nearest: Measure
    furthest: Measure


def _edge(model: Standing) -> np.ndarray:
    if model.piece.base.shape != "rect":
        return model.outline
    return shapely.get_coordinates(shapely.LinearRing(model.outline).segmentize(_STEP))


def spans(ours: Sequence[Standing], theirs: Sequence[Edged], straight: bool = False) -> list[Span]:
    gaps, _ = gaps_and_errors(ours, theirs, straight)
    ups, found = rises(ours, theirs) * straight, []
    for model, nearest, row, up in zip(ours, each_gap(ours, theirs, straight), gaps, ups, strict=True):
        # Only those within a base's width of the nearest can be the nearest to some point of it.
        near = np.flatnonzero(row <= nearest.value + 2 * model.piece.base.reach).tolist()
        if len(near) == 1 and model.radius and theirs[near[0]].radius:
            level = model.core.distance(theirs[near[0]].core) + model.radius - theirs[near[0]].radius
            furthest = np.hypot(max(level, 0), up[near[0]])
        else:
            edge = _edge(model)
            furthest = np.min([np.hypot(_from_each(edge, theirs[n]), up[n]) for n in near], axis=0).max()
        found.append(Span(nearest, Measure(float(furthest), nearest.error)))
    return found


def _from_each(points: np.ndarray, thing: Edged) -> np.ndarray:
    if isinstance(thing.core, shapely.Point):
        return np.asarray(np.maximum(np.hypot(*(points - shapely.get_coordinates(thing.core)).T) - thing.radius, 0))
    return np.asarray(shapely.distance(shapely.points(points), thing.core.simplify(0.005)))


def spans_to_area(ours: Sequence[Standing], area: shapely.Polygon, size: Point) -> list[Span]:
    """Each base's distances from an area.

    Inside it, distances are below zero. Where it runs along the table's edge, it has no border to be near.
    """
    border = area.exterior & shapely.box(0.01, 0.01, size[0] - 0.01, size[1] - 0.01)
    found = []
    for model in ours:
        edge = _edge(model).clip(0.02, np.subtract(size, 0.02))
        apart = np.nan_to_num(shapely.distance(shapely.points(edge), border), nan=max(size))
        apart = np.where(shapely.intersects_xy(area, *edge.T), -apart, apart)
        covers = model.core.distance(area) <= model.radius
        nearest = min(float(apart.min()), 0.0) if covers else float(apart.min())
        found.append(Span(Measure(nearest, model.edge_error), Measure(float(apart.max()), model.edge_error)))
    return found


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
