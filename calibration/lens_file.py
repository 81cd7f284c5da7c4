"""OpenCV's calibration files."""

from pathlib import Path

import cv2
import numpy as np

from calibration.errors import CalibrationError
from calibration.lens import Lens, doubt_of

LARGEST = 1_000_000
DEEPEST = 50
_KEYS = ("image_width", "image_height", "camera_matrix", "distortion_coefficients")


def read_lens(path: Path) -> Lens:
    def refuse(cause: str) -> CalibrationError:
        return CalibrationError(f"{path}: {cause} A lens file is OpenCV's YAML, XML or JSON, with {', '.join(_KEYS)}.")

    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
    except OSError as error:
        raise CalibrationError(f"{path}: {error.strerror}. Name the lens file relative to the table file.") from None
    # OpenCV's parser recurses without a limit, and deep nesting would crash the process.
    marks = np.frombuffer(data, np.uint8)
    depth = np.cumsum(np.isin(marks, list(b"[{")).astype(int) - np.isin(marks, list(b"]}")))
    if len(data) > LARGEST or depth.max(initial=0) > DEEPEST:
        raise refuse("it is over 1 MB, or nested over 50 deep.")
    try:
        storage = cv2.FileStorage(data.decode("utf-8-sig"), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        if absent := [key for key in _KEYS if storage.getNode(key).empty()]:
            raise refuse(f"it has no {absent[0]}.")
        width, height = (int(storage.getNode(key).real()) for key in _KEYS[:2])
        matrix = np.array(storage.getNode("camera_matrix").mat(), float).reshape(3, 3)
        distortion = np.array(storage.getNode("distortion_coefficients").mat(), float).ravel()
        focal_doubt = storage.getNode("focal_doubt").real()
        fisheye = storage.getNode("fisheye_model").real() == 1
    except (cv2.error, SystemError, ValueError, OverflowError):
        raise refuse("it cannot be read as a calibration.") from None
    if not (np.isfinite([*matrix.flat, *distortion]).all() and min(width, height, matrix[0, 0], matrix[1, 1]) > 0):
        raise refuse("its picture size or focal length is not a positive number.")
    if fisheye or distortion[8:].any():
        raise refuse("it uses the fisheye, thin-prism or tilted model. Calibrate again with the standard one.")
    doubt = doubt_of(focal_doubt if 0 < focal_doubt < 0.1 else 0.0)
    terms = tuple(np.append(distortion, np.zeros(8))[:8].tolist())
    return Lens((width, height), (matrix[0, 0], matrix[1, 1]), (matrix[0, 2], matrix[1, 2]), terms, doubt)


def lens_text(lens: Lens, error: float) -> str:
    """A lens as OpenCV's YAML.

    `focal_doubt` is our own addition: the focal length's standard deviation, as a share of it.
    """
    storage = cv2.FileStorage(".yml", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("version", 1)
    storage.write("image_width", lens.size[0])
    storage.write("image_height", lens.size[1])
    storage.write("camera_matrix", lens.matrix)
    storage.write("distortion_coefficients", np.array([lens.distortion[:5]]))
    storage.write("avg_reprojection_error", error)
    storage.write("focal_doubt", lens.doubt.focal)
    return storage.releaseAndGetString()
