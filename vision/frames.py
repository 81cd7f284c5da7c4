"""A picture of the table, and whatever supplies them."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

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
    """`seconds` counts from any start. `colour` is for players to look at, and may be smaller than `grey`."""

    grey: Picture
    seconds: float
    colour: Picture | None = None


class Source(Protocol):
    """`length` is the number of frames, where that is known."""

    kind: Literal["photo", "recording", "camera"]
    length: int | None

    def read(self) -> Frame | None:
        """The next frame, or `None` after the last."""

    def close(self) -> None: ...
