import pytest
from playwright.sync_api import expect

from tests.support.pages import answer, asked, press
from tests.support.players import settle
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def demo():
    with Server("demo", "--game", "free", "--pins", "none") as server:
        yield server


def test_a_goal_that_is_made_on_the_page_is_checked_and_scored(demo, visit):
    page = visit(demo.url + "/mission")
    page.get_by_label("Contested by any enemy").check()
    press(page, "Make a goal")
    page.get_by_label("The camera checks that").select_option("quarters")
    page.get_by_label("How many").fill("1")
    page.keyboard.press("Tab")
    page.get_by_label("Add a ready-made goal").select_option("all")
    expect(page.locator("summary", has_text="Raid their camp")).to_contain_text("lacks deployment zones")
    press(page, "Play this mission")

    expect(asked(page, "prepare")).to_be_visible()
    form = demo.ask("/api/mission")["form"]
    assert (form["control"]["contested"], len(form["side_goals"]["cards"])) == (True, 9)
    settle(demo)
    answer(page, "pick:first:red")
    expect(page.locator("li", has_text="Goal 1").first).to_contain_text("would score 3")
    answer(page, "pick:end")
    expect(asked(page, "score-goals")).to_contain_text("Units are wholly in one quarter: score 3?")
    answer(page, "pick:score:3:Goal 1")
    expect(asked(page, "score-goals")).to_contain_text("The mission gives Blue no deployment zone.")
    assert any(line["text"].startswith("Red scores “Goal 1”: 3 points") for line in demo.game["log"])


def test_a_rule_set_chosen_in_new_game_brings_its_deck_and_a_side_gets_a_cap_of_its_own(demo, visit):
    text = 'name = "Raid"\nside_goals.cards = [{ name = "Slay", tiers = [{ points = 5 }] }]'
    demo.ask("/api/rule-sets", {"name": "Raid", "text": text})
    page = visit(demo.url + "/new")
    page.get_by_text("Raid", exact=True).click()
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")

    page.goto(demo.url + "/mission")
    page.get_by_text("Caps for Red only: none").click()
    page.get_by_label("Red: Side, a turn").fill("2")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Caps for Red only", exact=True)).to_be_visible()
    press(page, "Play this mission")
    page.wait_for_url(demo.url + "/")
    settle(demo)
    for key in ("first:red", "end", "score:5:Slay", "end", "score:5:Slay"):
        answer(page, f"pick:{key}")
    expect(page.locator("#score .number")).to_have_text(["2", "5"])
