import json
import math
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.pages import PHONE, pixel_at, press
from tests.support.server import Server, wait_until
from tests.support.shared import SHARED, needs_shared

pytestmark = pytest.mark.slow

SCENE = SHARED / "tables/small-game"


def fill(within, label, text):
    (box := within.get_by_label(label, exact=True).first).fill(text)
    box.press("Tab")


def miss_and_error(station, tag, error_below=math.inf):
    """How far a piece is from its true place, and how far the station says that it may be."""

    def placed():
        pieces = station.ask("/api/table")["pieces"]
        return next((p for p in pieces if p["tag"] == tag and p["error"] and p["error"] < error_below), None)

    piece, truths = wait_until(placed), json.loads((SCENE / "truth.json").read_text())["frames"][0]["pieces"]
    truth = next(each for each in truths if each["tag"] == tag)
    return math.dist((piece["x"], piece["y"]), (truth["x"], truth["y"])), piece["error"]


@needs_shared
def test_the_owner_taps_or_types_where_a_tank_s_tag_lies(visit, tmp_path):
    text = (SCENE / "table.toml").read_text()
    (table := tmp_path / "table.toml").write_text(text[: text.index("[[units]]")] + text[text.index("[[terrain]]") :])
    shutil.copy(SCENE / "lens.yml", tmp_path)
    with Server("serve", "--table", table, "--camera", SCENE / "photo.jpg", "--data", tmp_path / "data") as station:
        page = visit(f"{station.url}/setup", PHONE)
        press(page, "Units", exact=True)
        question = page.get_by_role("dialog")

        def make_tank(tag):
            page.locator(f'[data-tag="{tag}"]').click(force=True)
            fill(page, "Name", f"Tank {tag}")
            fill(page, "Base", "75x115mm rect")
            fill(page, "Models' height", "48mm")
            press(page, "Make a unit")
            expect(question).to_contain_text(f"Where does the tag lie on Tank {tag}?")
            page.wait_for_timeout(450)  # past a double tap

        make_tank(58)
        page.mouse.click(*pixel_at(page, -30, 0, on="#hull"))
        expect(page.locator("#hull image")).to_be_attached()
        press(page, "It lies there")
        miss, error = miss_and_error(station, 58, error_below=1)
        assert miss < 0.08 < error < 0.16

        make_tank(59)
        press(page, "Not now")
        miss, error = miss_and_error(station, 59)
        assert 1 < miss < error
        assert any("Tank 59" in warning for warning in station.screen["live"]["warnings"])
        page.get_by_text("· tap where its tag lies").click()
        press(page.locator('[data-key="unit:Tank 59"]'), "Tap where the tag lies")
        fill(question, "From the rear", "200")
        expect(question).to_contain_text("from 0 to 115")
        fill(question, "From the rear", "27,5")
        fill(question, "From the left", "37.5 mm")
        press(page, "It lies there")
        miss, error = miss_and_error(station, 59, error_below=1)
        assert miss < error < 0.1

        page.get_by_text("More tags, for large armies").click()
        expect(page.get_by_text("Every tag that you have printed stays valid")).to_be_visible()
        press(page, "Take the larger dictionary")
        expect(page.get_by_text("DICT_4X4_1000, has tags for 950 models")).to_be_visible()
        assert len(station.ask("/api/print")["blocks"]) == 19
        assert miss_and_error(station, 59)[0] < 0.08


def test_two_armies_of_120_take_the_larger_dictionary_in_new_game(visit, tmp_path):
    rows = "".join(f"Mob {n},20,25mm,30mm\n" for n in range(6))
    (army := tmp_path / "horde.csv").write_text(f"Unit,Models,Base,Height\n{rows}")
    with Server("serve", "--camera", "simulated", "--data", tmp_path / "data") as station:
        page = visit(f"{station.url}/new", PHONE)
        importing = page.locator('[data-key="importing"]')
        for side in (0, 1):
            page.get_by_label("Import a list").nth(side).set_input_files(army)
            if side:
                expect(importing).to_contain_text("tags 0 to 249 are the same in both")
                press(importing, "Take the larger dictionary")
                expect(importing).not_to_contain_text("dictionary")
                page.wait_for_timeout(450)  # past a double tap
            press(page, "Give out tags")
            expect(importing).to_have_count(0)
        page.reload()
        press(page, "Start the game")
        page.wait_for_url(f"{station.url}/")
        tags = [piece["tag"] for piece in station.ask("/api/table")["pieces"]]
        assert (len(set(tags)), max(tags)) == (240, 319)
