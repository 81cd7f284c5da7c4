"""The quick check, every frame, that each known tag still looks as it did and has not shifted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera
from vision.frames import Flags, Floats, Picture
from vision.overhead import sample, square_pixels
from vision.tags.patches import normalised
from vision.tags.reader import Reading, squares_of

_STEADY_LIKENESS = 0.8
_SIMILAR_LIKENESS = 0.45
_STEADY_PIXELS = 0.8


@dataclass(frozen=True, eq=False)
class Look:
    """Where a tag is sampled. The first of `rows` is how it looked, and the rest turn samples into shift and turn."""

    x: Floats
    y: Floats
    rows: Floats
    least_likeness: float
    most_shift: float


@dataclass(frozen=True)
class Check:
    """A tag that is `similar` but not `steady` may have shifted a little, or be partly covered."""

    steady: Flags
    similar: Flags
    samples: Floats


def _grid(camera: Camera, readings: Sequence[Reading], cells: int) -> tuple[Floats, Floats]:
    # Every other sample lies on a cell's edge, where a shift shows most.
    squares = squares_of(readings)
    x, y = square_pixels(camera, squares.centres, squares.axes, tuple(np.arange(-cells - 1, cells + 2) / 2))
    return x.reshape(len(x), -1), y.reshape(len(y), -1)


def remember(grey: Picture, camera: Camera, readings: Sequence[Reading], cells: int) -> list[Look]:
    if not readings:
        return []
    x, y = _grid(camera, readings, cells)
    samples = normalised(sample(grey, x, y))
    right, left, down, up = (normalised(sample(grey, x + i, y + j)) for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    dx, dy = (right - left) / 2, (down - up) / 2
    u, v = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    terms = np.stack([dx, dy, (dy * u - dx * v) / np.hypot(u, v).mean(axis=1, keepdims=True), samples], axis=1)
    gauges = np.linalg.solve(terms @ terms.transpose(0, 2, 1) + 1e-6 * np.eye(4), terms)[:, :3].astype(np.float32)
    # A noisy tag, which fitted its drawing poorly or differs from pixel to pixel, will match its own look poorly too.
    speckle = ((samples - (right + left + down + up) / 4) ** 2).sum(axis=1)
    clean = np.minimum(np.array([reading.fit for reading in readings]) ** 2, 1 - np.minimum(1.5 * speckle, 0.9))
    wobble = np.sqrt(2 * (1 - clean) / samples.shape[1] * (gauges**2).sum(axis=(1, 2)))
    limits = np.maximum(_STEADY_LIKENESS * clean**1.5, 0.3).tolist(), np.hypot(_STEADY_PIXELS, 4 * wobble).tolist()
    return list(map(Look, x, y, np.concatenate([samples[:, None], gauges], axis=1), *limits))


class Watch:
    def __init__(self, looks: Sequence[Look]) -> None:
        self._x, self._y, self._rows = (np.array([getattr(look, key) for look in looks]) for key in ("x", "y", "rows"))
        self._least_likeness, self._most_shift = np.array([(look.least_likeness, look.most_shift) for look in looks]).T

    def check(self, grey: Picture) -> Check:
        samples = normalised(sample(grey, self._x, self._y))
        answers = (self._rows @ samples[..., None])[..., 0]
        likeness, shift = answers[:, 0], np.sqrt(np.einsum("ij,ij->i", answers[:, 1:], answers[:, 1:]))
        return Check(
            (likeness > self._least_likeness) & (shift < self._most_shift), likeness > _SIMILAR_LIKENESS, samples
        )


def partly_there(look: Look, samples: Floats) -> bool:
    """Whether some half of the tag looks as it did."""
    side = round(len(samples) ** 0.5)
    then, now = look.rows[0].reshape(side, side), samples.reshape(side, side)
    half = side // 2
    old, new = (
        normalised(np.array([a[:half], a[-half:], a.T[:half], a.T[-half:]]).reshape(4, -1)) for a in (then, now)
    )
    return bool(((old * new).sum(axis=1) > 0.9).any())
