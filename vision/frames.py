"""A picture of the table, and whatever supplies them."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.lens import FROM_MODEL, Lens
from calibration.pose import Optics
from rules.table.errors import TablesightError

Picture = NDArray[np.uint8]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Box = tuple[slice, slice]  # rows, then columns

FRAMES_A_SECOND = 5.0
_WHOLE: Box = np.s_[:, :]


class CameraLostError(TablesightError):
    """A live camera gave no picture. It may come back."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture of the table, taken at `seconds` from any start.

    `colour` is ready for players to look at, if the source has made it, and may be smaller than `grey`. To measure
    colour, use `in_colour`, which works with every source and converts only when it is called.

    `lens` is what a photo says of itself. An `uploaded` one may come from any camera.
    """

    grey: Picture
    seconds: float
    colour: Picture | None = None
    lens: Lens | None = None
    uploaded: bool = False

    def in_colour(self, box: Box = _WHOLE) -> Picture:
        """The pixels of `grey[box]` in blue, green and red. They may be the frame's own, so copy them to draw on."""
        if not self.grey[box].size:
            return np.zeros((*self.grey[box].shape, 3), np.uint8)
        return self._to_colour(box)

    def _to_colour(self, box: Box) -> Picture:
        """Converts a box that is not empty. A source that holds its colour in another form overrides this."""
        if self.colour is None:
            return np.asarray(cv2.cvtColor(self.grey[box], cv2.COLOR_GRAY2BGR), np.uint8)
        if self.colour.shape[:2] == self.grey.shape:
            return self.colour[box]
        # Pan-sharpening by the Brovey transform: hue from the small picture, and brightness from the grey one.
        coarse = np.maximum(self._enlarged(self.colour, box), 1)
        coarse_grey = cv2.merge([cv2.cvtColor(coarse, cv2.COLOR_BGR2GRAY)] * 3)
        product = cv2.multiply(coarse, cv2.merge([self.grey[box]] * 3), dtype=cv2.CV_16U)
        return np.asarray(cv2.divide(product, coarse_grey, dtype=cv2.CV_8U), np.uint8)

    def _enlarged(self, small: Picture, box: Box) -> Picture:
        """One box of a smaller picture of the same view, as if all of it had been enlarged to the size of `grey`."""
        rows, columns = range(self.grey.shape[0])[box[0]], range(self.grey.shape[1])[box[1]]
        scale_y, scale_x = np.divide(small.shape[:2], self.grey.shape)
        to_small = np.array(
            [
                [columns.step * scale_x, 0, (columns.start + 0.5) * scale_x - 0.5],
                [0, rows.step * scale_y, (rows.start + 0.5) * scale_y - 0.5],
            ]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        enlarged = cv2.warpAffine(small, to_small, (len(columns), len(rows)), None, flags, cv2.BORDER_REPLICATE)
        return np.asarray(enlarged, np.uint8)

    def optics(self, stated: Optics) -> Optics:
        """The optics to measure with. The table file knows best about its own camera, and a photo about any other.

        A photo from the table's own camera still serves as a check on it.
        """
        calibrated = stated.lens and stated.lens.doubt.bend < FROM_MODEL.bend
        same_camera = calibrated and stated.lens and sorted(stated.lens.size) == sorted(self.grey.shape)
        nothing_stated = not (stated.lens or stated.height)
        if self.lens and (nothing_stated or (self.uploaded and not same_camera)):
            return Optics(self.lens, None, "the photo's own focal length", zoom=stated.zoom)
        return replace(stated, photo_lens=self.lens) if self.lens else stated


class Source(Protocol):
    """A camera or a file that supplies frames. `length` is their number, where that is known."""

    kind: Literal["photo", "recording", "camera"]
    length: int | None

    def read(self) -> Frame | None:
        """The next frame, or `None` after the last."""

    def close(self) -> None: ...
