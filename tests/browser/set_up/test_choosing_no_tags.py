"""Choosing No tags for an army or a unit, and going back: in New game, at import and in Set-up."""

import pytest
from playwright.sync_api import expect

from tests.app.test_importing import CLEAN
from tests.browser.set_up.test_setting_up import fill
from tests.support.pages import TABLET, press
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def demo(tmp_path):
    with Server("demo", "--game", "simple", "--data", tmp_path, "--pins", "none") as demo:
        yield demo


def tags_by_unit(demo):
    found = {}
    for piece in demo.screen["layout"]["pieces"]:
        if piece["unit"]:
            found.setdefault(piece["unit"], []).append(piece["tag"])
    return found


def test_new_game_takes_tags_off_and_gives_the_same_ones_back(visit, demo):
    before, page = tags_by_unit(demo), visit(demo.url + "/new")
    red, blue = page.get_by_label("This army has").first, page.get_by_label("This army has").last
    for choice in ("none", "leader", "each"):
        blue.select_option(choice)
        expect(blue).to_have_value(choice)
    red.select_option("none")
    page.locator("summary", has_text="Red Rifles").first.click()
    unit = page.locator("details[open]")
    unit.get_by_label("This unit has").select_option("leader")
    expect(red).to_have_value("")
    fill(unit, "Models", "4")
    page.locator("details[open] summary", has_text="Each model").click()
    page.locator("details[open] summary", has_text="Model 3").click()
    fill(page.locator("details[open] details[open] details[open]"), "Its base", "40mm")
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    expected = {name: tags if "Blue" in name else [None] * len(tags) for name, tags in before.items()}
    assert tags_by_unit(demo) == expected | {"Red Rifles": [before["Red Rifles"][0], None, None, None]}
    rifles = demo.ask("/api/setup/form?table=now&game=simple")["form"]["units"][0]
    assert [model.get("base") for model in rifles["models"]] == [None, "40mm"]


def test_a_list_is_imported_with_no_tags_and_a_new_unit_follows_suit(visit, demo):
    page = visit(demo.url + "/new", TABLET)
    roster = {"name": "levy.csv", "mimeType": "text/csv", "buffer": CLEAN.encode()}
    page.locator("input[type=file]").first.set_input_files(roster)
    page.get_by_label("Its units have").select_option("none")
    press(page, "Use this army")
    expect(page.locator("summary", has_text="Spears")).to_contain_text("no tags")
    press(page, "Add a unit")
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    units = tags_by_unit(demo)
    assert (units["Spears"], units["Lord"], units["Unit 1"]) == ([None] * 10, [None], [None] * 5)


def test_set_up_adds_an_untagged_unit_and_takes_an_armys_tags_off_and_back(visit, demo):
    before, page = tags_by_unit(demo), visit(demo.url + "/setup", TABLET)
    press(page, "Units", exact=True)
    red = page.get_by_label("This army has").first
    red.select_option("none")
    wait_until(lambda: not any(tags_by_unit(demo)["Red Rifles"]))
    page.locator("summary", has_text="Red Rifles").filter(has_text="no tags").first.click()
    page.locator("details[open]").get_by_label("This unit has").select_option("each")
    wait_until(lambda: tags_by_unit(demo)["Red Rifles"] == before["Red Rifles"])
    page.get_by_text("No tags, or one on the leader").click()
    fill(page, "Name", "Levy")
    fill(page, "How many models", "3")
    press(page, "Add it with no tags")
    wait_until(lambda: tags_by_unit(demo).get("Levy") == [None] * 3)
