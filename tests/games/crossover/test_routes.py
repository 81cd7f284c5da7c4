"""X6, X7 and X20 hold along the whole of a move, and not only where it ends."""

import pytest

from tests.games.crossover.tables import Field, moved, row, turn_of
from tests.support.tables import block


def alone(*terrain, **profile):
    return turn_of("red", Field(*terrain).red("A", (20, 10), **profile).blue("B", (50, 50)))


def length(battle):
    (readout,) = battle.scene.readouts
    return readout.length


def charging(field, *targets, side="red"):
    return moved(side, field).play_until("choose-charger").pick(*targets)


@pytest.mark.parametrize("kind", ["wall", "building"])
def test_x7_a_model_does_not_pass_through_a_high_wall_unless_it_flies(kind):
    wall = block(kind, 5, 12, 35, 13, height=6)
    assert 'further than its 6", by the shortest way (X7)' in alone(wall).move("A", (20, 15)).warnings
    flyer = alone(wall, keywords="fly").move("A", (20, 15))
    assert (flyer.warnings, length(flyer)) == ("", 5)


def test_x7_a_low_wall_costs_its_height_up_and_down():
    battle = alone(block("wall", 5, 12, 35, 12.5, height=1)).move("A", (20, 14))
    assert (battle.warnings, length(battle)) == ("", pytest.approx(6))
    assert battle.scene.readouts[0].note == '0" left, 2" climbed'


def test_x7_a_short_wall_is_gone_round_and_the_map_shows_the_way():
    battle = alone(block("wall", 19, 12, 25, 12.5, height=6)).move("A", (20, 14.5))
    (route,) = [mark.points for mark in battle.scene.marks if mark.shape == "line"]
    assert (battle.warnings, route[0], route[-1]) == ("", (20, 10), (20, 14.5))
    assert min(x for x, _ in route) == pytest.approx(18.65, abs=0.02)
    assert length(battle) == pytest.approx(5.35, abs=0.01)


def test_x7_a_wood_and_a_ruins_ground_floor_cost_nothing():
    wood, ruin = block("wood", 5, 11, 35, 12, height=5), block("ruin", 5, 13, 35, 14, height=6, floors=(3.0,))
    assert length(alone(wood, ruin).move("A", (20, 16))) == 6


def screened(gap, **profile):
    """A has two enemies ahead, and would pass so far from each."""
    field = Field().red("A", (20, 10), **profile).blue("B", (19 - gap, 13)).blue("C", (21 + gap, 13))
    return turn_of("red", field)


def test_x6_a_model_may_not_walk_between_two_enemies():
    assert 'without coming within 1" of B (X6)' in screened(0.2).move("A", (20, 16)).warnings
    assert not screened(1.05).move("A", (20, 16)).warnings
    assert not screened(0.2, keywords="fly").move("A", (20, 16)).warnings


def test_x6_setting_a_model_down_between_them_opens_no_way():
    assert "(X6)" in screened(0.2).move("A", (20, 13)).move("A", (20, 16)).warnings


def test_x6_a_stop_too_near_an_enemy_is_mended_for_nothing():
    battle = screened(0.2).move("A", (20, 13)).move("A", (23, 10.5))
    assert (battle.warnings, length(battle)) == ("", pytest.approx(3.04, abs=0.01))


def test_x6_sigmar_keeps_3_inches_away_all_the_way():
    field = Field().red("A", (23, 14)).blue("B", (20, 10), move=8.0)
    assert 'within 3" of A (X6)' in turn_of("blue", field).move("B", (20, 18)).warnings


def test_x7_a_unit_falls_back_past_those_that_it_fights_but_keeps_clear_of_others():
    def fight():
        return Field().red("A", (20, 10)).blue("B", (21.9, 10), (21.1, 13))

    assert not turn_of("red", fight()).move("A", (20, 16)).warnings
    assert 'within 1" of C (X6)' in turn_of("red", fight().blue("C", (18.8, 13))).move("A", (20, 16)).warnings


def walled(height, **profile):
    return Field(block("wall", 5, 12, 35, 12.5, height=height)).red("A", (20, 10), **profile).blue("B", (20, 16))


def test_x20_a_charge_needs_the_climb_too():
    assert charging(walled(1), "A").choice("B").detail == '5": needs 6, 72%, by the shortest way'
    assert charging(walled(6, keywords="fly"), "A").choice("B").detail == '5": needs 4, 92%'


def test_x20_no_roll_takes_a_charge_through_a_high_wall():
    battle = charging(walled(6), "A")
    assert battle.choice("B").detail == '5": no route in reach'
    assert battle.pick("B").roll((6, 6)).logged("charge-failed", "unit") == ["A"]


def behind_a_screen():
    return Field().red("A", (20, 10)).blue("B", (20, 17)).blue("C", (18.6, 13.5), (21.4, 13.5))


def test_x20_a_charge_goes_round_units_that_it_does_not_declare():
    battle = charging(behind_a_screen(), "A")
    assert "needs 8" in battle.choice("B").detail
    assert [len(mark.points) > 2 for mark in battle.question.marks] == [True]
    assert "needs 5" in battle.pick("C, and another").choice("C and B").detail


def test_x20_the_way_that_a_charge_shows_is_a_legal_move():
    battle = charging(behind_a_screen(), "A", "B")
    (route,) = battle.question.marks
    assert not battle.roll((4, 4)).move("A", route.points[-1]).warnings


def test_x20_a_sigmar_charger_may_brush_past_units_that_it_does_not_declare():
    field = Field().red("B", (20, 19)).red("C", (18.6, 15), (21.4, 15)).blue("A", (20, 10))
    assert "needs 8" in charging(field, "A", side="blue").choice("B").detail


def test_x20_the_model_with_the_shortest_way_sets_the_roll():
    field = Field(block("wall", 5, 12, 20.5, 12.5, height=6)).red("A", *row(4, 10)).blue("B", (20, 16))
    assert "needs 5" in charging(field, "A").choice("B").detail
