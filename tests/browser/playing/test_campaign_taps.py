"""Slips of the finger on the campaign's page."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import press
from tests.support.server import Server

pytestmark = pytest.mark.slow


@pytest.fixture
def demo():
    with Server("demo") as demo:
        yield demo


@pytest.fixture
def page(visit, demo):
    page = visit(demo.url + "/campaign")
    page.get_by_label("Character's name").fill("Wren")
    page.get_by_label("Real dice").fill("6")
    page.get_by_role("button", name="Create it").dblclick()
    expect(page.locator(".state")).to_have_text(["fit · 1 of 1 wounds · Fate 4/4"])
    return page


def test_a_refused_roll_keeps_the_typed_dice_and_asks_for_the_third(page):
    page.get_by_text("Swear an Oath").click()
    page.get_by_label("The Oath").fill("To hold the well")
    press(page, "Swear it")
    expect(page.locator(".notice")).to_contain_text("a third die")
    for typed, refusal in (("7", "from 1 to 6"), ("3 4", "7 needs a third die")):
        page.get_by_label("Real dice").fill(typed)
        press(page, "Roll the Advance")
        expect(page.locator("#toast")).to_contain_text(refusal)
        expect(page.get_by_label("Real dice")).to_have_value(typed)
    page.get_by_label("Real dice").fill("3 4 4")
    press(page, "Roll the Advance")
    expect(page.locator(".sheet")).to_contain_text("Gains +1 Ld")
    expect(page.get_by_label("Real dice")).to_have_value("")


def test_a_double_tap_awards_once_and_an_older_file_or_a_deletion_asks_first(page, demo):
    older = {"name": "older.json", "mimeType": "application/json", "buffer": demo.open("/api/campaign/file").read()}
    page.get_by_text("The Referee's word").click()
    page.get_by_role("button", name="Award Fate").dblclick()
    expect(page.locator(".state")).to_contain_text("Fate 5/5")

    with page.expect_event("dialog") as asked:
        page.locator("[type=file]").set_input_files(older)
    assert "1 entry of Wren's history" in asked.value.message
    asked.value.dismiss()
    expect(page.locator("#toast")).to_have_text("Nothing was imported.")
    assert demo.ask("/api/campaign")["characters"][0]["fate"] == 5

    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("[type=file]").set_input_files(older)
    expect(page.locator(".state")).to_contain_text("Fate 4/4")
    page.get_by_text("Edit the record").click()
    press(page, "Delete the character")
    expect(page.locator(".sheet")).to_have_count(0)
