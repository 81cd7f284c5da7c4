"""Template matching: the quick check, every frame, that each known tag looks as it did and has not shifted.

Its look is judged by normalised cross-correlation, and its shift by one Lucas-Kanade step.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera
from vision.frames import Flags, Floats, Picture
from vision.overhead import sample, square_pixels
from vision.tags.patches import normalised
from vision.tags.reader import TagReading, squares_of

_STEADY_CORRELATION = 0.8
_SIMILAR_CORRELATION = 0.45
_STEADY_PIXELS = 0.8
_STEADY_GROWTH = 0.025  # of its size, which is all that shows of a climb right under the camera


@dataclass(frozen=True, eq=False)
class Template:
    """How a tag looked at the pixels `x` and `y`, and the limits within which it counts as steady.

    The first of `filters` is its normalised samples. The next three turn new samples into its shift and turn, and
    the last into its growth, scaled to share their limit.
    """

    x: Floats
    y: Floats
    filters: Floats
    least_correlation: float
    most_shift: float

    def half_matches(self, samples: Floats) -> bool:
        """Whether some half of the tag looks as it did, or the whole of it nearly so, as when it has blurred."""
        correlations = (_halves(self.filters[0]) * _halves(samples)).sum(axis=1)
        return bool((correlations > 0.9).any() or self.filters[0] @ samples > self.least_correlation)


@dataclass(frozen=True)
class TemplateMatches:
    """How each template matches one frame. One that is `similar` but not `steady` has shifted, or is partly covered."""

    steady: Flags
    similar: Flags
    samples: Floats


class TemplateMatcher:
    """Matches many templates at once, each at its own place."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self._x = np.array([template.x for template in templates])
        self._y = np.array([template.y for template in templates])
        self._filters = np.array([template.filters for template in templates])
        self._least_correlation = np.array([template.least_correlation for template in templates])
        self._most_shift = np.array([template.most_shift for template in templates])

    def match(self, grey: Picture) -> TemplateMatches:
        samples = normalised(sample(grey, self._x, self._y))
        responses = (self._filters @ samples[..., None])[..., 0]
        correlation, motion = responses[:, 0], responses[:, 1:]
        shift = np.sqrt(np.einsum("ij,ij->i", motion, motion))
        steady = (correlation > self._least_correlation) & (shift < self._most_shift)
        return TemplateMatches(steady, correlation > _SIMILAR_CORRELATION, samples)


def make_templates(grey: Picture, camera: Camera, readings: Sequence[TagReading], cells: int) -> list[Template]:
    if not readings:
        return []
    x, y = _sample_pixels(camera, readings, cells)
    samples = normalised(sample(grey, x, y))
    right, left, down, up = (normalised(sample(grey, x + i, y + j)) for i, j in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    dx, dy = (right - left) / 2, (down - up) / 2
    u, v = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    by_turn = (dy * u - dx * v) / np.hypot(u, v).mean(axis=1, keepdims=True)
    jacobian = np.stack([dx, dy, by_turn, dx * u + dy * v, samples], axis=1)
    normal = jacobian @ jacobian.transpose(0, 2, 1) + 1e-6 * np.eye(5)
    motion_filters = np.linalg.solve(normal, jacobian)[:, :4].astype(np.float32)
    # A noisy tag, which fitted its drawing poorly or differs from pixel to pixel, will match its template poorly too.
    noise = ((samples - (right + left + down + up) / 4) ** 2).sum(axis=1)
    explained = np.array([reading.correlation for reading in readings]) ** 2
    signal = np.minimum(explained, 1 - np.minimum(1.5 * noise, 0.9))
    variances = (2 * (1 - signal) / samples.shape[1])[:, None] * (motion_filters**2).sum(axis=2)
    least_correlations = np.maximum(_STEADY_CORRELATION * signal**1.5, 0.3).tolist()
    most_shifts = np.hypot(_STEADY_PIXELS, 4 * np.sqrt(variances[:, :3].sum(axis=1)))
    motion_filters[:, 3] *= (most_shifts / np.hypot(_STEADY_GROWTH, 4 * np.sqrt(variances[:, 3])))[:, None]
    filters = np.concatenate([samples[:, None], motion_filters], axis=1)
    return list(map(Template, x, y, filters, least_correlations, most_shifts.tolist()))


def _sample_pixels(camera: Camera, readings: Sequence[TagReading], cells: int) -> tuple[Floats, Floats]:
    # Every other sample lies on a cell's edge, where a shift shows most.
    squares = squares_of(readings)
    x, y = square_pixels(camera, squares.centres, squares.axes, tuple(np.arange(-cells - 1, cells + 2) / 2))
    return x.reshape(len(x), -1), y.reshape(len(y), -1)


def _halves(samples: Floats) -> Floats:
    """The top, bottom, left and right halves of a flattened square, each normalised."""
    side = round(len(samples) ** 0.5)
    square, half = samples.reshape(side, side), side // 2
    return normalised(np.array([square[:half], square[-half:], square.T[:half], square.T[-half:]]).reshape(4, -1))
