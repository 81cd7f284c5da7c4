"""Where on the table the camera cannot see a tag."""

from functools import lru_cache

import numpy as np
import shapely

from calibration.camera import Camera
from rules.table.lengths import Point
from rules.table.terrain import STOOD_ON, Terrain

_SMALLEST = 0.3  # square inches


@lru_cache(maxsize=4)
def blind_spots(camera: Camera, size: Point, terrain: tuple[Terrain, ...], height: float) -> list[list[Point]]:
    """Outlines of the places where a tag this high is out of the picture, or behind something taller."""
    table, below = shapely.box(0, 0, *size), camera.position[:2]
    grid = np.stack(np.meshgrid(*(np.linspace(0, side, 49) for side in size)), axis=-1)
    tags_on_plane = below + (grid - below) / (1 - height / camera.height)
    shown = grid[camera.shows(tags_on_plane) > 0]
    hidden = [table.difference(shapely.concave_hull(shapely.MultiPoint(shown), 0.5))]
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
