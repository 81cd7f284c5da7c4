"""A Raspberry Pi camera, through picamera2: the whole sensor, in grey, with its focus locked."""

import concurrent.futures
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

import numpy as np

from vision.frames import FRAMES_A_SECOND, CameraLostError, Frame

_PATIENCE, _FOCUSING = 2.5, 8.0  # seconds
_FRAME_TIME = round(1e6 / FRAMES_A_SECOND)  # µs: the sensor makes no frames that nobody reads
_MANUAL_FOCUS, _MANUAL_FLICKER, _NO_DENOISING = 0, 1, 0
_TABLE_FOCUS = 1 / 1.5  # dioptres, for when autofocus finds nothing
_LOOSE_CABLE = "The camera has stopped sending pictures. Switch off, and check its ribbon cable at both ends."


class PiCamera:
    """`mains` is in hertz. With no `focus` it finds one, and tells `found_focus`, to be given it next time."""

    kind: Literal["photo", "recording", "camera"] = "camera"
    length: int | None = None

    def __init__(self, mains: int, focus: float | None, found_focus: Callable[[float], None]) -> None:
        self._library = _import_picamera2()
        self._camera = _open(self._library.Picamera2)
        try:
            self._start(mains, focus, found_focus)
        except (RuntimeError, OSError, concurrent.futures.TimeoutError) as error:
            self.close()
            stalled = isinstance(error, concurrent.futures.TimeoutError)
            raise CameraLostError(_LOOSE_CABLE if stalled else f"The camera would not start: {error}.") from None

    def _start(self, mains: int, focus: float | None, found_focus: Callable[[float], None]) -> None:
        camera, size = self._camera, self._camera.sensor_resolution
        wanted = {
            "FrameDurationLimits": (_FRAME_TIME, _FRAME_TIME),
            # Exposure stays automatic, since lamps get switched, and only then does libcamera allow for flicker.
            "AeFlickerMode": _MANUAL_FLICKER,
            "AeFlickerPeriod": round(1e6 / (2 * mains)),
            # On a Pi 5 denoising blends frames, which smears a model that has just moved.
            "NoiseReductionMode": _NO_DENOISING,
            "AfMode": _MANUAL_FOCUS,
            "LensPosition": _TABLE_FOCUS if focus is None else focus,
        }
        camera.configure(
            camera.create_still_configuration(
                main={"format": "YUV420", "size": size},
                sensor={"output_size": size},  # or a cropped mode may be chosen
                buffer_count=3,
                controls={name: value for name, value in wanted.items() if name in camera.camera_controls},
            )
        )
        given = camera.camera_configuration()["main"]
        if given["format"] != "YUV420":
            raise RuntimeError(f"it offers {given['format']} pictures, not YUV420")
        self._width, self._height = given["size"]
        camera.start()
        if focus is None and "AfMode" in camera.camera_controls:
            focused = camera.autofocus_cycle(wait=_FOCUSING)
            position = camera.capture_metadata(wait=_PATIENCE)["LensPosition"] if focused else _TABLE_FOCUS
            camera.set_controls({"AfMode": _MANUAL_FOCUS, "LensPosition": position})
            if focused:
                found_focus(position)

    def read(self) -> Frame:
        try:
            with (
                self._camera.captured_request(wait=_PATIENCE) as request,
                self._library.MappedArray(request, "main", write=False) as mapped,
            ):
                # Grey comes first, its rows are padded, and the camera will reuse the memory.
                return Frame(np.array(mapped.array[: self._height, : self._width]), time.monotonic())
        except concurrent.futures.TimeoutError:
            raise CameraLostError(_LOOSE_CABLE) from None

    def close(self) -> None:
        # A capture that timed out is still queued, and would block stop() for ever.
        self._camera.cancel_all_and_flush()
        self._camera.stop()
        self._camera.close()


def _import_picamera2() -> Any:
    try:
        import picamera2
    except Exception as error:  # with the wrong numpy, one of its parts raises ValueError
        raise CameraLostError(
            f"The Pi's camera library cannot be loaded ({error}). On a Pi, run ./setup.sh pi again. "
            "Elsewhere, use a USB camera or a photo."
        ) from None
    return picamera2


def _open(kind: Any) -> Any:
    if not kind.global_camera_info():
        raise CameraLostError("No camera is found. Switch off, push its ribbon cable home at both ends, and restart.")
    camera = kind.__new__(kind)
    try:
        camera.__init__()
    except (RuntimeError, IndexError) as error:
        # A failed constructor leaks a pipe, and this is tried every few seconds.
        with suppress(AttributeError):
            os.close(camera.notifyme_w)
        if "busy" in str(error.__cause__).lower():
            raise CameraLostError("Another program is using the camera. Close it.") from None
        raise CameraLostError(f"The camera cannot be opened: {error.__cause__ or error}.") from None
    return camera
