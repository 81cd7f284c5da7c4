"""A costly picture that is made once for all who look, so that viewers never slow the camera."""

import math
import threading
import time
from collections.abc import Callable

_SHARE = 0.15  # of one core, at most
_SHORTEST_WAIT = 0.2  # seconds between pictures


class SharedPicture:
    """Keeps the latest picture, and rests after making each, so that a slow station makes fewer."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._jpeg, self._rests_until = b"", -math.inf
        self._subject: object = None

    def jpeg(self, make: Callable[[], bytes], subject: object = None) -> bytes:
        """A recent picture. One of another `subject` will not do."""
        with self._lock:
            if (began := self._clock()) >= self._rests_until or subject != self._subject:
                self._jpeg, self._subject = make(), subject
                self._rests_until = began + max((self._clock() - began) / _SHARE, _SHORTEST_WAIT)
            return self._jpeg
