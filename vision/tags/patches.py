"""Possible tags cut out of a picture, and the blurred drawings that they are compared with."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Flags, Floats, Indices, Picture
from vision.overhead import sample_bytes, square_pixels

# A lens blurs light, not grey levels. Undoing the camera's gamma keeps white from seeming to spread.
_LIGHT = ((np.arange(256) / 255) ** 2.2).astype(np.float32)
_QUARTER_TURNS = np.array([np.linalg.matrix_power(np.array([[0.0, 1], [-1, 0]]), k) for k in range(4)])
_LOGISTIC = 0.85  # tanh of this many standard deviations is close to the normal curve's integral


@dataclass(frozen=True)
class Squares:
    """Centres on the table. The columns of each of `axes` are one cell to the tag's right, and one cell down it."""

    centres: Array
    axes: Array

    @classmethod
    def facing(cls, centres: Array, headings: Array, cell: float | Array) -> "Squares":
        """With each top edge towards a heading in radians."""
        cos, sin = np.cos(headings) * cell, np.sin(headings) * cell
        return cls(centres, np.array([[sin, -cos], [-cos, -sin]]).transpose(2, 0, 1))

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, which: Flags | Indices | slice) -> "Squares":
        return Squares(self.centres[which], self.axes[which])

    @property
    def cell(self) -> Array:
        return np.asarray(np.sqrt(np.abs(np.linalg.det(self.axes))))

    @property
    def skew(self) -> Array:
        """How far from square each is: 0 for a square, 0.1 for sides that differ by a fifth."""
        (a, b), (c, d) = self.axes.transpose(1, 2, 0)
        return np.asarray(np.hypot(a + d, b - c) / np.hypot(a - d, b + c))

    def nudged(self, steps: Floats) -> "Squares":
        """Moved right and down in cells, then grown, turned, stretched and sheared."""
        grow, turn, stretch, shear = steps[:, 2:].T
        change = np.array([[1 + grow + stretch, shear - turn], [shear + turn, 1 + grow - stretch]]).transpose(2, 0, 1)
        return Squares(self.centres + (self.axes @ steps[:, :2, None])[..., 0], self.axes @ change)

    def squared(self) -> "Squares":
        """With the skew taken out."""
        (a, b), (c, d) = self.axes.transpose(1, 2, 0)
        return Squares.facing(self.centres, np.arctan2(a - d, -c - b), self.cell)

    def turned(self, quarters: Indices) -> "Squares":
        """So that cells which showed turned anticlockwise by these quarters show upright."""
        return Squares(self.centres, self.axes @ _QUARTER_TURNS[quarters])


@lru_cache(maxsize=64)
def spots(cells: int, fine: int = 1) -> tuple[float, ...]:
    """Where a tag and its margin are sampled, in cells from its middle: twice a cell, times `fine`."""
    count = 2 * fine * (cells + 2)
    return tuple(((np.arange(count) + 0.5) / count - 0.5) * (cells + 2))


def cut_out(grey: Picture, camera: Camera, squares: Squares, cells: int, pixels_a_cell: float, shaded: bool) -> Floats:
    """The light at each square's `spots`, flattened, with no mean and unit spread.

    If they may be `shaded`, the light on each is evened out by that on its own white margin.
    """
    fine, side = min(math.ceil(pixels_a_cell / 2.8), 6), len(spots(cells))
    x, y = square_pixels(camera, squares.centres, squares.axes, spots(cells, fine))
    light = cv2.LUT(sample_bytes(grey, x, y).reshape(len(x), -1), _LIGHT).reshape(-1, side * fine)
    patches = cv2.resize(light, (side, side * len(squares)), interpolation=cv2.INTER_AREA).reshape(len(squares), -1)
    if shaded:
        patches = patches / (patches @ _light_from_margin(cells) + 1e-5)
    return normalised(np.asarray(patches, np.float32)) * np.float32(side)


def is_unevenly_lit(grey: Picture, camera: Camera, squares: Squares, cells: int) -> Flags:
    """Whether one side of each square's margin is much brighter than another."""
    rim = cells / 2 + 0.4
    around = sample_bytes(grey, *square_pixels(camera, squares.centres, squares.axes, tuple(np.linspace(-rim, rim, 9))))
    sides = np.stack([np.rot90(around, turn, axes=(1, 2))[:, 0].mean(axis=1) for turn in range(4)])
    return np.asarray(sides.max(axis=0) > 1.15 * sides.min(axis=0))


def normalised(rows: Floats) -> Floats:
    """Each with no mean and a length of 1."""
    rows = rows - (rows @ np.full(rows.shape[-1], 1 / rows.shape[-1], np.float32))[..., None]
    return np.asarray(rows / np.sqrt(np.einsum("...i,...i", rows, rows) + np.float32(1e-12))[..., None])


@lru_cache(maxsize=4)
def _light_from_margin(cells: int) -> Floats:
    x, y = (axis.ravel() for axis in np.meshgrid(spots(cells), spots(cells)))
    margin = np.maximum(np.abs(x), np.abs(y)) > cells / 2
    weights = margin[:, None] / (np.subtract.outer(x, x) ** 2 + np.subtract.outer(y, y) ** 2 + 1.5) ** 2
    return np.asarray(weights / weights.sum(axis=0), np.float32)


@lru_cache(maxsize=4)
def trust(cells: int) -> Floats:
    """The outermost samples count for little: they catch the background, and margins are cut unevenly."""
    along = np.where(np.abs(spots(cells)) > cells / 2 + 0.5, 0.25, 1.0)
    return np.asarray(np.minimum.outer(along, along).ravel(), np.float32)


class Brush:
    """Draws cells as a lens would blur them, with one blur (in cells) for each tag or one for all."""

    def __init__(self, cells: int, blur: Array) -> None:
        edges = np.arange(cells + 3) - (cells + 2) / 2
        past = ((np.array(spots(cells))[:, None] - edges) * _LOGISTIC / blur[:, None, None]).astype(np.float32)
        level = np.tanh(past)
        slope = (1 - level * level) / 2
        # For each spot and each cell along one axis: its share, and how that changes with place and with log blur.
        self.share = -np.diff(level) / 2
        self.slope = -np.diff(slope * (_LOGISTIC / blur[:, None, None]).astype(np.float32))
        self.softening = np.diff(slope * past)
        grid = np.array(spots(cells), np.float32)
        self._right, self._down = np.tile(grid, len(grid)), np.repeat(grid, len(grid))

    def draw(self, cells: Floats, down: Floats | None = None, right: Floats | None = None) -> Floats:
        down, right = (self.share if way is None else way for way in (down, right))
        drawn = down @ cells @ right.transpose(0, 2, 1)
        return np.asarray(drawn.reshape(len(drawn), -1))

    def changes(self, cells: Floats) -> list[Floats]:
        """How the drawing changes with each step of `Squares.nudged`."""
        dx, dy = -self.draw(cells, right=self.slope), -self.draw(cells, down=self.slope)
        x, y = self._right, self._down
        return [dx, dy, dx * x + dy * y, dy * x - dx * y, dx * x - dy * y, dx * y + dy * x]


def with_surround(bits: Floats) -> Floats:
    """Bits inside their black ring and white margin."""
    whole = np.ones((len(bits), bits.shape[1] + 4, bits.shape[2] + 4), np.float32)
    whole[:, 1:-1, 1:-1] = 0
    whole[:, 2:-2, 2:-2] = bits
    return whole
