"""Pages that say what is wrong before it costs anything."""

import pytest
from playwright.sync_api import expect

from tests.support.broker import Mosquitto
from tests.support.pages import press
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo():
    with Server("demo", "--pins", "none") as demo:
        yield demo


def fill(page, boxes):
    for label, text in boxes.items():
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Tab")


def test_a_print_order_past_its_block_says_how_many_will_print(visit, demo):
    page = visit(demo.url + "/print")
    fill(page, {"First tag": "115", "Base": "32", "Tag size in mm": "14mm"})
    expect(page.locator(".notice")).to_contain_text("ends at tag 119, so only 5 of the 20 will print")
    with page.expect_download():
        press(page, "Get the army's PDF")
    fill(page, {"How many": "5"})
    expect(page.locator(".notice")).to_be_hidden()


def test_a_mission_that_can_never_score_says_so(visit, demo):
    page = visit(demo.url + "/mission")
    fill(page, {"Rounds": "3", "Scored from round": "9"})
    expect(page.locator(".foot")).to_contain_text("No objective will ever score")


def test_new_game_keeps_a_side_s_name_as_it_was_typed(visit, demo):
    page = visit(demo.url + "/new")
    page.get_by_label("Side's name").first.fill("McDonald's XIV Legion")
    page.keyboard.press("Tab")
    press(page, "Start the game")
    expect(page.locator("#question")).to_contain_text("McDonald's XIV Legion")
    page.goto(demo.url + "/new")
    expect(page.get_by_label("Side's name").first).to_have_value("McDonald's XIV Legion")


def test_a_refused_login_is_told_from_a_silent_broker(visit, demo, tmp_path):
    broker = Mosquitto(tmp_path, open_to_all=False)
    broker.start()
    with Server("board", "--broker", broker.address) as board:
        try:
            demo.ask("/api/station", {"broker": broker.address})
            pages = [visit(demo.url + "/station"), visit(board.url)]
            for page in pages:
                expect(page.locator("body")).to_contain_text("The broker refused the login")
        finally:
            broker.stop()
        for page in pages:
            expect(page.locator("body")).to_contain_text("The broker has not answered")
