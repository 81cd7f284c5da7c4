"""In the crossover, a correction takes effect on whatever is being asked."""

import pytest

from tests.games.crossover.tables import aimed, apart, moved, turn_of


@pytest.mark.parametrize("moves_first", [False, True])
def test_a_unit_found_not_to_be_engaged_does_not_fall_back(moves_first):
    battle = turn_of("red", apart(0.8, gun={"strength": "4"}))
    assert battle.choice("advance:A").why_not
    if moves_first:
        battle.move("A", (20, 6))
    battle.overrule('within 1"', False).move("A", (20, 6))
    assert not battle.choice("advance:A").why_not
    assert not battle.pick("done").choice("A").why_not


def test_back_keeps_the_allow_of_a_shooter():
    field = apart(10, gun={"type": "heavy", "strength": "4"}).red("C", (30, 10), weapons="Gun")
    battle = turn_of("red", field).pick("advance:A").roll(3).pick("done").pick("A", override=True)
    assert battle.pick("B", override=True).pick("back").asks == "A: pick a target"


@pytest.mark.parametrize("unit", "AB")
def test_a_volley_stops_when_either_unit_is_marked_dead(unit):
    battle = aimed("red", apart(10, gun={"strength": "4"})).roll(6)
    assert battle.question.type == "volley"
    assert battle.set(f"wounds:model:{unit}:1", 0).question.type != "volley"
    assert not battle.logged("casualties")


def test_a_charge_at_a_unit_marked_dead_is_not_rolled():
    battle = moved("red", apart(5)).pick("A", "B")
    assert battle.question.type == "roll-charge"
    assert battle.set("wounds:model:B:1", 0).question.type != "roll-charge"


def test_a_model_brought_back_does_not_count_for_battleshock():
    battle = aimed("red", apart(10, gun={"strength": "4", "shots": "2"}, models=3, blue={"leadership": 4}))
    battle.roll((6, 6), (6, 6)).play_until("lift", face=1).pick("outlined").play_until("battleshock")
    assert battle.asks == "B: battleshock test, 2 lost"
    assert battle.set(f"wounds:{battle.state.overrides.removed[0]}", 1).asks == "B: battleshock test, 1 lost"
