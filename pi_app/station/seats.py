"""The two seats of a station, and the code that claims one."""

import secrets
import threading
from collections.abc import Callable, Sequence

from rules.play.overrides.corrections import RefusedError

SEATS = 2
LETTERS = "ACEFHJKMNPRTWXY"  # none is easily mistaken for another, and few words can be made of them


class Seats:
    """The players' seats at a station, each held by one phone.

    `changed` is called whenever a seat is taken or lapses. While the table `is_vacant`, a seat may be taken over.
    `newcomers` took theirs while it was, and have not played yet.
    """

    def __init__(self, changed: Callable[[], None], is_vacant: Callable[[], bool]) -> None:
        self._changed, self._is_vacant, self.newcomers = changed, is_vacant, frozenset[str]()
        self._lock = threading.Lock()
        self.code, self.held = _new_code(), dict[str, str]()

    def claim(self, address: str) -> str:
        """Seats someone who has given the code, and returns the proof that they hold the seat."""
        with self._lock:
            if not (vacant := self._is_vacant()) and len(self.held) >= SEATS:
                raise RefusedError("Both seats are taken. You can watch, and play next.")
            self.held = dict([*list(self.held.items())[1 - SEATS :], (proof := secrets.token_hex(16), address)])
            self.newcomers = (self.newcomers | {proof} if vacant else self.newcomers).intersection(self.held)
        self._changed()
        return proof

    def lapse(self, but: frozenset[str] = frozenset()) -> None:
        with self._lock:
            self.code, self.held = _new_code(), {proof: at for proof, at in self.held.items() if proof in but}
        self._changed()


def with_check_letter(numbers: Sequence[int]) -> str:
    """Seven letters and one more, which shows up any one that is mistyped."""
    check = sum(weight * number for weight, number in zip((1, 2, 4, 7, 8, 11, 13), numbers, strict=True))
    return "".join(LETTERS[number % len(LETTERS)] for number in (*numbers, check))


def _new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(5))
