"""Saving a problem report from the Station page, and from a station that could not start."""

import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.stations import station_in

pytestmark = pytest.mark.slow


def test_the_owner_is_warned_of_the_pictures_and_saves_a_problem_report(tmp_path, visit):
    with station_in(tmp_path) as station:
        page = visit(f"{station.url}/station")
        expect(page.get_by_text("Its pictures may show people")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Save a problem report").click()
        with zipfile.ZipFile(download.value.path()) as report:
            assert b"Verdict" in report.read("doctor.txt")


def test_a_station_that_could_not_start_shows_its_code_for_a_lost_pin_and_saves_a_report(tmp_path, visit, monkeypatch):
    monkeypatch.setattr("pi_app.wiring._start", lambda *_: 1 / 0)
    with station_in(tmp_path) as station:
        display = visit(f"{station.url}/tv", {"width": 1280, "height": 720})
        phone = visit(station.url, headers={"X-Forwarded-For": "another device"})
        for label in ("I am the owner", "I have lost the PIN", "Read a code on its display"):
            phone.get_by_role("button", name=label).click()
        phone.get_by_label("The code on the display").fill(display.locator("#owner-code").text_content())
        assert phone.evaluate("fetch('/api/lost-pin/display').then((reply) => reply.json())") == {"owner_code": None}
        for label in ("Get a new PIN", "Go on"):
            phone.get_by_role("button", name=label).click()
        expect(display.locator("#owner-code")).to_have_count(0)
        with phone.expect_download() as download:
            phone.get_by_role("link", name="Save a problem report").click()
        with zipfile.ZipFile(download.value.path()) as report:
            assert b"ZeroDivisionError" in report.read("log.txt")
