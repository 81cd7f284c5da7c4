"""An attack from start to end with the three buttons alone."""

import pytest

from tests.support.pins import wired_demo
from tests.support.players import logged, settle

pytestmark = pytest.mark.slow


def test_the_buttons_give_the_stats_tick_a_modifier_and_type_the_dice():
    with wired_demo("free") as demo:
        demo.ask("/api/games", {"game": "free", "rule_set": "shipped:one-page", "real_dice": ["red", "blue"]})
        settle(demo)
        for key in ("attack", "unit:Red Tank", "target:Blue Scouts", "give:Any", "give:3", "give:3+", "give:4+"):
            demo.give(f"pick:{key}")
        if demo.game["question"]["prompt"].startswith("0"):
            demo.give("pick:number:all")
        demo.give("pick:tick:Cover")
        assert "☑ Cover" in [item["label"] for item in demo.buttons["items"]]
        for key in ("pick:roll", "tally:1", "face:2", "pick:apply"):
            demo.give(key)
        assert [each["unit"] for each in logged(demo.game["log"], "casualties")] == ["Blue Scouts"]


def test_the_buttons_roll_a_handful_and_then_its_successes_on_for_the_other_side():
    with wired_demo("free") as demo:
        demo.ask("/api/games", {"game": "free", "seed": 1})
        settle(demo)
        for key in ("handful", "count:6", "needs:2", "side:red", "camera:no"):
            demo.give(key)
        (first,) = (line for line in demo.game["log"] if line["kind"] == "roll")
        made = sum(face >= 2 for face in first["faces"])
        assert (len(first["faces"]), demo.buttons["cursor"]) == (6, "roll-on")
        for key in ("roll-on", "needs:4", "side:blue"):
            demo.give(key)
        last = demo.game["log"][-1]
        assert (len(last["faces"]), last["dice"]["needs"], last["side"]) == (made, 4, "blue")
