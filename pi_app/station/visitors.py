"""Visitors coming and going: their seats, noticing that the table is idle, and making way for the next."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from pi_app.session.command_queue import CommandQueue
from pi_app.session.listeners import Listeners
from pi_app.session.snapshot import AppSnapshot
from pi_app.station.seats import SEATS, Seats
from pi_app.storage.preferences import Preferences
from rules.play.overrides.corrections import RefusedError

_MID_GAME = 5  # times as long, since players think
_NEVER = 1e9


@dataclass(frozen=True)
class VisitorStatus:
    """What every page knows of the station's visitors."""

    station_mode: bool
    takes_turns: bool
    free_seats: int
    idle_from: float  # on the monotonic clock
    changes: int  # rises whenever a page should ask again what it may see and do


class Visitors:
    """Keeps the seats, and the time that someone was last at the table.

    `on_return` is told when someone touches a station that was left idle, and `on_mode_change` when station mode is
    switched.
    """

    def __init__(
        self,
        queue: CommandQueue,
        preferences: Preferences,
        play_again: Callable[[], None],
        show: Callable[[VisitorStatus], None],
    ) -> None:
        self._queue, self._preferences, self._play_again, self._show = queue, preferences, play_again, show
        self.on_return: Listeners[[]] = Listeners()
        self.on_mode_change: Listeners[[]] = Listeners()
        self._active_at, self._changes = time.monotonic(), 0
        self._token, self._places = "", queue.latest().state.places
        self._changing_over = threading.Lock()
        self.seats = Seats(self.access_changed, lambda: self.is_idle() or bool(queue.latest().state.outcome))
        queue.listeners.add(self._follow_game)

    @property
    def station_mode(self) -> bool:
        return self._preferences.chosen.station_mode

    @property
    def takes_turns(self) -> bool:
        """Whether there is a next visitor to make way for."""
        return self.station_mode or bool(self._queue.latest().state.options.get("guided"))

    def is_idle(self) -> bool:
        return time.monotonic() > self._idle_from()

    def wake(self) -> bool:
        """Note that someone is at the table, and say whether they found the station idle."""
        was_idle = self.station_mode and self.is_idle()
        self._note_activity()
        if was_idle:
            self.on_return.notify()
        return was_idle

    def access_changed(self) -> None:
        """Have every page ask again what it may see and do."""
        self._changes += 1
        self._note_activity()

    def mode_changed(self) -> None:
        self.seats.lapse()
        self.on_mode_change.notify()

    def next_visitor(self, game: int) -> None:
        """Put this game away, start another like it, and free the seats."""
        with self._changing_over:
            if game != self._queue.latest().game_id:
                raise RefusedError("The next game has begun already.")
            # Whoever has just sat down to someone else's game is the next visitor.
            staying = self.seats.newcomers if self._queue.latest().log else frozenset()
            self._play_again()
            self.seats.lapse(but=staying)

    def _idle_from(self) -> float:
        wait = self._preferences.chosen.replay_after or _NEVER
        return self._active_at + wait * (_MID_GAME if self._queue.latest().is_under_way else 1)

    def _follow_game(self, snapshot: AppSnapshot) -> None:
        played, moved = snapshot.token != self._token, snapshot.state.places != self._places
        self._token, self._places = snapshot.token, snapshot.state.places
        if played:
            self.seats.newcomers = frozenset()
            self._note_activity()
        elif moved:
            self.wake()

    def _note_activity(self) -> None:
        self._active_at = time.monotonic()
        free_seats = SEATS - len(self.seats.held)
        self._show(
            VisitorStatus(self.station_mode, self.takes_turns, free_seats, round(self._idle_from(), 1), self._changes)
        )
