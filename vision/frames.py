"""A picture of the table, and whatever supplies them."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from calibration.lens import FROM_MODEL, Lens
from calibration.pose import Optics
from rules.table.errors import TablesightError

Picture = NDArray[np.uint8]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

FRAMES_A_SECOND = 5.0


class CameraLostError(TablesightError):
    """A live camera gave no picture. It may come back."""


@dataclass(frozen=True, eq=False)
class Frame:
    """`seconds` counts from any start. `colour` is for players to look at, and may be smaller than `grey`.

    `lens` is what a photo says of itself. An `uploaded` one may come from any camera.
    """

    grey: Picture
    seconds: float
    colour: Picture | None = None
    lens: Lens | None = None
    uploaded: bool = False

    def optics(self, stated: Optics) -> Optics:
        """The table file knows best about its own camera, and a photo about any other."""
        calibrated = stated.lens and stated.lens.doubt.bend < FROM_MODEL.bend
        same_camera = calibrated and stated.lens and sorted(stated.lens.size) == sorted(self.grey.shape)
        if self.lens and ((self.uploaded and not same_camera) or not (stated.lens or stated.height)):
            return Optics(self.lens, None, "the photo's own focal length")
        return stated


class Source(Protocol):
    """`length` is the number of frames, where that is known."""

    kind: Literal["photo", "recording", "camera"]
    length: int | None

    def read(self) -> Frame | None:
        """The next frame, or `None` after the last."""

    def close(self) -> None: ...
