import subprocess

import pytest

from pi_app.hardware.gpio import Pins
from rules.table.errors import TablesightError
from tests.support.pins import wired_demo
from tests.support.players import PLAYABLE, play, second_turn, settle
from tests.support.server import Server, wait_until


@pytest.mark.parametrize("game", [PLAYABLE[0], *(pytest.param(name, marks=pytest.mark.full) for name in PLAYABLE[1:])])
def test_the_buttons_alone_play_a_turn_or_with_full_a_game(game, full):
    with wired_demo(game) as demo:
        demo.ask("/api/games", {"game": game, "seed": 3})
        play(demo, demo.give, until=lambda game: not full and second_turn(game))
        assert any(entry["kind"] == "roll" for entry in demo.game["log"])
        if full:
            assert demo.game["log"][-1]["kind"] == "end"
            demo.give("again")
            assert not demo.game["outcome"]


def test_real_dice_a_held_back_button_a_double_press_the_lamp_and_the_buzzer():
    with wired_demo("simple") as demo:
        settle(demo)
        assert wait_until(lambda: demo.pin("led").state)
        assert (demo.buttons["wired"], demo.buttons["confirm"]) == (True, "Start the battle")
        demo.give("pick:start")
        demo.give("real")
        demo.give("face:4")
        assert demo.game["log"][-1]["text"] == "Red rolls for the first turn: 4."
        demo.press("back", held=True)
        assert [entry["undone"] for entry in demo.game["log"] if entry["kind"] == "roll"] == [True]
        assert demo.buttons["cursor"] == "roll"
        demo.press("confirm")
        demo.press("confirm")
        wait_until(lambda: demo.game["question"]["kind"] == "move")
        demo.pin("buzzer").clear_states()
        demo.ask("/api/demo/move", {"places": {"model:Red Tank:1": [24, 44, 90]}})
        wait_until(lambda: any(each.state for each in demo.pin("buzzer").states))
        assert demo.game["question"]["prompt"].endswith("move your units")


def test_without_gpio_it_says_so_once_and_keys_stand_in():
    with Server("demo", "--game", "simple", stderr=subprocess.PIPE) as demo:
        assert not demo.screen["buttons"]["wired"]
        demo.ask("/api/press", {"button": "confirm", "token": demo.game["token"]})
        assert demo.game["question"]["kind"] == "roll"
        demo.process.terminate()
        assert demo.process.stderr.read().count("No buttons") == 1


def test_pins_as_people_type_them():
    assert Pins.parse("Next = GPIO5; LED:23") == Pins(next=5, led=23)
    assert (Pins.parse(""), Pins.parse("None")) == (Pins(), None)


@pytest.mark.parametrize(("typed", "cause"), [("nxt=5", '"next"'), ("led=40", "2 to 27"), ("led=17", "used twice")])
def test_bad_pins_are_named(typed, cause):
    with pytest.raises(TablesightError, match=cause):
        Pins.parse(typed)
