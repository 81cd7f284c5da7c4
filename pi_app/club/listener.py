"""Hearing every table's score from the broker, for the board."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from paho.mqtt.client import MQTTMessage
from pydantic import ValidationError

from pi_app.club.broker import EVERY, TOPIC, Broker, Connection, TableScore

_SILENT_AFTER, _FORGOTTEN_AFTER = 4 * EVERY, 6 * 3600  # seconds
_MOST_TABLES = 100
_LARGEST_MESSAGE = 8000  # bytes


class BoardTable(TableScore):
    """A table's latest score, and whether it has since gone silent."""

    silent: bool


@dataclass(frozen=True)
class BoardNews:
    """All that the board shows."""

    connected: bool
    tables: tuple[BoardTable, ...]
    login_refused: bool = False


class ScoreListener:
    """Follows the tables' scores, and passes them to `show` twice a second."""

    def __init__(self, broker: Broker, show: Callable[[BoardNews], None]) -> None:
        self._connection = Connection(broker, f"{TOPIC}/+")
        self._show, self._client, self._stopped = show, self._connection.client, threading.Event()
        self._heard: dict[str, tuple[TableScore, float]] = {}
        self._client.on_message = lambda _client, _data, message: self._hear(message)

    def start(self) -> None:
        self._show(self._news())
        self._client.loop_start()
        threading.Thread(target=self._run, name="board", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._client.disconnect()

    def _hear(self, message: MQTTMessage) -> None:
        """Keeps a score. When the board is full, the table that has been silent longest gives way."""
        with suppress(ValidationError):
            score = TableScore.model_validate_json(message.payload[:_LARGEST_MESSAGE])
            others = [each for each in self._heard.items() if each[0] != message.topic]
            self._heard = dict([*others[1 - _MOST_TABLES :], (message.topic, (score, time.monotonic()))])

    def _run(self) -> None:
        while not self._stopped.wait(0.5):
            self._show(self._news())

    def _news(self) -> BoardNews:
        now = time.monotonic()
        tables = tuple(
            BoardTable(**dict(score), silent=now - at > _SILENT_AFTER)
            for _, (score, at) in sorted(self._heard.items())
            if now - at < _FORGOTTEN_AFTER
        )
        return BoardNews(self._client.is_connected(), tables, self._connection.login_refused)
