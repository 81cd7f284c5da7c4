"""All of the table that one model can see."""

from collections.abc import Callable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from rules.table.bases import Points
from rules.table.blockers import as_blocker, bystanders, terrain_blockers
from rules.table.board import Board, Standing
from rules.table.description import Table
from rules.table.lengths import Point
from rules.table.terrain import STOOD_ON, Terrain

_FAR = 1e4  # times as far as the thing that casts the shadow


def viewshed(board: Board, looker: Standing, height: float) -> BaseGeometry:
    """The area in which a looker sees the middle of the top of a model of this height, on the ground or a hill."""
    table, eye = board.table, (looker.place.x, looker.place.y)
    blockers = [each for each in terrain_blockers(table) if not (each.kind == "ruin" and each.holds(*eye))]
    blockers += [as_blocker(model, "") for model in bystanders(board, [looker])]
    return area_out_of_shadow(table, lambda level: [_shadow(each, looker, level + height) for each in blockers])


def area_out_of_shadow(table: Table, shadows_at: Callable[[float], list[BaseGeometry]]) -> BaseGeometry:
    """The ground, the hills and the roofs, less the shadows that fall at the level of each."""
    tops = [each for each in table.terrain if each.kind in STOOD_ON]
    left: BaseGeometry = shapely.box(0, 0, *table.size)
    seen = []
    for level in sorted({0.0, *(each.height for each in tops)}, reverse=True):
        ground = left & shapely.union_all([each.shape for each in tops if each.height == level]) if level else left
        shadows = np.array(shadows_at(level), object)
        seen.append(ground - shapely.union_all(shadows[shapely.intersects(ground, shadows)], grid_size=1e-6))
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


def _shadow(blocker: Terrain, looker: Standing, top: float) -> BaseGeometry:
    """The area that a blocker hides.

    It is the outline, enlarged about the eye by every factor at which the line of sight runs below its height.
    """
    eye, high = looker.top, blocker.height
    if min(eye, top) >= high:
        return shapely.Polygon()
    least = (top - eye) / (high - eye) if top > high else 1.0
    most = (eye - top) / (eye - high) if eye > high else _FAR
    centre = np.array([looker.place.x, looker.place.y])
    near, far = (centre + (np.array(blocker.outline) - centre) * min(factor, _FAR) for factor in (least, most))
    shadow = shapely.LineString(np.vstack([near, far])).convex_hull if blocker.is_convex else _swept(near, far)
    return shadow - blocker.shape if blocker.kind == "ruin" else shadow
