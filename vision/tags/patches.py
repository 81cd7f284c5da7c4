"""Possible tags cut out of a picture, and the blurred drawings that they are compared with."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Flags, Floats, Indices, Picture
from vision.overhead import sample_bytes, square_pixels
from vision.tags.shade import evened

# A lens blurs light, not grey levels. Undoing the camera's gamma keeps white from seeming to spread.
_LINEAR_LIGHT = ((np.arange(256) / 255) ** 2.2).astype(np.float32)
_QUARTER_TURNS = np.array([np.linalg.matrix_power(np.array([[0.0, 1], [-1, 0]]), k) for k in range(4)])
_KEPT_MARGIN = 0.4  # cells: the rest of the margin may have been cut away
_LOGISTIC = 0.85  # tanh of this many standard deviations is close to the normal curve's integral


@dataclass(frozen=True)
class Squares:
    """A batch of squares on the table's plane, where tags may lie.

    The columns of each of `axes` are one cell to the tag's right, and one cell down it.
    """

    centres: Array
    axes: Array

    @classmethod
    def facing(cls, centres: Array, headings: Array, cell: float | Array) -> "Squares":
        """Squares with each top edge towards a heading in radians."""
        cos, sin = np.cos(headings) * cell, np.sin(headings) * cell
        return cls(centres, np.array([[sin, -cos], [-cos, -sin]]).transpose(2, 0, 1))

    @classmethod
    def none(cls) -> "Squares":
        return cls(np.zeros((0, 2)), np.zeros((0, 2, 2)))

    @classmethod
    def joined(cls, batches: Sequence["Squares"]) -> "Squares":
        return cls(np.concatenate([each.centres for each in batches]), np.concatenate([each.axes for each in batches]))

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

    def warped(self, steps: Floats) -> "Squares":
        """The squares after an affine step: moved right and down in cells, grown, turned, stretched and sheared."""
        grow, turn, stretch, shear = steps[:, 2:].T
        change = np.array([[1 + grow + stretch, shear - turn], [shear + turn, 1 + grow - stretch]]).transpose(2, 0, 1)
        return Squares(self.centres + (self.axes @ steps[:, :2, None])[..., 0], self.axes @ change)

    def squared(self) -> "Squares":
        """The squares with their skew taken out."""
        (a, b), (c, d) = self.axes.transpose(1, 2, 0)
        return Squares.facing(self.centres, np.arctan2(a - d, -c - b), self.cell)

    def turned(self, quarters: Indices) -> "Squares":
        """The squares turned so that cells which showed turned anticlockwise by these quarters show upright."""
        return Squares(self.centres, self.axes @ _QUARTER_TURNS[quarters])


@lru_cache(maxsize=64)
def sample_offsets(cells: int, oversampling: int = 1) -> tuple[float, ...]:
    """Where a tag and its margin are sampled, in cells from its middle: twice a cell, times `oversampling`."""
    count = 2 * oversampling * (cells + 2)
    return tuple(((np.arange(count) + 0.5) / count - 0.5) * (cells + 2))


def extract_patches(
    grey: Picture, camera: Camera, squares: Squares, cells: int, pixels_a_cell: float, shaded: bool
) -> Floats:
    """The light at each square's `sample_offsets`, flattened, with no mean and unit spread.

    If they may be `shaded`, the light on each is evened out by that on its own white margin.
    """
    oversampling = min(math.ceil(pixels_a_cell / 2.8), 6)
    side = len(sample_offsets(cells))
    x, y = square_pixels(camera, squares.centres, squares.axes, sample_offsets(cells, oversampling))
    light = cv2.LUT(sample_bytes(grey, x, y).reshape(len(x), -1), _LINEAR_LIGHT).reshape(-1, side * oversampling)
    patches = cv2.resize(light, (side, side * len(squares)), interpolation=cv2.INTER_AREA).reshape(len(squares), -1)
    if shaded:
        patches = evened(np.asarray(patches, np.float32), sample_offsets(cells), cells)
    return normalised(np.asarray(patches, np.float32)) * np.float32(side)


def is_unevenly_lit(grey: Picture, camera: Camera, squares: Squares, cells: int) -> Flags:
    """Whether one side of each square's margin is much brighter than another."""
    rim = cells / 2 + 0.4
    x, y = square_pixels(camera, squares.centres, squares.axes, tuple(np.linspace(-rim, rim, 9)))
    around = sample_bytes(grey, x, y)
    sides = np.stack([np.rot90(around, turn, axes=(1, 2))[:, 0].mean(axis=1) for turn in range(4)])
    return np.asarray(sides.max(axis=0) > 1.15 * sides.min(axis=0))


def normalised(rows: Floats) -> Floats:
    """Each row with no mean and a length of 1, so that dot products are normalised cross-correlations."""
    rows = rows - (rows @ np.full(rows.shape[-1], 1 / rows.shape[-1], np.float32))[..., None]
    return np.asarray(rows / np.sqrt(np.einsum("...i,...i", rows, rows) + np.float32(1e-12))[..., None])


@lru_cache(maxsize=4)
def sample_weights(cells: int) -> Floats:
    """How much each sample counts in a fit.

    The outermost count for little: they catch the background, and margins are cut unevenly.
    """
    along = np.where(np.abs(sample_offsets(cells)) > cells / 2 + 0.5, 0.25, 1.0)
    return np.asarray(np.minimum.outer(along, along).ravel(), np.float32)


class TagRenderer:
    """Draws tags as a lens would blur them, with one blur (in cells) for each tag or one for all.

    The blur is separable, so a drawing is one matrix down, the cells, and one matrix across. For each sample and cell
    along an axis, `coverage` is the cell's share of the sample, `by_shift` its derivative by position, and `by_blur`
    its derivative by the blur's logarithm. Its cells are those of `with_split_margin`.
    """

    def __init__(self, cells: int, blur: Array) -> None:
        margin = cells / 2 + np.array([_KEPT_MARGIN, 1])
        edges = np.concatenate([-margin[::-1], np.arange(cells + 1) - cells / 2, margin])
        offsets = np.array(sample_offsets(cells))
        past_edge = ((offsets[:, None] - edges) * _LOGISTIC / blur[:, None, None]).astype(np.float32)
        level = np.tanh(past_edge)
        slope = (1 - level * level) / 2
        self.coverage = -np.diff(level) / 2
        self.by_shift = -np.diff(slope * (_LOGISTIC / blur[:, None, None]).astype(np.float32))
        self.by_blur = np.diff(slope * past_edge)
        grid = offsets.astype(np.float32)
        self._right, self._down = np.tile(grid, len(grid)), np.repeat(grid, len(grid))

    def draw(self, cells: Floats, down: Floats | None = None, right: Floats | None = None) -> Floats:
        """Each tag's samples, flattened. A derivative may stand in for `coverage`, `down` or to the `right`."""
        down = self.coverage if down is None else down
        right = self.coverage if right is None else right
        drawn = down @ cells @ right.transpose(0, 2, 1)
        return np.asarray(drawn.reshape(len(drawn), -1))

    def draw_parts(self, parts: Floats) -> Floats:
        """Several drawings for each tag, by tag, part and sample."""
        drawn = self.coverage[:, None] @ parts @ self.coverage.transpose(0, 2, 1)[:, None]
        return np.asarray(drawn.reshape(*drawn.shape[:2], -1))

    def warp_derivatives(self, cells: Floats) -> list[Floats]:
        """The drawing's derivative by each of the six steps of `Squares.warped`."""
        dx, dy = -self.draw(cells, right=self.by_shift), -self.draw(cells, down=self.by_shift)
        x, y = self._right, self._down
        return [dx, dy, dx * x + dy * y, dy * x - dx * y, dx * x - dy * y, dx * y + dy * x]

    def blur_derivative(self, cells: Floats) -> Floats:
        return self.draw(cells, down=self.by_blur) + self.draw(cells, right=self.by_blur)


def with_border(bits: Floats) -> Floats:
    """Bits inside their black ring and white margin."""
    whole = np.ones((len(bits), bits.shape[1] + 4, bits.shape[2] + 4), np.float32)
    whole[:, 1:-1, 1:-1] = 0
    whole[:, 2:-2, 2:-2] = bits
    return whole


def with_split_margin(bits: Floats) -> Floats:
    """Bits inside their ring and their margin, which is in two bands: the inner, and the outer that may be cut."""
    whole = np.ones((len(bits), bits.shape[1] + 6, bits.shape[2] + 6), np.float32)
    whole[:, 1:-1, 1:-1] = with_border(bits)
    return whole


@lru_cache(maxsize=4)
def paper_parts(cells: int) -> Floats:
    """The outer band of each side of the margin, and then the whole paper, as in `with_split_margin`."""
    side = np.zeros((cells + 4, cells + 4), np.float32)
    side[0] = 1
    side[0, [0, -1]] = 0.5
    return np.array([*(np.rot90(side, turn) for turn in range(4)), np.ones_like(side)])
