"""Taking a photo of the table as each turn ends, on a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np

from calibration.camera import Camera
from pi_app.photos.album import Album
from pi_app.session.snapshot import AppSnapshot
from rules.play.engine.events import begins_turn
from rules.table.lengths import Point
from vision.frames import FRAMES_A_SECOND, Frame
from vision.live import CameraSnapshot
from vision.overhead import Overhead, Region

LONGEST_SIDE = 1280  # pixels
PATIENCE = 20.0  # seconds to wait for hands to leave the table
_NUDGE = 0.5  # inches: a piece that has moved less stands where it stood

log = logging.getLogger(__name__)


class Photographer:
    """Follows the open game, and puts a photo in the album for each step that ends a turn.

    The photo is of a clear table, with every piece where the turn left it. If there is no such moment, there is none.
    """

    def __init__(self, album: Album, latest: Callable[[], AppSnapshot]) -> None:
        self._album, self._latest = album, latest
        opening = latest()
        self._game, self._step, self._was_over = opening.game_id, _last_step(opening), bool(opening.state.outcome)
        self._last_clear: CameraSnapshot | None = None
        self._endings = 0  # how many turns have ended
        self._worker, self._stopped = ThreadPoolExecutor(1, "photos"), threading.Event()

    def stop(self) -> None:
        self._stopped.set()
        self._worker.shutdown()

    def follow_game(self, snapshot: AppSnapshot) -> None:
        """Take note of a snapshot. This runs on the command queue's thread, so it touches no picture and no file."""
        is_same_game = snapshot.game_id == self._game
        news = [entry for entry in snapshot.log if entry.step > self._step] if is_same_game else []
        has_just_ended = bool(snapshot.state.outcome) and not self._was_over
        self._game, self._step, self._was_over = snapshot.game_id, _last_step(snapshot), bool(snapshot.state.outcome)
        if not (self._album.is_allowed and is_same_game):
            self._last_clear = None
        if self._album.is_allowed and is_clear(snapshot.camera_snapshot):
            self._last_clear = snapshot.camera_snapshot
        for entry in news:
            if isinstance(kept := entry.event.data.get("to_step"), int) and entry.event.kind == "undo":
                self._later(self._album.remove_after, snapshot.game_id, kept)
        ends_turn = any(begins_turn(each.event) or (each.event.kind == "end" and has_just_ended) for each in news)
        if ends_turn and self._album.is_allowed:
            self._endings += 1
            self._later(self._take, self._endings, snapshot, self._last_clear, time.monotonic() + PATIENCE)

    def _later(self, work: Callable[..., None], *arguments: object) -> None:
        def logged() -> None:
            try:
                work(*arguments)
            except Exception:
                log.exception("The photo of a turn failed")

        self._worker.submit(logged)

    def _take(self, ending: int, ended: AppSnapshot, seen: CameraSnapshot | None, deadline: float) -> None:
        while not (seen and is_clear(seen) and _shows(seen, ended.camera_snapshot)):
            # Only the latest turn is waited for, so that quick turns never pile frames up in memory.
            if ending < self._endings or time.monotonic() > deadline or self._stopped.wait(1 / FRAMES_A_SECOND):
                return
            if (now := self._latest()).game_id != ended.game_id:
                return
            seen = now.camera_snapshot
        if seen.frame and seen.tracked.camera:
            jpeg = table_photo(seen.frame, seen.tracked.camera, seen.table.size)
            self._album.add(ended.game_id, _last_step(ended), jpeg)


def is_clear(seen: CameraSnapshot) -> bool:
    """Whether the picture is of the table now, with nothing moving over it and no arm resting on it."""
    tracked = seen.tracked
    return seen.health in ("live", "photo") and bool(tracked.pose) and tracked.settled and not tracked.arm_resting


def table_photo(frame: Frame, camera: Camera, size: Point) -> bytes:
    """A JPEG of the table alone, from right above, with the far edge at the top. What the camera misses is black."""
    step = max(size) / LONGEST_SIDE
    columns, rows = (round(side / step) for side in size)
    overhead = Overhead(camera, Region(step / 2, step / 2, *size), step)
    picture = overhead.rectify_colour(frame) * overhead.in_picture()[..., None]
    upright = np.ascontiguousarray(picture[:rows, :columns][::-1])
    return cv2.imencode(".jpg", upright, [cv2.IMWRITE_JPEG_QUALITY, 78])[1].tobytes()


def _shows(seen: CameraSnapshot, ending: CameraSnapshot) -> bool:
    """Whether the pieces that stood on the table at a turn's ending stand there in this picture, and no others."""
    then, now = (
        {piece: position.place for piece, position in each.tracked.positions.items() if position.place}
        for each in (ending, seen)
    )
    return then.keys() == now.keys() and all(then[piece].distance(now[piece]) < _NUDGE for piece in then)


def _last_step(snapshot: AppSnapshot) -> int:
    return snapshot.log[-1].step if snapshot.log else -1
