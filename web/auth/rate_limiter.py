"""Keeping watchers' requests from taking the processor away from the players."""

import threading
import time

from flask import abort, g, request

_A_SECOND, _BURST = 10.0, 60.0
_MOST_WAITING = 12
_MOST_REMEMBERED = 1000


class RateLimiter:
    """Watchers are served one at a time, and each address has an allowance."""

    def __init__(self) -> None:
        self._counting, self._serving = threading.Lock(), threading.Lock()
        self._waiting = threading.BoundedSemaphore(_MOST_WAITING)
        self._allowances: dict[str, tuple[float, float]] = {}

    def queue(self) -> None:
        who, now = request.remote_addr or "", time.monotonic()
        with self._counting:
            left, since = self._allowances.pop(who, (_BURST, now))
            left = min(left + (now - since) * _A_SECOND, _BURST)
            self._allowances[who] = left - (left >= 1), now
            if len(self._allowances) > _MOST_REMEMBERED:
                del self._allowances[next(iter(self._allowances))]
        if left < 1:
            abort(429, "This device is asking too often. Wait a moment.")
        # A request with a body could send it slowly, and hold up the rest.
        if request.method in ("GET", "HEAD"):
            if not self._waiting.acquire(blocking=False):
                abort(429, "The station is busy. Try again in a moment.")
            self._serving.acquire()
            g.is_being_served = True

    def served(self, _: BaseException | None) -> None:
        if g.pop("is_being_served", False):
            self._serving.release()
            self._waiting.release()
