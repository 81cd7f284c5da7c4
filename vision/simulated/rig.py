"""The true lens and place of a simulated camera, of which the tracker is told no more than a table file says."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from calibration.camera import Camera
from calibration.lens import FROM_MODEL, Lens
from calibration.pose import Optics
from calibration.presets import PRESETS
from rules.table.lengths import Point

_ROOM = 1.1  # the picture spans this much of the table


@lru_cache(maxsize=1)  # the same camera again keeps what has been drawn for it
def place_camera(size: Point, optics: Optics) -> Camera:
    """A camera over a table, a little off centre and off square.

    Unless it is calibrated, its lens is not quite as its maker says.
    """
    lens = optics.lens or PRESETS["pi-module-3"]
    if lens.doubt.bend >= FROM_MODEL.bend:
        longer, centre = np.multiply(lens.focal, 1.006), np.add(lens.centre, (9, -6))
        lens = replace(lens, focal=tuple(longer), centre=tuple(centre), distortion=(0.03, -0.04, *[0.0] * 6))
    long_side_across = (size[0] >= size[1]) == (lens.size[0] >= lens.size[1])
    span = np.array(size if long_side_across else size[::-1]) * _ROOM + 2
    height = optics.height or float((span / lens.size).max() * lens.focal[0])
    if not optics.lens:
        focal = float(height / (span / lens.size).max())
        lens = Lens(lens.size, (focal, focal), lens.centre, lens.distortion)
    middle = np.array([size[0] / 2, size[1] / 2, 0.0])
    return Camera.aimed(lens, middle + height * np.array([0.02, -0.03, 1]), middle, 0.7 if long_side_across else 90.7)
