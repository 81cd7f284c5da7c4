"""Calibrating a lens from photos of a ChArUco board, and refusing a fit that cannot be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from calibration.errors import CalibrationError
from calibration.lens import Array, Lens, Size, doubt_of

FEWEST_VIEWS = 6
GRID = (6, 4)  # the picture's cells, for coverage
_FEWEST_CORNERS = 8
_LEAST_COVERAGE, _GOOD_COVERAGE = 0.4, 0.8
_LEAST_TILT = 12.0  # degrees between the boards of two photos
_MOST_FOCAL_DOUBT = 0.015
_MOST_ERROR = 0.001  # of the focal length
# ChArUco corners lie half a pixel right and down before OpenCV 4.14.
_OPENCV_VERSION = tuple(map(int, cv2.__version__.split(".")[:2]))
_BIAS = 0.5 if _OPENCV_VERSION < (4, 14) else 0.0


@dataclass(frozen=True)
class Charuco:
    """A ChArUco board, by default the one that Tablesight prints.

    Only the proportion of `marker` to `square` matters to a lens.
    """

    squares: Size = (9, 6)
    square: float = 27.0
    marker: float = 20.0
    dictionary: str = "DICT_5X5_100"
    legacy: bool = False

    def opencv(self) -> cv2.aruco.CharucoBoard:
        tags = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, self.dictionary))
        board = cv2.aruco.CharucoBoard(self.squares, self.square, self.marker, tags)
        board.setLegacyPattern(self.legacy)
        return board


@dataclass(frozen=True, eq=False)
class View:
    """The corners found in one photo: where they are on the board, and in the picture."""

    name: str
    size: Size
    points: Array
    pixels: Array


@dataclass(frozen=True)
class Calibration:
    """A calibrated lens, and how good its calibration is.

    `error` is the root mean square, in pixels. `dropped` says which photos were left out, and why.
    """

    lens: Lens
    error: float
    used: int
    coverage: float
    dropped: tuple[str, ...]

    @property
    def summary(self) -> str:
        advice = ""
        if self.coverage < _GOOD_COVERAGE:
            advice = " Photos that reach the picture's corners would make it better."
        return (
            f"From {self.used} photos, covering {self.coverage:.0%} of the picture: focal lengths of "
            f"{self.lens.focal[0]:.0f} and {self.lens.focal[1]:.0f} px, with an error of {self.error:.2f} px.{advice}"
        )


def find_board(name: str, grey: Any, charuco: Charuco) -> View:
    """The board's corners in one photo."""
    board, settings = charuco.opencv(), cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 0.01
    corners, numbers, _, _ = cv2.aruco.CharucoDetector(board, detectorParams=settings).detectBoard(grey)
    if numbers is None or len(numbers) < _FEWEST_CORNERS:
        raise CalibrationError(f"{name}: too little of the board can be read. Keep it sharp, lit and in view.")
    points = np.array(board.getChessboardCorners(), float)[np.ravel(numbers)]
    if np.linalg.matrix_rank(points - points.mean(axis=0), tol=charuco.square) < 2:
        raise CalibrationError(f"{name}: only a narrow strip of the board shows.")
    return View(name, (grey.shape[1], grey.shape[0]), points, np.array(corners, float).reshape(-1, 2) - _BIAS)


def covered(views: Sequence[View]) -> Array:
    """The cells of the picture that have had a corner of the board in them, as 1s, by row from the top."""
    cells = np.zeros(GRID[::-1])
    for view in views:
        columns, rows = (view.pixels / view.size * GRID).astype(int).clip(0, np.subtract(GRID, 1)).T
        cells[rows, columns] = 1
    return cells


def calibrate(views: Sequence[View]) -> Calibration:
    """The lens that fits these views, leaving out the odd ones."""
    sizes = [view.size for view in views]
    size = max(sizes, key=sizes.count, default=(0, 0))
    dropped = [f"{v.name}: it is {v.size[0]}×{v.size[1]}, unlike the others." for v in views if v.size != size]
    used = [view for view in views if view.size == size]

    def refuse(cause: str) -> CalibrationError:
        return CalibrationError("\n".join([f"This calibration cannot be trusted: {cause}", *dropped]))

    while True:
        if len(used) < FEWEST_VIEWS:
            raise refuse(f"it needs at least {FEWEST_VIEWS} good photos of the board, and has {len(used)}.")
        points = [view.points.astype(np.float32) for view in used]
        pixels = [view.pixels.astype(np.float32) for view in used]
        try:
            error, matrix, terms, turns, _, deviations, _, errors = cv2.calibrateCameraExtended(
                points, pixels, size, np.eye(3), np.zeros(5)
            )
        except cv2.error:
            raise refuse("no lens fits these photos. Check the board's description.") from None
        errors = np.ravel(errors)
        if errors.max() < max(2.5 * float(np.median(errors)), 0.3):
            break
        worst = used.pop(errors.argmax())
        dropped.append(f"{worst.name}: it fits badly ({errors.max():.1f} px). Was it bent or moving?")
    normals = np.array([cv2.Rodrigues(turn)[0][:, 2] for turn in turns])
    coverage, focal_doubt = float(covered(used).mean()), float(np.ravel(deviations)[0] / matrix[0, 0])
    widest_tilt = np.degrees(np.arccos((normals @ normals.T).min().clip(-1, 1)))
    if widest_tilt < _LEAST_TILT or not focal_doubt < _MOST_FOCAL_DOUBT:
        raise refuse("the focal length is left in doubt. Add photos with the board nearer, and tilted by about 30°.")
    if coverage < _LEAST_COVERAGE:
        raise refuse(f"the board has covered only {coverage:.0%} of the picture. Add photos of it at the edges.")
    if error > max(_MOST_ERROR * matrix[0, 0], 1.0):
        raise refuse(f"its error is {error:.1f} px. Glue the board to something flat, and hold it still.")
    (fx, _, cx), (_, fy, cy), _ = np.asarray(matrix, float).tolist()
    lens = Lens(size, (fx, fy), (cx, cy), (*np.ravel(terms).tolist(), 0.0, 0.0, 0.0), doubt_of(focal_doubt))
    return Calibration(lens, error, len(used), coverage, tuple(dropped))
