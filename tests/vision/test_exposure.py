"""Exposure for the tags, against a model of libcamera's own: it closes on a mean of 0.16, times 2 to the stops."""

import cv2
import numpy as np
import pytest

from tests.support.scenes import Scene
from vision.frames import Frame
from vision.sources.exposure import PaperExposure, paper_level

PAPER = (226 / 255) ** 2.2  # the share of light that the simulated paper reflects


class Sensor:
    """Films a table whose mat and floor reflect `mat` of the light, and meters it as libcamera does."""

    def __init__(self, mat):
        self.scene = Scene(noise=0.0)
        laid, places = self.scene.camera.read().grey, self.scene.truth
        self.scene.change(places={}, anchors=())
        bare = self.scene.camera.read().grey
        self.scene.change(places=places, anchors=None)
        light = (laid / np.float32(255)) ** np.float32(2.2)
        self.show(np.where(laid == bare, light * (mat / light.mean()), light))
        self.exposure, self.gain = PaperExposure(), 0.16 / self.light.mean()

    def show(self, light):
        self.light, encoded = light, light ** np.float32(1 / 2.2)
        self._encoded = {1: encoded, 2: encoded[::2, ::2].copy()}

    def picture(self, step=1):
        return cv2.convertScaleAbs(self._encoded[step], alpha=255 * self.gain ** (1 / 2.2))

    def run(self, frames):
        """Gives the stops that were asked for."""
        asked, sample = [], self.light[::16, ::16]
        for _ in range(frames):
            target = 0.16 * 2**self.exposure.stops
            self.gain += 0.15 * (self.gain * target / np.minimum(sample * self.gain, 1).mean() - self.gain)
            if self.exposure.follow(self.picture(step=2)):
                asked.append(self.exposure.stops)
        return asked

    @property
    def paper(self):
        """How near the paper is to burning out, at 1."""
        return PAPER * self.gain


@pytest.mark.parametrize("mat", [0.02, pytest.param(0.04, marks=pytest.mark.slow), 0.6])
def test_paper_ends_bright_and_unburnt_on_any_mat_and_then_exposure_rests(mat):
    sensor = Sensor(mat)
    assert not 0.35 < sensor.paper < 1
    sensor.run(96)
    assert 0.35 < sensor.paper < 1
    assert sensor.run(60) == []
    sensor.scene.assert_right([sensor.scene.tracker.track(Frame(sensor.picture(), n / 5)) for n in range(3)][-1])


def test_an_ordinary_mat_is_left_alone_through_glare_and_glints():
    sensor = Sensor(0.18)
    y, x = np.indices(sensor.light.shape, np.float32)
    light = sensor.light + 3 * np.exp(-((x - 700) ** 2 + (y - 600) ** 2) / 80**2)
    light[::100, ::100] = 50
    sensor.show(light)
    assert sensor.run(60) == []


def test_a_passing_sleeve_changes_nothing():
    sensor = Sensor(0.04)
    sensor.run(72)
    clear, sleeve = sensor.light, sensor.light.copy()
    sleeve[1000:, 900:1200] = 0.7
    sensor.show(sleeve)
    assert sensor.run(18) == []
    assert sensor.paper < 0.4
    sensor.show(clear)
    assert sensor.run(36) == []


def test_with_no_paper_in_view_it_goes_back_to_plain_automatic_exposure():
    exposure, blank = PaperExposure(), np.full((480, 640), 255, np.uint8)
    exposure.stops = 1.0
    assert paper_level(blank) is None
    assert (sum(exposure.follow(blank) for _ in range(24)), exposure.stops) == (1, 0.0)
