"""In every game, each leg between two stops costs its shortest legal path, and legs add up."""

import pytest

from rules.play.engine.commands import PlaceByHand
from rules.play.engine.saving import dump_state, load_state
from tests.games.ancients import tables as ancients
from tests.games.crossover.tables import Field, turn_of
from tests.games.simple.tables import moving
from tests.games.skirmish import tables as skirmish
from tests.support.battles import Battle
from tests.support.tables import Layout, block

A = "model:A:1"
LAKE = block("lake", 9, 12, 14, 13)


def two(*terrain):
    return Layout(*terrain).unit("A", "red", (10, 10)).unit("B", "blue", (40, 40))


GAMES = {
    "free": lambda *terrain: Battle(two(*terrain), "free"),
    "simple": lambda *terrain: moving(two(*terrain)),
    "skirmish": lambda *terrain: skirmish.moving(
        skirmish.patrol(*terrain, a=[(10, 10)], b=[(30, 30)]).unit("C", "red", (2, 2))
    ),
    "crossover": lambda *terrain: turn_of("red", Field(*terrain).red("A", (10, 10)).blue("B", (40, 40))),
}


@pytest.fixture(params=GAMES)
def begin(request):
    return GAMES[request.param]


def length(battle):
    return sum(readout.length for readout in battle.scene.readouts)


def route(battle):
    (line,) = [mark for mark in battle.scene.marks if mark.shape == "line"]
    return line.points


def test_legs_add_up_and_outlast_a_restart(begin):
    battle = begin().move("A", (10, 14)).move("A", (13, 14))
    battle.state = load_state(battle.game, dump_state(battle.state))
    assert (length(battle), route(battle)) == (7, ((10, 10), (10, 14), (13, 14)))
    assert "2 legs" in battle.scene.readouts[0].note


def test_a_leg_goes_round_a_lake(begin):
    assert length(begin(LAKE).move("A", (10, 15))) == pytest.approx(5.85, abs=0.01)


def test_drawing_back_shortens_a_leg_and_putting_back_undoes_it(begin):
    battle = begin().move("A", (10, 17)).move("A", (10, 15))
    assert length(battle) == 5
    assert length(battle.move("A", (14, 15)).move("A", (10, 15))) == 5
    assert length(battle.move("A", (14, 15)).move("A", (10, 10))) == 0


def test_drawing_back_along_a_bent_path_shortens_it(begin):
    assert length(begin(LAKE).move("A", (10, 15)).move("A", (8.6, 12.9))) == pytest.approx(3.3, abs=0.1)


def test_a_corrected_place_is_no_leg(begin):
    assert length(begin().move("A", (10, 15)).tell(PlaceByHand(A, (13, 14)))) == 5
    assert length(begin().lift("A").tell(PlaceByHand(A, (10, 15))).tell(PlaceByHand(A, (13, 14)))) == 5


def test_a_model_in_the_hand_ends_no_leg(begin):
    battle = begin()
    battle.moving = ["A"]
    battle.move("A", (14, 10)).moving = []
    assert length(battle.move("A", (10, 13))) == 3


def test_legs_that_add_up_to_too_much_are_warned_of_and_then_forgotten():
    battle = GAMES["simple"]().move("A", (10, 14)).move("A", (13, 14))
    assert 'A has moved 7", and may move 6" (S8).' in battle.warnings
    assert (battle.pick("done").logged("illegal-move", "distance"), battle.state.trails) == ([7], {})


def test_a_trays_legs_add_up_until_it_is_put_back():
    battle = ancients.moving(ancients.field()).move("A", (18, 10)).move("A", (21, 10))
    assert 'has moved 7", and may move 6"' in battle.warnings
    assert not battle.move("A", (18, 6)).move("A", (21, 10)).warnings
