"""Teaching the real tracker, with a restart, a lost memory or a change of table in the middle."""

import shutil

import pytest

from pi_app.storage.learnt import LEARNT_IN_DEMO
from tests.support.players import move_models, set_down_armies, settle
from tests.support.server import Server, wait_until
from tests.support.stations import change_set_up

pytestmark = pytest.mark.slow


def untagged_demo(data):
    return Server("demo", "--untagged", "--data", data)


def asks(demo, words):
    """The question, once the camera has had its say and it has these words."""
    settle(demo)
    try:
        return wait_until(lambda: words in "{prompt}. {detail}".format(**(now := demo.game["question"])) and now)
    except AssertionError:
        raise AssertionError(demo.game["question"]) from None


def seen(demo):
    return [piece for piece in demo.ask("/api/table")["pieces"] if piece["unit"] and piece["state"] == "seen"]


def put(demo, models, y):
    demo.ask("/api/demo/move", {"places": {model: (8 + 2 * n, y, 90) for n, model in enumerate(models)}})


def test_a_restart_and_changes_in_set_up_lose_nothing_that_was_learnt(tmp_path):
    with untagged_demo(tmp_path) as demo:
        asks(demo, "Clear the table")
        demo.tell("pick", key="learn:clear")
        rifles = asks(demo, "Set down Red Rifles")["about"]
        put(demo, rifles[:4], 4)
        asks(demo, "4 of 6 down")
    with untagged_demo(tmp_path) as demo:
        asks(demo, "4 of 6 down")
        put(demo, rifles[4:], 6)
        asks(demo, "Set down Red Guard")

        def rename_and_add(form):
            form["units"][0]["name"] = "Veterans"
            form["units"].insert(1, {"name": "Pikes", "side": "red", "count": 3, "base": "32mm", "height": "30mm"})

        assert change_set_up(demo, rename_and_add)["open_game"]["takes_units"]
        asks(demo, "Set down Pikes: 3 models")
        wait_until(lambda: [piece["unit"] for piece in seen(demo)] == ["Veterans"] * 6)


def test_the_next_visitor_needs_no_lessons_and_a_lost_memory_is_taught_again(tmp_path):
    with untagged_demo(tmp_path) as demo:
        demo.ask("/api/games/guided", {})
        set_down_armies(demo)
        asks(demo, "Try a ten-minute battle")
        count = len(seen(demo))
        demo.ask("/api/next-visitor", {"game": demo.game["id"]})
        asks(demo, "on the yellow outline")
        while demo.game["question"]["kind"] == "move":
            assert demo.game["question"]["type"] == "welcome"
            move_models(demo)
        demo.tell("pick", key="friend")
        assert (asks(demo, "How to win")["type"], len(seen(demo))) == ("teach", count)
    shutil.rmtree(tmp_path / LEARNT_IN_DEMO)
    with untagged_demo(tmp_path) as demo:
        asks(demo, "Outlines will then show")
        set_down_armies(demo)
        assert (asks(demo, "How to win")["type"], len(seen(demo))) == ("teach", count)


def test_a_reserve_arrives_in_free_play_and_is_then_learnt_again_where_it_stands(tmp_path):
    with untagged_demo(tmp_path) as demo:
        demo.ask("/api/games", {"game": "free", "table": "example"})
        asks(demo, "Clear the table")
        demo.tell("pick", key="learn:clear")
        rifles = asks(demo, "Set down Red Rifles")["about"]
        demo.tell("pick", key="learn:reserve")
        set_down_armies(demo)
        count = len(seen(demo))
        demo.tell("pick", key="first:red")
        demo.tell("pick", key="learn:unit:Red Rifles")
        asks(demo, "0 of 6 down")
        put(demo, rifles, 4)
        asks(demo, "Red's turn")
        demo.tell("learn", unit="Red Rifles")
        demo.tell("pick", key="learn:outlines")
        asks(demo, "Red's turn")
        assert len(seen(demo)) == count + 6
        assert not any("moved" in row["value"] for row in demo.game["scene"]["rows"])
