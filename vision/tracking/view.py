"""All that holds only while the camera stays where it is."""

import numpy as np

from calibration.pose import Pose
from rules.table.description import Table
from rules.table.words import listed
from vision.frames import Picture
from vision.tags.patches import Squares
from vision.tags.reader import Reading, TagReader
from vision.tags.stacking import Stacks
from vision.tracking.watch import Check, Watch, remember


class View:
    def __init__(self, table: Table, pose: Pose, grey: Picture) -> None:
        self.pose, self.reader, self.shape = pose, TagReader(table, pose), grey.shape
        self.stacks = Stacks(self.reader)
        used = [anchor for anchor in table.anchors if anchor.tag in pose.anchors]
        cell = np.array([anchor.size for anchor in used]) / self.reader.cells
        squares = Squares.facing(np.array([a.at for a in used]), np.radians([a.heading for a in used]), cell)
        self._anchors = [
            Reading(a.tag, *square) for a, *square in zip(used, squares.centres, squares.axes, strict=True)
        ]
        self._watch = Watch(remember(grey, pose.camera, self._anchors, self.reader.cells))
        small = listed([*self.reader.too_small[:5], *["more"] * (len(self.reader.too_small) > 5)])
        self.warnings = [f"Tag {small} is too small to read from here. Print it larger, or lower the camera."] * bool(
            small
        )

    def steady_anchors(self, grey: Picture) -> set[int]:
        return {anchor.tag for anchor, same in zip(self._anchors, self._watch.check(grey).steady, strict=True) if same}

    def holds(self, grey: Picture, pieces: Check | None) -> bool:
        """Whether the camera has not moved. The pieces can vouch for that as well as the anchors."""
        steady, similar = (int(pieces.steady.sum()), int(pieces.similar.sum())) if pieces else (0, 0)
        if pieces and steady >= max(12, 0.9 * similar, 0.7 * len(pieces.steady)):
            return True
        anchors = self._watch.check(grey)
        if anchors.steady.sum() >= max(2, (anchors.similar & ~anchors.steady).sum() + 1):
            return True
        return bool(steady + anchors.steady.sum() >= max(3, 0.7 * (similar + anchors.similar.sum())))
