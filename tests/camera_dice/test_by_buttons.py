"""Dice that the camera reads, with the pins alone."""

from dataclasses import replace

import pytest

from pi_app.hardware import buttons
from rules.table.dice import SeenDice
from tests.support.given_dice import demo_with_given_dice, handful
from tests.support.server import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def table():
    with demo_with_given_dice() as table:
        yield table


def labels(table):
    return [item["label"] for item in table.demo.buttons["items"]]


def confirm(table, token=None):
    return table.demo.status("/api/press", {"button": "confirm", "token": token or table.demo.game["token"]})


def take(table):
    table.demo.give("take")
    return table.last_roll["faces"]


def test_confirm_does_nothing_until_the_roll_is_whole_and_then_takes_it(table):
    table.ask_for(4, lying=(old := handful(6, at=(40, 30))))
    table.lay(*old, *handful(2, 5))
    assert (table.demo.buttons["cursor"], table.demo.buttons["confirm"]) == (None, "")
    table.lay(*old, *handful(2, 5, 4, 6))
    assert table.demo.buttons["confirm"] == "Take: 3 of 4 on 4+"
    assert take(table) == [6, 5, 4, 2]


def test_an_unsure_die_offers_its_guess_first_and_a_symbol_its_two_meanings(table):
    table.ask_for(3)
    table.lay(*handful(-5, "skull", 3))
    unsure = next(die for die in table.thrown["dice"] if die["doubt"] == "face")
    assert (labels(table)[:3], table.demo.buttons["dice"]) == (
        ["It shows 5", "It shows 6", "It shows 1"],
        [unsure["key"]],
    )
    table.demo.give("shows:6")
    assert labels(table)[:3] == ["The symbol is a 6", "The symbol is a 1", "No symbol: it shows 1"]
    table.demo.give("symbol:1")
    assert take(table) == [6, 3, 1]


@pytest.mark.parametrize(("answer", "says"), [("count", "2 of 2 on 4+"), ("omit", "Throw 1 more")])
def test_a_die_that_may_have_been_nudged_is_asked_about(table, answer, says):
    table.ask_for(2, lying=handful(5, at=(40, 30)))
    table.lay(*handful(5, at=(40.6, 30)), *handful(4))
    assert labels(table)[:2] == ["Count it", "Leave it out"]
    table.demo.give(answer)
    assert table.thrown["says"] == says


def test_an_extra_die_is_offered_for_leaving_out_and_so_is_any_other(table):
    table.ask_for(3)
    table.lay(*handful(4, 4, 6))
    table.lay(*handful(4, 4, 6), *handful(2, at=(30, 30)))
    table.demo.give("extra")
    assert table.thrown["says"] == "3 of 3 on 4+"
    for key in ("correct", "dice:a left-over 2", "count", "leave-out", "dice:a 4"):
        table.demo.give(key)
    second = table.demo.buttons["items"][1]["key"]
    table.demo.give(second)
    assert [f"die:{die['key']}" for die in table.thrown["dice"] if not die["counts"]] == [second]
    assert take(table) == [6, 4, 2]


def test_a_die_is_corrected_after_the_roll_has_been_taken_and_back_retraces_the_steps(table):
    table.ask_for(2)
    table.lay(*handful(3, 5))
    assert take(table) == [5, 3]
    for key in ("take-back", "correct", "dice:a 3"):
        table.demo.give(key)
    for shown in ("Correct a 5", "Take: 1 of 2 on 4+"):
        table.demo.press("back")
        wait_until(lambda shown=shown: table.demo.buttons["confirm"] == shown)
    for key in ("correct", "dice:a 3", "shows:4"):
        table.demo.give(key)
    assert take(table) == [5, 4]


def test_a_press_takes_only_dice_that_have_been_on_show(table, monkeypatch):
    table.ask_for(1)
    table.lay(*handful(1))
    shown = table.demo.game["token"]
    table.lay(*handful(6, at=(30, 30)))
    with monkeypatch.context() as patch:
        patch.setattr(buttons, "TIME_TO_SEE", 600)
        assert confirm(table) == 409
        patch.setattr(buttons, "TIME_TO_SEE", 0)
        assert confirm(table, shown) == 409
    assert take(table) == [6]


def test_a_side_chooses_the_camera_and_types_where_that_is_too_coarse(table):
    table.new_game()
    table.seen = SeenDice(too_coarse=True)
    for key in ("pick:start", "camera"):
        table.demo.give(key)
    wait_until(lambda: "too small" in table.thrown["says"])
    assert (table.demo.game["camera_dice"], table.demo.buttons["next"]) == (["red"], "Type the dice")
    for key in ("real", "face:4"):
        table.demo.give(key)
    assert table.last_roll["faces"] == [4]


def test_the_dice_chosen_at_set_up_are_kept_for_another_game_and_a_wrong_side_is_named(table):
    table.new_game(real_dice=["Red"], camera_dice=["blue"])
    table.demo.ask("/api/games/again", {})
    assert (table.demo.game["real_dice"], table.demo.game["camera_dice"]) == (["blue", "red"], ["blue"])
    with table.demo.open("/api/games", {"game": "simple", "camera_dice": ["green"]}) as refusal:
        assert (refusal.status, b"No side is called" in refusal.read()) == (400, True)


def test_a_dies_picture_is_kept_while_it_lies_and_is_for_all_who_watch_at_a_station(table):
    table.ask_for(2)
    table.lay(*(dice := handful(-3, at=(24, 6))))
    path = f"/api/picture/die?key={table.thrown['dice'][0]['key']}"
    first = table.demo.open(path).read()
    assert first.startswith(b"\xff\xd8")
    table.demo.ask("/api/demo/move", {"places": {"model:Red Tank:1": [24, 6, 90]}})
    table.await_frames()
    assert table.demo.open(path).read() == first
    assert [table.demo.status(f"/api/picture/die{query}") for query in ("?key=none", "")] == [404, 400]
    owner, screen = table.demo.in_station_mode()
    assert [who.status(path) for who in (owner, screen, table.demo.seated_by(screen))] == [200, 200, 200]
    table.lay(replace(dice[0], at=(30, 30)))
    assert owner.status(path) == 404
    owner.ask("/api/station", {"station_mode": False})
