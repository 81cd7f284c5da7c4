"""The bands that a flickering lamp lays across a picture whose rows are exposed one after another."""

import cv2
import numpy as np

from calibration.lens import Array
from vision.diagnosis.cards import Cards
from vision.frames import Floats, Picture

_ROWS, _STRIPS, _COLUMNS = 256, 4, 16  # the picture is sampled in strips, each of so many columns
_CYCLES = np.arange(2.0, 90.0, 0.125)  # down the picture
_LEAST_DEPTH = 0.05  # of the grey level, either way
_LEAST_REPEAT = 0.45  # the correlation of the profile's slope with itself, one band on
_PADDED = 8 * _ROWS


def has_bands(grey: Picture, anchors: Cards) -> bool:
    """Whether even bands cross the whole picture and the anchors' paper too, which a mat's stripes do not."""
    # A phone's photo may have been turned, and its bands with it.
    return any(_runs_along(picture, anchors, axis) for picture, axis in ((grey, 1), (grey.T, 0)))


def _runs_along(grey: Picture, anchors: Cards, axis: int) -> bool:
    if min(grey.shape) < _ROWS:
        return False
    sparse = grey[:: len(grey) // _ROWS, :: grey.shape[1] // (_STRIPS * _COLUMNS)][:, : _STRIPS * _COLUMNS]
    rows = cv2.resize(sparse.astype(np.float32), (sparse.shape[1], _ROWS), interpolation=cv2.INTER_AREA)
    slopes = np.diff(np.log(rows + 4), axis=0)
    # The middle half of each row's slopes leaves out whatever lies on the table.
    by_strip = np.sort(slopes.reshape(-1, _STRIPS, _COLUMNS))[..., _COLUMNS // 4 : -_COLUMNS // 4].mean(axis=2).T
    window = np.hanning(_ROWS - 1)
    spectra = np.fft.rfft(by_strip * window, _PADDED)[:, (_CYCLES * _PADDED / _ROWS).astype(int)]
    # A wave's slope is a quarter cycle ahead of it, and steeper the more cycles there are.
    waves = spectra / (window.sum() * 1j * np.sin(np.pi * _CYCLES / _ROWS))
    wave = waves.mean(axis=0)
    in_every_strip = (waves * wave.conj()).real.min(axis=0) / (np.abs(wave) + 1e-9)
    if not (deep := in_every_strip > _LEAST_DEPTH).any():
        return False
    best = np.argmax(deep * in_every_strip * np.sqrt(_CYCLES))
    period = _ROWS / _CYCLES[best]
    if not _repeats(by_strip.mean(axis=0), period):
        return False

    def depth_at(pixels: Array) -> Array:
        row = (pixels[:, axis] + 0.5) / len(grey) * _ROWS - 1
        return np.asarray((wave[best] * np.exp(2j * np.pi * row / period)).real)

    pixels = anchors.stretches.reshape(-1, 2)
    return not _spares_paper(np.log(anchors.white + 4).ravel(), pixels / max(grey.shape), depth_at(pixels))


def _repeats(slope: Array, period: float) -> bool:
    """Whether the profile is the same one band further on. A table's edges are steps that come only once."""
    smooth = np.convolve(slope, np.hanning(max(3, round(period / 3))), "same")
    rows = np.arange(len(slope) - period)
    before, after = smooth[: len(rows)], np.interp(rows + period, np.arange(len(slope)), smooth)
    return bool(np.mean(np.sign(before) * np.sign(after)) > _LEAST_REPEAT)


def _spares_paper(whites: Floats, places: Array, depths: Array) -> bool:
    """Whether the paper plainly does not brighten and dim by these `depths`, allowing for the lamps' fall-off."""
    if len(places) < 24:
        return False
    terms = np.column_stack([depths, places, (places**2).sum(axis=1), np.ones(len(places))])
    inverse = np.linalg.pinv(terms)
    fitted = inverse @ whites
    error = np.std(whites - terms @ fitted) * np.linalg.norm(inverse[0])
    return bool(fitted[0] + 3 * error < 0.3)
