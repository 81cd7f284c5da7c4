"""The three things that the demo's first screen offers, each from a fresh start on the smallest phone."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import asked, press
from tests.support.server import Server, wait_until
from tests.support.thrown_dice import thrown

pytestmark = pytest.mark.slow


@pytest.fixture
def tried(visit):
    """A function that opens a demo's first screen, and taps one of its offers."""

    def tap_offer(demo, label):
        page = visit(demo.url, {"width": 360, "height": 640})
        expect(offers := page.locator("#offers button")).to_have_count(3)
        for each in (*offers.all(), page.locator("#question h2"), page.locator("#question .choice").first):
            expect(each).to_be_in_viewport(ratio=1)
        press(page, label)
        expect(offers.filter(has_text=label)).to_have_count(0)
        return page

    return tap_offer


def test_a_unit_takes_an_objective_and_shows_how_far_it_went(tried):
    with Server("demo", "--pins", "none") as demo:
        page = tried(demo, "Take an objective")
        expect(page.locator("#map .reach.held")).to_have_count(1)
        expect(page.locator(".readout")).to_be_in_viewport()
        expect(page.locator(".readout")).to_contain_text("Red Rifles")
        assert not [row for row in demo.game["scene"]["readouts"] if row["tone"] == "bad"]
        toast, question = (page.locator(each).bounding_box() for each in ("#toast", "#question"))
        assert toast["y"] + toast["height"] < question["y"]


def test_the_other_offers_stay_until_the_game_starts(tried):
    with Server("demo", "--pins", "none") as demo:
        page = tried(demo, "Take an objective")
        expect(page.locator("#offers b")).to_have_text(["Guided game", "Throw real dice"])
        expect(page.locator("#offers")).to_be_in_viewport(ratio=0.95)
        press(page, "Start: Red first")
        expect(page.locator("#offers")).to_have_count(0)


def test_a_guided_game_begins(tried):
    with Server("demo", "--pins", "none") as demo:
        page = tried(demo, "Guided game")
        expect(asked(page, "welcome")).to_contain_text("on the yellow outline")
        expect(page.get_by_role("button", name="Move them for me")).to_be_visible()
        expect(page.locator("#offers")).to_have_count(0)


@pytest.mark.parametrize("flags", [(), ("--game", "ancients"), ("--untagged",)], ids=["free", "ancients", "untagged"])
def test_the_camera_reads_a_handful_of_dice(tried, flags):
    with Server("demo", "--pins", "none", *flags) as demo:
        page = tried(demo, "Throw real dice")
        wait_until(lambda: thrown(demo) and len(thrown(demo)["dice"]) == 5, patience=120)
        expect(page.locator("[data-die]")).to_have_count(5)


def test_armies_with_no_tags_go_down(tried):
    with Server("demo", "--pins", "none", "--untagged") as demo:
        expect(asked(tried(demo, "Play with no tags"), "set-down")).to_be_visible()
        wait_until(lambda: all(p["state"] == "seen" for p in demo.screen["live"]["pieces"] if p["unit"]), patience=120)
