"""What each press means. Real buttons and the keys that stand in for them both come here."""

import threading
import time
from collections.abc import Callable

from pi_app.hardware.button_menu import LEAVING, Action, Item, Typing, menu
from pi_app.session.command_queue import CommandQueue
from pi_app.session.snapshot import AppSnapshot
from pi_app.station.visitors import Visitors
from rules.play.display.questions import BACK
from rules.play.engine.commands import Pick, Roll, Undo
from rules.play.overrides.corrections import RefusedError
from web.routes.buttons import Press
from web.stream import EventStream

_DOUBLE_PRESS = 0.3  # seconds


class Buttons:
    """`wired` says whether real buttons are there, and `trouble` why not."""

    def __init__(
        self, queue: CommandQueue, stream: EventStream, visits: Visitors, play_again: Callable[[], object]
    ) -> None:
        self._queue, self._stream, self._play_again = queue, stream, play_again
        self._lock, self._snapshot = threading.Lock(), queue.latest()
        self._visits, self._leaving = visits, False
        self._cursor: str | None = None
        self._typing: Typing | None = None
        self._rolled_at, self.wired, self.trouble = 0.0, False, ""
        queue.listeners.append(self._hear)

    def press(self, press: Press, token: str) -> None:
        """`token` names the state that was on show when the button went down."""
        was_idle = self._visits.station_mode and self._visits.is_idle()
        self._visits.stir()
        with self._lock:
            if was_idle:
                # The screen was showing a replay, and whoever left a game unfinished may be long gone.
                self._leaving, self._cursor = self._snapshot.is_under_way, None
                self._show()
                return
            game = self._snapshot.game_id
            if press != "next" and token != self._snapshot.token:
                raise RefusedError("The game had already moved on, so that did nothing.")
            does = Undo() if press == "undo" else self._handle(press)
            self._show()
        # The referee calls `_hear` before it answers, so the lock cannot be held here.
        if does == "play again":
            self._play_again()
        elif does == "next visitor":
            self._visits.next_visitor(game)
        elif does and not isinstance(does, str | Typing):
            self._queue.tell(does, token)
            self._rolled_at = time.monotonic() if does == Roll() else 0.0

    def _handle(self, press: Press) -> Action:
        items, at = self._items()
        if not items:
            return None
        if press == "confirm":
            does = items[at].does if time.monotonic() - self._rolled_at > _DOUBLE_PRESS else None
            if isinstance(does, Typing):
                self._typing, self._cursor = does, None
            elif does in ("leave", "stay"):
                self._leaving, self._cursor = does == "leave", None
            return does
        if press == "back" and self._typing:
            self._typing, self._cursor = Typing(self._typing.faces[:-1]) if self._typing.faces else None, None
        elif press == "back" and _can_go_back(items):
            return Pick(BACK.key)
        else:
            self._cursor = items[(at + (1 if press == "next" else -1)) % len(items)].key
        return None

    def _items(self) -> tuple[tuple[Item, ...], int]:
        """The cursor keeps to its item when the table changes their order."""
        items = LEAVING if self._leaving else menu(self._snapshot, self._typing, self._visits.takes_turns)
        return items, next((at for at, item in enumerate(items) if item.key == self._cursor), 0)

    def _hear(self, snapshot: AppSnapshot) -> None:
        with self._lock:
            if snapshot.token != self._snapshot.token:
                self._cursor, self._typing, self._leaving = None, None, False
            elif self._visits.was_abandoned:
                self._cursor, self._leaving = None, True
            self._snapshot = snapshot
            self._show()

    def _show(self) -> None:
        items, at = self._items()
        if self._typing:
            back = "Take it back" if self._typing.faces else "Back"
        else:
            back = "Back" if _can_go_back(items) else "Previous" if len(items) > 1 else ""
        self._stream.post(
            buttons={
                "wired": self.wired,
                "trouble": self.trouble,
                "cursor": items[at].key if items else None,
                "leaving": self._leaving,
                "items": [{"key": item.key, "label": item.label} for item in items],
                "faces": self._typing and self._typing.faces,
                "next": items[(at + 1) % len(items)].label if len(items) > 1 else "",
                "confirm": items[at].label if items else "",
                "back": back,
            }
        )


def _can_go_back(items: tuple[Item, ...]) -> bool:
    return any(item.does == Pick(BACK.key) for item in items)
