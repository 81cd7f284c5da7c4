"""Comparing two small pictures of the table under changing light. It runs every frame, so it stays in bytes."""

import cv2
import numpy as np

from vision.frames import Flags, Floats, Indices, Picture

NEIGHBOURS = np.ones((3, 3), np.uint8)
_GAUGE_POINTS = 700
_LEAST_NOISE, _MOST_NOISE = 3.0, 24.0  # grey levels


def scaled(picture: Picture, gain: float, offset: float = 0.0) -> Picture:
    return np.asarray(cv2.convertScaleAbs(picture, alpha=gain, beta=offset), np.uint8)


def slack_of(picture: Picture) -> Picture:
    """How much each pixel may change by nothing more than flicker and a trembling stand."""
    edges = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, NEIGHBOURS)
    return np.asarray(cv2.addWeighted(picture, 0.06, edges, 0.15, 0), np.uint8)


def _middle(values: Floats) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


class Comparer:
    """It gauges the light at points spread over the part of the picture that is `lit`."""

    def __init__(self, lit: Flags) -> None:
        points = np.flatnonzero(lit)
        self._gauge: Indices = (
            np.sort(np.random.default_rng(0).choice(points, _GAUGE_POINTS)) if len(points) else np.zeros(1, int)
        )

    def differences(self, now: Picture, then: Picture, slack: Picture) -> tuple[Flags, float]:
        """Where they differ once the older is made as bright, and by what factor that was."""
        new, old = (picture.ravel()[self._gauge].astype(np.float32) for picture in (now, then))
        gain = _middle((new + 0.5) / (old + 0.5))
        noise = min(max(6.7 * _middle(np.abs(new - gain * old)), _LEAST_NOISE), _MOST_NOISE)
        return np.asarray(cv2.absdiff(now, scaled(then, gain)) > scaled(slack, gain, noise)), gain

    def relit(self, now: Picture, then: Picture) -> Picture | None:
        """The older picture under the new light, if that has changed smoothly, as when one lamp goes out."""
        ratios = np.log((now.ravel()[self._gauge] + 2.0) / (then.ravel()[self._gauge] + 2.0))
        if _middle(np.abs(ratios - _middle(ratios))) < 0.03:
            return None
        rows, columns = np.divmod(self._gauge, now.shape[1])
        terms = _cubic(columns / now.shape[1], rows / now.shape[0])
        weights = np.ones(len(ratios))
        for _ in range(4):
            fit = np.linalg.lstsq(terms * weights[:, None], ratios * weights, rcond=None)[0]
            weights = 1 / (1 + ((misses := ratios - terms @ fit) / 0.05) ** 2)
        if np.mean(np.abs(misses) < 0.06) < 0.85:
            return None
        coarse = np.exp(_cubic(*np.meshgrid(*[(np.arange(32) + 0.5) / 32] * 2)) @ fit).astype(np.float32)
        return scaled(np.asarray(then * cv2.resize(coarse, now.shape[::-1])), 1.0)


def _cubic(x: Floats, y: Floats) -> Floats:
    return np.stack([x**i * y**j for i in range(4) for j in range(4 - i)], axis=-1)
