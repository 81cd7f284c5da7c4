"""What the pages show and ask of pieces that the camera cannot find."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import drag, pixel_at, press
from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def demo():
    with Server("demo", "--pins", "none") as server:
        settle(server)
        yield server


def test_a_tank_dragged_onto_a_marker_holds_it_and_is_what_a_finger_takes(demo, visit):
    def piece(key):
        return next(each for each in demo.screen["live"]["pieces"] if each["id"] == key)

    page, shrine = visit(demo.url), piece("objective:Shrine")
    drag(page, "model:Red Tank:1", shrine["x"] + 0.5, shrine["y"])
    wait_until(lambda: piece(shrine["id"])["state"] == "hidden" and piece("model:Red Tank:1")["y"] > shrine["y"] - 1)
    settle(demo)
    expect(page.locator("#map circle.reach.held")).to_have_count(1)
    page.mouse.move(*pixel_at(page, shrine["x"], shrine["y"]))
    page.mouse.down()
    page.mouse.move(*pixel_at(page, shrine["x"], shrine["y"] - 12), steps=4)
    page.mouse.up()
    wait_until(lambda: piece(shrine["id"])["state"] == "seen")
    assert piece(shrine["id"])["y"] == pytest.approx(shrine["y"], abs=0.1)


def test_a_lifted_marker_keeps_its_ring_until_it_is_said_to_be_gone_and_the_replay_follows(demo, visit):
    page = visit(demo.url)
    demo.tell("pick", key="first:red")
    demo.ask("/api/demo/move", {"places": {"objective:Well": None}})
    expect(page.locator("#unseen")).to_contain_text("The camera cannot find Well")
    expect(page.locator("#map circle.reach")).to_have_count(3)
    press(page, "It is off the table")
    expect(page.locator("#map circle.reach")).to_have_count(2)
    page.goto(f"{demo.url}/games/{demo.game['id']}")
    page.get_by_role("slider").press("End")
    expect(page.locator("circle.reach")).to_have_count(2)


def test_a_model_lifted_beside_a_building_is_called_dead_with_one_tap(demo, visit):
    def scout():
        return next(each for each in demo.screen["live"]["pieces"] if each["id"] == "model:Blue Scouts:1")

    page = visit(demo.url)
    demo.ask("/api/demo/move", {"places": {scout()["id"]: [21, 22, 90]}})
    wait_until(lambda: round(scout()["y"] or 0) == 22 and scout()["still"])
    demo.ask("/api/demo/move", {"places": {scout()["id"]: None}})
    expect(page.locator("#unseen")).to_contain_text("Is it under Farmhouse?")
    press(page, "No, dead")
    expect(page.locator("#unseen")).to_have_count(0)
    assert scout()["removed"]


def test_a_hidden_models_placing_is_said_to_be_no_move(demo, visit):
    page, scout = visit(demo.url), "model:Blue Scouts:1"
    demo.ask("/api/demo/move", {"places": {scout: None}})
    wait_until(lambda: any(p["id"] == scout and p["state"] == "missing" for p in demo.screen["live"]["pieces"]))
    settle(demo)
    demo.tell("place", piece=scout, at=[43, 31])

    def moved():
        return any("moved" in row["value"] for row in demo.game["scene"]["rows"])

    assert moved()
    press(page, "Fix", exact=True)
    press(page, "Not a move")
    wait_until(lambda: not moved())
