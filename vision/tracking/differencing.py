"""Differencing two small pictures of the table under changing light. It runs every frame, so it stays in bytes."""

import cv2
import numpy as np

from vision.frames import Flags, Floats, Indices, Picture

NEIGHBOURS = np.ones((3, 3), np.uint8)
_PROBES = 700
_LEAST_NOISE, _MOST_NOISE = 3.0, 24.0  # grey levels


def scaled(picture: Picture, gain: float, offset: float = 0.0) -> Picture:
    return np.asarray(cv2.convertScaleAbs(picture, alpha=gain, beta=offset), np.uint8)


def tolerance_of(picture: Picture) -> Picture:
    """How much each pixel may change by nothing more than flicker and a trembling stand."""
    edges = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, NEIGHBOURS)
    return np.asarray(cv2.addWeighted(picture, 0.06, edges, 0.15, 0), np.uint8)


def _median(values: Floats) -> float:
    """The upper median, which is quicker to find than with `np.median`."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


class Differencer:
    """Finds where two pictures differ, allowing for the light, which it probes all over the part that is `lit`."""

    def __init__(self, lit: Flags) -> None:
        points = np.flatnonzero(lit)
        self._probes: Indices = np.zeros(1, int)
        if len(points):
            self._probes = np.sort(np.random.default_rng(0).choice(points, _PROBES))

    def differences(self, now: Picture, then: Picture, tolerance: Picture) -> tuple[Flags, float]:
        """Where the pictures differ once the older is made as bright, and by what gain that was."""
        new, old = (picture.ravel()[self._probes].astype(np.float32) for picture in (now, then))
        gain = _median((new + 0.5) / (old + 0.5))
        noise = min(max(6.7 * _median(np.abs(new - gain * old)), _LEAST_NOISE), _MOST_NOISE)
        return np.asarray(cv2.absdiff(now, scaled(then, gain)) > scaled(tolerance, gain, noise)), gain

    def relit(self, now: Picture, then: Picture) -> Picture | None:
        """The older picture under the new light, if that has changed smoothly, as when one lamp goes out."""
        ratios = np.log((now.ravel()[self._probes] + 2.0) / (then.ravel()[self._probes] + 2.0))
        if _median(np.abs(ratios - _median(ratios))) < 0.03:
            return None
        rows, columns = np.divmod(self._probes, now.shape[1])
        terms = _cubic_terms(columns / now.shape[1], rows / now.shape[0])
        # Iteratively reweighted least squares with Cauchy weights, so that what has really changed counts for little.
        weights = np.ones(len(ratios))
        for _ in range(4):
            coefficients = np.linalg.lstsq(terms * weights[:, None], ratios * weights, rcond=None)[0]
            residuals = ratios - terms @ coefficients
            weights = 1 / (1 + (residuals / 0.05) ** 2)
        if np.mean(np.abs(residuals) < 0.06) < 0.85:
            return None
        steps = (np.arange(32) + 0.5) / 32
        gains = np.exp(_cubic_terms(*np.meshgrid(steps, steps)) @ coefficients).astype(np.float32)
        return scaled(np.asarray(then * cv2.resize(gains, now.shape[::-1])), 1.0)


def _cubic_terms(x: Floats, y: Floats) -> Floats:
    return np.stack([x**i * y**j for i in range(4) for j in range(4 - i)], axis=-1)
