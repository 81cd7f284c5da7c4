from contextlib import ExitStack

import pytest
from paho.mqtt.publish import single
from playwright.sync_api import expect

from pi_app.club.broker import TOPIC
from tests.support.accessibility import needs_axe, serious_faults
from tests.support.broker import Mosquitto
from tests.support.pages import TV
from tests.support.server import Server

pytestmark = pytest.mark.slow

NAMES = ["<img src=x> 1", "Table 2", "Table 10"]


@needs_axe
def test_three_stations_and_the_board_survive_a_restart_of_the_broker(visit, tmp_path):
    broker = Mosquitto(tmp_path)
    with ExitStack() as running:
        broker.start()
        running.callback(broker.stop)
        stations = [running.enter_context(Server("demo", "--pins", "none")) for _ in NAMES]
        for station, name in zip(stations, NAMES, strict=True):
            station.ask("/api/station", {"name": name, "broker": broker.address})
        page = visit(running.enter_context(Server("board", "--broker", broker.address)).url, TV)
        single(f"{TOPIC}/stray", b"not a score", hostname="127.0.0.1", port=broker.port)
        expect(page.locator("h2")).to_have_text(NAMES)

        broker.stop()
        expect(page.locator("#notices")).to_contain_text("The broker has not answered")
        stations[1].tell("pick", key="first:blue")
        stations[2].process.kill()
        expect(page.locator(".silent")).to_have_count(3)

        broker.start()
        expect(page.locator("h2")).to_have_text([*NAMES[:2], "Table 10 · silent"])
        expect(page.locator(".card").nth(1)).to_contain_text("Round 1: Blue's turn")
        assert serious_faults(page) == []
