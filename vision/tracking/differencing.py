"""Differencing two small pictures of the table under changing light. It runs every frame, so it stays in bytes."""

import cv2
import numpy as np

from vision.frames import Flags, Indices, Picture
from vision.tracking.lighting import upper_median

NEIGHBOURS = np.ones((3, 3), np.uint8)
_PROBES = 700
_LEAST_NOISE, _MOST_NOISE = 3.0, 24.0  # grey levels


def scaled(picture: Picture, gain: float, offset: float = 0.0) -> Picture:
    return np.asarray(cv2.convertScaleAbs(picture, alpha=gain, beta=offset), np.uint8)


def tolerance_of(picture: Picture) -> Picture:
    """How much each pixel may change by nothing more than flicker and a trembling stand."""
    edges = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, NEIGHBOURS)
    return np.asarray(cv2.addWeighted(picture, 0.06, edges, 0.15, 0), np.uint8)


def differ(now: Picture, then: Picture, gain: float, limits: Picture) -> Flags:
    """Where the pictures are further apart than `limits`, once the older has been given this gain."""
    return np.asarray(cv2.absdiff(now, scaled(then, gain)) > limits)


class Differencer:
    """Finds where two pictures differ, allowing for the light, which it probes all over the part that is `lit`."""

    def __init__(self, lit: Flags) -> None:
        points = np.flatnonzero(lit)
        self._probes: Indices = np.zeros(1, int)
        if len(points):
            self._probes = np.sort(np.random.default_rng(0).choice(points, _PROBES))

    def differences(self, now: Picture, then: Picture, tolerance: Picture) -> tuple[Flags, float]:
        """Where the pictures differ once the older is made as bright, and by what gain that was."""
        gain, limits = self.allowance(now, then, tolerance)
        return differ(now, then, gain, limits), gain

    def allowance(self, now: Picture, then: Picture, tolerance: Picture) -> tuple[float, Picture]:
        """The gain of the newer picture over the older, and how far each of its pixels may be off, with noise."""
        new, old = (picture.ravel()[self._probes].astype(np.float32) for picture in (now, then))
        gain = upper_median((new + 0.5) / (old + 0.5))
        noise = min(max(6.7 * upper_median(np.abs(new - gain * old)), _LEAST_NOISE), _MOST_NOISE)
        return gain, scaled(tolerance, gain, noise)
