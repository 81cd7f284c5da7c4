"""The search for black rings in white margins, at about one size and any angle.

It looks at the edge between ring and margin, and not at the paper's own, which is wherever the scissors went.
"""

import itertools
import math
from functools import lru_cache

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Flags, Floats, Picture
from vision.overhead import Overhead, Region, sample
from vision.tags.patches import Squares

_PER_CELL = 1.7  # samples: fewer lose small tags, more only cost time
_TILE = 1500  # samples a side, to bound memory
_MARGIN, _RING = 0.22, -0.65  # where each is looked for, in cells outside the black square
_LEAST_RESPONSE = 0.42
_LEAST_BOLD_RESPONSE = 0.22
_BOLD = 0.2  # the spread of the grey levels over their mean: about 0.3 for ink on paper
_LEAST_EVENNESS = 1.4  # the step from ring to margin, over how much it varies around the ring
_CLEAR_EVENNESS = 1.7
_LEAST_STRENGTH = 0.1  # evenness times the step, so a faint ring must be the more even
_LEAST_BOLD_STRENGTH = 0.22  # higher, as fitting its sides flatters a ring
_FAINTEST = 3.0  # grey levels of contrast
_MOST_A_TILE = 4000
# How far each side is sought from where a level tag of the very size would have it, in cells, and at what slopes.
_SIDE_SHIFTS = np.linspace(-1.5, 0.9, 17)
_NEAR_SHIFT = 0.95  # any further in, a row of white bits can pass for a thin margin
_SIDE_SLOPES = np.linspace(-0.24, 0.24, 7)
_ACROSS_SIDE = np.linspace(-2.6, 1.65, 18)  # cells outside the black square


def find_rings(grey: Picture, camera: Camera, region: Region, cell: float, cells: int) -> Squares:
    """Each likely ring of so many cells, each about `cell` wide. They may be any quarter turn out."""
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
    return Squares.joined(found)


def _find_in_tile(grey: Picture, overhead: Overhead, cells: int) -> Squares:
    rectified = overhead.rectify(grey)
    # A square repeats every quarter turn, so three steerable filters give its best response, and its angle.
    even, cos, sin = (cv2.filter2D(rectified, -1, kernel) for kernel in _steerable_kernels(cells))
    box = (round(_PER_CELL * (cells + 1)) | 1,) * 2
    mean = cv2.blur(rectified, box)
    deviation = cv2.sqrt(np.maximum(cv2.blur(rectified * rectified, box) - mean * mean, _FAINTEST**2))
    response = (even + cv2.magnitude(cos, sin)) / deviation
    # Non-maximum suppression.
    peaks = (response >= cv2.dilate(response, np.ones((5, 5), np.uint8))) & (response > _LEAST_BOLD_RESPONSE)
    rim = box[0] // 2
    rows, columns = np.nonzero(peaks[rim:-rim, rim:-rim])
    rows, columns = rows + rim, columns + rim
    # A mat is full of faint blots, so only what is as bold as print is given the benefit of the doubt.
    heights, bold = response[rows, columns], deviation[rows, columns] > _BOLD * mean[rows, columns]
    likely = np.flatnonzero(bold | (heights > _LEAST_RESPONSE))
    best = likely[np.argsort(-heights[likely])[:_MOST_A_TILE]]
    rows, columns, bold = rows[best], columns[best], bold[best]
    if not len(rows):
        return Squares.none()

    def subpixel_offset(dx: int, dy: int) -> Array:
        """From each peak to the top of the parabola through it and its two neighbours."""
        before, here, after = (response[rows + k * dy, columns + k * dx] for k in (-1, 0, 1))
        return np.asarray((after - before) / np.maximum(2 * (2 * here - before - after), 1e-6), float)

    centres = np.column_stack([columns + subpixel_offset(1, 0), rows + subpixel_offset(0, 1)])
    angles = np.arctan2(sin[rows, columns], cos[rows, columns]).astype(float) / 4
    rings = Squares.joined(
        [
            _bold_rings(rectified, centres[bold], angles[bold], cells),
            _faint_rings(rectified, centres[~bold], angles[~bold], cells),
        ]
    )
    return Squares(overhead.to_table(rings.centres), rings.axes * overhead.step)


def _faint_rings(rectified: Floats, centres: Array, angles: Array, cells: int) -> Squares:
    """The rings that lie just as the filters say."""
    if not len(centres):
        return Squares.none()
    squares = Squares.facing(centres, angles, _PER_CELL)
    return squares[_strengths(rectified, squares, cells) > _LEAST_STRENGTH]


def _bold_rings(rectified: Floats, centres: Array, angles: Array, cells: int) -> Squares:
    """The rings at or near these centres. Each side is found by itself, since a tilted tag shows skewed."""
    if not len(centres):
        return Squares.none()
    squares = Squares.facing(centres, angles, _PER_CELL)
    points, to_steps = _side_search(cells)
    # In logarithms a shadow leaves a step alone. A little is added so that noise in the black counts for less.
    levels = np.log(_levels(rectified, squares, points) + 10).reshape(4 * len(squares), -1)
    steps = (levels @ to_steps).reshape(-1, len(_SIDE_SHIFTS), len(_SIDE_SLOPES))
    is_near = np.abs(_SIDE_SHIFTS)[:, None] < _NEAR_SHIFT
    fits = Squares.joined([_on_best_sides(squares, each, cells) for each in (steps * is_near, steps)])
    near, far = (_strengths(rectified, fits, cells) > _LEAST_BOLD_STRENGTH).reshape(2, -1)
    return fits[np.concatenate([near, far & ~near])]


def _on_best_sides(squares: Squares, steps: Floats, cells: int) -> Squares:
    """Parallelograms in place of the squares, from the `steps` over lines near each side, by shift and by slope."""
    shift, slope = np.divmod(steps.reshape(len(steps), -1).argmax(axis=1), len(_SIDE_SLOPES))
    (right, below, left, above), slopes = _SIDE_SHIFTS[shift].reshape(-1, 4).T, _SIDE_SLOPES[slope].reshape(-1, 4).T
    lean, dip = (slopes[0] + slopes[2]) / 2, -(slopes[1] + slopes[3]) / 2
    change = np.array([[1 + (right + left) / cells, lean], [dip, 1 + (below + above) / cells]]).transpose(2, 0, 1)
    moves = np.column_stack([right - left, below - above])[..., None] / 2
    return Squares(squares.centres + (squares.axes @ moves)[..., 0], squares.axes @ change)


@lru_cache(maxsize=4)
def _side_search(cells: int) -> tuple[Array, Floats]:
    """Points across each side in turn, and the matrix from one side's levels to the step over each line tried."""
    along = np.arange(cells - 1) - (cells - 2) / 2
    side = (cells / 2 + _ACROSS_SIDE + 1j * along[:, None]).ravel()
    around = np.concatenate([side * 1j**turn for turn in range(4)])
    lines = (_SIDE_SHIFTS[:, None, None] + _SIDE_SLOPES[:, None] * along).reshape(-1, len(along), 1)
    spacing = _ACROSS_SIDE[1] - _ACROSS_SIDE[0]
    margin, ring = (np.maximum(1 - np.abs(lines + band - _ACROSS_SIDE) / spacing, 0) for band in (_MARGIN, _RING))
    return np.array([around.real, around.imag]), (margin - ring).reshape(len(lines), -1).T.astype(np.float32)


def _strengths(rectified: Floats, squares: Squares, cells: int) -> Floats:
    """How much lighter each margin is than its ring, times how evenly so. It is 0 if too uneven."""
    steps = _steps(_levels(rectified, squares, _ring_points(cells)))
    evenness = steps.mean(axis=1) / (steps.std(axis=1) + 1e-6)
    return np.asarray(steps.mean(axis=1) * evenness * (evenness > _LEAST_EVENNESS))


def _levels(rectified: Floats, squares: Squares, points: Array) -> Floats:
    """The grey level at these points of each square. The squares are measured in samples, and the points in cells."""
    at = squares.axes.astype(np.float32) @ points.astype(np.float32) + squares.centres.astype(np.float32)[..., None]
    return sample(rectified, at[:, 0], at[:, 1])


def has_even_ring(grey: Picture, camera: Camera, squares: Squares, cells: int) -> Flags:
    """Whether the margin of each square outshines its ring about as much all the way round, whatever the light."""
    points = squares.centres[:, None] + (squares.axes @ _ring_points(cells)).transpose(0, 2, 1)
    pixels = camera.to_pixels(points).astype(np.float32)
    steps = _steps(sample(grey, pixels[..., 0], pixels[..., 1]))
    return np.asarray(steps.mean(axis=1) > _CLEAR_EVENNESS * steps.std(axis=1))


def _steps(levels: Floats) -> Floats:
    """From the grey levels at `_ring_points`, each step up to the margin. As a ratio, a shadow leaves it alone."""
    margin, ring = np.split(levels, 2, axis=-1)
    return np.asarray((margin - ring) / (margin + ring + 1))


@lru_cache(maxsize=4)
def _ring_points(cells: int) -> Array:
    """Rows of x and y, in cells: points all round the margin, and then the ring's point beside each."""
    along = np.arange(cells - 1) - (cells - 2) / 2
    side = cells / 2 + np.array([[_MARGIN], [_RING]]) + 1j * along
    around = np.hstack([side * 1j**turn for turn in range(4)]).ravel()
    return np.array([around.real, around.imag])


@lru_cache(maxsize=4)
def _steerable_kernels(cells: int) -> list[Floats]:
    """A ring's matched filter as three harmonics of its angle: the mean, and the cosine and sine of four times it."""
    reach = math.ceil((cells / 2 + 0.5) * math.sqrt(2) * _PER_CELL)
    x, y = np.meshgrid(*[np.arange(-reach, reach + 1) / _PER_CELL] * 2)
    angles = np.linspace(0, np.pi / 2, 24, endpoint=False)
    turned = (x + 1j * y) * np.exp(-1j * angles)[:, None, None]
    out = np.maximum(np.abs(turned.real), np.abs(turned.imag)) - cells / 2
    margin, ring = (np.exp(-((out - middle) ** 2) / 0.1) for middle in (_MARGIN, _RING))
    kernels = margin / margin.sum(axis=(1, 2), keepdims=True) - ring / ring.sum(axis=(1, 2), keepdims=True)
    harmonics = (np.ones(len(angles)), 2 * np.cos(4 * angles), 2 * np.sin(4 * angles))
    return [(np.tensordot(weights, kernels, 1) / len(angles) / 2).astype(np.float32) for weights in harmonics]
