"""A lens in a place: from the table to pixels, and back along the ray."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.lens import Array, Lens


@dataclass(frozen=True, eq=False)
class Camera:
    """A lens at a `position` above the table. `turn` is the rotation vector from the table's axes to the camera's."""

    lens: Lens
    turn: Array
    position: Array

    @classmethod
    def aimed(cls, lens: Lens, position: Array, at: Array, roll: float = 0.0) -> "Camera":
        """A camera looking at a point, with the table's far edge at the top until rolled by some degrees."""
        forward = (at - position) / np.linalg.norm(at - position)
        right = np.cross(forward, [np.sin(np.radians(roll)), np.cos(np.radians(roll)), 0])
        right /= np.linalg.norm(right)
        turn = cv2.Rodrigues(np.array([right, np.cross(forward, right), forward]))[0]
        return cls(lens, np.asarray(turn, float).ravel(), position)

    @cached_property
    def _rotation(self) -> Array:
        return np.asarray(cv2.Rodrigues(self.turn)[0], float)

    @property
    def height(self) -> float:
        return float(self.position[2])

    def to_pixels(self, points: Array, height: float | Array = 0.0) -> Array:
        """Where points (x, y) at a height above the table show in the picture."""
        local = (points - self.position[:2]) @ self._rotation[:, :2].T
        local = local + np.multiply.outer(height - self.position[2], self._rotation[:, 2])
        return self.lens.to_pixels(local[..., :2] / np.maximum(local[..., 2:], 1e-6))

    def to_table(self, pixels: Array, height: float = 0.0) -> Array:
        """Where the rays through pixels are cut by a level plane."""
        rays = self.lens.to_rays(pixels) @ self._rotation[:2] + self._rotation[2]
        return np.asarray(self.position[:2] + rays[..., :2] * (height - self.position[2]) / rays[..., 2:])

    def shift(self, points: Array) -> Array:
        """How far the ray to a point on the table moves in x and y for each inch above it."""
        return (self.position[:2] - points) / self.height

    def pixels_per_inch(self, points: Array) -> Array:
        """The scale at points on the table, along whichever of x and y is finer."""
        pixels = self.to_pixels(points[..., None, :] + np.array([(0, 0), (0.01, 0), (0, 0.01)]))
        return np.asarray(np.linalg.norm(pixels[..., 1:, :] - pixels[..., :1, :], axis=-1).max(axis=-1) / 0.01)

    def shows(self, points: Array) -> Array:
        """Whether each point on the table is in the picture, as 1 or 0. A lens model can fold far points into it."""
        pixels = self.to_pixels(points)
        inside = ((pixels >= 0) & (pixels <= np.array(self.lens.size) - 1)).all(axis=-1)
        shown = np.zeros(inside.shape)
        shown[inside] = np.linalg.norm(self.to_table(pixels[inside]) - points[inside], axis=-1) < 0.1
        return shown
