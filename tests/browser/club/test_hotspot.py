"""What the screens say as the hotspot fills, with a stand-in for the `iw` command."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.pages import TV
from tests.support.server import Server

pytestmark = pytest.mark.slow

PHONE = "Station 02:00:00:00:00:{:02x} (on wlan0)\n\tinactive time:\t0 ms\n\tauthorized:\tyes\n"


def test_watchers_are_not_invited_onto_a_crowded_hotspot_and_are_asked_to_leave_it(visit, tmp_path, monkeypatch):
    listing = tmp_path / "phones"
    (tmp_path / "iw").write_text(f'#!/bin/sh\n[ "$*" = "dev wlan0 station dump" ] && cat "{listing}"\n')
    (tmp_path / "iw").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for key, value in {"NAME": "Tablesight-wxyk", "PASSWORD": "twelveletter", "PHONES": "19"}.items():
        monkeypatch.setenv(f"TABLESIGHT_WIFI_{key}", value)

    def join(phones):
        listing.write_text("".join(map(PHONE.format, range(phones))))

    join(15)
    with Server("demo", "--game", "simple", "--pins", "none") as demo:
        _, screen = demo.in_station_mode()
        tv, watcher = visit(demo.url + "/tv", TV, screen.headers), visit(demo.url)
        words, wifi_code = tv.locator("#codes"), tv.get_by_alt_text("QR code to join the Wi-Fi")
        expect(words).to_contain_text("First join Tablesight-wxyk")
        expect(watcher.locator("#watching")).to_have_text("You are watching.Take a seat")
        assert demo.screen["hotspot"] == {"phones": 15, "most": 19, "crowded": False}

        join(16)
        expect(words).to_contain_text("Players only")
        expect(wifi_code).to_be_visible()
        expect(watcher.locator("#watching")).to_contain_text("leave it")

        player, _ = (demo.seated_by(screen) for _ in range(2))
        expect(words).to_contain_text("Please watch here")
        expect(words.locator("img")).to_have_count(0)
        seated = visit(demo.url, headers=player.headers)
        expect(seated.locator("#score")).not_to_be_empty()
        expect(seated.locator("#watching")).to_have_count(0)

        join(19)
        expect(words).to_contain_text("The Wi-Fi is full")

        listing.unlink()  # the radio does not answer
        expect(wifi_code).to_be_visible()
        assert demo.screen["hotspot"] is None
