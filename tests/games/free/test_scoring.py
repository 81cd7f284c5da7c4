from dataclasses import replace

import pytest

from rules.play.engine.commands import SetCounter
from rules.table.description import ControlRule, Mission, Zone
from tests.support.battles import Battle
from tests.support.tables import Layout

PILE = Zone("Pile", ((40, 0), (48, 0), (48, 8), (40, 8)), "casualties")


def table(error=0.0, sticky=False, **mission):
    layout = Layout(mission=Mission(**mission), control=ControlRule(sticky=sticky), zones=(PILE,), error=error)
    layout.objective("Well", 10, 10).objective("Mill", 30, 30)
    return layout.unit("A", "red", (12, 10), (13, 10), wounds=2).unit("B", "blue", (20, 40))


def begun(layout):
    return Battle(layout, "free").pick("first:red")


@pytest.mark.parametrize(
    ("mission", "red"),
    [({}, 3), ({"points": 5}, 15), ({"from_round": 2}, 2), ({"scored": "round"}, 3), ({"scored": "game"}, 1)],
)
def test_the_camera_counts_the_points(mission, red):
    battle = begun(table(rounds=3, **mission)).pick(*["end"] * 6)
    assert (battle.score, battle.state.outcome.winner) == ({"red": red, "blue": 0}, "red")


@pytest.mark.parametrize(("scored", "score"), [("turn", [1, 1]), ("round", [0, 1])])
def test_when_it_is_scored_matters(scored, score):
    battle = begun(table(scored=scored)).pick("end").move("A", (2, 40), (3, 40)).move("B", (12, 10))
    assert list(battle.pick("end").score.values()) == score


def test_an_objective_may_have_its_own_worth():
    layout = table()
    layout.objectives[0] = replace(layout.objectives[0], points=4)
    assert "Red holds Well: 4 points, now 4." in begun(layout).pick("end").log


def test_a_close_call_is_asked_only_when_it_would_change_the_score():
    battle = begun(table(error=0.08).move("B", (30, 36.5)))
    assert battle.pick("end").asked == ("take-turn", "blue")
    assert battle.pick("end").asks == "Close call. Blue holds Mill?"
    assert battle.pick("no").score == {"red": 1, "blue": 0}


def test_control_is_remembered_from_the_end_of_a_turn_and_not_from_passing_by():
    battle = begun(table(sticky=True)).move("B", (30, 32)).move("B", (40, 40)).pick("end")
    assert battle.move("A", (2, 40), (3, 40)).holders == ["red", None]


def test_points_by_hand_keep_their_reason_and_decide_the_game():
    battle = begun(table(counters=("Command points",))).pick("end").tell(SetCounter("points:blue", 3, "Warlord slain"))
    assert "Blue's points: +3 (Warlord slain), now 3." in battle.log
    assert "Red: Command points +2, now 2." in battle.set("counter:red:Command points", 2).log
    assert battle.pick("finish", "unscored").state.outcome.reason == "Blue wins on points, 3 to 1."


def test_either_side_may_go_first_in_a_round():
    battle = begun(table()).pick("end", "end", "first:blue", "end")
    assert battle.asks == "Round 2: Red's turn"


def test_the_clock_runs_for_whoever_s_turn_it_is_unless_paused():
    battle = begun(table(clock=10))
    for seconds, press in ((70, "end"), (100, "clock"), (400, "clock"), (410, "end")):
        battle.state = replace(battle.state, time=seconds)
        battle.pick(press)
    assert [(c.side, c.left, c.since) for c in battle.scene.clocks] == [("red", 530, 410), ("blue", 560, None)]


def test_the_map_guides_each_marker_to_its_place():
    layout = table()
    layout.objectives[0] = replace(layout.objectives[0], goes_at=(13, 14))
    battle = Battle(layout, "free")
    assert battle.question.notes == ('Well goes 13" from the left and 14" from the near edge. It is 5" out.',)
    layout.places["objective:Well"] = battle.question.goals[0][1]
    assert battle.look().question.goals == ()


def test_a_model_in_the_casualty_area_is_dead_and_stays_so_in_its_box():
    battle = begun(table()).move("A", (44, 4))
    assert (battle.row("A"), battle.warnings) == ("1 of 2 left", "")
    del battle.layout.places["model:A:1"]
    assert battle.look().pick("end").asked == ("take-turn", "blue")
    assert battle.move("A", (12, 12), heading=0).logged("models-returned", "models") == [("model:A:1",)]
    assert battle.scene.rows == ()


def test_a_unit_that_is_off_the_table_at_the_start_is_in_reserve_until_it_is_set_down():
    battle = begun(table().lift("B")).pick("end")
    assert battle.row("B") == "in reserve"
    assert battle.move("B", (30, 32), heading=0).logged("unit-arrived", "unit", "was") == [("B", "in reserve")]
    assert (battle.holders[1], battle.scene.readouts) == ("blue", ())


def test_an_embarked_unit_does_not_count_even_before_it_is_lifted():
    battle = begun(table()).set("embarked:A", 1)
    assert (battle.row("A"), battle.holders[0], battle.warnings) == ("embarked", None, "")
    assert battle.lift("A").move("A", (12, 10), (13, 10), heading=0).holders[0] == "red"
    assert battle.logged("unit-arrived", "unit", "was") == [("A", "embarked")]


def test_models_taken_right_off_the_table_are_asked_about_once():
    battle = begun(table()).lift("B").pick("end")
    assert "It cannot find B #1" in battle.question.detail
    assert battle.pick("dead", "end").asks == "Round 2: Red's turn"
    assert battle.row("B") == "dead"


def test_wounds_are_kept_on_a_model_or_a_unit_and_enough_of_them_kill():
    battle = begun(table()).set("wounds:A", 3).set("wounds:model:A:1", 1)
    assert battle.row("A") == "4 wounds"
    assert battle.set("wounds:model:A:1", 2).warnings == "A #1 is removed. Lift it off the table."
    assert battle.set("wounds:model:A:1", 0).row("A") == "3 wounds"
    assert (battle.set("dead:A", 1).row("A"), battle.holders[0]) == ("dead", None)
