"""Looking for the anchors while the camera's pose is unknown, on a small share of the processor."""

import math
import time

import numpy as np

from calibration.pose import FEWEST, Optics, Pose
from rules.table.description import Table
from vision.frames import Frame, Picture
from vision.overhead import shrunk
from vision.tags.anchors import PoseError, find_anchors, locate_camera
from vision.tracking.changes import QUIET, RESTING
from vision.tracking.differencing import Differencer, tolerance_of

# Shares of a core.
_FOR_GLANCES = 0.04
_FOR_SEARCHES = 0.06
_FOR_THE_SAME_PICTURE = 0.015
_THUMBNAIL = 400  # pixels across at most: an anchor is still several


class PoseSearch:
    """The search for a pose, from the second at which the camera was `knocked`, or first gave a picture.

    A full search of a picture without anchors can take seconds. So it glances often, and searches when a glance shows
    enough anchors, or as its share of the processor allows. `problem` says why the last search failed.
    """

    def __init__(self, table: Table, optics: Optics, seconds: float, knocked: bool) -> None:
        self._table, self._optics = table, optics
        self._hurry_until = seconds + RESTING if knocked else -math.inf
        self._glance_at = self._searched_at = -math.inf
        self._cost = 0.0  # seconds of the processor that the last search took
        self._searched: Picture | None = None
        self._glimpsed = False  # whether a glance showed enough anchors before the last search
        self.problem = ""

    def hurries(self, seconds: float) -> bool:
        """Whether a knock may still be going on. It is over in moments, so searches are then frequent and quick."""
        return seconds <= self._hurry_until

    def look(self, frame: Frame) -> Pose | None:
        """The pose, if this frame is searched and shows it."""
        if frame.seconds < self._glance_at:
            return None
        self._glance_at = frame.seconds + QUIET
        hurries = self.hurries(frame.seconds)
        if not (hurries or self._searched is None or self._is_worth_searching(frame)):
            return None
        start = time.process_time()
        try:
            return locate_camera(frame.grey, self._table, frame.optics(self._optics), thorough=not hurries)
        except PoseError as error:
            self.problem = str(error)
        if not hurries:
            self._searched, self._searched_at = _thumbnail(frame.grey), frame.seconds
            self._cost = time.process_time() - start
        return None

    def _is_worth_searching(self, frame: Frame) -> bool:
        start, waited = time.process_time(), frame.seconds - self._searched_at
        glimpsed = len(find_anchors(frame.grey, self._table, thorough=False, glance=True)) >= FEWEST
        worth = (
            (glimpsed and not self._glimpsed)
            or waited > self._cost / _FOR_THE_SAME_PICTURE
            or (waited > self._cost / _FOR_SEARCHES and (glimpsed or self._has_changed(frame.grey)))
        )
        if worth:
            self._glimpsed = glimpsed
        self._glance_at = frame.seconds + max(QUIET, (time.process_time() - start) / _FOR_GLANCES)
        return worth

    def _has_changed(self, grey: Picture) -> bool:
        now, then = _thumbnail(grey), self._searched
        if then is None or then.shape != now.shape:
            return True
        differs, gain = Differencer(np.ones(now.shape, bool)).differences(now, then, tolerance_of(then))
        return int(differs.sum()) > 3 or not 0.8 < gain < 1.25


def _thumbnail(grey: Picture) -> Picture:
    halvings = min(math.ceil(math.log2(max(grey.shape) / _THUMBNAIL)), int(math.log2(min(grey.shape))))
    return shrunk(grey, halvings).copy()
