"""Against a fake with picamera2's awkward ways. tests/pi/in_chroot.sh tries the real one."""

import concurrent.futures
import os
import sys
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace

import numpy as np
import pytest

from calibration.pose import Optics
from tests.support.scenes import LENS, Scene
from tests.support.server import wait_until
from vision.frames import CameraLostError
from vision.live import LiveCamera
from vision.sources.pi_camera import PiCamera

FIXED_FOCUS = {"FrameDurationLimits", "AeFlickerMode", "AeFlickerPeriod", "NoiseReductionMode"}


@pytest.fixture
def pi(monkeypatch):
    pi = SimpleNamespace(present=True, busy=False, stalled=False, opened=[], picture=np.full((48, 100), 7, np.uint8))
    pi.u = pi.v = 128
    pi.pipe, pi.controls = 1, FIXED_FOCUS | {"AfMode", "LensPosition", "ExposureValue"}

    class Picamera2:
        @staticmethod
        def global_camera_info():
            return [{"Model": "imx708"}] if pi.present else []

        def __init__(self):
            reading, self.notifyme_w = os.pipe()
            os.close(reading)
            pi.pipe = self.notifyme_w
            if pi.busy:
                raise RuntimeError("Camera __init__ sequence did not complete.") from RuntimeError("resource busy")
            self.sensor_resolution, self.camera_controls = pi.picture.shape[::-1], dict.fromkeys(pi.controls)
            self.controls, self.queued, self.focusings, pi.busy = {}, 0, 0, True
            pi.opened.append(self)

        def create_still_configuration(self, **wanted):
            return wanted

        def configure(self, wanted):
            self.wanted, self.controls = wanted, {}
            self.set_controls(wanted["controls"])
            width, height = wanted["main"]["size"]
            self.buffer = np.zeros((height * 3 // 2, -(-width // 128) * 128), np.uint8)

        def set_controls(self, controls):
            if controls.keys() - pi.controls:
                raise RuntimeError("Control is not advertised by libcamera")
            self.controls |= controls

        def camera_configuration(self):
            return self.wanted

        def start(self):
            self.started = True

        def _wait(self, wait):
            assert self.started
            assert wait, "with a loose cable, this would never return"
            if pi.stalled:
                self.queued += 1
                raise concurrent.futures.TimeoutError

        def autofocus_cycle(self, wait=None):
            self._wait(wait)
            self.controls["AfMode"], self.focusings = 1, self.focusings + 1
            return True

        def capture_metadata(self, wait=None):
            self._wait(wait)
            return {"LensPosition": 0.71}

        @contextmanager
        def captured_request(self, wait=None):
            self._wait(wait)
            height, width = pi.picture.shape
            self.buffer[:height, :width] = pi.picture
            for row in range(height):  # all of U and then all of V, two padded rows to each of the buffer's
                start = height * self.buffer.shape[1] + row * self.buffer.shape[1] // 2
                plane = np.broadcast_to(pi.u if row < height // 2 else pi.v, (height // 2, width // 2))
                self.buffer.ravel()[start : start + width // 2] = plane[row % (height // 2)]
            yield self.buffer
            self.buffer[:] = 0

        def cancel_all_and_flush(self):
            self.queued = 0

        def stop(self):
            assert not self.queued, "this would never return"

        def close(self):
            os.close(self.notifyme_w)
            pi.busy = False

    @contextmanager
    def mapped(request, stream, write):
        yield SimpleNamespace(array=request)

    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2, MappedArray=mapped))
    return pi


def test_a_frame_is_the_whole_sensor_without_padding_and_outlives_its_buffer(pi):
    assert np.array_equal(PiCamera(60, 0.5, None).read().grey, pi.picture)
    assert pi.opened[0].wanted["sensor"] == {"output_size": (100, 48)}
    assert (pi.opened[0].controls["AeFlickerPeriod"], pi.opened[0].focusings) == (8333, 0)


def test_colour_comes_from_the_padded_chroma_planes_at_full_range(pi):
    # Pure red above pure blue, as JPEG states them.
    pi.picture = np.repeat(np.uint8([76, 29]), 25)[:, None].repeat(100, axis=1)
    pi.u, pi.v = np.repeat([85, 255], [12, 13])[:, None], np.repeat([255, 107], [12, 13])[:, None]
    frame = PiCamera(50, 0.5, None).read()
    whole = frame.in_colour()
    assert (whole.shape, frame.colour, frame.chroma.nbytes) == ((50, 100, 3), None, frame.grey.nbytes // 2)
    assert np.allclose(whole[:22], (0, 0, 255), atol=2)
    assert np.allclose(whole[26:], (255, 0, 0), atol=2)
    assert np.array_equal(frame.in_colour(np.s_[21:30, 93:]), whole[21:30, 93:])


def test_focus_is_found_once_and_locked(pi):
    PiCamera(50, None, (found := []).append)
    assert (found, pi.opened[0].controls["AfMode"], pi.opened[0].controls["LensPosition"]) == ([0.71], 0, 0.71)


@pytest.mark.parametrize("adjustable", [True, False])
def test_burnt_out_paper_lowers_the_exposure_which_stays_automatic(pi, adjustable):
    pi.picture[20:24, 10:90], pi.controls = 255, pi.controls if adjustable else FIXED_FOCUS
    camera = PiCamera(50, 0.5, None)
    for _ in range(24):
        camera.read()
    assert pi.opened[0].controls.get("ExposureValue") == (-2.0 if adjustable else None)
    assert not pi.opened[0].controls.keys() & {"ExposureTime", "AnalogueGain"}


def test_a_fixed_focus_camera_works(pi):
    pi.controls = FIXED_FOCUS
    assert PiCamera(50, None, None).read().grey.shape == (48, 100)


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [({"present": False}, "ribbon"), ({"busy": True}, "Another program"), ({"stalled": True}, "stopped")],
)
def test_a_camera_that_will_not_open_says_why_and_leaks_nothing(pi, fault, remedy):
    vars(pi).update(fault)
    for _ in range(2):
        with pytest.raises(CameraLostError, match=remedy):
            PiCamera(50, None, None)
        with pytest.raises(OSError, match="Bad file") if pi.present else nullcontext():
            os.fstat(pi.pipe)


def test_a_stalled_camera_is_reopened_while_the_watchdog_is_fed(pi):
    scene, pings = Scene(), []
    pi.picture = scene.camera.read().grey
    live = LiveCamera(lambda: PiCamera(50, 0.5, None), scene.table, Optics(LENS), lambda: pings.append(1))
    live.start()
    try:
        wait_until(lambda: live.next(None).tracked.settled)
        pi.stalled = True
        assert wait_until(lambda: live.next(None).trouble).startswith("The camera has stopped")
        pings.clear()
        wait_until(lambda: pings)
        pi.stalled = False
        wait_until(lambda: live.next(None).tracked.settled)
        scene.assert_right(live.next(None).tracked)
    finally:
        live.stop()
