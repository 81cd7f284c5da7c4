"""What has changed on the table, judged on a small straightened picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from rules.table.lengths import Point
from vision.frames import Flags, Picture
from vision.overhead import Overhead, Region
from vision.tracking.comparing import Comparer, scaled, slack_of

STEP = 0.16  # inches a pixel: a topper's card is four across
QUIET = 0.15  # seconds without motion before a place is read: one frame at five a second
RESTING = 3.0  # seconds without motion before an arm counts as furniture
_SMALLEST_ARM = 3.0  # square inches
_FEWEST_PIXELS = 4  # fewer is noise: even a tab's card and its base are a dozen
_AROUND = 0.8  # inches beyond a piece that count as its surroundings
_JOINING = np.ones((5, 5), np.uint8)

Box = tuple[slice, slice]


@dataclass(frozen=True, eq=False)
class Blob:
    """A joined patch that differs from the table as it was last read. `reaching` ones come in over the edge."""

    box: Box
    mask: Flags
    region: Region
    quiet_for: float
    reaching: bool
    searched: bool
    speck: bool

    @property
    def busy(self) -> bool:
        return not self.speck and self.quiet_for < (RESTING if self.reaching else QUIET)


class Changes:
    def __init__(self, camera: Camera, region: Region, table_size: Point, grey: Picture) -> None:
        self._region, self._table_size = region, table_size
        self._look_through(camera)
        self._now = self._overhead.glance(grey)
        self._read, self._beneath = self._now.copy(), self._now.copy()
        self._moved_at = np.full(self._now.shape, -np.inf, np.float32)
        self._differs, self._busy, self._searched, self._overlaid = np.zeros((4, *self._now.shape), bool)
        self._slack, self._gain, self._began = slack_of(self._read), 1.0, 0.0
        self.blobs: list[Blob] = []
        self.busy = False

    def _look_through(self, camera: Camera) -> None:
        self._overhead = Overhead(camera, self._region, STEP)
        rows, columns = self._overhead.shape
        coarse = np.stack(np.meshgrid(np.arange(3.5, columns + 4, 8), np.arange(3.5, rows + 4, 8)), axis=-1)
        shown = cv2.resize(camera.shows(self._overhead.on_table(coarse)), None, fx=8, fy=8)[:rows, :columns] > 0.01
        shown &= self._overhead.in_picture()
        inner = cv2.erode(shown.view(np.uint8), _JOINING, borderValue=0) > 0
        self._shown, self._edge = shown, shown & ~inner
        (left, near), (right, far) = self._overhead.in_view(np.array([(0, 0), self._table_size])).round().astype(int)
        self._table = np.zeros_like(shown)
        self._table[near:far, left:right] = True
        self._comparer = Comparer(self._table & shown)

    def aim(self, camera: Camera, grey: Picture) -> None:
        """After the camera has moved. What was read is kept, less the pixel or so by which tall things now lean."""
        was_shown = self._shown
        self._look_through(camera)
        self._now = self._overhead.glance(grey)
        now = scaled(self._now, 1 / self._comparer.differences(self._now, self._read, self._slack)[1])
        low, high = cv2.erode(self._read, _JOINING), cv2.dilate(self._read, _JOINING)
        slack = cv2.add(self._slack, np.full_like(now, 3))
        same = ((now >= cv2.subtract(low, slack)) & (now <= cv2.add(high, slack))) | ~was_shown
        np.copyto(self._read, now, where=same)
        self._slack = slack_of(self._read)

    def update(self, grey: Picture, seconds: float) -> None:
        before, self._now = self._now, self._overhead.glance(grey)
        self._differs = self._compare_with_read()
        if not (self.blobs or self._differs.any()):
            return
        if (relit := self._comparer.relit(self._now, self._read)) is not None:
            self._read, self._slack, before = relit, slack_of(relit), self._now
            self._differs = self._compare_with_read()
        if (self._differs & self._overlaid).any():
            self._uncover()
        moved = self._comparer.differences(self._now, before, self._slack)[0] & self._shown
        if not self.blobs:
            # Time starts again after each calm, which keeps single precision fine enough.
            self._moved_at.fill(-np.inf)
            self._began = seconds
        now = seconds - self._began
        np.copyto(self._moved_at, now, where=moved)
        self._searched &= ~moved
        self._find_blobs(self._differs | (self._moved_at > now - QUIET), now)

    def _compare_with_read(self) -> Flags:
        differs, self._gain = self._comparer.differences(self._now, self._read, self._slack)
        return differs & self._shown

    def _find_blobs(self, changed: Flags, now: float) -> None:
        self.blobs, self._busy = [], np.zeros_like(changed)
        joined = cv2.dilate(changed.view(np.uint8), _JOINING)
        for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            box = np.s_[y : y + height, x : x + width]
            mask = (
                cv2.drawContours(np.zeros((height, width), np.uint8), [outline], 0, (1,), cv2.FILLED, offset=(-x, -y))
                > 0
            )
            own = changed[box] & mask
            left, near = self._region.left + STEP * x, self._region.near + STEP * y
            blob = Blob(
                box,
                mask,
                Region(left, near, left + STEP * width, near + STEP * height),
                quiet_for=now - float(self._moved_at[box].max(where=mask, initial=-np.inf)),
                reaching=bool(np.count_nonzero(mask) * STEP**2 > _SMALLEST_ARM and (self._edge[box] & mask).any()),
                searched=not (own & ~self._searched[box]).any(),
                speck=bool(np.count_nonzero(own) < _FEWEST_PIXELS),
            )
            self.blobs.append(blob)
            if blob.busy:
                self._busy[box] |= mask
        # People move about beside the table all the time.
        self.busy = bool((self._busy & changed & self._table).any())

    def _uncover(self) -> None:
        """Where the old table shows again from under an arm that had counted as furniture, that is no change."""
        back = self._overlaid & ~self._comparer.differences(self._now, self._beneath, slack_of(self._beneath))[0]
        self._read[back], self._overlaid[back], self._differs[back] = self._beneath[back], False, False

    def accept(self, blobs: Sequence[Blob], keep: Sequence[Array]) -> None:
        """Take these blobs as the table's new look, except around the footprints of pieces that are still hidden."""
        kept = self._mask(keep, _AROUND + STEP)
        for blob in blobs:
            box, taken = blob.box, blob.mask & ~kept[blob.box]
            if blob.reaching:
                np.copyto(self._beneath, self._read, where=~self._overlaid)
                self._overlaid[box] |= blob.mask
            self._searched[box] |= blob.mask
            np.copyto(self._read[box], scaled(self._now[box], 1 / self._gain), where=taken)
            self._slack[box] = slack_of(self._read[box])
        self._searched &= kept

    def is_busy(self, points: Array) -> Flags:
        """Whether something moves, or an arm hangs, over each point."""
        if not self.blobs:
            return np.zeros(len(points), bool)
        columns, rows = (
            np.clip(self._overhead.in_view(points) + 0.5, 0, np.subtract(self._overhead.shape[::-1], 1)).astype(int).T
        )
        return np.asarray(self._busy[rows, columns])

    def is_bare(self, footprint: Array, others: Sequence[Array]) -> bool:
        """Whether a piece has gone, and nothing lies over its place. `others` may have changed too."""
        own = self._mask([footprint], 0.0)
        if ((self._busy | ~self._shown) & own).any() or not (self._differs & own).any():
            return False
        around = self._mask([footprint], _AROUND) & ~self._mask([footprint, *others], 2 * STEP) & self._shown
        if np.count_nonzero(around) < 10:
            return True
        now, then = self._now[around].astype(float), self._read[around].astype(float)
        same_pattern = min(now.std(), then.std()) > 2 and np.corrcoef(now, then)[0, 1] > 0.8
        if self._differs[around].mean() > 0.3 and not same_pattern:
            return False
        # Something small, such as a die or a card, leaves the surroundings alone but does not look like them.
        place, ground = self._now[own], now if self._differs[around].mean() > 0.7 else now[~self._differs[around]]
        low, high = np.percentile(ground, (2, 98))
        return bool(np.mean((place < low - 10) | (place > high + 10)) < 0.5)

    def _mask(self, footprints: Sequence[Array], grown: float) -> Flags:
        mask = np.zeros(self._shown.shape, np.uint8)
        for footprint in footprints:
            hull = cv2.convexHull(self._overhead.in_view(footprint).round().astype(np.int32))
            cv2.fillConvexPoly(mask, hull, (1,))
            cv2.polylines(mask, [hull], True, (1,), 1 + 2 * round(grown / STEP))
        return mask.view(bool)
