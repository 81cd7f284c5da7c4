"""The least-squares fit of a camera to anchors, and the uncertainty that it leaves.

Besides the pose, the fit may adjust the focal length, the lens's centre and its bend, each as far as the lens's
doubt allows, and the printed size of the anchors. Each anchor may lie a little off its place and heading.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array

PLACING = 1 / 25.4  # standard deviation of an anchor laid with a ruler
_TWIST = np.radians(4)
_PRINT_SCALE = 0.03
_STATED_HEIGHT = 0.012
_NINETEEN_IN_TWENTY = 2.45  # standard deviations, for a round error in a plane

# Clockwise from the top left, as (forward, left) in sides: OpenCV's order.
CORNERS = np.array([(0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5)])


@dataclass(frozen=True, eq=False)
class SeenAnchor:
    """Where the table file puts an anchor, and the pixels of its four corners, each good to `noise`."""

    tag: int
    at: tuple[float, float]
    size: float
    heading: float
    pixels: Array
    noise: float = 0.15

    @property
    def spokes(self) -> Array:
        """From its centre to each corner, on the table."""
        cos, sin = np.cos(np.radians(self.heading)), np.sin(np.radians(self.heading))
        return np.asarray(self.size * CORNERS @ np.array([[cos, sin], [-sin, cos]]))


@dataclass(frozen=True, eq=False)
class Fit:
    """`misfit` is the sum of squared errors in standard deviations. `strain` is each anchor's share of the blame."""

    camera: Camera
    print_scale: float
    misfit: float
    strain: Array
    alternatives: tuple[Camera, ...]

    def errors(self, points: Array) -> tuple[Array, Array]:
        """The error of the rays that meet the table at these points: on the table, and added by each inch of height."""
        up = 2.0
        raised = points + up * self.camera.shift(points)
        pixels = self.camera.to_pixels(points)
        # Each alternative is one standard deviation away, in a direction independent of the others.
        low, high = (
            np.sqrt(sum(((other.to_pixels(at, height) - pixels) ** 2).sum(axis=-1) for other in self.alternatives) / 2)
            * (_NINETEEN_IN_TWENTY / self.camera.pixels_per_inch(points))
            for at, height in ((points, 0.0), (raised, up))
        )
        return low, np.maximum(high - low, 0) / up


def _adjusted(start: Camera, values: Array) -> Camera:
    lens = start.lens
    focal = np.array(lens.focal) * np.exp(values[6])
    centre = np.array(lens.centre) + values[7:9] * lens.focal[0]
    bend = (lens.distortion[0] + values[9], lens.distortion[1] + values[10], *lens.distortion[2:])
    lens = replace(lens, focal=tuple(focal), centre=tuple(centre), distortion=bend)
    return Camera(lens, start.turn + values[:3], start.position + values[3:6])


def fit_camera(start: Camera, anchors: Sequence[SeenAnchor], height: float | None = None) -> Fit:
    """The best camera near `start`, held near a stated height if there is one."""
    centres, spokes = np.array([a.at for a in anchors])[:, None], np.array([a.spokes for a in anchors])
    pixels = np.array([a.pixels for a in anchors])
    doubt = start.lens.doubt
    priors = np.array([doubt.focal, doubt.centre, doubt.centre, doubt.bend, doubt.bend, _PRINT_SCALE])
    weights, slides = _weights(start, centres, spokes, np.array([a.noise for a in anchors]))

    def residuals(values: Array) -> Array:
        camera = _adjusted(start, values)
        misses = camera.to_pixels(centres + spokes * (1 + values[11])) - pixels
        held = [(camera.height / height - 1) / _STATED_HEIGHT] if height else []
        return np.concatenate([(weights @ misses.reshape(-1, 8, 1)).ravel(), values[6:] / priors, held])

    values, damping = np.zeros(12), 1e-6
    now = residuals(values)
    for _ in range(40):
        slopes = np.column_stack([(residuals(values + step) - now) / 1e-6 for step in 1e-6 * np.eye(12)])
        normal = slopes.T @ slopes
        while damping < 1e6:
            step = np.linalg.lstsq(normal + damping * np.diag(np.diag(normal)), -slopes.T @ now, rcond=None)[0]
            if (trial := residuals(values + step)) @ trial < now @ now:
                break
            damping = max(damping, 1e-9) * 30
        else:
            break
        gain, values, now, damping = now @ now - trial @ trial, values + step, trial, damping / 100
        if gain < 1e-3:
            break

    # How much better the fit would be if each anchor were free to slide.
    basis, strain = np.linalg.qr(slopes)[0], []
    for index, slide in enumerate(weights @ slides):
        free = np.zeros((len(now), 2))
        free[8 * index : 8 * index + 8] = slide
        free -= basis @ (basis.T @ free)
        strain.append(np.sum((free @ np.linalg.lstsq(free, now, rcond=None)[0]) ** 2))

    misfit = float(now @ now)
    looseness = np.sqrt(max(1.0, misfit / (len(now) - 12)))
    _, stiffness, axes = np.linalg.svd(slopes, full_matrices=False)
    steps = axes * looseness / np.maximum(stiffness, 1e-6)[:, None]
    camera = _adjusted(start, values)
    return Fit(camera, 1 + values[11], misfit, np.array(strain), tuple(_adjusted(start, values + s) for s in steps))


def _weights(camera: Camera, centres: Array, spokes: Array, noise: Array) -> tuple[Array, Array]:
    """For each anchor, what turns its corners' misses into standard deviations, and how they move as it slides."""
    here = camera.to_pixels(centres + spokes)
    moves = (np.array([1.0, 0]), np.array([0, 1.0]), spokes[..., ::-1] * np.array([-1, 1]))
    slopes = np.stack([(camera.to_pixels(centres + spokes + 1e-4 * m) - here).reshape(-1, 8) / 1e-4 for m in moves], -1)
    loose = slopes * np.array([PLACING, PLACING, _TWIST])
    # Paper is never quite flat.
    noise = np.hypot(noise, 0.003 * np.linalg.norm(here[:, 0] - here[:, 1], axis=-1))
    covariance = loose @ loose.transpose(0, 2, 1) + noise[:, None, None] ** 2 * np.eye(8)
    return np.linalg.inv(np.linalg.cholesky(covariance)).astype(float), slopes[..., :2]
