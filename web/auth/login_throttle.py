"""Slowing down anyone who guesses at a PIN or a code."""

import hmac
import math
import threading
import time

from flask import abort, request

_FREE_GUESSES = 3
_LONGEST_WAIT = 300.0  # seconds
_MOST_REMEMBERED = 1000


class LoginThrottle:
    """Each address waits twice as long after each wrong guess. Between them, all get one wrong guess a second."""

    def __init__(self) -> None:
        self._lock, self._anyone_from = threading.Lock(), 0.0
        self._wrong: dict[str, tuple[int, float]] = {}

    def is_right(self, guess: str, secret: str) -> bool:
        who, now = request.remote_addr or "", time.monotonic()
        with self._lock:
            count, allowed_from = self._wrong.get(who, (0, 0.0))
            if (wait := max(allowed_from, self._anyone_from) - now) > 0:
                abort(429, f"Too many wrong guesses. Try again in {math.ceil(wait)} s.")
            self._wrong.pop(who, None)
            if hmac.compare_digest("".join(guess.split()).upper().encode(), secret.encode()):
                return True
            self._wrong[who] = count + 1, now + min(2.0 ** min(count, 20), _LONGEST_WAIT) * (count + 1 >= _FREE_GUESSES)
            self._anyone_from = now + (len(self._wrong) > _FREE_GUESSES)
            if len(self._wrong) > _MOST_REMEMBERED:
                del self._wrong[next(iter(self._wrong))]
            return False
