"""Rule numbers stay off the page, and a tap gives each rule in a sentence."""

import re

import pytest
from playwright.sync_api import expect

from pi_app.session.rulebooks import RULEBOOK
from tests.support.players import over_http, play
from tests.support.server import Server

NUMBER = re.compile(r"\b[SKAXC]\d+\b")


def read_rule(page, button, number):
    expect(button).to_be_visible()
    assert not NUMBER.findall(page.locator("body").text_content())
    button.click()
    expect(page.get_by_role("dialog")).to_contain_text(RULEBOOK[number])
    page.get_by_role("button", name="Close", exact=True).click()


@pytest.mark.slow
def test_a_shot_its_log_and_the_options_give_their_rules_only_when_asked(visit):
    with Server("demo", "--game", "simple") as demo:
        play(demo, over_http(demo), lambda game: "hit on" in game["question"]["prompt"])
        page = visit(demo.url)
        read_rule(page, page.locator("#question .prompt .rules-button"), "S12")

        demo.tell("roll")
        page.get_by_role("button", name="More", exact=True).click()
        read_rule(page, page.locator("li", has_text="see them").locator(".rules-button").first, "S10")

        tv = visit(demo.url + "/tv")
        expect(tv.locator("body")).to_contain_text("see them")
        assert not NUMBER.findall(tv.locator("body").text_content())

        page.goto(demo.url + "/new")
        option = page.locator(".with-rule", has_text="A tied clash")
        page.locator("details", has=option).locator("summary").first.click()
        read_rule(page, option.locator(".rules-button"), "S18")
