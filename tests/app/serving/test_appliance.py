import json
import time

import pytest

from pi_app.hardware import gpio
from pi_app.station import visitors
from tests.support.pins import wired_demo
from tests.support.players import settle
from tests.support.server import Client, Server, wait_until

pytestmark = pytest.mark.slow


def test_holding_next_asks_for_a_shutdown_unless_station_mode_has_switched_that_off(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLESIGHT_SHUTDOWN_FILE", str(asked := tmp_path / "shut-down"))
    monkeypatch.setattr(gpio, "HOLD_TO_SHUT_DOWN", gpio.HOLD)
    with wired_demo("simple") as demo:
        owner, _ = demo.in_station_mode()
        demo.pin("buzzer").clear_states()
        demo.press("next", held=True)
        wait_until(lambda: any(each.state for each in demo.pin("buzzer").states))
        assert not asked.exists()
        owner.ask("/api/station", {"shutdown_button": True})
        demo.press("next", held=True)
        wait_until(asked.exists)
        asked.unlink()
        owner.ask("/api/station/shut-down", {})
        assert (asked.exists(), demo.screen["power"]) == (True, {"off": True})


def idle(demo):
    time.sleep(max(demo.screen["visit"]["idle_from"] - time.monotonic() + 0.2, 0))


def test_a_press_or_a_move_at_an_abandoned_game_offers_a_fresh_start_and_the_newcomer_keeps_a_seat(monkeypatch):
    with wired_demo("simple") as demo:
        settle(demo)
        demo.give("pick:start")
        demo.give("roll")
        owner, screen = demo.in_station_mode()
        gone = [demo.seated_by(screen) for _ in range(2)]
        monkeypatch.setattr(visitors, "_MID_GAME", 1)
        owner.ask("/api/station", {"replay_after": "1"})
        before, demo.headers = demo.game, screen.headers
        idle(demo)
        demo.press("confirm")
        wait_until(lambda: owner.screen["buttons"]["leaving"])
        assert demo.game == before
        demo.press("confirm")
        wait_until(lambda: not owner.screen["buttons"]["leaving"])
        idle(demo)
        owner.ask("/api/demo/move", {"places": {"model:Red Tank:1": [24, 4, 90]}})
        wait_until(lambda: owner.screen["buttons"]["leaving"])
        settle(demo)
        idle(demo)
        (newcomer := Client(demo.url).seated_by(screen)).ask("/api/next-visitor", {"game": before["id"]})
        assert [who.ask("/api/me")["may_play"] for who in (*gone, newcomer)] == [False, False, True]
        assert (demo.game["id"], demo.game["log"]) == (before["id"] + 1, [])


def test_off_a_pi_nothing_is_shut_down_and_the_hotspot_s_password_is_only_for_paired_screens(monkeypatch):
    monkeypatch.setenv("TABLESIGHT_WIFI_NAME", "Hall")
    monkeypatch.setenv("TABLESIGHT_WIFI_PASSWORD", "twelveletter")
    monkeypatch.delenv("TABLESIGHT_SHUTDOWN_FILE", raising=False)
    with Server("demo", "--pins", "none") as demo:
        assert "setup.sh pi" in json.load(demo.open("/api/station/shut-down", {}))["error"]
        assert "like club.local" in json.load(demo.open("/api/station", {"broker": "not a host"}))["error"]
        _, screen = demo.in_station_mode()
        assert [who.ask("/api/tv")["wifi"] for who in (demo, screen)] == [
            None,
            {"name": "Hall", "password": "twelveletter"},
        ]
        assert [who.status("/api/tv/wifi.svg") for who in (demo, screen)] == [404, 200]
