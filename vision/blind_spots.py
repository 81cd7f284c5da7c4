"""Where on the table the camera cannot see a tag."""

from functools import lru_cache

import numpy as np
import shapely

from calibration.camera import Camera
from calibration.lens import Array
from rules.table.lengths import Point
from rules.table.terrain import STOOD_ON, Terrain

_SMALLEST = 0.3  # square inches
_DIRECTIONS, _HALVINGS = 720, 12


@lru_cache(maxsize=4)
def blind_spots(camera: Camera, size: Point, terrain: tuple[Terrain, ...], height: float) -> list[list[Point]]:
    """Outlines of the places where a tag this high is out of the picture, or behind something taller."""
    table, below = shapely.box(0, 0, *size), camera.position[:2]
    hidden = [table.difference(_in_picture(camera, size, height))]
    for each in terrain:
        if each.blocks_sight and height < each.height < camera.height:
            foot = np.array(each.outline)
            top = below + (foot - below) * (camera.height - height) / (camera.height - each.height)
            faces = np.stack([foot, np.roll(foot, -1, axis=0), np.roll(top, -1, axis=0), top], axis=1)
            shadow = shapely.union_all(shapely.convex_hull(shapely.multipoints(faces)))
            hidden.append(shadow.difference(each.shape) if each.kind in (*STOOD_ON, "wall") else shadow)
    parts = shapely.get_parts(shapely.get_parts(shapely.union_all(hidden).intersection(table)))
    # A ring's outline runs round its hole too, and is drawn by the even-odd rule.
    return [
        [(round(x, 2), round(y, 2)) for x, y in ring.coords]
        for part in parts
        if part.area > _SMALLEST
        for ring in shapely.get_rings(part.simplify(0.05))
    ]


def _in_picture(camera: Camera, size: Point, height: float) -> shapely.Polygon:
    """Where a tag this high is in the picture. Its edge is sought outwards from its middle, in every direction."""

    def shows(points: Array) -> Array:
        below = camera.position[:2]
        return camera.shows(below + (points - below) / (1 - height / camera.height))

    grid = np.stack(np.meshgrid(*(np.linspace(0, side, 25) for side in size)), axis=-1)
    if (shown := shows(grid) > 0).all():
        return shapely.box(0, 0, *size)
    if not shown.any():
        return shapely.Polygon()
    angles = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)
    step = np.hypot(*size) * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    edge = grid[shown].mean(axis=0) + step / 2**_HALVINGS
    for _ in range(_HALVINGS):
        step = step / 2
        edge = edge + step * shows(edge + step)[:, None]
    return shapely.Polygon(edge)
