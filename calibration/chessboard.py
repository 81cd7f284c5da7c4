"""Finding a plain chessboard in a photo, to calibrate a lens with."""

import math
from typing import Any

import cv2
import numpy as np

from calibration.charuco import Charuco, View, find_board
from calibration.errors import CalibrationError
from calibration.lens import Array, Size

FEWEST_SQUARES = 4  # along each side: OpenCV needs three inner corners
_FEWEST_CORNERS = 20  # of a board of unknown size: a smaller patch of checks may be anything
_SEARCH_WIDTH = 1280  # pixels: the search is slow, and takes much memory
_SETTLED = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 40, 0.005)


def find_chessboard(name: str, grey: Any, squares: Size | None = None) -> View:
    """The inner corners of a chessboard with this many `squares`, or of as much of any chessboard as shows.

    The size of a square does not matter to a lens.
    """
    if squares and min(squares) < FEWEST_SQUARES:
        raise CalibrationError(f"{name}: a plain chessboard needs at least {FEWEST_SQUARES} squares each way.")
    scale = min(1.0, _SEARCH_WIDTH / max(grey.shape))
    grid = None
    if min(grey.shape) * scale >= 32:
        grid = _search(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), squares)
    if grid is None:
        board = f"chessboard of {squares[0]}×{squares[1]} squares" if squares else "chessboard"
        raise CalibrationError(f"{name}: no {board} shows. Keep all of it sharp, lit and in view.")
    grid = (grid + 0.5) / scale - 0.5
    across, down = grid[0, -1] - grid[0, 0], grid[-1, 0] - grid[0, 0]
    if across[0] * down[1] < across[1] * down[0]:
        grid = grid[::-1]  # or the board would seem to be seen from behind, and so steeply tilted
    side = min(np.linalg.norm(np.diff(grid, axis=axis), axis=-1).min() for axis in (0, 1))
    reach = int(np.clip(side / 4, 2, 11 / scale))
    # The search guesses at corners beyond the picture's edge.
    shown = ((grid > reach) & (grid < np.array(grey.shape[::-1]) - 1 - reach)).all(axis=-1)
    if shown.sum() < (FEWEST_SQUARES - 1) ** 2:
        raise CalibrationError(f"{name}: too little of the chessboard is in view.")
    pixels = cv2.cornerSubPix(grey, grid[shown][:, None].astype(np.float32), (reach, reach), (-1, -1), _SETTLED)
    points = np.array([(x, y, 0) for y, x in np.argwhere(shown)], float)
    return View(name, (grey.shape[1], grey.shape[0]), points, np.asarray(pixels, float).reshape(-1, 2))


def find_any_board(name: str, grey: Any, charuco: Charuco, squares: Size | None = None) -> View:
    """The corners of this ChArUco board, or failing that of a plain chessboard."""
    try:
        return find_board(name, grey, charuco)
    except CalibrationError as error:
        try:
            return find_chessboard(name, grey, squares)
        except CalibrationError:
            raise error from None


def _search(grey: Any, squares: Size | None) -> Array | None:
    """The board's inner corners, by row and column."""
    flags = cv2.CALIB_CB_EXHAUSTIVE  # with CALIB_CB_NORMALIZE_IMAGE, noise drowns a board of low contrast
    if squares:
        # Boards are sold by their squares or by their inner corners, and few say which.
        attempts = [((squares[0] - 1, squares[1] - 1), flags), (squares, flags)]
    else:
        attempts = [((4, 4), flags | cv2.CALIB_CB_LARGER)]
    for corners, how in attempts:
        found, pixels, layout = cv2.findChessboardCornersSBWithMeta(grey, corners, how)
        if found:
            grid = _trimmed(grey, np.asarray(pixels, float).reshape(*layout.shape, 2))
            if grid[..., 0].size >= (math.prod(corners) if squares else _FEWEST_CORNERS):
                return grid
    return None


def _trimmed(grey: Any, grid: Array) -> Array:
    """The grid less any outer row where four squares do not meet. The search can take a board's edge for a row."""
    down, across = (np.gradient(grid, axis=axis) / 4 for axis in (0, 1))

    def shade(step: Array) -> Array:
        return np.asarray(cv2.remap(grey, (grid + step).astype(np.float32), None, cv2.INTER_LINEAR), float)

    one = np.array([shade(down + across), shade(-down - across)])
    other = np.array([shade(down - across), shade(across - down)])
    contrast = np.maximum(one.min(axis=0) - other.max(axis=0), other.min(axis=0) - one.max(axis=0))
    meet = contrast > 0.4 * np.median(contrast)
    rows, columns = (np.flatnonzero(meet.mean(axis=axis) > 0.6) for axis in (1, 0))
    return grid[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] if len(rows) and len(columns) else grid[:0]
