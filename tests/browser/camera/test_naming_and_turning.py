"""Saying which untagged model is the leader, and turning its unit, through the real tracker."""

import math

import pytest
from playwright.sync_api import expect

from tests.support.pages import TABLET, answer, asked, pixel_at, press
from tests.support.players import set_down_armies, settle
from tests.support.server import Server, wait_until

TABLE = """
game = "simple"
table = { size = ["3ft", "3ft"] }
camera = { model = "pi-module-3" }
units = [
  { name = "Rifles", side = "red", count = 3, base = "25mm", height = "30mm", models = [{ name = "Sergeant" }] },
  { name = "Scouts", side = "blue", count = 2, base = "25mm", height = "30mm" },
]
"""
SERGEANT = "model:Rifles:1"


def rifles(demo):
    return {piece["id"]: piece for piece in demo.ask("/api/table")["pieces"] if piece["unit"] == "Rifles"}


@pytest.mark.slow
def test_a_leader_is_guessed_at_and_named_with_a_tap_and_its_unit_is_turned(visit, tmp_path):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "Patrol.toml").write_text(TABLE)
    with Server("demo", "--untagged", "--game", "simple", "--data", tmp_path) as demo:
        layout = next(key for key in demo.ask("/api/setup")["tables"] if "Patrol" in key)
        demo.ask("/api/games", {"game": "simple", "table": layout})
        set_down_armies(demo)
        answer(page := visit(demo.url, TABLET), "pick:start")
        expect(asked(page, "roll-off")).to_be_visible()
        demo.tell("roll", faces=[6])
        demo.tell("roll", faces=[1])

        goals = {model: (at["x"] + 3, at["y"] + 3, 0) for model, at in rifles(demo).items()}
        demo.ask("/api/demo/move", {"places": goals})
        wait_until(lambda: all(abs((at["heading"] or 0) - 45) < 3 for at in rifles(demo).values()))
        settle(demo)
        expect(page.get_by_text("Sergeant?")).to_be_visible()

        other = next((at["x"], at["y"]) for model, at in rifles(demo).items() if model != SERGEANT)
        page.mouse.click(*pixel_at(page, *other))
        page.get_by_role("group", name="This one is").get_by_role("button", name="Sergeant").click()
        expect(page.get_by_text("Sergeant?")).to_be_hidden()
        assert math.dist((rifles(demo)[SERGEANT]["x"], rifles(demo)[SERGEANT]["y"]), other) < 0.1

        page.mouse.click(*pixel_at(page, *other))
        page.get_by_role("group", name="Turn Rifles").get_by_role("button", name="Left").click()
        wait_until(lambda: all(abs(at["heading"] - 90) < 3 for at in rifles(demo).values()))
        assert not demo.game["scene"]["warnings"]

        press(page, "Camera")
        expect(page.get_by_text("5 of 5 untagged models seen")).to_be_visible()
