"""Waiting for the camera's first picture, so that a station that has just started shows a measured table."""

import threading
import time

from pi_app.session.snapshot import AppSnapshot

_PATIENCE = 8.0  # seconds from the start, after which the station answers with no picture


class FirstPicture:
    """A wait that ends when the camera has first been heard from, whether with a picture or a failure."""

    def __init__(self) -> None:
        self._over, self._deadline = threading.Event(), time.monotonic() + _PATIENCE

    def follow_game(self, snapshot: AppSnapshot) -> None:
        if snapshot.camera_snapshot.health != "starting":
            self._over.set()

    def wait(self) -> None:
        self._over.wait(max(self._deadline - time.monotonic(), 0))

    def give_up(self) -> None:
        self._over.set()
