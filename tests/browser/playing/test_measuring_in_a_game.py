"""The Measure tab in a game with rules."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import press
from tests.support.players import asks, move_models, over_http, play, settle
from tests.support.server import Server

ANSWERS = {
    "simple": {"Assault": "An assault is a move into contact", "Contact": "Not locked"},
    "ancients": {"Charge": "One pivot of up to 45°", "Contact": "Not engaged"},
    "skirmish": {"Reach": "Out of reach", "Contact": "Not in contact"},
    "crossover": {"Charge": "by the shortest legal way", "Coherency": "Not engaged"},
}


def measure_tab(visit, demo):
    page = visit(demo.url)
    press(page, "Measure", exact=True)
    return page


@pytest.mark.slow
@pytest.mark.parametrize("game", ANSWERS)
def test_each_game_asks_and_answers_its_own_questions(visit, game):
    with Server("demo", "--game", game) as demo:
        settle(demo)
        for pair in demo.ask("/api/table")["pairs"][::9]:
            rows = demo.ask(f"/api/unit?name={pair['from'].replace(' ', '+')}")["enemies"]
            assert [row["can_see"] for row in rows if row["name"] == pair["to"]] == [pair["can_see"]]
        page, unit = measure_tab(visit, demo), demo.screen["layout"]["units"][0]["name"]
        expect(page.locator("#arrival")).to_have_count(1 if game == "crossover" else 0)
        press(page, f"Measure {unit}")
        for label, says in (ANSWERS[game] | {"View": "in the light area"}).items():
            press(page, label, exact=True)
            expect(page.locator("#measurement")).to_contain_text(says)
            expect(page.locator("#measurement .pairs input")).to_have_count(0)


@pytest.mark.slow
def test_an_open_answer_follows_a_correction_made_on_another_screen(visit):
    with Server("demo", "--game", "simple") as demo:
        play(demo, over_http(demo), asks("movement"))
        page = measure_tab(visit, demo)
        press(page, "Measure Red Tank")
        press(page, "Assault", exact=True)
        expect(page.locator("#measurement")).to_contain_text('It may go 6"')
        demo.tell("set-counter", key="hits:Red Tank", value=9)
        expect(page.locator("#measurement")).to_contain_text("It may go at most")


@pytest.mark.slow
def test_a_metric_screen_answers_and_counts_moves_in_centimetres(visit):
    with Server("demo", "--game", "simple") as demo:
        play(demo, over_http(demo), asks("movement"))
        page = visit(demo.url)
        for label in ("More", "Centimetres", "Measure", "Measure Red Tank", "Assault"):
            press(page, label, exact=True)
        expect(page.locator("#measurement")).to_contain_text("It may go 15.2 cm.")
        move_models(demo)
        expect(page.locator("#readouts")).to_contain_text("cm left")
        expect(page.locator("#map")).not_to_contain_text('"')
