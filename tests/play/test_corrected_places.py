"""Correcting a model's place by hand is no move, in any game."""

from itertools import pairwise

import pytest

from rules.games.registry import GAMES
from rules.play.engine.commands import PlaceByHand, TrustCamera
from tests.games.ancients import tables as ancients
from tests.games.crossover import tables as crossover
from tests.games.simple import tables as simple
from tests.games.skirmish import tables as skirmish
from tests.support.battles import Battle
from tests.support.tables import Layout

A = "model:A:1"


def pair():
    return Layout().unit("A", "red", (10, 10)).unit("B", "blue", (30, 30))


MOVING = {
    "free": lambda: Battle(pair(), "free").pick("first:red"),
    "simple": lambda: simple.moving(pair()),
    "ancients": lambda: ancients.moving(ancients.field(a=("legionaries", (10, 10)))),
    "skirmish": lambda: skirmish.moving(skirmish.patrol(a=((10, 10),), b=((30, 30),))),
    "crossover": lambda: crossover.turn_of("red", crossover.Field().red("A", (10, 10)).blue("B", (30, 30))),
}


@pytest.fixture(params=GAMES)
def battle(request):
    """A game in which A may move, from 10, 10."""
    return MOVING[request.param]()


def moved(battle):
    """How far the game takes A to have moved."""
    if battle.game.name == "free":
        return round(sum(a.distance(b) for a, b in pairwise(battle.rules_state.trails[A])), 2)
    return round(battle.rules_state.starts[A].distance(battle.view.places[A]), 2)


def test_a_seen_model_is_corrected_and_moves_from_there(battle):
    assert (moved(battle.tell(PlaceByHand(A, (10, 12)))), battle.warnings) == (0, "")
    assert moved(battle.move("A", (10, 15))) == 3


def test_trusting_the_camera_again_is_no_move(battle):
    assert moved(battle.tell(PlaceByHand(A, (10, 12))).tell(TrustCamera(A))) == 0


def test_a_correction_after_a_move_changes_only_its_end(battle):
    assert moved(battle.move("A", (10, 14)).tell(PlaceByHand(A, (13, 14)))) == 5


def test_a_hidden_model_moves_by_hand_unless_the_players_say_that_it_has_not(battle):
    assert moved(battle.lift("A").tell(PlaceByHand(A, (10, 13)))) == 3
    assert moved(battle.tell(PlaceByHand(A, (10, 13), unmoved=True))) == 0
    assert moved(battle.tell(PlaceByHand(A, (10, 13.8)))) == 0
    assert moved(battle.tell(PlaceByHand(A, (10, 17.8)))) == 4


def test_a_guess_that_the_camera_finds_a_little_out_is_no_move(battle):
    battle.lift("A").tell(PlaceByHand(A, (10, 13), unmoved=True))
    assert moved(battle.move("A", (10.8, 13), heading=90)) == 0


def test_correcting_a_model_out_of_turn_draws_no_warning(battle):
    assert battle.tell(PlaceByHand("model:B:1", (32, 30))).warnings == ""
