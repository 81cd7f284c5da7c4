"""The search for black rings in white margins, at one known size and any angle."""

import itertools
import math
from functools import lru_cache

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Floats, Picture
from vision.overhead import Overhead, Region, sample

_PER_CELL = 1.7  # samples: fewer lose small tags, more only cost time
_TILE = 1500  # samples a side, to bound memory
_LEAST_RESPONSE = 0.3
_LEAST_CORRELATION = 0.6
_FAINTEST = 3.0  # grey levels of contrast
_MOST_A_TILE = 4000


def find_rings(grey: Picture, camera: Camera, region: Region, cell: float, cells: int) -> tuple[Array, Array]:
    """The centre and angle (radians, to a quarter turn) of each likely ring of so many cells, each `cell` wide."""
    step = cell / _PER_CELL
    across, along = (
        np.linspace(low, high, math.ceil((high - low) / (step * _TILE)) + 1)
        for low, high in ((region.left, region.right), (region.near, region.far))
    )
    found = [
        _find_in_tile(grey, Overhead(camera, Region(left, near, right, far).grown(cell * cells), step), cells)
        for left, right in itertools.pairwise(across)
        for near, far in itertools.pairwise(along)
    ]
    return np.concatenate([centres for centres, _ in found]), np.concatenate([angles for _, angles in found])


def _find_in_tile(grey: Picture, overhead: Overhead, cells: int) -> tuple[Array, Array]:
    rectified = overhead.rectify(grey)
    # A square repeats every quarter turn, so three steerable filters give its best response, and its angle.
    even, cos, sin = (cv2.filter2D(rectified, -1, kernel) for kernel in _steerable_kernels(cells))
    box = (round(_PER_CELL * (cells + 1)) | 1,) * 2
    mean = cv2.blur(rectified, box)
    deviation = cv2.sqrt(np.maximum(cv2.blur(rectified * rectified, box) - mean * mean, _FAINTEST**2))
    response = (even + cv2.magnitude(cos, sin)) / deviation
    # Non-maximum suppression.
    peaks = (response >= cv2.dilate(response, np.ones((5, 5), np.uint8))) & (response > _LEAST_RESPONSE)
    rim = box[0] // 2
    rows, columns = np.nonzero(peaks[rim:-rim, rim:-rim])
    best = np.argsort(-response[rows + rim, columns + rim])[:_MOST_A_TILE]
    rows, columns = rows[best] + rim, columns[best] + rim
    if not len(rows):
        return np.zeros((0, 2)), np.zeros(0)

    def subpixel_offset(dx: int, dy: int) -> Array:
        """From each peak to the top of the parabola through it and its two neighbours."""
        before, here, after = (response[rows + k * dy, columns + k * dx] for k in (-1, 0, 1))
        return np.asarray((after - before) / np.maximum(2 * (2 * here - before - after), 1e-6), float)

    centres = np.column_stack([columns + subpixel_offset(1, 0), rows + subpixel_offset(0, 1)])
    angles = np.arctan2(sin[rows, columns], cos[rows, columns]).astype(float) / 4
    ring_like = _ring_correlation(rectified, centres, angles, cells) > _LEAST_CORRELATION
    return overhead.to_table(centres[ring_like]), angles[ring_like]


def _ring_correlation(rectified: Floats, centres: Array, angles: Array, cells: int) -> Array:
    """The normalised cross-correlation of each ring's middle and its margin's middle with black and white."""
    along = np.arange(cells - 1) - (cells - 1) / 2
    side = np.concatenate([(cells - 1) / 2 + 1j * along, cells / 2 + 0.45 + 1j * (along + 0.5)])
    offsets = np.concatenate([side * 1j**turn for turn in range(4)]) * _PER_CELL
    white = np.tile(np.repeat([-1.0, 1.0], cells - 1), 4)
    at = (centres[:, 0] + 1j * centres[:, 1])[:, None] + np.exp(1j * angles)[:, None] * offsets
    values = sample(rectified, at.real.astype(np.float32), at.imag.astype(np.float32))
    return np.asarray(values @ white / len(white) / np.maximum(values.std(axis=1), 1.0))


@lru_cache(maxsize=4)
def _steerable_kernels(cells: int) -> list[Floats]:
    """A ring's matched filter as three harmonics of its angle: the mean, and the cosine and sine of four times it."""
    reach = math.ceil((cells / 2 + 0.5) * math.sqrt(2) * _PER_CELL)
    x, y = np.meshgrid(*[np.arange(-reach, reach + 1) / _PER_CELL] * 2)
    angles = np.linspace(0, np.pi / 2, 24, endpoint=False)
    turned = (x + 1j * y) * np.exp(-1j * angles)[:, None, None]
    out = np.maximum(np.abs(turned.real), np.abs(turned.imag)) - cells / 2
    margin, ring = (np.exp(-((out - middle) ** 2) / 0.2) for middle in (0.45, -0.5))
    kernels = margin / margin.sum(axis=(1, 2), keepdims=True) - ring / ring.sum(axis=(1, 2), keepdims=True)
    harmonics = (np.ones(len(angles)), 2 * np.cos(4 * angles), 2 * np.sin(4 * angles))
    return [(np.tensordot(weights, kernels, 1) / len(angles) / 2).astype(np.float32) for weights in harmonics]
