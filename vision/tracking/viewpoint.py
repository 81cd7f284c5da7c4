"""All that holds only while the camera stays where it is."""

import numpy as np

from calibration.pose import Pose
from rules.table.description import Table
from rules.table.words import listed
from vision.frames import Picture
from vision.tags.averaging import FrameAverager
from vision.tags.patches import Squares
from vision.tags.reader import TagReader, TagReading
from vision.tags.templates import Template, TemplateMatcher, TemplateMatches, make_templates
from vision.tracking.sway import Sway

BLURRIER = 1.5  # times: more than noise or a change of light makes of the same focus
_MOST_TAGS_NAMED = 5


class Viewpoint:
    """One pose of the camera, with the tag reader for it and the anchors' templates that show whether it holds.

    `blur` grows with the width of the anchors' edges. It means something only beside another viewpoint's.
    """

    def __init__(self, table: Table, pose: Pose, grey: Picture) -> None:
        self.shape = grey.shape
        self.refit(table, pose)
        anchors = [anchor for anchor in table.anchors if anchor.tag in pose.anchors]
        self._anchor_tags = [anchor.tag for anchor in anchors]
        squares = Squares.facing(
            np.array([anchor.at for anchor in anchors]),
            np.radians([anchor.heading for anchor in anchors]),
            np.array([anchor.size for anchor in anchors]) / self.reader.cells,
        )
        self._anchor_readings = readings = list(map(TagReading, self._anchor_tags, squares.centres, squares.axes))
        templates = make_templates(grey, pose.camera, readings, self.reader.cells)
        self._anchors, self.sway = TemplateMatcher(templates), Sway(templates, grey.shape)
        self.blur = _blur_of(templates)

    def refit(self, table: Table, pose: Pose) -> None:
        """Takes a fit of this view. The templates are of the picture, so they hold for any."""
        self.pose, self.reader = pose, TagReader(table, pose)
        self.averager = FrameAverager(self.reader)
        self.warnings = _size_warnings(self.reader.too_small)

    def has_sharpened(self, grey: Picture) -> bool:
        """Whether the anchors show so much sharper now that they would give a better pose."""
        steady = self.steady_anchors(grey)
        readings = [reading for reading in self._anchor_readings if reading.tag in steady]
        templates = make_templates(grey, self.pose.camera, readings, self.reader.cells)
        return bool(templates) and BLURRIER * _blur_of(templates) < self.blur

    def steady_anchors(self, grey: Picture) -> set[int]:
        return {tag for tag, steady in zip(self._anchor_tags, self._anchors.match(grey).steady, strict=True) if steady}

    def holds(self, grey: Picture, tags: TemplateMatches | None) -> bool:
        """Whether the camera has not moved. The pieces' `tags` can vouch for that as well as the anchors."""
        steady = similar = 0
        if tags:
            steady, similar = int(tags.steady.sum()), int(tags.similar.sum())
            if steady >= max(12, 0.9 * similar, 0.7 * len(tags.steady)):
                return True
        anchors = self._anchors.match(grey)
        shifted_anchors = (anchors.similar & ~anchors.steady).sum()
        if anchors.steady.sum() >= max(2, shifted_anchors + 1):
            return True
        return bool(steady + anchors.steady.sum() >= max(3, 0.7 * (similar + anchors.similar.sum())))


def _blur_of(templates: list[Template]) -> float:
    """The softer a template's edges, the larger the filters that turn its samples into a shift."""
    return float(np.median([np.linalg.norm(template.filters[1:3]) for template in templates]))


def _size_warnings(too_small: list[int]) -> list[str]:
    if not too_small:
        return []
    named = [str(tag) for tag in too_small[:_MOST_TAGS_NAMED]]
    if len(too_small) > _MOST_TAGS_NAMED:
        named.append("more")
    return [f"Tag {listed(named)} is too small to read from here. Print it larger, or lower the camera."]
