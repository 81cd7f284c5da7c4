"""Which tag a ring holds, if any, and exactly where it lies.

First each ring is aligned with its bits left free. Then the nearest code in the whole dictionary is fitted to it, by
damped Gauss-Newton steps. It counts as read only if that fits closely and no single bit would fit nearly as well the
other way round, which is what parts a tag from a look-alike.
"""

import math
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Flags, Floats, Indices, Picture
from vision.tags.codebook import cells_across, tag_bits
from vision.tags.patches import Squares, TagRenderer, extract_patches, paper_parts, sample_weights, with_split_margin

SURE_IN_SHADE = 0.993  # a denoised correlation that no shadow could give to the wrong code

_LENS_BLUR = 1.05  # pixels, to start from
_SAMPLING_BLUR = 0.16  # cells
_LEAST_ROUGH_CORRELATION = 0.62
_SURE_ROUGH_CORRELATION = 0.9  # worth fitting even if no code stands out, as under blur
_LEAST_CODE_CORRELATION = 0.45
_LEAST_CORRELATION = 0.92
_MOST_BIT_ERROR = 0.33
_MOST_SKEW = 0.2
_MOST_LEVEL_SKEW = 0.015
_MOST_BLUR = 0.8
# The least denoised correlation. A blurred or skewed drawing can pass for more things, so it must fit the better.
_LEAST_BY_BLUR = (0.4, 0.5, 0.75), (0.97, 0.98, 0.99)
_LEAST_BY_SKEW = (0.015, 0.04, 0.09), (0.97, 0.985, 0.992)
# In a noisy picture a true tag fits worse, but what is wrong with it is only noise.
_LEAST_NOISY_CORRELATION = 0.82
_LEAST_DENOISED_CORRELATION = 0.985
_MOST_NOISY_BIT_ERROR = 0.48
_MOST_NOISY_BLUR = 0.5
_NOISE_SHARE = 0.3  # of the squared steps between neighbouring residuals: a little over a quarter for pure noise
# A fit stops early once no step of its warp, or of its blur, is larger than these.
_SETTLED_ROUGH_STEPS = np.array([0.1, 0.1, *[0.03] * 4])
_SETTLED_STEPS = np.array([0.03, 0.03, *[0.008] * 4, 0.08])
# Damping holds each step back, the more so for those that a true tag seldom needs.
_WARP_DAMPING = np.array([1, 1, 30, 10, 60, 60], np.float32)
_SHADE_DAMPING = np.array([0, *[0.1] * 4, 0.01, 0], np.float32)
_DAMPING = np.array([*_WARP_DAMPING, 1, *_SHADE_DAMPING], np.float32)  # the blur's is between them


@dataclass(frozen=True)
class Matches:
    """The best tag for each of a batch of squares, and how well it fits.

    `correlation` is the normalised cross-correlation with the tag's drawing, and `denoised_correlation` what it would
    be without noise. `bit_error` is how far the worst bit leans the wrong way, from 0 to 1.
    """

    tags: Indices
    squares: Squares
    correlation: Array
    denoised_correlation: Array
    bit_error: Array
    blur: Array

    @classmethod
    def none(cls) -> "Matches":
        return cls(np.zeros(0, np.intp), Squares.none(), *np.zeros((4, 0)))

    def __getitem__(self, which: Flags | Indices) -> "Matches":
        return Matches(*(getattr(self, field.name)[which] for field in fields(self)))

    def joined(self, other: "Matches") -> "Matches":
        return Matches(
            np.concatenate([self.tags, other.tags]),
            Squares.joined([self.squares, other.squares]),
            np.concatenate([self.correlation, other.correlation]),
            np.concatenate([self.denoised_correlation, other.denoised_correlation]),
            np.concatenate([self.bit_error, other.bit_error]),
            np.concatenate([self.blur, other.blur]),
        )

    @cached_property
    def is_read(self) -> Flags:
        close = (self.correlation > _LEAST_CORRELATION) & (self.bit_error < _MOST_BIT_ERROR)
        close_but_for_noise = (
            (self.correlation > _LEAST_NOISY_CORRELATION)
            & (self.denoised_correlation > _LEAST_DENOISED_CORRELATION)
            & (self.bit_error < _MOST_NOISY_BIT_ERROR)
            & (self.blur < _MOST_NOISY_BLUR)
        )
        skew = self.squares.skew
        least = np.maximum(np.interp(self.blur, *_LEAST_BY_BLUR), np.interp(skew, *_LEAST_BY_SKEW))
        is_sure = (close | close_but_for_noise) & (self.denoised_correlation > least)
        return is_sure & (skew < _MOST_SKEW) & (self.blur < _MOST_BLUR)

    @property
    def is_near_miss(self) -> Flags:
        """Whether each might read if the noise were averaged away."""
        return (
            (self.correlation > 0.5)
            & (self.correlation < _LEAST_CORRELATION)
            & (1 - self.denoised_correlation < (1 - self.correlation) / 3)
            & (self.blur < _MOST_BLUR)
        )


def match_tags(grey: Picture, camera: Camera, squares: Squares, dictionary: str, shaded: bool = False) -> Matches:
    """Finds the best tag for each square. They are rough, of about one size, and may be any quarter turn out."""
    cells = cells_across(dictionary)
    pixels_a_cell = float(np.median(camera.pixels_per_inch(squares.centres) * squares.cell))
    blur = float(np.hypot(_SAMPLING_BLUR, _LENS_BLUR / pixels_a_cell))
    # Coarse to fine: a blurrier drawing draws in a square from further away.
    for extra_blur in (0.25, 0.12, 0.0):
        model = _free_bits_model(dictionary, round(float(np.hypot(blur, extra_blur)) * 25) / 25)
        steps, correlation = model.align(extract_patches(grey, camera, squares, cells, pixels_a_cell, shaded))
        likely = correlation > _LEAST_ROUGH_CORRELATION - extra_blur / 2
        squares, correlation = squares.warped(steps)[likely], correlation[likely]
        if not len(squares):
            return Matches.none()
        if (np.abs(steps[likely]) < _SETTLED_ROUGH_STEPS).all():
            model = _free_bits_model(dictionary, round(blur * 25) / 25)
            break
    codes, code_correlation = model.nearest_codes(extract_patches(grey, camera, squares, cells, pixels_a_cell, shaded))
    likely = (code_correlation > _LEAST_CODE_CORRELATION) | (correlation > _SURE_ROUGH_CORRELATION)
    if not likely.any():
        return Matches.none()
    quarters, tags = np.divmod(codes[likely], len(tag_bits(dictionary)))
    return fit_gauss_newton(grey, camera, squares[likely].turned(quarters), tags, dictionary, shaded)


def match_in_any_light(grey: Picture, camera: Camera, squares: Squares, dictionary: str) -> Matches:
    """As `match_tags` for level tags, with a second try as if shaded for those in doubt. Better fits come first."""
    plain = match_tags(grey, camera, squares, dictionary)
    sure = plain.is_read & (plain.denoised_correlation > SURE_IN_SHADE)
    if sure.sum() == len(squares):
        return plain
    apart = np.linalg.norm(squares.centres[:, None] - plain.squares.centres[sure], axis=-1)
    unsure = (apart > squares.cell[:, None] * cells_across(dictionary) / 2).all(axis=1)
    if not unsure.any():
        return plain
    evened = match_tags(grey, camera, squares[unsure], dictionary, shaded=True)
    # Something lying on a tag can pass for a shadow, but it pulls the fit askew.
    both = plain.joined(evened[evened.squares.skew < _MOST_LEVEL_SKEW])
    return both[np.argsort(-both.denoised_correlation)]


def fit_gauss_newton(
    grey: Picture, camera: Camera, squares: Squares, tags: Indices, dictionary: str, shaded: bool = False
) -> Matches:
    """Fits the warp, blur and shades of known tags, the right way up and within part of a cell of these squares."""
    cells, pattern = cells_across(dictionary), with_split_margin(tag_bits(dictionary)[tags])
    pixels_a_cell = camera.pixels_per_inch(squares.centres) * squares.cell
    blur, weights = np.hypot(_SAMPLING_BLUR, _LENS_BLUR / pixels_a_cell), sample_weights(cells)
    parts = np.concatenate([pattern[:, None], np.tile(paper_parts(cells), (len(tags), 1, 1, 1))], axis=1)
    for _ in range(3):
        patches = extract_patches(grey, camera, squares, cells, float(pixels_a_cell.mean()), shaded) * weights
        renderer = TagRenderer(cells, blur)
        # A patch is a sum of shades: the pattern, what is cut from each side, the paper and the background.
        shades = np.hstack([renderer.draw_parts(parts), np.ones_like(patches)[:, None]]) * weights
        levels = _damped_least_squares(shades, patches, _SHADE_DAMPING)
        contrast = np.maximum(levels[:, :1], 0.1)
        residuals = patches - (levels[:, None] @ shades)[:, 0]
        toned = (np.hstack([contrast, levels[:, 1:-1]])[..., None, None] * parts).sum(axis=1)
        derivatives = np.stack([*renderer.warp_derivatives(toned), renderer.blur_derivative(toned)], axis=1) * weights
        jacobian = np.hstack([derivatives, shades])
        steps = _damped_least_squares(jacobian, residuals, _DAMPING)
        squares = squares.warped(steps[:, :6].clip(-0.4, 0.4))
        blur = (blur * np.exp(steps[:, 6].clip(-0.4, 0.4))).clip(0.1, 1.0)
        if (np.abs(steps[:, :7]) < _SETTLED_STEPS).all():
            break
    correlation, denoised = _correlations(patches, residuals, weights)
    bit_error = _worst_bit_errors(residuals * weights / contrast, pattern, renderer.coverage)
    return Matches(tags, squares, correlation, denoised, bit_error, blur)


def _correlations(patches: Floats, residuals: Floats, weights: Floats) -> tuple[Array, Array]:
    """Each patch's correlation with its fitted drawing, as it is and with the noise discounted."""
    mean = (patches @ weights / (weights @ weights))[:, None] * weights
    total = ((patches - mean) ** 2).sum(axis=1) + 1e-9
    unexplained = (residuals**2).sum(axis=1)
    side = math.isqrt(len(weights))
    grid = residuals.reshape(-1, side, side)
    roughness = sum((np.diff(grid, axis=axis) ** 2).sum(axis=(1, 2)) for axis in (1, 2))
    noise = np.minimum(roughness * _NOISE_SHARE, unexplained)

    def correlation(discount: float | Floats) -> Array:
        explained = 1 - (unexplained - discount) / (total - discount + 1e-9)
        return np.asarray(np.sqrt(np.maximum(explained, 0)), float)

    return correlation(0), correlation(noise)


def _worst_bit_errors(residuals: Floats, pattern: Floats, coverage: Floats) -> Array:
    """For each tag, the furthest that any one bit would move towards its opposite shade if it were free to."""
    side = coverage.shape[1]
    projected = coverage.transpose(0, 2, 1) @ residuals.reshape(-1, side, side) @ coverage
    norms = (coverage**2).sum(axis=1)
    towards_opposite = projected / (norms[:, :, None] * norms[:, None]) * (1 - 2 * pattern)
    return np.asarray(towards_opposite[:, 2:-2, 2:-2].max(axis=(1, 2)), float)


def _damped_least_squares(terms: Floats, targets: Floats, damping: Floats) -> Floats:
    """For each target, how much of each term comes nearest to it, by the normal equations with Tikhonov damping."""
    normal = terms @ terms.transpose(0, 2, 1) + np.diag(damping + np.float32(1e-4))
    return np.asarray(np.linalg.solve(normal, terms @ targets[..., None])[..., 0], np.float32)


class _FreeBitsModel:
    """A linear model of a tag whose bits may be any shade, at one blur."""

    def __init__(self, dictionary: str, blur: float) -> None:
        bits, cells = tag_bits(dictionary), cells_across(dictionary)
        self._renderer, self._weights = TagRenderer(cells, np.array([blur])), sample_weights(cells)
        margin = with_split_margin(np.zeros_like(bits[:1]))
        each_bit = with_split_margin(np.eye(bits[0].size, dtype=np.float32).reshape(-1, *bits.shape[1:])) - margin
        self._parts = np.concatenate([each_bit, margin, np.ones_like(margin)])
        # The terms are each bit, then the margin, the paper and the background.
        self._terms = np.vstack([self._renderer.draw(self._parts), np.ones_like(self._weights)]) * self._weights
        self._pseudoinverse = np.linalg.pinv(self._terms)
        self._basis = np.linalg.qr(self._terms.T)[0]
        codes = np.concatenate([np.rot90(bits, quarter, axes=(1, 2)) for quarter in range(4)])
        drawn = self._renderer.draw(with_split_margin(codes)) * self._weights
        paper = self._renderer.draw(paper_parts(cells)) * self._weights
        self._plain = np.linalg.qr(np.vstack([paper, self._weights]).T)[0]
        drawn -= drawn @ self._plain @ self._plain.T
        self._codes = drawn / np.linalg.norm(drawn, axis=1, keepdims=True)

    def align(self, patches: Floats) -> tuple[Floats, Floats]:
        """One Gauss-Newton step for each patch's warp, and its correlation with the model as it lies."""
        patches = patches * self._weights
        shades = patches @ self._pseudoinverse
        residuals = patches - shades @ self._terms
        fitted_cells = np.tensordot(shades[:, :-1], self._parts, 1)
        jacobian = np.stack(self._renderer.warp_derivatives(fitted_cells), axis=1) * self._weights
        # Variable projection: take out of the Jacobian what a change of shades would explain.
        flat = jacobian.reshape(-1, jacobian.shape[-1])
        flat -= flat @ self._basis @ self._basis.T
        steps = _damped_least_squares(jacobian, residuals, _WARP_DAMPING * 3)
        explained = 1 - (residuals**2).sum(axis=1) / ((patches**2).sum(axis=1) + 1e-9)
        margin_is_light = shades[:, -3] > 0
        return steps.clip(-0.5, 0.5), np.where(margin_is_light, np.sqrt(np.maximum(explained, 0)), 0)

    def nearest_codes(self, patches: Floats) -> tuple[Indices, Floats]:
        """The code that correlates best with each patch, numbered by quarter turn and then by tag, and how well."""
        patches = patches * self._weights
        patches -= patches @ self._plain @ self._plain.T
        products = patches @ self._codes.T
        return products.argmax(axis=1), products.max(axis=1) / (np.linalg.norm(patches, axis=1) + 1e-9)


_free_bits_model = lru_cache(maxsize=32)(_FreeBitsModel)
