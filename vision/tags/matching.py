"""Which tag a ring holds, if any, and exactly where it lies.

First each ring is lined up with its bits left free. Then the nearest code in the whole dictionary is fitted to it.
It counts as read only if that fits closely and no single bit would fit nearly as well the other way round, which
is what parts a tag from a look-alike.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Flags, Floats, Indices, Picture
from vision.tags.codebook import cells_across, tag_bits
from vision.tags.patches import Brush, Squares, cut_out, trust, with_surround

_LENS_BLUR = 1.05  # pixels, to start from
_SAMPLING_BLUR = 0.16  # cells
_LEAST_ROUGH_FIT = 0.62
_LEAST_FIT = 0.92
_MOST_BIT_DOUBT = 0.33
# In a noisy picture a true tag fits worse, but what is wrong with it is only speckle.
_LEAST_NOISY_FIT, _LEAST_CLEAN_FIT, _MOST_NOISY_DOUBT, _MOST_NOISY_BLUR = 0.82, 0.985, 0.48, 0.5
_MOST_SKEW = 0.12
_MOST_BLUR = 0.8
_SPECKLE = 0.3  # of the squared steps between neighbouring misses, which is a little over a quarter for pure noise
# Holds each step back, the more so for those that a true tag seldom needs.
_CAUTION = np.array([1, 1, 30, 10, 60, 60], np.float32)
_SHADE_CAUTION = np.array([0, 0.01, 0], np.float32)


@dataclass(frozen=True)
class Matches:
    """`fit` is the correlation with the tag's drawing, and `clean_fit` what it would be without speckle.

    `doubt` is how far its worst bit leans the wrong way, from 0 to 1.
    """

    tags: Indices
    squares: Squares
    fit: Array
    clean_fit: Array
    doubt: Array
    blur: Array

    @property
    def read(self) -> Flags:
        close = (self.fit > _LEAST_FIT) & (self.doubt < _MOST_BIT_DOUBT)
        noisy = (self.fit > _LEAST_NOISY_FIT) & (self.clean_fit > _LEAST_CLEAN_FIT) & (self.doubt < _MOST_NOISY_DOUBT)
        close |= noisy & (self.blur < _MOST_NOISY_BLUR)
        return close & (self.squares.skew < _MOST_SKEW) & (self.blur < _MOST_BLUR)

    @property
    def speckled(self) -> Flags:
        """Those that might read if the noise were averaged away."""
        return (
            (self.fit > 0.5)
            & (self.fit < _LEAST_FIT)
            & (1 - self.clean_fit < (1 - self.fit) / 3)
            & (self.blur < _MOST_BLUR)
        )


def match(grey: Picture, camera: Camera, squares: Squares, dictionary: str, shaded: bool = False) -> Matches:
    """The squares are rough, of about one size, and may be any number of quarter turns out."""
    cells = cells_across(dictionary)
    pixels_a_cell = float(np.median(camera.pixels_per_inch(squares.centres) * squares.cell))
    blur = float(np.hypot(_SAMPLING_BLUR, _LENS_BLUR / pixels_a_cell))
    for extra in (0.25, 0.12, 0.0):
        free = _free_bits(dictionary, round(float(np.hypot(blur, extra)) * 25) / 25)
        steps, fit = free.align(cut_out(grey, camera, squares, cells, pixels_a_cell, shaded))
        squares = squares.nudged(steps)[fit > _LEAST_ROUGH_FIT - extra / 2]
        if not len(squares):
            return Matches(np.zeros(0, np.intp), squares, *np.zeros((4, 0)))
    quarters, tags = np.divmod(
        free.nearest(cut_out(grey, camera, squares, cells, pixels_a_cell, shaded)), len(tag_bits(dictionary))
    )
    return refine(grey, camera, squares.turned(quarters), tags, dictionary, shaded)


def refine(
    grey: Picture, camera: Camera, squares: Squares, tags: Indices, dictionary: str, shaded: bool = False
) -> Matches:
    """Fit known tags, the right way up and within a fraction of a cell of these squares."""
    cells, drawing = cells_across(dictionary), with_surround(tag_bits(dictionary)[tags])
    pixels_a_cell = camera.pixels_per_inch(squares.centres) * squares.cell
    blur, weights = np.hypot(_SAMPLING_BLUR, _LENS_BLUR / pixels_a_cell), trust(cells)
    sheet = np.ones_like(drawing[:1])
    for _ in range(3):
        patches = cut_out(grey, camera, squares, cells, float(pixels_a_cell.mean()), shaded) * weights
        brush = Brush(cells, blur)
        drawn = brush.draw(drawing)
        shades = np.stack([drawn, brush.draw(sheet), np.ones_like(drawn)], axis=1) * weights
        levels = _least_squares(shades, patches, _SHADE_CAUTION)
        contrast = np.maximum(levels[:, :1], 0.1)
        misses = patches - (levels[:, None] @ shades)[:, 0]
        toned = drawing * contrast[..., None] + levels[:, 1, None, None]
        softer = brush.draw(toned, down=brush.softening) + brush.draw(toned, right=brush.softening)
        changes = np.stack([*brush.changes(toned), softer], axis=1) * weights
        steps = _least_squares(
            np.hstack([changes, shades]), misses, np.array([*_CAUTION, 1, *_SHADE_CAUTION], np.float32)
        )
        squares = squares.nudged(steps[:, :6].clip(-0.4, 0.4))
        blur = (blur * np.exp(steps[:, 6].clip(-0.4, 0.4))).clip(0.1, 1.0)

    level = (patches @ weights / (weights @ weights))[:, None] * weights
    side, missed, whole = brush.share.shape[1], (misses**2).sum(axis=1), ((patches - level) ** 2).sum(axis=1) + 1e-9
    grid = misses.reshape(-1, side, side)
    speckle = np.minimum(sum((np.diff(grid, axis=axis) ** 2).sum(axis=(1, 2)) for axis in (1, 2)) * _SPECKLE, missed)
    fit, clean_fit = (np.sqrt(np.maximum(1 - (missed - less) / (whole - less + 1e-9), 0)) for less in (0, speckle))
    pull = brush.share.transpose(0, 2, 1) @ (misses * weights / contrast).reshape(-1, side, side) @ brush.share
    reach = (brush.share**2).sum(axis=1)
    lean = (pull / (reach[:, :, None] * reach[:, None]) * (1 - 2 * drawing))[:, 1:-1, 1:-1]
    return Matches(tags, squares, fit.astype(float), clean_fit.astype(float), lean.max(axis=(1, 2)).astype(float), blur)


def _least_squares(terms: Floats, wanted: Floats, caution: Floats) -> Floats:
    """For each patch, how much of each term comes nearest to it."""
    normal = terms @ terms.transpose(0, 2, 1) + np.diag(caution + np.float32(1e-4))
    return np.asarray(np.linalg.solve(normal, terms @ wanted[..., None])[..., 0], np.float32)


class _FreeBits:
    """Drawings of a tag whose bits may be any shade, at one blur."""

    def __init__(self, dictionary: str, blur: float) -> None:
        bits, cells = tag_bits(dictionary), cells_across(dictionary)
        self._brush, self._weights = Brush(cells, np.array([blur])), trust(cells)
        blank = with_surround(np.zeros_like(bits[:1]))
        each_bit = with_surround(np.eye(bits[0].size, dtype=np.float32).reshape(-1, *bits.shape[1:])) - blank
        self._parts = np.concatenate([each_bit, blank, np.ones_like(blank)])
        self._terms = np.vstack([self._brush.draw(self._parts), np.ones_like(self._weights)]) * self._weights
        self._solve = np.linalg.pinv(self._terms)
        self._span = np.linalg.qr(self._terms.T)[0]
        codes = np.concatenate([np.rot90(bits, quarter, axes=(1, 2)) for quarter in range(4)])
        drawn = self._brush.draw(with_surround(codes)) * self._weights
        plain = np.linalg.qr(self._terms[-2:].T)[0]
        drawn -= drawn @ plain @ plain.T
        self._codes = drawn / np.linalg.norm(drawn, axis=1, keepdims=True)

    def align(self, patches: Floats) -> tuple[Floats, Floats]:
        """A step towards lining up each patch, and how well it fits as it is."""
        patches = patches * self._weights
        shades = patches @ self._solve
        misses = patches - shades @ self._terms
        changes = np.stack(self._brush.changes(np.tensordot(shades[:, :-1], self._parts, 1)), axis=1) * self._weights
        flat = changes.reshape(-1, changes.shape[-1])
        flat -= flat @ self._span @ self._span.T
        steps = _least_squares(changes, misses, _CAUTION * 3)
        fit = np.sqrt(np.maximum(1 - (misses**2).sum(axis=1) / ((patches**2).sum(axis=1) + 1e-9), 0))
        return steps.clip(-0.5, 0.5), fit * (shades[:, -3] > 0)

    def nearest(self, patches: Floats) -> Indices:
        """The best code for each patch, numbered by quarter turn and then by tag."""
        return np.asarray((patches * self._weights @ self._codes.T).argmax(axis=1))


_free_bits = lru_cache(maxsize=32)(_FreeBits)
