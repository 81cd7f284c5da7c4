"""The heading and size of a tag that may not lie level, from how it shows on the table's plane.

Seen along the camera's ray, a flat square keeps its true size in one direction and is foreshortened across it. That
gives its size, and its tilt but for a mirror image, of which the more level is taken.
"""

from dataclasses import dataclass

import numpy as np

from calibration.lens import Array
from vision.tags.patches import Squares

_LEVEL_SKEW = 0.015  # noise gives a level tag up to about this much


@dataclass(frozen=True)
class Levelled:
    """A batch of tags as they would show if level: each one's `heading` in degrees and its `cell`.

    `tilt` is the sine of how far each is from level.
    """

    heading: Array
    cell: Array
    tilt: Array


def levelled(squares: Squares, shifts: Array) -> Levelled:
    """Takes the tilt out of these squares, through which the camera's rays have these `shifts`."""
    rays = np.column_stack([shifts, np.ones(len(shifts))])[..., None]
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    on_table = np.concatenate([squares.axes, np.zeros((len(squares), 1, 2))], axis=1)
    seen = on_table - rays @ (rays.transpose(0, 2, 1) @ on_table)
    # The depth along the ray that makes the two axes square again.
    squared_lengths, directions = np.linalg.eigh(seen.transpose(0, 2, 1) @ seen)
    depth = rays * (directions[:, :, 0] * np.sqrt(np.diff(squared_lengths)))[:, None]
    depth *= np.where((seen[:, 2] * depth[:, 2]).sum(axis=1) > 0, -1, 1)[:, None, None]
    tilted, cell = seen + depth, np.sqrt(squared_lengths[:, 1])
    trust = 1 - _LEVEL_SKEW**2 / (squares.skew**2 + _LEVEL_SKEW**2)
    axes = squares.axes + trust[:, None, None] * (tilted[:, :2] - squares.axes)
    (right_x, down_x), (right_y, down_y) = axes.transpose(1, 2, 0)
    return Levelled(
        heading=np.degrees(np.arctan2(right_x - down_y, -right_y - down_x)) % 360,
        cell=squares.cell + trust * (cell - squares.cell),
        tilt=trust * np.hypot(*tilted[:, 2].T) / cell,
    )
