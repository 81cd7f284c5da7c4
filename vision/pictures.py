"""Picture files, within the limits that keep a Pi alive."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from rules.table.errors import TablesightError
from vision.frames import Picture

MOST_PIXELS = 70_000_000
SUFFIXES = (".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")


class NoPictureError(TablesightError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path}: this is not a picture or a video, or it is damaged. Use a JPEG or PNG photo or an MP4 video."
        )


def check_size(path: Path | str, pixels: float) -> None:
    if pixels > MOST_PIXELS:
        raise TablesightError(f"{path}: the picture is over the limit of 70 megapixels. Take or save a smaller one.")


def read_picture(path: Path, colour: bool = False) -> Picture:
    """Upright by its EXIF rotation, with any alpha channel dropped."""
    try:
        # Pillow reads only the header here, so a huge picture is refused before it is decoded.
        with warnings.catch_warnings(action="ignore"), Image.open(path) as header:
            check_size(path, header.width * header.height)
    except Image.DecompressionBombError:
        check_size(path, np.inf)
    except (UnidentifiedImageError, ValueError):
        raise NoPictureError(path) from None
    except OSError as error:
        raise (
            TablesightError(f"{path}: {error.strerror}. Check the name.") if error.errno else NoPictureError(path)
        ) from None
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR if colour else cv2.IMREAD_GRAYSCALE)
    if picture is None:
        raise NoPictureError(path)
    return np.asarray(picture, np.uint8)
