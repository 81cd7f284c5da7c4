"""Visitors coming and going: their seats, noticing that the table is idle, and making way for the next."""

import threading
import time
from collections.abc import Callable

from pi_app.referee import Referee
from pi_app.storage.preferences import Preferences
from rules.play.corrections import RefusedError
from web.bulletin import Bulletin
from web.seats import SEATS, Seats
from web.situation import Situation

_MID_GAME = 5  # times as long, since players think
_NEVER = 1e9


class Visits:
    def __init__(
        self, referee: Referee, bulletin: Bulletin, preferences: Preferences, play_again: Callable[[], None]
    ) -> None:
        self._referee, self._bulletin, self._preferences, self._play_again = referee, bulletin, preferences, play_again
        self._stirred_at, self._changes = time.monotonic(), 0
        self._token, self._places = "", referee.latest().play.places
        self.was_abandoned = False  # whether the latest news is of a model moved in a game that was left idle
        self._leaving = threading.Lock()
        self.seats = Seats(self.changed, lambda: self.is_idle() or bool(referee.latest().play.outcome))
        referee.listeners.append(self._hear)

    @property
    def station_mode(self) -> bool:
        return self._preferences.chosen.station_mode

    @property
    def takes_turns(self) -> bool:
        """Whether there is a next visitor to make way for."""
        return self.station_mode or bool(self._referee.latest().play.options.get("guided"))

    def is_idle(self) -> bool:
        return time.monotonic() > self._idle_from()

    def stir(self) -> None:
        self._stirred_at = time.monotonic()
        self._show()

    def changed(self) -> None:
        """Every screen then asks again what it may see and do."""
        self._changes += 1
        self.stir()

    def mode_changed(self) -> None:
        self.seats.lapse()
        self._referee.seat(lambda sitting: sitting)  # so that the buttons' menu is made again

    def next_visitor(self, game: int) -> None:
        with self._leaving:
            if game != self._referee.latest().game_id:
                raise RefusedError("The next game has begun already.")
            # Whoever has just sat down to someone else's game is the next visitor.
            staying = self.seats.newcomers if self._referee.latest().log else frozenset()
            self._play_again()
            self.seats.lapse(but=staying)

    def _idle_from(self) -> float:
        situation, wait = self._referee.latest(), self._preferences.chosen.replay_after or _NEVER
        return self._stirred_at + wait * (_MID_GAME if situation.is_under_way else 1)

    def _hear(self, situation: Situation) -> None:
        played, moved = situation.token != self._token, situation.play.places != self._places
        self._token, self._places = situation.token, situation.play.places
        self.was_abandoned = moved and not played and self.station_mode and situation.is_under_way and self.is_idle()
        if played:
            self.seats.newcomers = frozenset()
        if played or moved:
            self.stir()

    def _show(self) -> None:
        self._bulletin.post(
            visit={
                "station_mode": self.station_mode,
                "takes_turns": self.takes_turns,
                "free_seats": SEATS - len(self.seats.held),
                "idle_from": round(self._idle_from(), 1),
                "changes": self._changes,
            }
        )
