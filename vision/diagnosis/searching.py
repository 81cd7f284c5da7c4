"""Finding tags that are too spoilt to read, by their rings alone."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from calibration.camera import Camera
from calibration.lens import UNKNOWN, Array, Lens
from rules.table.description import Piece, Table
from vision.diagnosis.cards import NO_QUADS, Cards, quads_of
from vision.frames import Picture
from vision.overhead import Region, shrunk
from vision.tags.codebook import cells_across, tag_bits
from vision.tags.patches import Squares
from vision.tags.rings import find_rings

_FILLS = 1.15 ** np.arange(-4, 2)  # how much of the picture the table may span
_MOST_WRONG = 1 / 8  # of an anchor's bits, since a shadow's edge runs through some
_MOST_RINGS = 600
_ANGLES = np.radians(np.arange(0, 90, 10))


def find_tag_quads(grey: Picture, camera: Camera, table: Table, pieces: Iterable[Piece]) -> Array:
    """The corners of every ring on the table that is the size of most of these pieces' tags."""
    cells = cells_across(table.dictionary)
    sizes = sorted(piece.mount.size / (1 - min(piece.mount.height / camera.height, 0.75)) for piece in pieces)
    if not sizes:
        return NO_QUADS
    cell = sizes[len(sizes) // 2] / cells
    pixels = cell * float(camera.pixels_per_inch(np.divide(table.size, 2)))
    if pixels < 1:
        return NO_QUADS
    return _find_rings(grey, _evened(grey, pixels), camera, Region(0, 0, *table.size).grown(2), [cell], cells).quads


def find_anchor_cards(grey: Picture, table: Table) -> Cards:
    """The anchors that show, found without a pose. It takes the table to fill much of the picture."""
    cells = cells_across(table.dictionary)
    cell = table.anchors[0].size / cells * np.min(np.sort(grey.shape) / np.sort(table.size))
    halvings = max(0, int(math.log2(max(cell / 3, 1))))
    small, cell = shrunk(grey, halvings), cell / 2**halvings
    rows, columns = small.shape
    if min(rows, columns) < 64 or cell < 2:
        return Cards(grey, NO_QUADS, cells)
    # This camera's table is the small picture itself, at a pixel an inch.
    middle = np.array([columns / 2, rows / 2, 0.0])
    camera = Camera.aimed(Lens.ideal((columns, rows), columns, UNKNOWN), middle + np.array([0, 0, columns]), middle)
    rings = _find_rings(small, _evened(small, cell), camera, Region(0, 0, columns, rows), _FILLS * cell, cells)
    cards = Cards(grey, (rings.quads + 0.5) * 2**halvings - 0.5, cells)
    codes = tag_bits(table.dictionary)[[anchor.tag for anchor in table.anchors]]
    return cards[cards.shows & (cards.wrong_bits(codes) <= _MOST_WRONG * codes[0].size)]


def turned_to_fit(grey: Picture, camera: Camera, squares: Squares, cells: int) -> Array:
    """The corners of squares whose angles are not known, each turned to lie on its ring."""
    count = len(_ANGLES)
    tries = Squares.facing(squares.centres.repeat(count, 0), np.tile(_ANGLES, len(squares)), squares.cell.repeat(count))
    cards = Cards(grey, quads_of(camera, tries, cells), cells)
    return np.asarray(cards.quads[cards.contrast.reshape(-1, count).argmax(axis=1) + count * np.arange(len(squares))])


def _evened(grey: Picture, cell: float) -> Picture:
    """The picture over its white. A morphological closing finds that, and keeps a shadow's edge where it is."""
    white = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((round(3 * cell) | 1,) * 2, np.uint8))
    return np.asarray(cv2.divide(grey, white, scale=255), np.uint8)


def _find_rings(
    grey: Picture, evened: Picture, camera: Camera, region: Region, sizes: Iterable[float], cells: int
) -> Cards:
    squares = (find_rings(evened, camera, region, cell, cells) for cell in sizes)
    cards = Cards(grey, np.concatenate([quads_of(camera, each, cells) for each in squares]), cells)
    # A ring is found at several sizes, of which the true one has the most contrast.
    cards = cards[np.argsort(-cards.contrast)[:_MOST_RINGS]]
    return cards[cards.is_first]
