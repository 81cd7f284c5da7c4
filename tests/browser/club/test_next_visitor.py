"""What a newcomer sees at a station that others have left."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import TABLET, TV, answer, press
from tests.support.players import settle
from tests.support.server import Server

pytestmark = pytest.mark.slow


def take_seat(phone, tv):
    press(phone, "Take a seat")
    phone.get_by_role("dialog").locator("input").fill(tv.locator("#seat-code").text_content())
    phone.keyboard.press("Enter")
    expect(phone.locator("#watching")).to_have_count(0)


def test_with_no_buttons_a_newcomer_finds_the_seat_code_and_starts_afresh_by_phone(visit):
    with Server("demo", "--game", "simple", "--pins", "none") as demo:
        settle(demo)
        owner, screen = demo.in_station_mode()
        gone = [demo.seated_by(screen) for _ in range(2)]
        gone[0].tell("pick", key="start")
        gone[0].tell("roll")
        tv = visit(demo.url + "/tv", TV, screen.headers)
        old_phone, phone = visit(demo.url, headers=gone[0].headers), visit(demo.url)
        expect(tv.locator("#codes")).to_contain_text("Scan to watch")
        owner.ask("/api/station", {"replay_after": "1"})
        expect(tv.locator("#now")).to_contain_text("To play, take a seat")
        owner.ask("/api/station", {"replay_after": "0"})
        owner.ask("/api/demo/move", {"places": {"model:Red Tank:1": [24, 4, 90]}})
        expect(phone.locator("#watching")).not_to_contain_text("Both seats")
        take_seat(phone, tv)
        expect(tv.locator("#now h2")).to_contain_text("Start afresh")
        expect(old_phone.locator("#watching")).to_be_visible()
        expect(phone.get_by_role("button", name="Undo")).to_be_disabled()
        sent = []
        phone.on("request", lambda request: sent.append(request.url))
        phone.get_by_role("button", name="Yes, start afresh").dblclick()
        answer(phone, "pick:start")
        expect(tv.locator("#now h2")).to_contain_text("first turn")
        assert sent.count(demo.url + "/api/next-visitor") == 1


def test_beside_the_pad_for_real_dice_confirm_says_that_the_app_would_roll(visit):
    with Server("demo", "--game", "simple", "--pins", "none") as demo:
        page = visit(demo.url, TABLET)
        confirm = page.locator('[data-button="confirm"]')
        answer(page, "pick:start")
        expect(confirm).to_have_text("Confirm EnterRoll")
        answer(page, "real")
        expect(confirm).to_contain_text("Let the app roll")
