"""Visitors coming and going: their seats, noticing that the table is idle, and making way for the next."""

import threading
import time
from collections.abc import Callable

from pi_app.session.command_queue import CommandQueue
from pi_app.session.snapshot import AppSnapshot
from pi_app.station.seats import SEATS, Seats
from pi_app.storage.preferences import Preferences
from rules.play.overrides.corrections import RefusedError
from web.stream import EventStream

_MID_GAME = 5  # times as long, since players think
_NEVER = 1e9


class Visitors:
    def __init__(
        self, queue: CommandQueue, stream: EventStream, preferences: Preferences, play_again: Callable[[], None]
    ) -> None:
        self._queue, self._stream, self._preferences, self._play_again = queue, stream, preferences, play_again
        self._stirred_at, self._changes = time.monotonic(), 0
        self._token, self._places = "", queue.latest().state.places
        self.was_abandoned = False  # whether the latest news is of a model moved in a game that was left idle
        self._leaving = threading.Lock()
        self.seats = Seats(self.changed, lambda: self.is_idle() or bool(queue.latest().state.outcome))
        queue.listeners.append(self._hear)

    @property
    def station_mode(self) -> bool:
        return self._preferences.chosen.station_mode

    @property
    def takes_turns(self) -> bool:
        """Whether there is a next visitor to make way for."""
        return self.station_mode or bool(self._queue.latest().state.options.get("guided"))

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
        self._queue.seat(lambda session: session)  # so that the buttons' menu is made again

    def next_visitor(self, game: int) -> None:
        with self._leaving:
            if game != self._queue.latest().game_id:
                raise RefusedError("The next game has begun already.")
            # Whoever has just sat down to someone else's game is the next visitor.
            staying = self.seats.newcomers if self._queue.latest().log else frozenset()
            self._play_again()
            self.seats.lapse(but=staying)

    def _idle_from(self) -> float:
        snapshot, wait = self._queue.latest(), self._preferences.chosen.replay_after or _NEVER
        return self._stirred_at + wait * (_MID_GAME if snapshot.is_under_way else 1)

    def _hear(self, snapshot: AppSnapshot) -> None:
        played, moved = snapshot.token != self._token, snapshot.state.places != self._places
        self._token, self._places = snapshot.token, snapshot.state.places
        self.was_abandoned = moved and not played and self.station_mode and snapshot.is_under_way and self.is_idle()
        if played:
            self.seats.newcomers = frozenset()
        if played or moved:
            self.stir()

    def _show(self) -> None:
        self._stream.post(
            visit={
                "station_mode": self.station_mode,
                "takes_turns": self.takes_turns,
                "free_seats": SEATS - len(self.seats.held),
                "idle_from": round(self._idle_from(), 1),
                "changes": self._changes,
            }
        )
