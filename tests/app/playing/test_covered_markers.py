"""Markers that the demo's camera cannot see, on every route and across a kill."""

import math

import pytest

from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow

SHRINE, WELL, WRECK = "objective:Shrine", "objective:Well", "objective:Wreck"


def piece(demo, key):
    return next(each for each in demo.ask("/api/table")["pieces"] if each["id"] == key)


def stand_on(demo, model, marker):
    at = [piece(demo, marker)[axis] for axis in "xy"]
    demo.ask("/api/demo/move", {"places": {model: [*at, 90]}})
    wait_until(lambda: (now := piece(demo, model))["x"] and math.dist((now["x"], now["y"]), at) < 0.3)
    settle(demo)


def confirm(demo, label):
    def labels():
        return [item["label"] for item in demo.screen["buttons"]["items"]]

    wait_until(lambda: label in labels())
    for button in [*["next"] * labels().index(label), "confirm"]:
        demo.ask("/api/press", {"button": button, "token": demo.game["token"]})


def holders(demo):
    return {each["name"]: each["held_by"] for each in demo.ask("/api/table")["objectives"]}


def test_models_on_markers_hold_them_in_the_score_the_replay_and_after_a_kill(tmp_path):
    with Server("demo", "--pins", "none", "--data", tmp_path) as demo:
        settle(demo)
        demo.tell("pick", key="first:red")
        stand_on(demo, "model:Red Tank:1", SHRINE)
        stand_on(demo, "model:Blue Walker:1", WELL)
        stand_on(demo, "model:Blue Scouts:1", WRECK)
        held, question = holders(demo), demo.game["question"]
        assert (held["Shrine"], held["Well"], piece(demo, SHRINE)["state"]) == ("red", "blue", "hidden")
        demo.process.kill()
    with Server("demo", "--pins", "none", "--data", tmp_path) as demo:
        settle(demo)
        assert (holders(demo), demo.game["question"], demo.screen["live"]["in_doubt"]) == (held, question, [])
        demo.tell("undo")
        assert (holders(demo), demo.game["question"]["type"]) == (held, "put-back")
        demo.tell("pick", key="accept")
        demo.tell("pick", key="first:red")
        demo.tell("pick", key="end")
        assert demo.game["score"]["red"] == list(held.values()).count("red")
        frames = demo.ask(f"/api/games/{demo.game['id']}/replay")["frames"]
        assert all(at for frame in frames for key, at in frame["places"].items() if key.startswith("objective:"))


def test_the_buttons_settle_a_lifted_marker_and_a_kill_does_not_bring_it_back(tmp_path):
    with Server("demo", "--pins", "none", "--data", tmp_path) as demo:
        settle(demo)
        demo.tell("pick", key="first:red")
        demo.ask("/api/demo/move", {"places": {WELL: None}})
        wait_until(lambda: demo.screen["live"]["in_doubt"] == [WELL])
        confirm(demo, "Well: off the table")
        assert piece(demo, WELL)["state"] == "missing"
        demo.process.kill()
    with Server("demo", "--pins", "none", "--data", tmp_path) as demo:
        settle(demo)
        assert (piece(demo, WELL)["state"], demo.game["question"]["type"]) == ("missing", "take-turn")


def test_the_buttons_say_that_a_lost_model_is_under_a_roof():
    scout = "model:Blue Scouts:1"
    with Server("demo", "--pins", "none") as demo:
        demo.ask("/api/demo/move", {"places": {scout: [21, 22, 90]}})
        wait_until(lambda: round(piece(demo, scout)["y"] or 0) == 22 and piece(demo, scout)["still"])
        demo.ask("/api/demo/move", {"places": {scout: None}})
        wait_until(lambda: demo.screen["live"]["lurkers"])
        confirm(demo, "Blue Scouts #1: under Farmhouse")
        assert (piece(demo, scout)["state"], demo.screen["live"]["lurkers"]) == ("hidden", [])


def change_markers(demo, change):
    mission = demo.ask("/api/mission")
    change(mission["form"]["objectives"])
    demo.ask("/api/mission", mission)
    settle(demo)


def test_a_covered_marker_that_is_renamed_is_still_held():
    with Server("demo") as demo:
        settle(demo)
        demo.tell("pick", key="first:red")
        stand_on(demo, "model:Red Tank:1", SHRINE)
        change_markers(demo, lambda markers: markers[1].update(name="Temple"))
        change_markers(demo, lambda markers: markers.append({"name": "Shrine", "at": ["4in", "4in"]}))
        holders = {each["name"]: each["held_by"] for each in demo.screen["live"]["objectives"]}
        assert holders == {"Well": None, "Temple": "red", "Wreck": None, "Shrine": None}


def test_the_demo_reopens_a_game_that_was_undone_to_before_a_marker_was_deleted():
    with Server("demo") as demo:
        settle(demo)
        game = demo.ask("/api/setup")["now"]["id"]
        demo.tell("pick", key="first:red")
        demo.ask("/api/demo/move", {"places": {"model:Red Tank:1": [24, 17, 90]}})
        wait_until(lambda: demo.game["scene"]["readouts"])
        change_markers(demo, lambda markers: markers.pop(0))
        demo.tell("undo")
        demo.ask("/api/games/again", {})
        demo.ask(f"/api/games/{game}/open", {})
        settle(demo)
        assert piece(demo, SHRINE)["state"] == "seen"
