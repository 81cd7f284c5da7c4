import json
import math

import pytest

from tests.support.pins import wired_demo
from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow

QUARTER = {"name": "Corner", "use": "held", "outline": [["0in", "0in"], ["24in", "0in"], ["24in", "24in"]]}


def shove(demo, piece, by):
    settle(demo)

    def place():
        return next((each["x"] or 0, each["y"] or 0) for each in demo.screen["live"]["pieces"] if each["id"] == piece)

    x, y = place()
    demo.ask("/api/demo/move", {"places": {piece: [x, y + by, 90]}})
    wait_until(lambda: math.dist(place(), (x, y + by)) < 0.2)
    settle(demo)


def test_a_mission_is_saved_and_reused_and_its_game_resumes_and_undoes(tmp_path):
    with Server("demo", "--data", tmp_path, "--pins", "none") as demo:
        form = demo.ask("/api/mission")["form"] | {"zones": [QUARTER], "mission": {"points": "3", "clock": "30"}}
        demo.ask("/api/missions", {"name": "Corners", "form": form})
        with demo.open("/api/mission", {"form": form | {"control": {"range": "far"}}}) as refusal:
            assert 'Holding an objective, range: "far" is not a length' in json.load(refusal)["error"]
        (saved,) = demo.ask("/api/mission")["saved"]
        demo.ask("/api/mission", {"form": saved["form"]})
        settle(demo)
        demo.tell("pick", key="first:red")
        demo.tell("pick", key="end")
        shove(demo, "model:Blue Walker:1", 4)
        before = demo.game
        demo.process.kill()
    assert "units" not in (tmp_path / "missions/Corners.toml").read_text().replace('count = "units"', "")
    with Server("demo", "--data", tmp_path, "--pins", "none") as demo:
        settle(demo)
        game = demo.game
        assert (game["stage"], game["score"]) == ("Round 1: Blue's turn", {"red": 3, "blue": 0})
        assert game["scene"]["clocks"] == before["scene"]["clocks"]
        assert [row["label"] for row in game["scene"]["rows"]] == ["Blue Walker"]
        demo.tell("undo")
        assert (demo.game["score"]["red"], demo.game["question"]["prompt"]) == (0, "The table has changed")


def test_the_buzzer_sounds_for_a_long_move_and_one_press_starts_the_next_count():
    with wired_demo("free") as demo:
        settle(demo)
        demo.give("pick:first:red")
        demo.pin("buzzer").clear_states()
        shove(demo, "model:Red Tank:1", -11)
        wait_until(lambda: any(state for _, state in demo.pin("buzzer").states))
        demo.press("confirm")
        wait_until(lambda: demo.game["stage"] == "Round 1: Blue's turn")
        assert demo.game["scene"]["readouts"] == []
