"""Checking the focal length by how large raised tags look.

A camera that looks straight down cannot tell a longer lens from a lower place: the anchors look the same. But a tag
at 2 % of the camera's height looks 2 % larger than one on the table, whatever the lens.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.beliefs import Zoom
from calibration.errors import CalibrationError
from calibration.lens import Array
from calibration.pose import Optics, Pose, solve_pose
from vision.frames import Frame
from vision.tags.codebook import cells_across
from vision.tags.reader import squares_of
from vision.tags.sizes import exact_cells
from vision.tracking.tag_follower import FollowedTag
from vision.tracking.tracks import Track

_EVERY = 5.0  # seconds
_FEWEST_TAGS = 5
_RAISED = 0.01  # of the camera's height: a lower tag says too little
_PRINTING = 0.0012  # how far paper and its feed make all of a sheet's tags differ in size from the anchors
_LEAST_ZOOM, _MOST_ZOOM = 0.4, 3.0  # beyond these, a printer that scales is likelier than any lens
_MOST_DOUBT = 0.2  # of the camera's height: vaguer evidence says more of the light than of the lens
# Standard deviations.
_SUSPECT, _SURE = 1.5, 4.0


class LensCheck:
    """Weighs the followed tags now and then, and corrects the `stated` optics by what they show."""

    def __init__(self, stated: Optics, dictionary: str) -> None:
        self._stated, self._dictionary = stated, dictionary
        self._sides: dict[Track, float] = {}
        self._measured_from = 0.0
        self._source: object = None
        self._zoom: Zoom | None = None
        self._focal = 1.0  # relative, and without the zoom
        self._pose: Pose | None = None
        self._due = -math.inf

    def optics(self, frame: Frame) -> Optics:
        """The stated optics, with what has been learnt of the camera that took this frame."""
        if (source := (frame.grey.shape, frame.lens, frame.uploaded)) != self._source:
            self._source, self._zoom, self._sides = source, None, {}
        return replace(self._stated, zoom=self._zoom) if self._zoom else self._stated

    def better_pose(self, frame: Frame, pose: Pose, tags: Sequence[FollowedTag]) -> Pose | None:
        """The pose fitted again to the same anchors, if the tags have something new to say of the lens."""
        if pose is self._pose and frame.seconds < self._due:
            return None
        self._pose, self._due = pose, frame.seconds + _EVERY
        tags = [tag for tag in tags if tag.track.seen]
        zoom = self._zoom_shown(pose, _nearness(pose, tags, self._measure(frame, pose, tags)))
        if zoom is self._zoom:
            return None
        try:
            self._pose = solve_pose(pose.seen, frame.optics(replace(self._stated, zoom=zoom)), pose.camera.lens.size)
        except CalibrationError:
            return None  # the anchors rule that lens out
        self._zoom = zoom
        return self._pose

    def _measure(self, frame: Frame, pose: Pose, tags: Sequence[FollowedTag]) -> Array:
        """Each tag's side on the table's plane. It is measured once, unless the tag moves or the camera is raised."""
        if not math.isclose(pose.camera.height, self._measured_from, rel_tol=0.02):
            self._sides, self._measured_from = {}, pose.camera.height
        if new := [tag for tag in tags if tag.track not in self._sides]:
            squares, numbers = squares_of([tag.reading for tag in new]), np.array([tag.reading.tag for tag in new])
            sides = exact_cells(frame.grey, pose.camera, squares, numbers, self._dictionary)
            self._sides.update(zip((tag.track for tag in new), sides * cells_across(self._dictionary), strict=True))
        self._sides = {tag.track: self._sides[tag.track] for tag in tags}
        return np.array([self._sides[tag.track] for tag in tags])

    def _zoom_shown(self, pose: Pose, found: tuple[float, float] | None) -> Zoom | None:
        """The zoom that the tags show. It is the old one unless they differ from that clearly, so places stay put."""
        old, focal = self._zoom, pose.camera.lens.relative_focal
        was_sure = bool(old and old.sure)
        if not was_sure:
            self._focal = focal
        if not found:
            return old
        # It is the inverse of the zoom that is measured, and whose error is the same either way.
        inverse, doubt = (each * self._focal / focal for each in found)
        deviations = abs(inverse - 1) / doubt
        if not 1 / _MOST_ZOOM < inverse < 1 / _LEAST_ZOOM:
            return old
        if deviations < _SUSPECT:
            return old if deviations > _SUSPECT / 2 and not was_sure else None
        new = Zoom(self._focal / inverse, doubt / inverse, was_sure or deviations > _SURE)
        alike = old and old.sure == new.sure and abs(math.log(new.focal / old.focal)) < _SUSPECT * new.doubt
        return old if alike else new


def _nearness(pose: Pose, tags: Sequence[FollowedTag], sides: Array) -> tuple[float, float] | None:
    """The pose's height over the height that the tags' sizes give, with its standard deviation, if they give one."""
    mounts = [tag.track.piece.mount for tag in tags]
    expected = np.array([tag.track.place.z + mount.height for tag, mount in zip(tags, mounts, strict=True)])
    expected /= pose.camera.height
    raised = expected > _RAISED
    if raised.sum() < _FEWEST_TAGS:
        return None
    printed = np.array([mount.size for mount in mounts]) * pose.fit.print_scale
    measured = 1 - printed / sides
    nearness = float(np.median(measured[raised] / expected[raised]))
    scatter = 1.48 * np.median(np.abs(measured - nearness * expected)[raised])
    rise = float(np.median(expected[raised]))
    if (~raised).sum() >= 2:
        # Flat tags look the same through any lens. If they are out as well, it is the print.
        flat, excess = np.median((measured - nearness * expected)[~raised]), (nearness - 1) * rise
        if abs(flat) > 3 * _PRINTING and abs(flat - excess) < abs(flat):
            return None
    # Anchors that are not their stated size were misread, or came from a printer that the tags may not have.
    anchors = math.hypot(pose.fit.print_doubt, pose.fit.print_scale - 1)
    doubt = math.hypot(_PRINTING, anchors, 0.3 * scatter, 1.25 * scatter / math.sqrt(raised.sum()))
    return (nearness, doubt / rise) if doubt < _MOST_DOUBT * rise else None
