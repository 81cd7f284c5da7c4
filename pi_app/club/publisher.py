"""Telling the broker this table's score. Nothing waits for it, and nothing piles up while it is gone."""

import socket
import threading
from collections.abc import Callable

from pi_app.club.broker import EVERY, TOPIC, Broker, Connection, SideScore, TableScore
from pi_app.session.snapshot import AppSnapshot
from pi_app.storage.preferences import Preferences
from pi_app.tables.colours import side_styles


class Publisher:
    """A thread that publishes the score. `identity` tells this station from another of the same name."""

    def __init__(self, identity: str, preferences: Preferences, latest: Callable[[], AppSnapshot]) -> None:
        self._topic, self._preferences, self._latest = f"{TOPIC}/{identity}", preferences, latest
        self.is_connected, self.login_refused, self._stopped = False, False, threading.Event()
        self._thread = threading.Thread(target=self._run, name="publisher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join(1.0)  # it may be waiting on a broker that never answers

    def _run(self) -> None:
        while not self._stopped.wait(0.25):
            if broker := self._preferences.chosen.broker:
                self._publish_to(broker)

    def _publish_to(self, broker: Broker) -> None:
        connection = Connection(broker)
        (client := connection.client).loop_start()
        while self._preferences.chosen.broker == broker and not self._stopped.wait(
            EVERY if self.is_connected else 0.25
        ):
            self.is_connected, self.login_refused = client.is_connected(), connection.login_refused
            if self.is_connected:
                client.publish(self._topic, self._score().model_dump_json())
        self.is_connected = self.login_refused = False
        client.disconnect()
        client.loop_stop()

    def _score(self) -> TableScore:
        snapshot = self._latest()
        sides = [
            SideScore(
                name=snapshot.match.table.side_name(side),
                colour=look.colour,
                sign=look.sign,
                score=max(min(snapshot.score[side], 10**6), -(10**6)),
            )
            for side, look in side_styles(snapshot.match.table.sides[:8]).items()
        ]
        name = self._preferences.chosen.name or socket.gethostname()
        return TableScore(name=name, game=snapshot.match.game.title, standing=snapshot.progress[:300], sides=sides)
