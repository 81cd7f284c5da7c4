"""Thrown dice from end to end: the demo throws them, the real reader reads them, and nobody types a roll."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.support.pages import TABLET, answer, press
from tests.support.players import asks, over_http, play
from tests.support.server import Server, wait_until
from tests.support.thrown_dice import (
    come_to_shooting,
    counting,
    roll_a_skull,
    settle_doubts,
    shoot_with_thrown_dice,
    thrown,
)

pytestmark = pytest.mark.slow


def test_a_turn_of_shooting_with_an_unsure_die_and_some_left_over(visit):
    with Server("demo", "--game", "crossover") as demo:
        come_to_shooting(demo)
        page, pictures = visit(demo.url), []

        def give(key):
            question = demo.game["question"]
            expect(page.locator("#question h2")).to_have_text(question["prompt"])
            if question["thrown"]:
                expect(page.locator("#thrown")).to_contain_text(question["thrown"]["says"])
                expect(page.locator("#question [data-die]")).to_have_count(len(question["thrown"]["dice"]))
            if key.startswith("shows:"):
                picture = page.locator("#one-die img")
                pictures.append(wait_until(lambda: picture.evaluate("image => image.naturalWidth")))
            answer(page, key)

        shoot_with_thrown_dice(demo, give)
        assert pictures


@pytest.mark.parametrize("flags", [(), ("--untagged",)], ids=["tagged", "untagged"])
def test_one_tap_at_a_roll_has_the_demo_throw_and_the_camera_read(visit, flags):
    with Server("demo", "--game", "simple", *flags) as demo:
        play(demo, over_http(demo), asks("roll-off"))
        models = [(piece["id"], piece["state"]) for piece in demo.screen["live"]["pieces"]]
        press(page := visit(demo.url, TABLET), "Throw real dice for me")
        wait_until(lambda: thrown(demo) and counting(demo))
        settle_doubts(demo, partial(answer, page), [6])  # Blue's 6 is a skull
        (die,) = counting(demo)
        answer(page, "take")
        expect(page.locator("#roll").get_by_role("img", name=str(die["face"]))).to_be_visible()
        assert [(piece["id"], piece["state"]) for piece in demo.screen["live"]["pieces"]] == models


def test_a_skull_is_asked_about_once_and_is_known_after_a_restart(visit, tmp_path):
    for asked in (["symbol"], []):
        with Server("demo", "--game", "simple", "--data", tmp_path) as demo:
            page = visit(demo.url)
            assert roll_a_skull(demo, partial(answer, page)) == asked
            page.close()
