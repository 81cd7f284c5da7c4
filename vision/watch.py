"""The quick check, every frame, that each known tag still looks as it did and has not shifted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera
from vision.frames import Flags, Floats, Picture
from vision.overhead import sample, square_pixels
from vision.reader import Reading, squares_of

_STEADY_LIKENESS = 0.8
_SIMILAR_LIKENESS = 0.45
_STEADY_PIXELS = 0.8


@dataclass(frozen=True, eq=False)
class Look:
    """A tag's samples when it was read, and three rows that turn new samples into its shift and turn in pixels."""

    samples: Floats
    gauges: Floats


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


def _normal(samples: Floats) -> Floats:
    samples = samples - samples.mean(axis=-1, keepdims=True)
    return np.asarray(samples / np.sqrt((samples * samples).sum(axis=-1, keepdims=True) + 1e-6))


def remember(grey: Picture, camera: Camera, readings: Sequence[Reading], cells: int) -> list[Look]:
    if not readings:
        return []
    x, y = _grid(camera, readings, cells)
    samples = _normal(sample(grey, x, y))
    dx = (_normal(sample(grey, x + 1, y)) - _normal(sample(grey, x - 1, y))) / 2
    dy = (_normal(sample(grey, x, y + 1)) - _normal(sample(grey, x, y - 1))) / 2
    x, y = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    terms = np.stack([dx, dy, (dy * x - dx * y) / np.hypot(x, y).mean(axis=1, keepdims=True), samples], axis=1)
    gauges = np.linalg.solve(terms @ terms.transpose(0, 2, 1) + 1e-6 * np.eye(4), terms)[:, :3].astype(np.float32)
    return [Look(*look) for look in zip(samples, gauges, strict=True)]


class Watch:
    def __init__(self, camera: Camera, readings: Sequence[Reading], looks: Sequence[Look], cells: int) -> None:
        self._x, self._y = _grid(camera, readings, cells)
        self._rows = np.array([np.vstack([look.samples, look.gauges]) for look in looks])

    def check(self, grey: Picture) -> Check:
        samples = _normal(sample(grey, self._x, self._y))
        answers = (self._rows @ samples[..., None])[..., 0]
        likeness, shift = answers[:, 0], np.linalg.norm(answers[:, 1:], axis=1)
        return Check((likeness > _STEADY_LIKENESS) & (shift < _STEADY_PIXELS), likeness > _SIMILAR_LIKENESS, samples)


def partly_there(look: Look, samples: Floats) -> bool:
    """Whether some half of the tag looks as it did."""
    side = round(len(samples) ** 0.5)
    then, now = look.samples.reshape(side, side), samples.reshape(side, side)
    halves = (
        (np.rot90(then, turn)[: side // 2].ravel(), np.rot90(now, turn)[: side // 2].ravel()) for turn in range(4)
    )
    return any(_normal(a) @ _normal(b) > 0.9 for a, b in halves)
