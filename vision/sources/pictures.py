"""Picture files, within the limits that keep a Pi alive."""

import math
import numbers
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from calibration.lens import FROM_EXIF, Lens, Size
from rules.table.errors import TablesightError
from vision.frames import Picture

MOST_PIXELS = 70_000_000
_FILM_DIAGONAL = 43.27  # mm
SUFFIXES = (".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp")


class NoPictureError(TablesightError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path}: this is not a picture or a video, or it is damaged. Use a JPEG or PNG photo or an MP4 video."
        )


def check_size(path: Path | str, pixels: float) -> None:
    if pixels > MOST_PIXELS:
        raise TablesightError(f"{path}: the picture is over the limit of 70 megapixels. Take or save a smaller one.")


def lens_of(path: Path, size: Size) -> Lens | None:
    """From a photo's EXIF data, if that gives its focal length."""
    with warnings.catch_warnings(action="ignore"), Image.open(path) as photo:
        exif = photo.getexif().get_ifd(ExifTags.IFD.Exif)

    def number(tag: int) -> float:
        value = exif.get(tag)
        return float(value) if isinstance(value, numbers.Real) and float(value) > 0 else 0.0

    (short, long), tags = sorted(size), ExifTags.Base
    if equivalent := number(tags.FocalLengthIn35mmFilm):
        # The equivalent is by the sensor's diagonal. Phones cut other shapes from a 4:3 sensor, and state the same.
        diagonal = math.hypot(*size) if abs(long / short - 1.5) < 0.02 else max(long / 0.8, short / 0.6)
        focal = equivalent * diagonal / _FILM_DIAGONAL
    else:
        unit = {3.0: 10.0}.get(number(tags.FocalPlaneResolutionUnit), 25.4)
        shrunk_by = long / (max(number(tags.ExifImageWidth), number(tags.ExifImageHeight)) or long)
        focal = number(tags.FocalLength) * number(tags.FocalPlaneXResolution) / unit * shrunk_by
    return Lens.ideal(size, focal, FROM_EXIF) if 0.2 < focal / long < 20 else None


def read_picture(path: Path, colour: bool = False, upright: bool = True) -> Picture:
    """Made `upright` by its EXIF rotation, with any alpha channel dropped."""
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
    how = (cv2.IMREAD_COLOR if colour else cv2.IMREAD_GRAYSCALE) | (0 if upright else cv2.IMREAD_IGNORE_ORIENTATION)
    picture = cv2.imdecode(np.fromfile(path, np.uint8), how)
    if picture is None:
        raise NoPictureError(path)
    return np.asarray(picture, np.uint8)
