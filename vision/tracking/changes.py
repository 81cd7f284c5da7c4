"""What has changed on the table, by background subtraction on a small rectified picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from rules.table.lengths import Point
from vision.frames import Box, Flags, Picture
from vision.overhead import Overhead, Region
from vision.tracking.differencing import Differencer, differ, scaled, tolerance_of
from vision.tracking.lighting import Lighting, corrected, sharp_changes, shows_through

STEP = 0.16  # inches a pixel: a topper's card is four across
QUIET = 0.15  # seconds without motion before a place is read: one frame at five a second
RESTING = 3.0  # seconds without motion before an arm counts as furniture
_LONGEST_REST = 60.0  # seconds: what lies over the edge for longer is a book or a tray, and no arm
_SMALLEST_ARM = 3.0  # square inches
_SHORTEST_ARM = 2.5  # inches over the table: less is a player leaning on its edge
_FEWEST_PIXELS = 4  # fewer is noise: even a tab's card and its base are a dozen
_AROUND = 0.8  # inches beyond a piece that count as its surroundings
_KERNEL = np.ones((5, 5), np.uint8)


@dataclass(frozen=True, eq=False)
class Blob:
    """A connected patch that differs from the background.

    One that comes `from_edge` may be an arm. A `speck` is too small to be anything, and one that is `searched` has not
    moved since it was last read.
    """

    box: Box
    mask: Flags
    region: Region
    quiet_for: float
    from_edge: bool
    searched: bool
    speck: bool

    @property
    def busy(self) -> bool:
        return not self.speck and self.quiet_for < (RESTING if self.from_edge else QUIET)


class ChangeDetector:
    """Keeps a background, which is the table as it was last read, and finds the `blobs` that differ from it.

    It is `busy` while something moves over the table. Each picture is first put back under the background's light.

    Whatever comes from the edge is waited for as an arm. Untagged models cannot be read until the wait is over, so for
    them it `tells_shadows` and bystanders from arms as soon as they hold still.
    """

    def __init__(
        self, camera: Camera, region: Region, table_size: Point, grey: Picture, tells_shadows: bool = False
    ) -> None:
        self._region, self._table_size, self._tells_shadows = region, table_size, tells_shadows
        self._use_camera(camera)
        self._now = self._overhead.rectify_quickly(grey)
        self._uncorrected = self._now
        self._background, self._before_arm = self._now.copy(), self._now.copy()
        self._moved_at = np.full(self._now.shape, -np.inf, np.float32)
        self._differs, self._busy, self._searched, self._under_arm = np.zeros((4, *self._now.shape), bool)
        self._stirred: Flags | None = None
        self._tolerance = tolerance_of(self._background)
        self._limits = self._tolerance  # the tolerance under the light and noise of the picture now
        self._gain = 1.0  # of the picture now, over the background
        self._epoch = 0.0  # the second from which `_moved_at` counts
        self._correction: Picture | None = None
        self._relit_at = self._seconds = self._rested_at = -np.inf
        self.blobs: list[Blob] = []
        self.busy = False

    def _use_camera(self, camera: Camera) -> None:
        self._overhead = Overhead(camera, self._region, STEP)
        rows, columns = self._overhead.shape
        coarse = np.stack(np.meshgrid(np.arange(3.5, columns + 4, 8), np.arange(3.5, rows + 4, 8)), axis=-1)
        coarsely_shown = camera.shows(self._overhead.to_table(coarse))
        shown = cv2.resize(coarsely_shown, None, fx=8, fy=8)[:rows, :columns] > 0.01
        shown &= self._overhead.in_picture()
        inner = cv2.erode(shown.view(np.uint8), _KERNEL, borderValue=0) > 0
        self._shown, self._edge = shown, shown & ~inner
        (left, near), (right, far) = self._overhead.to_samples(np.array([(0, 0), self._table_size])).round().astype(int)
        self._on_table = np.zeros_like(shown)
        self._on_table[near:far, left:right] = True
        inset = round(_SHORTEST_ARM / STEP)
        self._well_inside = np.zeros_like(shown)
        self._well_inside[near + inset : far - inset, left + inset : right - inset] = True
        self._differencer = Differencer(self._on_table & shown)
        self._lighting = Lighting(shown)

    def realign(self, camera: Camera, grey: Picture) -> None:
        """Follows a move of the camera. The background is kept, less the pixel or so by which tall things now lean."""
        was_shown = self._shown
        self._use_camera(camera)
        picture = corrected(self._overhead.rectify_quickly(grey), self._correction)
        # The last frame is kept likewise, so that an arm which moves meanwhile is still seen to.
        for old in (self._background, self._now):
            _, gain = self._differencer.differences(picture, old, self._tolerance)
            now = scaled(picture, 1 / gain)
            low, high = cv2.erode(old, _KERNEL), cv2.dilate(old, _KERNEL)
            tolerance = cv2.add(self._tolerance, np.full_like(now, 3))
            same = ((now >= cv2.subtract(low, tolerance)) & (now <= cv2.add(high, tolerance))) | ~was_shown
            np.copyto(old, now, where=same)
        self._tolerance = tolerance_of(self._background)

    def update(self, grey: Picture, seconds: float) -> None:
        """Compares a new frame with the background and with the last frame."""
        self._seconds = seconds
        before, picture = self._now, self._overhead.rectify_quickly(grey)
        uncorrected_before, self._uncorrected = self._uncorrected, picture
        was_even, gain_before = self._correction is None, self._gain
        calm = was_even and not self.blobs
        if calm:
            self._now, self._relit_at = picture, seconds
            self._differs = self._compare_with_background()
            if not self._differs.any():
                return
        self._correction = self._lighting.correction(picture, self._background)
        if not calm or self._correction is not None:
            self._now = corrected(picture, self._correction)
            self._differs = self._compare_with_background()
        if not (self.blobs or self._differs.any()):
            if seconds - self._relit_at > RESTING:
                # New light that lasts becomes the background's own, and needs no more correcting.
                self._now, self._background, self._tolerance = picture, picture.copy(), tolerance_of(picture)
                self._correction, self._gain = None, 1.0
            return
        moved = differ(self._now, before, self._gain / gain_before, self._limits) & self._shown
        if not (was_even and self._correction is None) and moved.any():
            # The light on a thing is only guessed from that around it, and a new guess is no motion.
            moved &= differ(picture, uncorrected_before, self._gain / gain_before, self._limits)
        if self._tells_shadows and (stirred := moved & (self._searched | self._under_arm)).any():
            self._stirred = stirred if self._stirred is None else self._stirred | stirred
        if (self._differs & self._under_arm).any():
            self._restore_uncovered(moved)
        if not self.blobs:
            # Time starts again after each calm, which keeps single precision fine enough.
            self._moved_at.fill(-np.inf)
            self._epoch = seconds
        now = seconds - self._epoch
        self._moved_at[moved] = now
        self._searched &= ~moved
        self._find_blobs(self._differs | (self._moved_at > now - QUIET), now)

    def _compare_with_background(self) -> Flags:
        self._gain, self._limits = self._differencer.allowance(self._now, self._background, self._tolerance)
        return differ(self._now, self._background, self._gain, self._limits) & self._shown

    def _find_blobs(self, changed: Flags, now: float) -> None:
        self.blobs, self._busy = [], np.zeros_like(changed)
        for blob in self._blobs_of(changed, now):
            is_harmless = self._tells_shadows and blob.from_edge and not self._may_be_arm(blob)
            self.blobs.append(replace(blob, from_edge=False) if is_harmless else blob)
            if self.blobs[-1].busy:
                self._busy[blob.box] |= blob.mask
        # People move about beside the table all the time.
        self.busy = bool((self._busy & changed & self._on_table).any())

    def _may_be_arm(self, blob: Blob) -> bool:
        """Whether a blob hides the ground, and has a sharp outline that runs from the edge to well over the table."""
        if blob.quiet_for < 2 * QUIET:
            return True
        box = blob.box
        now, then = self._now[box], self._background[box]
        # An arm may lie within its own shadow, so that is watched for longer.
        if blob.quiet_for > 4.5 * QUIET and shows_through(now, then, blob.mask & self._differs[box]):
            return False
        sharp = sharp_changes(now, then) & blob.mask
        _, parts = cv2.connectedComponents(cv2.dilate(sharp.view(np.uint8), _KERNEL))
        return bool(np.intersect1d(parts[self._edge[box]], parts[self._well_inside[box]]).any())

    def take_stirred(self) -> list[Blob]:
        """Where something that had been read has since moved. Having gone, it may have left no change behind."""
        if self.busy or self._stirred is None:
            return []
        stirred, self._stirred = self._stirred, None
        return list(self._blobs_of(stirred, np.inf))

    def _blobs_of(self, changed: Flags, now: float) -> Iterator[Blob]:
        joined = cv2.dilate(changed.view(np.uint8), _KERNEL)
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            box = np.s_[y : y + height, x : x + width]
            filled = np.zeros((height, width), np.uint8)
            cv2.drawContours(filled, [outline], 0, (1,), cv2.FILLED, offset=(-x, -y))
            mask = filled > 0
            own = changed[box] & mask
            left, near = self._region.left + STEP * x, self._region.near + STEP * y
            yield Blob(
                box,
                mask,
                Region(left, near, left + STEP * width, near + STEP * height),
                quiet_for=now - float(self._moved_at[box][mask].max()),
                from_edge=bool(np.count_nonzero(mask) * STEP**2 > _SMALLEST_ARM and (self._edge[box] & mask).any()),
                searched=not (own & ~self._searched[box]).any(),
                speck=bool(np.count_nonzero(own) < _FEWEST_PIXELS),
            )

    def _restore_uncovered(self, moved: Flags) -> None:
        """Restores the old background where it shows again from under an arm that had counted as furniture."""
        differs, _ = self._differencer.differences(self._now, self._before_arm, tolerance_of(self._before_arm))
        # Under new light the table may not be recognised at once, so wherever the arm has stirred is restored too.
        uncovered = self._under_arm & (moved | ~differs)
        self._background[uncovered] = self._before_arm[uncovered]
        self._under_arm[uncovered], self._differs[uncovered] = False, differs[uncovered]

    def accept(self, blobs: Sequence[Blob], keep: Sequence[Array]) -> None:
        """Takes these blobs into the background, except around the footprints of pieces that remain hidden."""
        kept = self._mask(keep, _AROUND + STEP)
        for blob in blobs:
            box, taken = blob.box, blob.mask & ~kept[blob.box]
            if blob.from_edge:
                np.copyto(self._before_arm, self._background, where=~self._under_arm)
                self._under_arm[box] |= blob.mask
                self._rested_at = self._seconds
            self._searched[box] |= blob.mask
            np.copyto(self._background[box], scaled(self._now[box], 1 / self._gain), where=taken)
            self._tolerance[box] = tolerance_of(self._background[box])
        self._searched &= kept

    def is_busy(self, points: Array) -> Flags:
        """Whether something moves, or an arm hangs, over each point."""
        if not self.blobs:
            return np.zeros(len(points), bool)
        last = np.subtract(self._overhead.shape[::-1], 1)
        columns, rows = np.minimum(np.maximum(self._overhead.to_samples(points) + 0.5, 0), last).astype(int).T
        return np.asarray(self._busy[rows, columns])

    @property
    def arm_resting(self) -> bool:
        """Whether what seems to be an arm lies on the table, too still to keep it `busy`."""
        if self._seconds >= self._rested_at + _LONGEST_REST:
            return False
        return bool(np.count_nonzero(self._under_arm & self._on_table) * STEP**2 > _SMALLEST_ARM)

    def is_under_arm(self, point: Array) -> bool:
        """Whether an arm has rested over a point for so long that it counts as furniture."""
        # Where the arm is as grey as what it covers, that seems to show again. So the ground around counts too.
        return bool((self._under_arm & self._mask([point[None]], _AROUND)).any())

    def is_bare(self, footprint: Array, others: Sequence[Array]) -> bool:
        """Whether a piece has gone, and nothing lies over its place. `others` may have changed too."""
        own = self._mask([footprint], 0.0)
        if ((self._busy | ~self._shown) & own).any() or not (self._differs & own).any():
            return False
        around = self._mask([footprint], _AROUND) & ~self._mask([footprint, *others], 2 * STEP) & self._shown
        if np.count_nonzero(around) < 10:
            return True
        now, then = self._now[around].astype(float), self._background[around].astype(float)
        same_pattern = min(now.std(), then.std()) > 2 and np.corrcoef(now, then)[0, 1] > 0.8
        if self._differs[around].mean() > 0.3 and not same_pattern:
            return False
        # Something small, such as a die or a card, leaves the surroundings alone but does not look like them.
        place = self._now[own]
        ground = now if self._differs[around].mean() > 0.7 else now[~self._differs[around]]
        low, high = np.percentile(ground, (2, 98))
        return bool(np.mean((place < low - 10) | (place > high + 10)) < 0.5)

    def _mask(self, footprints: Sequence[Array], grown: float) -> Flags:
        mask = np.zeros(self._shown.shape, np.uint8)
        for footprint in footprints:
            hull = cv2.convexHull(self._overhead.to_samples(footprint).round().astype(np.int32))
            cv2.fillConvexPoly(mask, hull, (1,))
            cv2.polylines(mask, [hull], True, (1,), 1 + 2 * round(grown / STEP))
        return mask.view(bool)
