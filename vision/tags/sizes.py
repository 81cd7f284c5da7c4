"""The exact size of tags that have been read.

A reading's size is a few tenths of a percent out wherever white spreads into black or black into white, as ink, a
long exposure and sharpening make it. That moves the two edges of a cell opposite ways, while a change of size moves
them the same way, so a fit that allows for both can part them.
"""

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Indices, Picture
from vision.tags.codebook import cells_across, tag_bits
from vision.tags.patches import Squares, TagRenderer, extract_patches, paper_parts, sample_offsets, with_split_margin

_BLUR = 0.35  # cells, to start from
_STEPS = 4


def exact_cells(grey: Picture, camera: Camera, squares: Squares, tags: Indices, dictionary: str) -> Array:
    """Each tag's cell on the table's plane, where it is widest as the camera sees it: a tilt narrows only one way."""
    cells, pattern = cells_across(dictionary), with_split_margin(tag_bits(dictionary)[tags])
    pixels_a_cell = float(np.mean(camera.pixels_per_inch(squares.centres) * squares.cell))
    x, y = (axis.ravel() for axis in np.meshgrid(sample_offsets(cells), sample_offsets(cells)))
    inside = np.maximum(np.abs(x), np.abs(y)) < cells / 2 + 0.5  # the rest of the margin may be cut off
    blur = np.full(len(tags), _BLUR)
    for _ in range(_STEPS):
        renderer = TagRenderer(cells, blur)
        white = renderer.draw(pattern)
        edges = white * (1 - white)
        moves = [*renderer.warp_derivatives(pattern), renderer.blur_derivative(pattern)]
        paper = [renderer.draw(part[None]) for part in paper_parts(cells)[:4]]
        terms = np.stack([*moves, white, edges, white * x, white * y, *paper, np.ones_like(white)], axis=1)[..., inside]
        patches = extract_patches(grey, camera, squares, cells, pixels_a_cell, False)[:, inside, None]
        amounts = np.linalg.solve(terms @ terms.transpose(0, 2, 1) + 1e-4 * np.eye(terms.shape[1]), terms @ patches)
        steps = (amounts[:, :7, 0] / np.maximum(amounts[:, 7], 0.1)).clip(-0.3, 0.3)
        squares, blur = squares.warped(steps[:, :6]), (blur * np.exp(steps[:, 6])).clip(0.1, 1.0)
    shifts = camera.shift(squares.centres)
    secant = np.sqrt(1 + (shifts**2).sum(axis=1))[:, None, None]
    facing_camera = np.eye(2) - shifts[:, :, None] * shifts[:, None] / (secant * (secant + 1))
    return np.asarray(np.linalg.svd(facing_camera @ squares.axes, compute_uv=False)[:, 0])
