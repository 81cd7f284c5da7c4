"""What has changed on the table, judged on a small straightened picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from rules.table.lengths import Point
from vision.frames import Flags, Floats, Picture
from vision.overhead import Overhead, Region

STEP = 0.16  # inches a pixel: a topper's card is four across
QUIET = 0.15  # seconds without motion before a place is read: one frame at five a second
RESTING = 3.0  # seconds without motion before an arm counts as furniture
_SMALLEST_ARM = 3.0  # square inches
_AROUND = 0.8  # inches beyond a piece that count as its surroundings
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Blob:
    """A joined patch that differs from the table as it was last read. `reaching` ones come in over the edge."""

    box: tuple[slice, slice]
    mask: Flags
    region: Region
    quiet_for: float
    reaching: bool
    searched: bool

    @property
    def busy(self) -> bool:
        return self.quiet_for < (RESTING if self.reaching else QUIET)


class Changes:
    def __init__(self, camera: Camera, region: Region, table_size: Point, grey: Picture) -> None:
        self._region, self._table_size = region, table_size
        self.aim(camera)
        self._now = self._overhead.view(grey)
        self._read = self._now.copy()
        self._beneath, self._overlaid = self._now.copy(), np.zeros(self._now.shape, bool)
        self._moved_at = np.full(self._now.shape, -np.inf)
        self._differs, self._busy = np.zeros(self._now.shape, bool), np.zeros(self._now.shape, bool)
        self._searched = np.zeros(self._now.shape, bool)
        self._slack, self._gain = _slack(self._read), 1.0
        self.blobs: list[Blob] = []
        self.busy = False

    def aim(self, camera: Camera) -> None:
        """The straightened picture stays much the same when the camera moves, so what was read is kept."""
        self._overhead = Overhead(camera, self._region, STEP)
        rows, columns = self._overhead.shape
        coarse = self._overhead.on_table(
            np.stack(np.meshgrid(np.arange(0, columns, 4), np.arange(0, rows, 4)), axis=-1)
        )
        shown = cv2.resize(camera.shows(coarse), None, fx=4, fy=4)[:rows, :columns] > 0.99
        inner = cv2.erode(shown.astype(np.uint8), _NEIGHBOURS, iterations=2, borderValue=0) > 0
        self._shown, self._edge = shown, shown & ~inner
        (left, near), (right, far) = self._overhead.in_view(np.array([(0, 0), self._table_size])).round().astype(int)
        self._table = np.zeros_like(shown)
        self._table[near:far, left:right] = True
        self._gauge = np.flatnonzero(self._table & shown)[::41]

    def update(self, grey: Picture, seconds: float) -> None:
        before, self._now = self._now, self._overhead.view(grey)
        moved = self._compare(before)[0]
        self._moved_at[moved], self._searched[moved] = seconds, False
        self._differs, self._gain = self._compare(self._read)
        if (self._differs & self._overlaid).any():
            self._uncover()
        changed = self._differs | (self._moved_at > seconds - QUIET)
        self.blobs, self._busy = [], np.zeros_like(changed)
        if changed.any():
            unread = changed & ~self._searched
            joined = cv2.dilate(changed.view(np.uint8), _NEIGHBOURS, iterations=2)
            _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
            for label, (x, y, width, height, area) in enumerate(stats.tolist()[1:], 1):
                box = np.s_[y : y + height, x : x + width]
                mask = labels[box] == label
                region = Region(*self._overhead.on_table(np.array([(x, y), (x + width, y + height)])).ravel())
                reaching = area * STEP**2 > _SMALLEST_ARM and bool(self._edge[box][mask].any())
                quiet_for, searched = seconds - self._moved_at[box][mask].max(), not unread[box][mask].any()
                self.blobs.append(blob := Blob(box, mask, region, quiet_for, reaching, searched))
                self._busy[box] |= mask & blob.busy
        # People move about beside the table all the time.
        self.busy = bool((self._busy & changed & self._table).any())

    def _uncover(self) -> None:
        """Where the old table shows again from under an arm that had counted as furniture, that is no change."""
        back = self._overlaid & (
            cv2.absdiff(self._now / np.float32(self._gain), self._beneath) < _slack(self._beneath) + 4
        )
        self._read[back], self._overlaid[back], self._differs[back] = self._beneath[back], False, False

    def _compare(self, other: Floats) -> tuple[Flags, float]:
        """Where the picture differs from another, once the other is made as bright. Also by what factor that was."""
        now, then = self._now.ravel()[self._gauge], other.ravel()[self._gauge]
        gain = float(np.median((now + 1) / (then + 1)))
        noise = 1.5 * float(np.median(np.abs(now - gain * then)))
        miss = cv2.absdiff(self._now, other * np.float32(gain))
        return (miss > self._slack * np.float32(gain) + np.float32(max(3.0, min(4 * noise, 12.0)))) & self._shown, gain

    def accept(self, blobs: Sequence[Blob], keep: Sequence[Array]) -> None:
        """Take these blobs as the table's new look, except around the footprints of pieces that are still hidden."""
        taken = np.zeros_like(self._shown)
        for blob in blobs:
            taken[blob.box] |= blob.mask
            if blob.reaching:
                newly = blob.mask & ~self._overlaid[blob.box]
                self._beneath[blob.box][newly] = self._read[blob.box][newly]
                self._overlaid[blob.box] |= newly
        kept = self._mask(keep, _AROUND + STEP)
        self._searched = (self._searched | taken) & kept
        taken &= ~kept
        self._read[taken] = self._now[taken] / self._gain
        self._slack = _slack(self._read)

    def is_busy(self, points: Array) -> Flags:
        """Whether something moves, or an arm hangs, over each point."""
        columns, rows = self._overhead.in_view(points).round().astype(int).T
        height, width = self._overhead.shape
        return np.asarray(self._busy[rows.clip(0, height - 1), columns.clip(0, width - 1)])

    def is_bare(self, footprint: Array, others: Sequence[Array]) -> bool:
        """Whether a piece has gone, and nothing lies over its place. `others` may have changed too."""
        own = self._mask([footprint], 0.0)
        around = self._mask([footprint], _AROUND) & ~self._mask([footprint, *others], 2 * STEP) & self._shown
        if (self._busy | ~self._shown)[own].any() or not self._differs[own].any():
            return False
        if around.sum() < 10:
            return True
        now, then = self._now[around], self._read[around]
        same_pattern = min(now.std(), then.std()) > 2 and np.corrcoef(now, then)[0, 1] > 0.8
        if self._differs[around].mean() > 0.3 and not same_pattern:
            return False
        # Something small, such as a die or a card, leaves the surroundings alone but does not look like them.
        return bool(np.mean((self._now[own] < now.min() - 10) | (self._now[own] > now.max() + 10)) < 0.5)

    def _mask(self, footprints: Sequence[Array], grown: float) -> Flags:
        mask = np.zeros(self._shown.shape, np.uint8)
        for footprint in footprints:
            hull = cv2.convexHull(self._overhead.in_view(footprint).round().astype(np.int32))
            cv2.fillConvexPoly(mask, hull, (1,))
            cv2.polylines(mask, [hull], True, (1,), 1 + 2 * round(grown / STEP))
        return mask.view(bool)


def _slack(view: Floats) -> Floats:
    """How much each pixel may change by nothing more than flicker and a trembling stand."""
    return np.asarray(0.06 * view + 0.15 * cv2.morphologyEx(view, cv2.MORPH_GRADIENT, _NEIGHBOURS), np.float32)
