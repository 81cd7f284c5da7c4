"""Evening out the light on a tag, by what its own margin and ring show of it.

The bits have no say, so that no shadow can be invented to turn one pattern into another.
"""

from functools import lru_cache

import numpy as np

from vision.frames import Floats, Indices

_DIRECTIONS = 32
_EDGE_STEP = 0.25  # cells
_EDGE_WIDTHS = (0.3, 0.8, 2.5)  # cells: from a bare bulb's shadow to a lamp's slow fall
_BRIGHTEST = 1.1  # of the margin's light


def evened(light: Floats, offsets: tuple[float, ...], cells: int) -> Floats:
    """Flattened patches of light, sampled at these offsets, as they would be without the shadows across them."""
    light = light / _straight_shadows(light, offsets, cells)
    of_margin = light / (light @ _light_from_margin(offsets, cells) + 1e-5)
    return np.asarray(np.minimum(of_margin, _BRIGHTEST), np.float32)


def _straight_shadows(light: Floats, offsets: tuple[float, ...], cells: int) -> Floats:
    """The share of the light that reaches each sample, under the one straight edge that best explains each margin."""
    margin, edges, centred = _edges(offsets, cells)
    on_margin = light[:, margin]
    best = (np.sqrt(on_margin) @ centred.T).argmax(axis=1)
    lit = edges[best]
    on_edge = lit[:, margin] - lit[:, margin].mean(axis=1, keepdims=True)
    rise = (on_margin * on_edge).sum(axis=1) / (on_edge**2).sum(axis=1)
    mean = on_margin.mean(axis=1, keepdims=True)
    shadow = mean + rise[:, None] * (lit - lit[:, margin].mean(axis=1, keepdims=True))
    return np.asarray(np.maximum(shadow / (mean + 1e-6), 0.05))


@lru_cache(maxsize=4)
def _edges(offsets: tuple[float, ...], cells: int) -> tuple[Indices, Floats, Floats]:
    """Which samples are the margin's inner half, every straight edge of a shadow, and each normalised on the margin."""
    x, y = (axis.ravel() for axis in np.meshgrid(offsets, offsets))
    out = np.maximum(np.abs(x), np.abs(y)) - cells / 2
    margin = np.flatnonzero((out > 0) & (out < 0.5))
    angles = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)[:, None]
    along = x * np.cos(angles) + y * np.sin(angles)
    edges = np.vstack(
        [
            (1 + np.tanh((along - place) / width)) / 2
            for width in _EDGE_WIDTHS
            for place in np.arange(-cells / 2, cells / 2 + 0.01, max(_EDGE_STEP, width / 2))
        ]
    ).astype(np.float32)
    centred = edges[:, margin] - edges[:, margin].mean(axis=1, keepdims=True)
    return margin, edges, centred / np.linalg.norm(centred, axis=1, keepdims=True)


@lru_cache(maxsize=4)
def _light_from_margin(offsets: tuple[float, ...], cells: int) -> Floats:
    """The matrix that estimates the light on each sample from the margin, by inverse distance weighting."""
    x, y = (axis.ravel() for axis in np.meshgrid(offsets, offsets))
    margin = np.maximum(np.abs(x), np.abs(y)) > cells / 2
    weights = margin[:, None] / (np.subtract.outer(x, x) ** 2 + np.subtract.outer(y, y) ** 2 + 1.5) ** 2
    return np.asarray(weights / weights.sum(axis=0), np.float32)
