"""The two seats of a station, and the code that claims one."""

import secrets
import threading
from collections.abc import Callable

from flask import abort

from web.guesses import Guesses

SEATS = 2
LETTERS = "ACEFHJKMNPRTWXY"  # none is easily mistaken for another, and few words can be made of them


class Seats:
    """`changed` is called whenever a seat is taken or lapses. A seat that `is_abandoned` may be taken over."""

    def __init__(self, changed: Callable[[], None], is_abandoned: Callable[[], bool]) -> None:
        self._changed, self._is_abandoned = changed, is_abandoned
        self._lock, self._guesses = threading.Lock(), Guesses()
        self.code, self.held = _new_code(), dict[str, str]()

    def claim(self, guess: str, address: str) -> str:
        """It returns the holder's proof."""
        if not self._guesses.is_right(guess, self.code):
            abort(403, "That is not the code on the big screen.")
        with self._lock:
            if len(self.held) >= SEATS and not self._is_abandoned():
                abort(409, "Both seats are taken. You can watch, and play next.")
            self.held = dict([*list(self.held.items())[1 - SEATS :], (proof := secrets.token_hex(16), address)])
        self._changed()
        return proof

    def lapse(self) -> None:
        with self._lock:
            self.code, self.held = _new_code(), {}
        self._changed()


def _new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(5))
