"""Choosing, editing and sharing a rule set on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import press, tap
from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def demo(tmp_path):
    with Server("demo", "--pins", "none", "--data", tmp_path) as server:
        yield server


def fill(page, label, text):
    page.get_by_label(label, exact=True).locator("visible=true").last.fill(text)
    page.keyboard.press("Tab")


def unfold(page, summary):
    page.locator("summary", has_text=summary).locator("visible=true").first.click()


def test_one_tap_chooses_a_rule_set_whose_stats_and_questions_show_in_play(demo, visit):
    page = visit(demo.url + "/new")
    press(page, "One page")
    expect(page.get_by_role("button", name="One page")).to_have_attribute("aria-pressed", "true")
    unfold(page, "Red Rifles")
    fill(page, "Quality", "4+")
    unfold(page, "Weapons")
    press(page, "Add a weapon")
    fill(page, "Weapon's name", "Carbine")
    fill(page, "Range", '18"')
    press(page, "Start the game")
    page.wait_for_url(demo.url + "/")
    settle(demo)
    tap(page, "model:Red Rifles:1")
    unfold(page, "Stats and weapons")
    for words in ("Quality 4+", "Carbine", 'Range 18"'):
        expect(page.locator("#measurement")).to_contain_text(words)
    press(page, "Coherency")
    expect(page.get_by_label("Coherency (inches)")).to_have_value("1")
    fill(page, "Coherency (inches)", "0")
    expect(page.locator("#measurement")).to_contain_text("Out of coherency")


def test_a_file_is_taken_in_edited_saved_shared_and_played(demo, visit, tmp_path):
    page = visit(demo.url + "/rules")
    given = '# By Sam\r\nName = "Raid"\r\n'.encode("utf-16")
    page.get_by_label("Or a file").set_input_files({"name": "Raid.toml", "mimeType": "text/plain", "buffer": given})
    expect(page.get_by_label("Name", exact=True).first).to_have_value("Raid")
    unfold(page, "Conditions")
    press(page, "Add a condition")
    expect(page.get_by_role("alert")).to_contain_text("fill in its name")
    fill(page, "Name", "Dazed")
    page.get_by_label("It ends").select_option("round")
    expect(page.get_by_role("alert")).to_be_hidden()
    press(page, "Text, or paste")
    text = page.get_by_label("The rule set's text")
    expect(text).to_have_value('# By Sam\nName = "Raid"\n\n[[conditions]]\nname = "Dazed"\nends = "round"\n')
    text.fill(whole := text.input_value() + '[questions.charge]\nname = "Rush"\n')
    page.reload()
    expect(text).to_have_value(whole)
    with page.expect_download() as saving:
        press(page, "Download")
    press(page, "Save", exact=True)
    wait_until((saved := tmp_path / "rule-sets/Raid.toml").exists)
    assert saving.value.path().read_text() == saved.read_text() == whole
    page.get_by_label("Start from").select_option("saved:Raid")
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Delete Raid")
    wait_until(lambda: not saved.exists())
    expect(page.get_by_role("button", name="Delete Raid")).to_be_hidden()
    expect(text).to_have_value(whole)
    press(page, "Use in the open game")
    page.wait_for_url(demo.url + "/")
    assert "Rush" in [query["label"] for query in demo.game["queries"]]
