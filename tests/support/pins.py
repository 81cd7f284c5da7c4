"""The demo in this process, so that a test can reach its mock pins."""

import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from pi_app.hardware.buttons import TIME_TO_SEE
from pi_app.hardware.gpio import HOLD, Pins
from pi_app.parts import SIMULATED, Settings
from pi_app.server import address_of
from pi_app.wiring import open_station
from tests.support.server import Client, wait_until

WIRING = "next=5, confirm=6, back=16, led=23, buzzer=24"
PINS = Pins.parse(WIRING)


class WiredDemo(Client):
    def pin(self, name):
        return Device.pin_factory.pin(getattr(PINS, name))

    def press(self, name, held=False):
        self.pin(name).drive_low()
        time.sleep(HOLD + 0.5 if held else 0.01)
        self.pin(name).drive_high()

    @property
    def buttons(self):
        return self.screen["buttons"]

    def give(self, key):
        """By what the screen says that the buttons will do."""
        wait_until(lambda: any(item["key"] == key for item in self.buttons["items"]))
        while (cursor := self.buttons["cursor"]) != key:
            self.press("next")
            wait_until(lambda: self.buttons["cursor"] != cursor)
        time.sleep(TIME_TO_SEE * bool((self.game["question"] or {}).get("thrown")))
        before = self.game["token"], self.buttons["items"], self.buttons["faces"]
        self.press("confirm")
        wait_until(lambda: (self.game["token"], self.buttons["items"], self.buttons["faces"]) != before)
        time.sleep(0.35 * (key in ("roll", "take")))  # any sooner is a double press


@contextmanager
def wired_demo(game, data=None, untagged=False):
    Device.pin_factory = MockFactory()
    try:
        with tempfile.TemporaryDirectory() as passing:
            settings = Settings(
                "127.0.0.1", 0, (), data or Path(passing), WIRING, camera=SIMULATED, demo=game, untagged=untagged
            )
            with open_station(settings) as station:
                threading.Thread(target=station.server.serve, daemon=True).start()
                yield WiredDemo(address_of(station.server).rstrip("/"))
    finally:
        Device.pin_factory.reset()
        Device.pin_factory = None
