import pytest
from playwright.sync_api import expect

from tests.support.pages import press
from tests.support.players import over_http, play
from tests.support.server import Server, wait_until


def with_real_dice(page, faces, name):
    page.get_by_label("Real dice for the next roll").fill(faces)
    press(page, name)


@pytest.mark.slow
def test_a_character_swears_spends_fate_falls_recovers_and_is_whole_after_a_restart(visit, tmp_path):
    with Server("demo", "--game", "simple", "--data", tmp_path) as demo:
        demo.ask("/api/games", {"game": "simple", "seed": 5})
        page = visit(demo.url + "/campaign")
        page.get_by_label("Character's name").fill("Wren")
        page.get_by_label("Its model").select_option("Blue Scouts #1")
        with_real_dice(page, "5", "Create it")
        page.get_by_text("Swear an Oath").click()
        page.get_by_label("The Oath").fill("To hold the well")
        press(page, "Swear it")
        with_real_dice(page, "3 4 4", "Roll the Advance")
        expect(page.locator(".sheet")).to_contain_text("Gains +1 Ld")

        play(demo, over_http(demo), lambda game: game["fate"])
        press(visit(demo.url), "Spend Wren's Fate (3)")
        wait_until(lambda: "spends Fate" in str(demo.game["log"]))
        demo.ask("/api/demo/move", {"places": {"model:Blue Scouts:1": None}})
        wait_until(lambda: demo.ask("/api/campaign")["fallen"])

        page.reload()
        press(page, "It is over: blue won")
        with_real_dice(page, "2", "Roll to recover")
        press(page, "Oath fulfilled")
        expect(page.locator(".state")).to_have_text("recuperating · 0 of 1 wounds · Fate 2/3")
        press(page, "Begin a new game night")
        expect(page.locator(".state")).to_have_text("fit · 1 of 1 wounds · Fate 3/3")
        sheet = page.locator(".sheet").text_content()
        page.close()
        demo.process.kill()
    with Server("demo", "--game", "simple", "--data", tmp_path) as demo:
        expect(visit(demo.url + "/campaign").locator(".sheet")).to_have_text(sheet)
