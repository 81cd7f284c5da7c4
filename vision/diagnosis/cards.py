"""Tags as test cards: black rings in white margins, which show how the light falls and how sharp the picture is."""

import math
from functools import cached_property

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array
from vision.frames import Flags, Floats, Indices, Picture
from vision.overhead import sample
from vision.tags.patches import Squares

BURNT_OUT = 250  # grey level
CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
NO_QUADS = np.zeros((0, 4, 2))
_LEAST_STEP = 1.15  # from the ring's grey level to the margin's, wherever a tag shows
_SHADE = 0.72  # of the lit side's grey level, which is half its light
_WASHED_OUT = 150  # grey level: no ink is this light by itself


def quads_of(camera: Camera, squares: Squares, cells: int) -> Array:
    """The pixels at the corners of each black square."""
    if not len(squares):
        return NO_QUADS
    return camera.to_pixels(squares.centres[:, None] + cells * CORNERS @ squares.axes.transpose(0, 2, 1))


class Cards:
    """The tags of so many `cells` whose black squares have the corners `quads`, in pixels.

    `white` and `black` are the grey levels of each one's margin and ring, in eight stretches round it.
    """

    def __init__(self, grey: Picture, quads: Array, cells: int) -> None:
        self._grey, self.quads, self._cells = grey, quads, cells
        along = np.linspace(-1, 1, 6) * (cells / 2 - 0.7)
        self._margin, ring = (_round_square(along, cells / 2 + out) for out in (0.4, -0.5))
        self.white, self.black = (self._at(points).reshape(-1, 8, 3).mean(axis=2) for points in (self._margin, ring))

    def __len__(self) -> int:
        return len(self.quads)

    def __getitem__(self, which: Flags | Indices) -> "Cards":
        return Cards(self._grey, self.quads[which], self._cells)

    @property
    def centres(self) -> Array:
        return np.asarray(self.quads.mean(axis=1))

    @property
    def cell(self) -> Array:
        """The pixels across one cell of each."""
        return np.asarray(
            np.linalg.norm(self.quads - np.roll(self.quads, 1, axis=1), axis=2).mean(axis=1) / self._cells
        )

    @property
    def paper(self) -> Floats:
        return np.asarray(np.median(self.white, axis=1))

    @property
    def stretches(self) -> Array:
        """The pixel at the middle of each stretch of `white`."""
        return self._pixels(self._margin[1::3])

    @property
    def shows(self) -> Flags:
        """Whether each has its ring inside its margin all the way round, so that nothing covers it."""
        return np.asarray((self.white > _LEAST_STEP * self.black).all(axis=1))

    @property
    def is_shaded(self) -> Flags:
        """Whether the edge of a shadow crosses each. Unlike a margin that is cut off, it dims the bits as well."""
        dimmest, brightest = np.sort(self.white, axis=1)[:, [1, -2]].T
        places, bits = self._bits
        stretches = self._margin[1::3]
        to_light = self.white @ stretches
        depth = -(to_light / (np.abs(to_light) + 1e-6))[:, None].conj() * places
        dim_bits = np.where(depth.real > 0.9, bits, 0).max(axis=1, initial=0)
        has_code = (bits.max(axis=1, initial=0) > 0.7 * brightest) | (dim_bits > 0.8 * dimmest)
        dims = (dimmest < _SHADE * brightest) & (dim_bits < np.minimum(_SHADE * brightest, 1.3 * dimmest))
        return np.asarray(self.shows & dims & has_code & (self.black.max(axis=1) < _WASHED_OUT))

    @property
    def contrast(self) -> Floats:
        """The logarithm of each one's white over its black, which the light does not change."""
        return np.asarray(np.log((self.white + 1) / (self.black + 1)).mean(axis=1))

    @property
    def is_first(self) -> Flags:
        """Whether each lies clear of all that come before it."""
        centres = self.centres @ np.array([1, 1j])
        overlaps = np.abs(centres[:, None] - centres) < 0.7 * self._cells * self.cell
        return np.asarray(~np.tril(overlaps, -1).any(axis=1))

    def wrong_bits(self, codes: Floats) -> Array:
        """How many of each one's bits differ from the nearest of these codes, at any quarter turn."""
        places, bits = self._bits
        nearness = 1 / np.abs(self._margin[1::3, None] - places) ** 4
        between = np.exp(np.log((self.white + 1) * (self.black + 1)) / 2 @ (nearness / nearness.sum(axis=0)))
        # Corners may run either way round, so the codes are tried mirrored too.
        turned = [np.rot90(each, turn, axes=(1, 2)) for each in (codes, codes[:, ::-1]) for turn in range(4)]
        wrong = (bits > between)[:, None] != np.concatenate(turned).reshape(-1, len(places))
        return np.asarray(wrong.sum(axis=2).min(axis=1))

    def blurs(self) -> Array:
        """Each one's blur in pixels, as a standard deviation, across whichever pair of its sides has more."""
        if not len(self):
            return np.zeros(0)
        outward = np.linspace(-0.55, 0.55, 23)
        along = np.linspace(-0.2, 0.2, 7) * self._cells
        points = np.concatenate([_round_square(along, self._cells / 2 + out) for out in outward])
        profiles = self._at(points).reshape(len(self), len(outward), 4, -1).mean(axis=3)
        steepest = (profiles[:, 2:] - profiles[:, :-2]).max(axis=1) / (outward[2] - outward[0])
        blurs = np.ptp(profiles, axis=1) / np.maximum(steepest, 1) / math.sqrt(2 * math.pi)
        return np.asarray(blurs.reshape(-1, 2, 2).mean(axis=1).max(axis=1) * self.cell)

    @cached_property
    def _bits(self) -> tuple[Array, Floats]:
        """The places of the cells inside the ring, and each card's grey level at them."""
        steps = np.arange(self._cells - 2) - (self._cells - 3) / 2
        places = np.add.outer(steps, 1j * steps).ravel()
        return places, self._at(places)

    def _pixels(self, points: Array) -> Array:
        """Where points show on each card. They are complex numbers, in cells from its middle."""
        u, v = points.real[:, None] / self._cells, points.imag[:, None] / self._cells
        return np.asarray((0.5 + 2 * u * CORNERS[:, 0]) * (0.5 + 2 * v * CORNERS[:, 1]) @ self.quads)

    def _at(self, points: Array) -> Floats:
        if not len(self):
            return np.zeros((0, len(points)), np.float32)
        x, y = np.moveaxis(self._pixels(points), -1, 0).astype(np.float32, order="C")
        return sample(self._grey, x, y)


def _round_square(along: Array, out: float) -> Array:
    """Points `along` each side in turn of a square that reaches so far `out`, as complex numbers."""
    return np.concatenate([(out + 1j * along) * 1j**turn for turn in range(4)])
