"""Knowing the owner: by the PIN, or by being at the station's own screen."""

import hmac
import ipaddress
import math
import threading
import time

from flask import abort, request, session

_FREE_GUESSES = 3
_LONGEST_WAIT = 300.0  # seconds
_MOST_REMEMBERED = 1000


class Guesses:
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


class Door:
    """`key` signs the cookie that proves that a browser has given the `pin`."""

    def __init__(self, pin: str, key: str) -> None:
        self._pin, self.key, self._guesses = pin, key, Guesses()

    def is_owner(self) -> bool:
        return bool(session.get("owner")) or _is_local()

    def unlock(self, pin: str) -> None:
        if not self._guesses.is_right(pin, self._pin):
            abort(403, "That is not the owner's PIN.")
        session["owner"], session.permanent = True, True

    def admit(self, level: str | None) -> None:
        if level == "owner" and not self.is_owner():
            abort(401, "This needs the owner's PIN.")


def _is_local() -> bool:
    """A proxy on this machine would make every visitor seem to be."""
    address = ipaddress.ip_address(request.remote_addr or "0.0.0.0")
    forwarded = "X-Forwarded-For" in request.headers or "Forwarded" in request.headers
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback and not forwarded
