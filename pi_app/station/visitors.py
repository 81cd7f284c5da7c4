"""Visitors coming and going: their seats, noticing that they have left, and making way for the next."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from pi_app.session.command_queue import CommandQueue
from pi_app.session.listeners import Listeners
from pi_app.session.snapshot import AppSnapshot
from pi_app.station.seats import SEATS, Seats
from pi_app.storage.preferences import Preferences
from rules.play.engine.commands import Order, Undo
from rules.play.overrides.corrections import RefusedError

_USUAL_WAIT = 60  # seconds until the table is vacant, where the owner wants no replays
_MID_GAME = 5  # times as long, since players think
_TO_SETTLE_IN = 60  # seconds for which a newcomer keeps a seat, however soon the replays begin
_NEVER = 1e9


@dataclass(frozen=True)
class Player:
    """Who gives a command. Whoever presses the buttons is unknown, and has no `seat`."""

    seat: str | None = None
    is_owner: bool = False


@dataclass(frozen=True)
class VisitorStatus:
    """What every page knows of the station's visitors. Times are on the monotonic clock."""

    station_mode: bool
    takes_turns: bool
    free_seats: int
    idle_from: float  # when replays begin
    vacant_from: float  # when the players will be taken to have left
    players_left: bool
    changes: int  # rises whenever a page should ask again what it may see and do


class Visitors:
    """Keeps the seats, and keeps each visitor out of the game before theirs.

    A game's players have left once the table has stood idle, or a newcomer has sat down after the end. Whoever comes
    next is offered a fresh start, and cannot change a result. `on_change` is told whenever that may have changed.
    """

    def __init__(
        self,
        queue: CommandQueue,
        preferences: Preferences,
        play_again: Callable[[], None],
        show: Callable[[VisitorStatus], None],
    ) -> None:
        self._queue, self._preferences, self._play_again, self._show = queue, preferences, play_again, show
        self.on_change: Listeners[[]] = Listeners()
        self._snapshot, self._changes = queue.latest(), 0
        self._restart_wait()
        self._players_left = bool(self._snapshot.log)  # a restart forgets who they were
        self._offered, self._newcomer_sat_at = False, 0.0
        self._changing_over = threading.Lock()
        self.seats = Seats(self._seats_changed, self._is_vacant)
        self._note_activity()  # the screens need the status before anyone comes
        queue.listeners.add(self._follow_game)

    @property
    def station_mode(self) -> bool:
        return self._preferences.chosen.station_mode

    @property
    def takes_turns(self) -> bool:
        """Whether there is a next visitor to make way for."""
        return self.station_mode or bool(self._snapshot.state.options.get("guided"))

    @property
    def players_left(self) -> bool:
        return self.takes_turns and self._players_left

    @property
    def offers_fresh_start(self) -> bool:
        return self._offered and self.takes_turns and self._snapshot.is_under_way

    def why_not(self, command: Order, player: Player) -> str:
        """Why this player may not give this command, or nothing if they may."""
        if player.is_owner:
            return ""
        if self._snapshot.state.outcome and (self.players_left or (self.station_mode and not player.seat)):
            return "This game is over, and its result stands. Choose Next visitor for a game of your own."
        if isinstance(command, Undo) and self.offers_fresh_start:
            return "First choose whether to go on with this game, or to start afresh."
        return ""

    def send(self, command: Order, token: str, player: Player) -> AppSnapshot:
        """Give the game a person's command. To play is to go on with the game."""
        self._notice_leaving()
        if refusal := self.why_not(command, player):
            raise RefusedError(refusal)
        self._note_activity()
        takes_over = self.players_left and not self._snapshot.log and player.seat not in self.seats.held
        after = self._queue.send(command, token)
        if takes_over and self.seats.held.keys() - self.seats.newcomers:
            self.seats.lapse(but=self.seats.newcomers)  # their holders went without playing
        self._settle_in(unless_over=self._players_left and player.is_owner)
        return after

    def wake(self) -> bool:
        """Note that someone is at the table, and say whether they found the station vacant."""
        was_vacant = self._notice_leaving() and self.station_mode
        if was_vacant:
            self._offered = self._snapshot.is_under_way
        self._note_activity()
        return was_vacant

    def offer_fresh_start(self) -> None:
        self._offered = True
        self._note_activity()

    def go_on(self, game: int) -> None:
        """Turn down a fresh start, and play on in this game."""
        self._check_still_open(game)
        if self.offers_fresh_start:
            self._settle_in()

    def next_visitor(self, game: int) -> None:
        """Put this game away, start another like it, and free the seats."""
        with self._changing_over:
            self._check_still_open(game)
            self.wake()
            # Whoever has just sat down to someone else's game is the next visitor.
            staying = self.seats.newcomers if self._snapshot.log else frozenset()
            self._play_again()
            self.seats.lapse(but=staying)

    def access_changed(self) -> None:
        """Have every page ask again what it may see and do."""
        self._changes += 1
        self._note_activity()

    def mode_changed(self) -> None:
        self.seats.lapse()

    def _check_still_open(self, game: int) -> None:
        if game != self._snapshot.game_id:
            raise RefusedError("The next game has begun already.")

    def _notice_leaving(self) -> bool:
        """Whether the table has stood idle for too long. If so, all who have a seat are taken to have left."""
        if is_idle := time.monotonic() > self._vacant_from:
            self._players_left = True
            if time.monotonic() > self._newcomer_sat_at + _TO_SETTLE_IN:
                self.seats.newcomers = frozenset()
        return is_idle

    def _is_vacant(self) -> bool:
        self._notice_leaving()
        return self._players_left or bool(self._snapshot.state.outcome)

    def _settle_in(self, unless_over: bool = False) -> None:
        """Take whoever is at the table for the players of the open game."""
        self._restart_wait()
        self._offered = False
        self._players_left = unless_over and bool(self._snapshot.state.outcome)
        if not self._players_left:
            self.seats.newcomers = frozenset()
        self._note_activity()

    def _seats_changed(self, by_newcomer: bool) -> None:
        if by_newcomer:
            self._newcomer_sat_at = time.monotonic()
            self._restart_wait()
            self._players_left, self._offered = True, self._snapshot.is_under_way
        self.access_changed()

    def _follow_game(self, snapshot: AppSnapshot) -> None:
        last, self._snapshot = self._snapshot, snapshot
        if snapshot.game_id != last.game_id:
            # However this game was started, those who finished or left the last one have no seat in it.
            self._notice_leaving()
            if self.station_mode and (self._players_left or last.state.outcome):
                self.seats.lapse(but=self.seats.newcomers)
            self._settle_in(unless_over=True)
        elif snapshot.token != last.token or snapshot.state.places != last.state.places:
            self.wake()

    def _note_activity(self) -> None:
        self._notice_leaving()
        self._restart_wait()
        staying = self.seats.newcomers if self._is_vacant() else self.seats.held
        vacant_from = round(self._vacant_from, 1)
        self._show(
            VisitorStatus(
                station_mode=self.station_mode,
                takes_turns=self.takes_turns,
                free_seats=SEATS - len(staying),
                idle_from=vacant_from + (0 if self._preferences.chosen.replay_after else _NEVER),
                vacant_from=vacant_from,
                players_left=self.players_left,
                changes=self._changes,
            )
        )
        self.on_change.notify()

    def _restart_wait(self) -> None:
        wait = self._preferences.chosen.replay_after or _USUAL_WAIT
        self._vacant_from = time.monotonic() + wait * (_MID_GAME if self._snapshot.is_under_way else 1)
