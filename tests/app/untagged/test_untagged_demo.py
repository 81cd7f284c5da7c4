"""The demo with no tags on its models, through the simulated camera and the real tracker."""

import math

import pytest

from pi_app.hardware.demo_miniatures import miniatures_meant, schemes_for
from rules.table.description import Table
from rules.table.positions import Place
from tests.support.bare_scenes import bare_unit
from tests.support.players import PLAYABLE, asks, over_http, play, set_down_armies, settle
from tests.support.server import Server, wait_until

TABLE = Table((36, 24), (), tuple(bare_unit(name, "red", 3) for name in ("Mob 1", "Mob 2", "Guard")))
A, B, C = (model.id for model in TABLE.unit["Mob 1"].models)


def test_a_hand_takes_the_miniature_that_stands_where_the_model_is_seen():
    standing = {A: Place(5, 5), B: Place(7, 5), "model:Mob 2:1": Place(9, 5)}
    seen = {A: Place(7.1, 5), B: Place(9, 5.1), C: Place(5, 5)}
    assert miniatures_meant([A, B, C], TABLE, seen, standing, {}) == {A: B, B: "model:Mob 2:1", C: A}


def test_a_hand_that_is_quicker_than_the_camera_takes_the_miniature_that_it_last_moved():
    standing = {A: Place(20, 5), B: Place(15, 5)}
    assert miniatures_meant([A], TABLE, {A: Place(7, 5)}, standing, {A: B}) == {A: B}


def test_a_model_that_is_put_back_comes_from_the_box_and_not_from_under_its_comrades():
    standing, seen = {A: Place(5, 5), B: Place(7, 5)}, {B: Place(5, 5), C: Place(7, 5)}
    assert miniatures_meant([A], TABLE, seen, standing, {}) == {A: C}


def test_only_units_of_one_name_are_painted_alike():
    schemes = schemes_for(TABLE)
    assert schemes["Mob 1"] == schemes["Mob 2"] != schemes["Guard"]


def models(demo):
    return [piece for piece in demo.ask("/api/table")["pieces"] if piece["unit"]]


def shows(demo, unit, point):
    seen = [(p["x"], p["y"]) for p in models(demo) if p["unit"] == unit and p["state"] == "seen" and p["still"]]
    return any(math.dist(each, point) < 0.2 for each in seen)


@pytest.mark.slow
def test_an_empty_table_is_filled_then_dragged_about_and_found_again_after_a_restart(tmp_path):
    with Server("demo", "--untagged", "--data", tmp_path) as demo:
        settle(demo)
        assert {(piece["tag"], piece["state"]) for piece in models(demo)} == {(None, "missing")}
        set_down_armies(demo)
        assert {piece["state"] for piece in models(demo)} == {"seen"}
        rifles = [piece for piece in models(demo) if piece["unit"] == "Red Rifles"]
        # Ranks change places, so that the likeliest numbering is not the true one.
        goals = [(piece["x"] + 0.5, piece["y"] - 5, 90) for piece in reversed(rifles)]
        demo.ask("/api/demo/move", {"places": {piece["id"]: goal for piece, goal in zip(rifles, goals, strict=True)}})
        wait_until(lambda: all(shows(demo, "Red Rifles", goal[:2]) for goal in goals))
        settle(demo)

        lifted = next(piece for piece in models(demo) if piece["id"] == rifles[0]["id"])
        spot = lifted["x"], lifted["y"]
        demo.ask("/api/demo/move", {"places": {lifted["id"]: None}})
        missing = wait_until(lambda: [piece["id"] for piece in models(demo) if piece["state"] == "missing"])
        assert len(missing) == 1
        assert not shows(demo, "Red Rifles", spot)
        demo.ask("/api/demo/put-back", {"pieces": missing})
        wait_until(lambda: shows(demo, "Red Rifles", spot))
        settle(demo)
        before = models(demo)
    with Server("demo", "--untagged", "--data", tmp_path) as demo:
        wait_until(lambda: all(shows(demo, piece["unit"], (piece["x"], piece["y"])) for piece in before))


def start(demo, game):
    if game == "guided":
        demo.ask("/api/games/guided", {})
    else:
        demo.ask("/api/games", {"game": game, "table": "example", "seed": 3})
    settle(demo)


def all_are_seen(demo):
    return all(piece["state"] == "seen" and piece["still"] for piece in models(demo))


@pytest.mark.slow
@pytest.mark.parametrize("game", ["free", "simple"])
def test_armies_that_the_camera_knows_are_deployed_for_the_next_game(game):
    with Server("demo", "--untagged", "--game", game) as demo:
        set_down_armies(demo)
        demo.ask("/api/demo/move", {"places": {models(demo)[0]["id"]: None}})
        wait_until(lambda: not all_are_seen(demo))
        start(demo, game)
        wait_until(lambda: all_are_seen(demo) and not demo.game["scene"]["warnings"])


@pytest.mark.slow
def test_a_table_of_the_same_size_with_other_terrain_is_learnt_afresh():
    with Server("demo", "--untagged", "--game", "simple") as demo:
        wait_until(lambda: asks("clear-table")(demo.game))
        settle(demo)
        demo.tell("pick", key="learn:clear")
        wait_until(lambda: asks("set-down")(demo.game))
        start(demo, "crossover")
        wait_until(lambda: asks("clear-table")(demo.game))


@pytest.mark.full
@pytest.mark.parametrize("game", [*PLAYABLE, "guided"])
def test_a_whole_game_is_played_with_no_tags_and_no_illegal_move(game):
    with Server("demo", "--untagged") as demo:
        start(demo, game)
        if game == "guided":
            set_down_armies(demo)
            demo.tell("pick", key="friend")
        play(demo, over_http(demo))
        assert {piece["tag"] for piece in models(demo)} == {None}
        log = demo.ask(f"/api/games/{demo.game['id']}/log")["log"]
        warnings = [entry for entry in log if entry["kind"] == "warning" and entry["type"] != "unit-graded"]
        assert [entry["text"] for entry in warnings] == []
