"""The two seats of a station, and the code that claims one."""

import secrets
import threading
from collections.abc import Callable, Sequence

from rules.play.overrides.corrections import RefusedError

SEATS = 2
LETTERS = "ACEFHJKMNPRTWXY"  # none is easily mistaken for another, and few words can be made of them


class Seats:
    """The players' seats at a station, each held by one phone.

    `changed` is told whenever a seat is taken or lapses, and whether a newcomer has just sat down. `newcomers` took
    their seats while the table `is_vacant`, and have not played yet. Everyone else's seat lapses when one of them
    arrives. `lapses` counts the times that seats were taken away.
    """

    def __init__(self, changed: Callable[[bool], None], is_vacant: Callable[[], bool]) -> None:
        self._changed, self._is_vacant, self.newcomers = changed, is_vacant, frozenset[str]()
        self._lock = threading.Lock()
        self.code, self.held, self.lapses = _new_code(), dict[str, str](), 0

    def claim(self, address: str) -> str:
        """Seats someone who has given the code, and returns the proof that they hold the seat."""
        with self._lock:
            vacant, proof = self._is_vacant(), secrets.token_hex(16)
            if vacant and self.held.keys() - self.newcomers:
                self._keep_only(self.newcomers)  # the code stays, since a friend may be typing it
            if len(self.held) >= SEATS:
                raise RefusedError("Both seats are taken. You can watch, and play next.")
            self.held = self.held | {proof: address}
            if vacant:
                self.newcomers |= {proof}
        self._changed(vacant)
        return proof

    def lapse(self, but: frozenset[str] = frozenset()) -> None:
        """Free the seats, and change the code."""
        with self._lock:
            self.code = _new_code()
            self._keep_only(but)
        self._changed(False)

    def _keep_only(self, proofs: frozenset[str]) -> None:
        self.held = {proof: address for proof, address in self.held.items() if proof in proofs}
        self.newcomers = self.newcomers.intersection(self.held)
        self.lapses += 1


def with_check_letter(numbers: Sequence[int]) -> str:
    """Seven letters and one more, which shows up any one that is mistyped."""
    check = sum(weight * number for weight, number in zip((1, 2, 4, 7, 8, 11, 13), numbers, strict=True))
    return "".join(LETTERS[number % len(LETTERS)] for number in (*numbers, check))


def _new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(5))
