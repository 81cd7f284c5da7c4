import pytest

from rules.play.display.scene import whole_scene
from rules.play.engine.commands import PlaceByHand
from rules.table.description import Pointer
from rules.table.positions import Place
from tests.support.battles import Battle
from tests.support.tables import Layout, block


def table(*terrain, **settings):
    layout = Layout(*terrain, **settings).unit("A", "red", (10, 10), (12, 10), move=6.0)
    return Battle(layout.unit("B", "blue", (10, 40)), "free")


def shown(battle):
    return [(each.label, round(each.length, 2), each.note) for each in whole_scene(battle.game, battle.view).readouts]


def tone(battle):
    return battle.scene.readouts[0].tone


def test_a_unit_shows_its_furthest_model_with_no_tap():
    assert shown(table().move("A", (10, 12), (12, 14.5))) == [("A", 4.5, '1.5" left')]


def test_only_the_unit_that_moved_last_shows_large():
    battle = table().move("A", (10, 12)).move("B", (10, 33))
    assert (shown(battle), battle.row("A")) == ([("B", 7, "")], 'moved 2"')


def test_legs_add_up_even_with_the_model_in_the_hand_between_them():
    battle = table().move("B", (10, 37))
    del battle.layout.places["model:B:1"]
    assert battle.look().warnings == ""
    assert shown(battle.move("B", (14, 37), heading=0)) == [("B", 7, "2 legs")]


def test_going_over_move_warns_until_the_model_is_drawn_back():
    battle = table().move("A", (10, 17))
    assert (shown(battle), tone(battle)) == ([("A", 7, '1" over')], "bad")
    assert (shown(battle.move("A", (10, 15.9))), tone(battle)) == ([("A", 5.9, '0.1" left')], "good")


def test_a_move_within_error_of_its_limit_is_legal():
    assert tone(table(error=0.08).move("A", (10, 16.1))) == "good"


def test_putting_a_model_back_takes_its_legs_back():
    assert shown(table().move("A", (10, 14)).move("A", (15, 14)).move("A", (10.1, 10))) == []


def test_nudges_are_no_move_but_cannot_creep():
    battle = table().move("A", (10, 10.2))
    assert shown(battle) == []
    for n in range(2, 11):
        battle.move("A", (10, 10 + 0.2 * n))
    assert battle.row("A") == 'moved 2"'


def test_a_model_that_is_still_moving_ends_no_leg():
    battle = table()
    battle.moving = ["A"]
    battle.move("A", (14, 10)).moving = []
    assert battle.move("A", (10, 13)).row("A") == 'moved 3"'


def test_one_press_starts_the_next_count_and_logs_the_last():
    battle = table().pick("first:red").move("A", (10, 17)).pick("end")
    assert (shown(battle), battle.events[-2].text, battle.events[-2].kind) == ([], 'A moved 7" of 6".', "warning")
    assert shown(battle.move("A", (10, 18)).pick("recount").move("A", (10, 20))) == [("A", 2, '4" left')]


def test_a_climb_is_part_of_the_distance():
    battle = table(block("hill", 5, 13, 15, 20, height=3)).move("A", (10, 14))
    assert shown(battle) == [("A", 7, '1" over, 3" climbed')]


def test_a_game_reopened_before_its_start_counts_from_where_the_models_are_now():
    battle = table().move("A", (10, 12))
    battle.state = battle.game.reopened(battle.state)
    assert (shown(battle.move("A", (30, 30))), battle.question.type) == ([], "prepare")


def test_one_pointer_measures_from_the_unit_that_moved_and_two_make_a_ruler():
    battle = table(block("hill", 20, 5, 30, 15, height=2), pointers=(Pointer.numbered(1, 8), Pointer.numbered(2, 9)))
    assert battle.view.missing() == []
    battle.layout.places["pointer:1"] = Place(22.5, 11, 2)
    assert shown(battle.move("A", (10, 11), (12, 11)))[1] == ("A to the pointer", 10, '±0.00", 2" in height')
    battle.tell(PlaceByHand("pointer:2", (25.5, 7)))
    assert shown(battle)[1][:2] == ("Between the pointers", pytest.approx(5, abs=0.011))
