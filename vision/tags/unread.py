"""Things that look like a tag but cannot be read, as against look-alikes, which plainly are something else."""

from dataclasses import dataclass

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Flags, Floats, Picture
from vision.overhead import sample, square_pixels
from vision.tags.matching import Matches
from vision.tags.patches import Squares, is_unevenly_lit, normalised

_LEAST_CORRELATION = 0.9
_LEAST_BLURRED_CORRELATION = 0.86  # the code that was fitted to a smear is a guess, so it fits less well
_MOST_SKEW = 0.15
_WRONG_BIT = 0.5  # a bit that leans further than this is of the other shade
_WRONG_SHADED_BIT = 0.65
_BLURRED = 0.6  # cells: from here on, neighbouring bits run together
_MOST_SYMMETRY = 0.7
_LEAST_RING_SHARE = 0.9
_LEAST_STEP = 1.04  # from the ring's grey level to the margin's


@dataclass(frozen=True, eq=False)
class UnreadTag:
    """Probably a tag, at `centre` on the table's plane and at `pixel` in the picture.

    Its black square is `pixels_across` wide. It may be `blurred`, or `shaded` on one side.
    """

    centre: Array
    pixel: tuple[float, float]
    pixels_across: float
    blurred: bool
    shaded: bool

    def overlaps(self, other: "UnreadTag") -> bool:
        return bool(np.hypot(*np.subtract(self.pixel, other.pixel)) < self.pixels_across * 0.7)


def unread_tags(grey: Picture, camera: Camera, matches: Matches, cells: int) -> list[UnreadTag]:
    """The matches that were not read, though they have a whole ring around what could be a code."""
    least = np.where(matches.blur > _BLURRED, _LEAST_BLURRED_CORRELATION, _LEAST_CORRELATION)
    close = ~matches.is_read & (matches.correlation > least) & (matches.squares.skew < _MOST_SKEW)
    if not close.any():
        return []
    squares, blurred = matches.squares[close], matches.blur[close] > _BLURRED
    shaded = is_unevenly_lit(grey, camera, squares, cells)
    middles = _cell_middles(grey, camera, squares, cells)
    has_no_wrong_bit = matches.bit_error[close] < np.where(shaded, _WRONG_SHADED_BIT, _WRONG_BIT)
    # Any dark blot fits a drawing that is blurred enough, so then the paper must show too.
    on_paper = _is_lighter(middles, band=1, than=0)
    could_be_code = np.where(blurred, on_paper, has_no_wrong_bit)
    likely = could_be_code & _is_lighter(middles, band=1, than=2) & ~_is_symmetrical(middles)
    pixels = camera.to_pixels(squares.centres)
    widths = camera.pixels_per_inch(squares.centres) * squares.cell * cells
    return [
        UnreadTag(squares.centres[n], tuple(pixels[n].tolist()), float(widths[n]), bool(blurred[n]), bool(shaded[n]))
        for n in np.flatnonzero(likely)
    ]


def _cell_middles(grey: Picture, camera: Camera, squares: Squares, cells: int) -> Floats:
    """The grey level in each cell of each square, in its margin and beyond, by square, row and column."""
    outside = cells / 2 + np.array([0.35, 1.8])
    steps = (*-outside[::-1], *(np.arange(cells) - (cells - 1) / 2), *outside)
    return sample(grey, *square_pixels(camera, squares.centres, squares.axes, steps))


def _is_lighter(middles: Floats, band: int, than: int) -> Flags:
    """Whether one band is lighter than another nearly all the way round: 0 is the ground, 1 the margin, 2 the ring."""
    sides = np.concatenate([np.rot90(middles, turn, axes=(1, 2))[:, :3, 2:-2] for turn in range(4)], axis=2)
    return np.asarray((sides[:, band] > _LEAST_STEP * sides[:, than]).mean(axis=1) > _LEAST_RING_SHARE)


def _is_symmetrical(middles: Floats) -> Flags:
    """Whether each looks the same upside down, as pips, blots and ornaments do, and no code does."""
    bits = middles[:, 3:-3, 3:-3].reshape(len(middles), -1)
    is_plain = bits.std(axis=1) < 0.1 * np.ptp(middles[:, 1:-1, 1:-1], axis=(1, 2))
    bits = normalised(bits)
    return np.asarray(is_plain | ((bits * bits[:, ::-1]).sum(axis=1) > _MOST_SYMMETRY))
