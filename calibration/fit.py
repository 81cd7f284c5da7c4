"""The Levenberg-Marquardt fit of a camera to anchors, and the uncertainty that it leaves.

Besides the pose, the fit may adjust the focal length, the lens's centre and its bend, each as far as the lens's
doubt allows, and the printed size of the anchors. Each anchor may lie a little off its place and heading.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.camera import Camera
from calibration.lens import Array

PLACING = 1 / 25.4  # standard deviation of an anchor laid with a ruler
_TWIST = np.radians(4)
_PRINT_SCALE = 0.03
STATED_HEIGHT = 0.012
_NINETEEN_IN_TWENTY = 2.45  # standard deviations, for a round error in a plane
# In order: turn (3), position (3), focal length, the lens's centre (2), its bend (2), and the print's scale.
# Where the pixels' stretch is in doubt, it comes after these, and then the third radial term.
_PARAMETERS = 12

# Clockwise from the top left, as (forward, left) in sides: OpenCV's order.
CORNERS = np.array([(0.5, 0.5), (0.5, -0.5), (-0.5, -0.5), (-0.5, 0.5)])


@dataclass(frozen=True, eq=False)
class SeenAnchor:
    """An anchor in a picture: where the table file puts it, and its four corners' `pixels`, each good to `noise`."""

    tag: int
    at: tuple[float, float]
    size: float
    heading: float
    pixels: Array
    noise: float = 0.15

    @property
    def spokes(self) -> Array:
        """The vectors from its centre to each corner, on the table."""
        cos, sin = np.cos(np.radians(self.heading)), np.sin(np.radians(self.heading))
        return np.asarray(self.size * CORNERS @ np.array([[cos, sin], [-sin, cos]]))


@dataclass(frozen=True, eq=False)
class Fit:
    """A camera fitted to the anchors, with `alternatives` that span its uncertainty.

    `misfit` is the sum of squared errors in standard deviations. `strain` is each anchor's share of the blame.
    `print_doubt` is the standard deviation of `print_scale`.
    """

    camera: Camera
    print_scale: float
    misfit: float
    strain: Array
    alternatives: tuple[Camera, ...]
    print_doubt: float = 0.0

    def errors(self, points: Array) -> tuple[Array, Array]:
        """The error of the rays that meet the table at these points: on the table, and added by each inch of height."""
        up = 2.0
        raised = points + up * self.camera.shift(points)
        pixels = self.camera.to_pixels(points)
        scale = _NINETEEN_IN_TWENTY / self.camera.pixels_per_inch(points)

        def error(at: Array, height: float) -> Array:
            # Each alternative is one standard deviation away, in a direction independent of the others.
            variance = sum(((other.to_pixels(at, height) - pixels) ** 2).sum(axis=-1) for other in self.alternatives)
            return np.asarray(np.sqrt(variance / 2) * scale)

        low, high = error(points, 0.0), error(raised, up)
        return low, np.maximum(high - low, 0) / up


def _adjusted(start: Camera, values: Array) -> Camera:
    lens = start.lens
    # Linear, like the height that it trades against, so that a step along both stays a good fit.
    focal = np.array(lens.focal) * max(1 + values[6], 0.05)
    centre = np.array(lens.centre) + values[7:9] * lens.focal[0]
    bend = [lens.distortion[0] + values[9], lens.distortion[1] + values[10], *lens.distortion[2:]]
    if len(values) > _PARAMETERS:
        focal[1] *= np.exp(values[12])
        bend[4] += values[13]
    lens = replace(lens, focal=tuple(focal), centre=tuple(centre), distortion=tuple(bend))
    return Camera(lens, start.turn + values[:3], start.position + values[3:6])


def fit_camera(
    start: Camera, anchors: Sequence[SeenAnchor], height: float | None = None, height_doubt: float = STATED_HEIGHT
) -> Fit:
    """The best camera near `start`, held near a stated height if there is one. `height_doubt` is a share of it."""
    centres, spokes = np.array([a.at for a in anchors])[:, None], np.array([a.spokes for a in anchors])
    pixels = np.array([a.pixels for a in anchors])
    doubt = start.lens.doubt
    priors = np.array([doubt.focal, doubt.centre, doubt.centre, doubt.bend, doubt.bend, _PRINT_SCALE])
    if doubt.stretch:
        priors = np.append(priors, [doubt.stretch, doubt.bend / 2])
    weights, slides = _whitening(start, centres, spokes, np.array([a.noise for a in anchors]))

    def residuals(values: Array) -> Array:
        camera = _adjusted(start, values)
        reprojection_errors = camera.to_pixels(centres + spokes * (1 + values[11])) - pixels
        held = [(camera.height / height - 1) / height_doubt] if height else []
        return np.concatenate([(weights @ reprojection_errors.reshape(-1, 8, 1)).ravel(), values[6:] / priors, held])

    values, remaining, jacobian = _levenberg_marquardt(residuals, np.zeros(6 + len(priors)))
    misfit = float(remaining @ remaining)
    # The principal axes of the parameters' covariance, widened if the fit is worse than its noise explains.
    looseness = np.sqrt(max(1.0, misfit / (len(remaining) - len(values))))
    _, singular_values, axes = np.linalg.svd(jacobian, full_matrices=False)
    steps = axes * looseness / np.maximum(singular_values, 1e-6)[:, None]
    alternatives = tuple(_adjusted(start, values + step) for step in steps)
    strain = _strain(jacobian, remaining, weights @ slides)
    return Fit(
        _adjusted(start, values), 1 + values[11], misfit, strain, alternatives, float(np.linalg.norm(steps[:, 11]))
    )


def _levenberg_marquardt(residuals: Callable[[Array], Array], values: Array) -> tuple[Array, Array, Array]:
    """The values that minimise the sum of squared residuals, those residuals, and the last Jacobian."""
    damping, current = 1e-6, residuals(values)
    for _ in range(40):
        nudges = 1e-6 * np.eye(len(values))
        jacobian = np.column_stack([(residuals(values + nudge) - current) / 1e-6 for nudge in nudges])
        normal = jacobian.T @ jacobian
        while damping < 1e6:
            step = np.linalg.lstsq(normal + damping * np.diag(np.diag(normal)), -jacobian.T @ current, rcond=None)[0]
            trial = residuals(values + step)
            if trial @ trial < current @ current:
                break
            damping = max(damping, 1e-9) * 30
        else:
            break
        improvement = current @ current - trial @ trial
        values, current, damping = values + step, trial, damping / 100
        if improvement < 1e-3:
            break
    return values, current, jacobian


def _strain(jacobian: Array, residuals: Array, slides: Array) -> Array:
    """How much better the fit would be if each anchor were free to slide: the score test for an outlier."""
    basis, strain = np.linalg.qr(jacobian)[0], []
    for index, slide in enumerate(slides):
        free = np.zeros((len(residuals), 2))
        free[8 * index : 8 * index + 8] = slide
        free -= basis @ (basis.T @ free)
        strain.append(np.sum((free @ np.linalg.lstsq(free, residuals, rcond=None)[0]) ** 2))
    return np.array(strain)


def _whitening(camera: Camera, centres: Array, spokes: Array, noise: Array) -> tuple[Array, Array]:
    """For each anchor, the matrix that turns its corners' errors into standard deviations, and how they slide."""
    here = camera.to_pixels(centres + spokes)
    moves = (np.array([1.0, 0]), np.array([0, 1.0]), spokes[..., ::-1] * np.array([-1, 1]))  # along x, along y, turning
    moved = [camera.to_pixels(centres + spokes + 1e-4 * move) for move in moves]
    jacobian = np.stack([(pixels - here).reshape(-1, 8) / 1e-4 for pixels in moved], axis=-1)
    loose = jacobian * np.array([PLACING, PLACING, _TWIST])
    # Paper is never quite flat.
    noise = np.hypot(noise, 0.003 * np.linalg.norm(here[:, 0] - here[:, 1], axis=-1))
    covariance = loose @ loose.transpose(0, 2, 1) + noise[:, None, None] ** 2 * np.eye(8)
    return np.linalg.inv(np.linalg.cholesky(covariance)).astype(float), jacobian[..., :2]
