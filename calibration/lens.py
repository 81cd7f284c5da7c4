"""A lens in OpenCV's model, with how well each part of it is known."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Size = tuple[int, int]
_SUM_OF_XY = np.ones((2, 1))


@dataclass(frozen=True)
class Doubt:
    """The uncertainty of a lens, as standard deviations.

    `focal` and `centre` are shares of the focal length, and `bend` is that of the first two radial terms.
    `stretch` is that of the pixels' proportions. A photo that is known to be `cropped` has lost its centre.
    """

    focal: float
    centre: float
    bend: float
    stretch: float = 0.0
    cropped: bool = False


CALIBRATED = Doubt(focal=0.003, centre=0.002, bend=0.003)
FROM_MODEL = Doubt(focal=0.012, centre=0.008, bend=0.06)
FROM_EXIF = Doubt(focal=0.03, centre=0.01, bend=0.06)
UNKNOWN = Doubt(focal=0.3, centre=0.012, bend=0.12)


def doubt_of(focal: float) -> Doubt:
    """The uncertainty of a calibration. The photos that leave its focal length loose leave the rest loose too."""
    looser = max(focal / CALIBRATED.focal, 1.0)
    return Doubt(CALIBRATED.focal * looser, CALIBRATED.centre * looser, CALIBRATED.bend * looser)


@dataclass(frozen=True)
class Lens:
    """A pinhole lens for pictures of one `size`. `distortion` is OpenCV's k1, k2, p1, p2, k3, k4, k5, k6."""

    size: Size
    focal: tuple[float, float]
    centre: tuple[float, float]
    distortion: tuple[float, ...] = (0.0,) * 8
    doubt: Doubt = CALIBRATED

    @classmethod
    def ideal(cls, size: Size, focal: float, doubt: Doubt) -> "Lens":
        return cls(size, (focal, focal), ((size[0] - 1) / 2, (size[1] - 1) / 2), doubt=doubt)

    @property
    def matrix(self) -> Array:
        return np.array([[self.focal[0], 0, self.centre[0]], [0, self.focal[1], self.centre[1]], [0, 0, 1]])

    @property
    def relative_focal(self) -> float:
        """The focal length in lengths of the picture's long side, which shrinking or turning it leaves alone."""
        return self.focal[0] / max(self.size)

    def turned(self) -> "Lens":
        """The lens of the same picture turned a quarter clockwise."""
        k1, k2, p1, p2, *rest = self.distortion
        centre = (self.size[1] - 1 - self.centre[1], self.centre[0])
        return Lens(self.size[::-1], self.focal[::-1], centre, (k1, k2, p2, -p1, *rest), self.doubt)

    def fitted_to(self, size: Size) -> list["Lens"]:
        """The lens scaled to a picture, in each quarter turn whose proportions match. Unturned comes first."""
        fits, lens = [], self
        for _ in range(4):
            x, y = size[0] / lens.size[0], size[1] / lens.size[1]
            if abs(x / y - 1) < 0.005:
                centre = ((lens.centre[0] + 0.5) * x - 0.5, (lens.centre[1] + 0.5) * y - 0.5)
                fits.append(replace(lens, size=size, focal=(lens.focal[0] * x, lens.focal[1] * y), centre=centre))
            lens = lens.turned()
        return fits

    def to_pixels(self, rays: Array) -> Array:
        """The pixels of rays, which are (x / z, y / z) in the camera's own axes."""
        return np.asarray(self._distorted(rays) * np.array(self.focal) + np.array(self.centre))

    def to_rays(self, pixels: Array) -> Array:
        """Undistorts pixels by Newton's method: OpenCV's five fixed steps fall short on a strongly curved lens."""
        wanted = (pixels - np.array(self.centre)) / np.array(self.focal)
        rays, step = wanted.copy(), 1e-6
        for _ in range(20):
            here = self._distorted(rays)
            residual = wanted - here
            if not np.abs(residual).max(initial=0) > 1e-9:
                break
            dx, dy = ((self._distorted(rays + nudge) - here) / step for nudge in step * np.eye(2))
            determinant = np.maximum(dx[..., 0] * dy[..., 1] - dx[..., 1] * dy[..., 0], 0.01)
            # Cramer's rule.
            step_x = (residual[..., 0] * dy[..., 1] - residual[..., 1] * dy[..., 0]) / determinant
            step_y = (residual[..., 1] * dx[..., 0] - residual[..., 0] * dx[..., 1]) / determinant
            rays[..., 0] += step_x.clip(-0.3, 0.3)
            rays[..., 1] += step_y.clip(-0.3, 0.3)
        return np.asarray(rays)

    def _distorted(self, rays: Array) -> Array:
        k1, k2, p1, p2, k3, k4, k5, k6 = self.distortion
        r2, tangential = (rays * rays) @ _SUM_OF_XY, np.array([[p2], [p1]])
        radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        if k4 or k5 or k6:
            radial /= 1 + r2 * (k4 + r2 * (k5 + r2 * k6))
        return np.asarray(rays * (radial + rays @ (2 * tangential)) + r2 * tangential[:, 0])
