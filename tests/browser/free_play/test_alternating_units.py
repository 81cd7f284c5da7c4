import math

import pytest
from playwright.sync_api import expect

from tests.support.pages import answer, drag, press, tap
from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def demo():
    with Server("demo", "--pins", "none") as server:
        yield server


def place_of(demo, piece):
    return next((each["x"], each["y"]) for each in demo.screen["live"]["pieces"] if each["id"] == piece)


def test_a_game_of_alternating_units_ends_on_the_score_worked_out_by_hand(demo, visit):
    """Red keeps Wreck from round 1. Blue keeps Well after leaving it. Shrine is contested until Blue is shaken."""
    page = visit(demo.url + "/new")
    press(page, "One page")
    press(page, "Start the game")
    answer(page, "pick:first:red")
    press(page, "Drag: unit")

    def asks(prompt):
        expect(page.locator("#question h2")).to_have_text(prompt)

    def move(unit, spots, first=1):
        settle(demo)
        for number, spot in enumerate(spots, first):
            drag(page, piece := f"model:{unit}:{number}", *spot)
            wait_until(lambda: (at := place_of(demo, piece))[0] and math.dist(at, spot) < 0.5)  # noqa: B023
        settle(demo)

    def mark(unit, label):
        tap(page, f"model:{unit}:1")
        page.locator('#measurement button[aria-disabled="false"]', has_text=label).click()
        expect(page.locator('#measurement button[aria-pressed="true"]', has_text=label)).to_be_visible()
        press(page, "Clear the measurement")

    def holders():
        return [each["held_by"] for each in demo.screen["live"]["objectives"]]

    asks("Round 1: Red to act")
    move("Red Riders", [(36, 20.5), (38.5, 20.5)])
    asks("Round 1: Red Riders is acting")
    move("Red Riders", [(41, 20.5)], first=3)
    asks("Round 1: Blue to act")
    expect(page.locator("#map")).to_contain_text("✓")
    move("Blue Walker", [(9, 27)])
    asks("Round 1: Red to act")
    answer(page, "pick:pass")
    answer(page, "pick:who")
    answer(page, "pick:acted:model:Blue Scouts:1")
    for unit, next_side in (("Red Rifles", "Blue"), ("Blue Wardens", "Red"), ("Red Guard", "Blue")):
        mark(unit, "Has acted")
        asks(f"Round 1: {next_side} to act")
    answer(page, "pick:acted:model:Blue Lancers:1")
    move("Red Tank", [(29, 11)])
    asks("Round 1: everyone has acted")
    answer(page, "pick:end")

    asks("Round 2: Blue to act")
    assert holders() == ["blue", None, "red"]
    move("Blue Lancers", [(21, 26.5), (23, 26.8), (25, 26.8)])
    asks("Round 2: Red to act")
    move("Red Tank", [(25.5, 19.5)])
    asks("Round 2: Blue to act")
    answer(page, "pick:end")

    asks("Round 3: Blue to act")
    assert holders() == ["blue", None, "red"]
    move("Blue Walker", [(10, 33)])
    asks("Round 3: Red to act")
    mark("Blue Lancers", "Shaken")
    expect(page.locator("#map")).to_contain_text("Shaken")
    answer(page, "pick:end")
    asks("Round 4: Blue to act")
    answer(page, "pick:end")
    expect(page.locator("#outcome")).to_contain_text("Red wins on points, 2 to 1.")
