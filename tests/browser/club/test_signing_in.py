import re

import pytest
from playwright.sync_api import expect

from pi_app.hardware import gpio
from pi_app.storage.owner import owner_of
from tests.support.pages import TV, press
from tests.support.pins import wired_demo

pytestmark = pytest.mark.slow


def test_an_owner_who_has_lost_the_pin_gets_a_new_one_by_the_display_and_by_the_buttons(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(gpio, "HOLD_TO_SHUT_DOWN", 0.5)
    monkeypatch.setenv("TABLESIGHT_CARD_LIST", str(tmp_path / "from-card"))
    with wired_demo("simple", tmp_path) as station:
        station.in_station_mode()
        display, phone = visit(station.url + "/tv", TV), visit(station.url + "/station")
        press(phone, "I have lost the PIN")
        press(phone, "Put a file on its card")
        expect(phone.locator("#card-file")).to_contain_text("tablesight-owner-")
        press(phone, "Back", exact=True)
        press(phone, "Read a code on its display")
        phone.get_by_label("The code on the display").fill(display.locator("#owner-code").text_content())
        press(phone, "Get a new PIN")
        assert phone.locator("#new-pin").text_content() == owner_of(tmp_path).pin
        expect(display.locator("#owner-code")).to_have_count(0)
        press(phone, "Go on")
        expect(phone.get_by_role("checkbox", name=re.compile("^Station mode"))).to_be_checked()

        second = visit(station.url + "/station")
        press(second, "I have lost the PIN")
        press(second, "Hold its buttons")
        expect(second.get_by_role("dialog")).to_contain_text("hold both")
        station.pin("back").drive_low(), station.pin("next").drive_low()
        assert second.locator("#new-pin").text_content() == owner_of(tmp_path).pin


def test_in_station_mode_keys_press_the_buttons_only_on_a_paired_screen(visit):
    with wired_demo("simple") as station:
        owner, _ = station.in_station_mode()
        tv, before = visit(station.url + "/tv", TV), station.game["token"]
        code = tv.locator("#pairing-code").text_content()
        tv.keyboard.press("Enter")
        assert station.status("/api/press", {"token": before, "button": "confirm"}) == 401
        owner.ask("/api/station/pair", {"code": code})
        expect(tv.locator("#seat-code")).to_be_visible()
        assert (station.game["token"], tv.get_by_role("dialog").count()) == (before, 0)
        with tv.expect_response("**/api/press") as pressed:
            tv.keyboard.press("Enter")
        assert (pressed.value.status, station.game["token"] != before) == (200, True)
