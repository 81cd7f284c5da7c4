"""Exposing for the tags' white paper, whatever the mat's colour.

libcamera brings the picture's mean to 0.16 of full scale, so on a mat that reflects 4 % the paper is two stops past
white, and bleeds into the ink. Its highlight mode meters the brightest 2 % of the picture, and tags cover far less.
"""

import math

import cv2
import numpy as np

from vision.frames import Picture

_METERED_WIDTH = 1152  # pixels: about 2 mm each, on a whole table
_WIDEST_PAPER = np.ones((11, 11), np.uint8)  # more than any white part of a tag, and less than glare or a sunny patch
_LEAST_CONTRAST = 40  # grey levels
_LEAST_PAPER = 0.0005  # of the picture: less than the anchors' white, and more than glints on varnish
_DIM, _AIM, _BRIGHT, _BURNT_OUT = 170, 210, 240, 250  # grey levels
_GAMMA = 2.2
_FEWEST_STOPS, _MOST_STOPS = -3.5, 1.0  # a mat that reflects 2 %, and snow
_FRAMES_TO_SETTLE = 12  # libcamera closes 15 to 20 % of the gap in each frame
_READINGS_TO_BRIGHTEN = 3  # a pale sleeve over a dark mat dims the picture, but passes


def paper_level(grey: Picture) -> int | None:
    """The grey level of the brightest narrow white marks, which are the tags' paper. `None` if there are none."""
    step = max(round(max(grey.shape) / _METERED_WIDTH), 1)
    sampled = np.ascontiguousarray(grey[::step, ::step])  # not averaged, which would mix paper with ink
    marks = sampled[cv2.morphologyEx(sampled, cv2.MORPH_TOPHAT, _WIDEST_PAPER) >= _LEAST_CONTRAST]
    rank = math.ceil(_LEAST_PAPER * sampled.size)
    return int(np.partition(marks, -rank)[-rank]) if marks.size >= rank else None


class PaperExposure:
    """The `stops` to add to automatic exposure, so that paper is bright and not burnt out."""

    def __init__(self) -> None:
        self.stops = 0.0
        self._frames = self._dim_readings = 0

    def follow(self, grey: Picture) -> bool:
        """Takes each frame, meters some, and says whether `stops` has changed."""
        self._frames += 1
        if self._frames % _FRAMES_TO_SETTLE:
            return False
        before, change = self.stops, self._change_for(paper_level(grey))
        self._dim_readings = self._dim_readings + 1 if change > 0 else 0
        if change < 0 or self._dim_readings >= _READINGS_TO_BRIGHTEN:
            self.stops = min(max(before + change, _FEWEST_STOPS), _MOST_STOPS)
        return self.stops != before

    def _change_for(self, paper: int | None) -> float:
        if paper is None:
            return -self.stops
        if paper >= _BURNT_OUT:
            return -1.0  # by how much cannot be seen
        return 0.0 if _DIM <= paper <= _BRIGHT else min(_GAMMA * math.log2(_AIM / paper), 1.0)
