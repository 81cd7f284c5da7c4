"""The black and white cells of each tag."""

from functools import lru_cache

import cv2
import numpy as np

from vision.frames import Floats


def opencv_dictionary(name: str) -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, name))


@lru_cache(maxsize=4)
def tag_bits(dictionary: str) -> Floats:
    """The cells inside each tag's ring, 1 for white, indexed by tag, row from the top and column from the left."""
    tags = opencv_dictionary(dictionary)
    side = tags.markerSize + 2
    pictures = np.array([tags.generateImageMarker(tag, side) for tag in range(len(tags.bytesList))])
    return (pictures[:, 1:-1, 1:-1] > 0).astype(np.float32)


def cells_across(dictionary: str) -> int:
    """The cells along a side of a tag's black square, ring included."""
    return int(tag_bits(dictionary).shape[-1]) + 2
