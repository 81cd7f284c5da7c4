"""`tablesight board`: every table's score on one screen."""

import secrets
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from paho.mqtt.client import MQTTMessage
from pydantic import ValidationError

from pi_app.club.broker import EVERY, TOPIC, Broker, TableScore
from pi_app.server import listen, serve_until_stopped
from pi_app.station.seats import Seats
from pi_app.storage.preferences import Chosen
from web.app import create_app
from web.auth.identity import Auth
from web.routes.board import board
from web.routes.event_stream import event_stream
from web.routes.static_files import static_files
from web.stream import EventStream

_SILENT_AFTER, _FORGOTTEN_AFTER = 4 * EVERY, 6 * 3600  # seconds
_MOST_TABLES, _LARGEST = 100, 8000


class Listener:
    def __init__(self, broker: Broker, stream: EventStream) -> None:
        self._stream, self._client, self._stopped = stream, broker.client(), threading.Event()
        self._heard: dict[str, tuple[TableScore, float]] = {}
        # A broker that has restarted has forgotten its subscriptions.
        self._client.on_connect = lambda client, *_: client.subscribe(f"{TOPIC}/+")
        self._client.on_message = lambda _client, _data, message: self._hear(message)

    def start(self) -> None:
        self._show()
        self._client.loop_start()
        threading.Thread(target=self._run, name="board", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._client.disconnect()

    def _hear(self, message: MQTTMessage) -> None:
        """When it is full, the table that has been silent longest gives way."""
        with suppress(ValidationError):
            score = TableScore.model_validate_json(message.payload[:_LARGEST])
            others = [each for each in self._heard.items() if each[0] != message.topic]
            self._heard = dict([*others[1 - _MOST_TABLES :], (message.topic, (score, time.monotonic()))])

    def _run(self) -> None:
        while not self._stopped.wait(0.5):
            self._show()

    def _show(self) -> None:
        now = time.monotonic()
        tables = [
            score.model_dump() | {"silent": now - at > _SILENT_AFTER}
            for _, (score, at) in sorted(self._heard.items())
            if now - at < _FORGOTTEN_AFTER
        ]
        self._stream.post(board={"connected": self._client.is_connected(), "tables": tables})


def run(broker: Broker, host: str, port: int, names: Sequence[str]) -> None:
    stream, at_home = EventStream(), Chosen()
    auth = Auth(secrets.token_hex(), secrets.token_hex(), lambda: at_home, Seats(lambda: None, lambda: False))
    with ExitStack() as running:
        server = listen(
            create_app([board(), static_files(), event_stream(stream, auth)], auth, names), host, port, auth.is_favoured
        )
        for stop in ((listener := Listener(broker, stream)).stop, server.stop, stream.close):
            running.callback(stop)
        listener.start()
        serve_until_stopped(server)
