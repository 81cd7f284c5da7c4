"""All of the table that one model can see."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.bases import Points
from rules.table.blockers import as_blocker, bystanders, terrain_blockers
from rules.table.board import Board, Standing
from rules.table.description import Table
from rules.table.lengths import Point
from rules.table.terrain import STOOD_ON, Pillar, Terrain

_FAR = 1e4  # times as far as the thing that casts the shadow


def viewshed(board: Board, looker: Standing, height: float) -> BaseGeometry:
    """The area in which a looker sees the middle of the top of a model of this height, on the ground or a hill."""
    table, eye = board.table, (looker.place.x, looker.place.y)
    blockers = [each for each in terrain_blockers(table) if not (each.kind == "ruin" and each.holds(*eye))]
    blockers += [as_blocker(model, "") for model in bystanders(board, [looker])]
    return area_out_of_shadow(table, lambda level: _shadows(blockers, looker, level + height))


def area_out_of_shadow(table: Table, shadows_at: Callable[[float], list[BaseGeometry]]) -> BaseGeometry:
    """The ground, the hills and the roofs, less the shadows that fall at the level of each."""
    tops = [each for each in table.terrain if each.kind in STOOD_ON]
    left: BaseGeometry = shapely.box(0, 0, *table.size)
    seen = []
    for level in sorted({0.0, *(each.height for each in tops)}, reverse=True):
        ground = left & shapely.union_all([each.shape for each in tops if each.height == level]) if level else left
        shadows = np.array(shadows_at(level), object)
        shadow = shapely.union_all(shadows[shapely.intersects(ground, shadows)])
        # The grid closes the hairlines between shadows that meet along an edge.
        seen.append(ground - shapely.set_precision(shadow, 1e-6))
        left = left - ground
    return shapely.union_all(seen)


def shadow_on_plan(shape: shapely.Polygon, eye: Point) -> BaseGeometry:
    """A shape and all that lies behind it, for rules in which heights play no part."""
    near = shapely.get_coordinates(shape.exterior)
    return _swept(near, eye + (near - eye) * _FAR)


def _swept(near: Points, far: Points) -> BaseGeometry:
    faces = np.stack([near, np.roll(near, -1, axis=0), np.roll(far, -1, axis=0), far], axis=1)
    return shapely.union_all([shapely.Polygon(near), *(shapely.LineString(face).convex_hull for face in faces)]).buffer(
        0
    )


def _shadows(blockers: Sequence[Terrain], looker: Standing, top: float) -> list[BaseGeometry]:
    """The area that each blocker hides, if it hides any.

    It is the outline, enlarged about the eye by every factor at which the line of sight runs below its height.
    """
    eye, centre = looker.top, np.array([looker.place.x, looker.place.y])
    alike = defaultdict(list)
    for each in blockers:
        if min(eye, top) < each.height:
            alike[len(each.outline), isinstance(each, Pillar) or each.is_convex].append(each)
    found: list[BaseGeometry] = []
    for (_, is_convex), group in alike.items():
        least = [(top - eye) / (each.height - eye) if top > each.height else 1.0 for each in group]
        most = [(eye - top) / (eye - each.height) if eye > each.height else _FAR for each in group]
        outlines = np.array([each.outline for each in group]) - centre
        near, far = centre + outlines * np.minimum([least, most], _FAR)[..., None, None]
        if is_convex:
            shadows = list(np.asarray(shapely.convex_hull(shapely.linestrings(np.hstack([near, far])))))
        else:
            shadows = list(map(_swept, near, far))
        found += [s - each.shape if each.kind == "ruin" else s for each, s in zip(group, shadows, strict=True)]
    return found
