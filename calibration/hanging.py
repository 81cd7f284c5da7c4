"""The released name of `calibration.placement`."""

from calibration.placement import PIXELS_A_CELL, height_for, smallest_tag

__all__ = ["PIXELS_A_CELL", "height_for", "smallest_tag"]
