"""The real tracker's questions about untagged models, answered with the three buttons."""

import pytest

from tests.support.pins import wired_demo
from tests.support.players import settle
from tests.support.server import wait_until
from tests.support.twins import DEPLOYED, MOVED, begin_battle, comes_to, is_shown, put, save_table

pytestmark = pytest.mark.slow


def in_doubt(demo):
    return sum(pair["in_doubt"] for pair in demo.ask("/api/table")["pairs"])


def count(demo, unit):
    return sum(piece["unit"] == unit and piece["x"] is not None for piece in demo.ask("/api/table")["pieces"])


def handle(demo, model, at):
    demo.ask("/api/demo/move", {"places": {f"model:{model}": at and (*at, 90)}})


def ringed(question):
    return sorted(tuple(round(at, 0) for at in mark["points"][0]) for mark in question["marks"])


@pytest.fixture
def demo(tmp_path):
    with wired_demo("simple", save_table(tmp_path), untagged=True) as demo:
        begin_battle(demo)
        yield demo


def test_look_alikes_are_not_asked_about_if_their_reach_settles_it(demo):
    # Rifles A end nearer to where Rifles B began, but could not have reached where those end.
    moved = {"Rifles A": [(18.5, 6), (18.5, 7.5), (18.5, 9)], "Rifles B": [(21, 9), (21, 10.5), (21, 12)]}
    put(demo, moved)
    wait_until(lambda: is_shown(demo, moved))
    settle(demo)
    assert (demo.game["question"]["type"], in_doubt(demo)) == ("movement", 0)


def test_look_alikes_that_cross_take_one_answer_which_can_be_undone(demo):
    put(demo, MOVED)
    assert {x for x, _ in ringed(comes_to(demo, "look-alikes"))} == {17}
    assert in_doubt(demo)
    demo.give("pick:unit:Rifles B")
    comes_to(demo, "movement")
    assert is_shown(demo, MOVED)
    assert not in_doubt(demo)
    demo.press("back", held=True)
    comes_to(demo, "look-alikes")


def test_look_alikes_that_are_both_put_back_on_their_starts_are_not_asked_about(demo):
    put(demo, MOVED)
    comes_to(demo, "look-alikes")
    demo.give("pick:unit:Rifles B")
    comes_to(demo, "movement")
    put(demo, starts := {unit: spots for (unit, _), spots in DEPLOYED.items() if unit in MOVED})
    wait_until(lambda: is_shown(demo, starts))
    settle(demo)
    assert (demo.game["question"]["type"], in_doubt(demo)) == ("movement", 0)


def test_a_model_that_vanishes_comes_back_or_is_one_too_many_takes_one_answer(demo):
    def answer(key, scouts):
        assert in_doubt(demo)
        demo.give(key)
        comes_to(demo, "choose-shooter")
        wait_until(lambda: count(demo, "Scouts") == scouts)
        assert not in_doubt(demo)

    handle(demo, "Scouts:1", None)
    wait_until(lambda: count(demo, "Scouts") == 2)
    put(demo, moved := {"Rifles B": [(24, 4), (24, 5.5), (24, 7)]})  # so the Scout is in nobody's hand
    wait_until(lambda: is_shown(demo, moved))
    settle(demo)
    demo.give("pick:done")
    assert comes_to(demo, "model-vanished")["prompt"] == "Where is Scouts #1?"
    handle(demo, "Scouts:1", (11, 27))
    assert ringed(comes_to(demo, "model-returned")) == [(11, 27)]
    answer("pick:yes", scouts=3)

    handle(demo, "Scouts:1", None)
    comes_to(demo, "model-vanished")
    answer("pick:there", scouts=3)

    handle(demo, "Scouts:1", (19, 27))
    assert ringed(comes_to(demo, "spare-base")) == [(19, 27)]
    demo.give("pick:ignore")
    comes_to(demo, "choose-shooter")
    assert is_shown(demo, {"Scouts": [(11, 27)]})
