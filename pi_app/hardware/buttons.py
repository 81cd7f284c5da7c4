"""What each press of the three buttons means. Real buttons and the keys that stand in for them both come here."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pi_app.hardware.button_menu import FRESH_START_MENU, Action, MenuItem, StationAction, TypedSoFar, menu
from pi_app.session.command_queue import CommandQueue
from pi_app.session.snapshot import AppSnapshot
from pi_app.station.visitors import Visitors
from rules.play.display.questions import BACK
from rules.play.engine.commands import Pick, Roll, Undo
from rules.play.overrides.corrections import RefusedError

Press = Literal["next", "confirm", "back", "undo"]
_DOUBLE_PRESS = 0.3  # seconds


@dataclass(frozen=True)
class ItemLabel:
    """An item of the menu, as a page shows it."""

    key: str
    label: str


@dataclass(frozen=True)
class ButtonBar:
    """The buttons' menu, and what each button would do now."""

    wired: bool  # whether real buttons are there
    trouble: str  # why they are not
    cursor: str | None
    leaving: bool  # whether a fresh start is on offer
    items: list[ItemLabel]
    faces: tuple[int, ...] | None
    next: str
    confirm: str
    back: str


class Buttons:
    """A cursor on the buttons' menu: Next and Back move it, and Confirm does what it is on."""

    def __init__(
        self,
        queue: CommandQueue,
        visitors: Visitors,
        play_again: Callable[[], None],
        show: Callable[[ButtonBar], None],
    ) -> None:
        self._queue, self._visitors, self._play_again, self._show_bar = queue, visitors, play_again, show
        self._lock, self._snapshot = threading.Lock(), queue.latest()
        self._cursor: str | None = None
        self._typed: TypedSoFar | None = None
        self._offers_fresh_start, self._rolled_at = False, 0.0
        self.wired, self.trouble = False, ""
        queue.listeners.add(self._follow_game)
        visitors.on_mode_change.add(self._refresh)
        visitors.on_return.add(self._offer_fresh_start)

    def press(self, press: Press, token: str) -> None:
        """Act on a press. `token` names the state that was on show when the button went down."""
        if self._visitors.wake():
            return  # the big screen was showing a replay, so the press was not meant for the game
        with self._lock:
            game = self._snapshot.game_id
            if press != "next" and token != self._snapshot.token:
                raise RefusedError("The game had already moved on, so that did nothing.")
            action = Undo() if press == "undo" else self._handle(press)
            self._show()
        # The queue calls `_follow_game` before it answers, so the lock cannot be held here.
        if action is StationAction.PLAY_AGAIN:
            self._play_again()
        elif action is StationAction.NEXT_VISITOR:
            self._visitors.next_visitor(game)
        elif action and not isinstance(action, StationAction | TypedSoFar):
            self._queue.send(action, token)
            self._rolled_at = time.monotonic() if action == Roll() else 0.0

    def _handle(self, press: Press) -> Action:
        """Move about the menu, and return whatever else the press is to do."""
        items, at = self._items()
        if not items:
            return None
        if press == "confirm":
            return self._confirm(items[at].action)
        if press == "back" and self._typed:
            self._typed = TypedSoFar(self._typed.faces[:-1]) if self._typed.faces else None
            self._cursor = None
        elif press == "back" and _can_go_back(items):
            return Pick(BACK.key)
        else:
            self._cursor = items[(at + (1 if press == "next" else -1)) % len(items)].key
        return None

    def _confirm(self, action: Action) -> Action:
        if time.monotonic() - self._rolled_at <= _DOUBLE_PRESS:
            return None
        if isinstance(action, TypedSoFar):
            self._typed, self._cursor = action, None
        elif action in (StationAction.OFFER_FRESH_START, StationAction.GO_ON):
            self._offers_fresh_start, self._cursor = action is StationAction.OFFER_FRESH_START, None
        return action

    def _items(self) -> tuple[tuple[MenuItem, ...], int]:
        """The menu, and the cursor's place in it. The cursor keeps to its item when the table changes their order."""
        items: tuple[MenuItem, ...] = FRESH_START_MENU
        if not self._offers_fresh_start:
            items = menu(self._snapshot, self._typed, self._visitors.takes_turns)
        return items, next((at for at, item in enumerate(items) if item.key == self._cursor), 0)

    def _follow_game(self, snapshot: AppSnapshot) -> None:
        with self._lock:
            if snapshot.token != self._snapshot.token:
                self._cursor, self._typed, self._offers_fresh_start = None, None, False
            self._snapshot = snapshot
            self._show()

    def _offer_fresh_start(self) -> None:
        with self._lock:
            self._offers_fresh_start, self._cursor = self._snapshot.is_under_way, None
            self._show()

    def _refresh(self) -> None:
        with self._lock:
            self._show()

    def _show(self) -> None:
        items, at = self._items()
        self._show_bar(
            ButtonBar(
                wired=self.wired,
                trouble=self.trouble,
                cursor=items[at].key if items else None,
                leaving=self._offers_fresh_start,
                items=[ItemLabel(item.key, item.label) for item in items],
                faces=self._typed.faces if self._typed else None,
                next=items[(at + 1) % len(items)].label if len(items) > 1 else "",
                confirm=items[at].label if items else "",
                back=self._back_label(items),
            )
        )

    def _back_label(self, items: tuple[MenuItem, ...]) -> str:
        if self._typed:
            return "Take it back" if self._typed.faces else "Back"
        if _can_go_back(items):
            return "Back"
        return "Previous" if len(items) > 1 else ""


def _can_go_back(items: tuple[MenuItem, ...]) -> bool:
    return any(item.action == Pick(BACK.key) for item in items)
