"""A move is the path that the model took, and a correction is no part of it."""

import pytest

from rules.play.engine.commands import PlaceByHand
from tests.support.battles import Battle
from tests.support.tables import Layout, block

A = "model:A:1"


def table(*terrain, at=(10, 10)):
    return Battle(Layout(*terrain).unit("A", "red", at, move=6.0).unit("B", "blue", (40, 40)), "free")


def stops(battle):
    return [(stop.x, stop.y) for stop in battle.rules_state.trails[A]]


def test_a_sharp_turn_round_the_end_of_a_wall_is_two_legs():
    battle = table(block("wall", 20, 28.5, 27, 29, 0.8), at=(23, 30)).move("A", (19, 28.75)).move("A", (23, 27.5))
    (readout,) = battle.scene.readouts
    # The straight legs come to 8.38", and the base must swing a little wide of each corner.
    assert (readout.length, readout.tone) == (pytest.approx(8.49, abs=0.01), "bad")


@pytest.mark.parametrize(("end", "legs"), [((10.3, 14), 1), ((10, 8), 1), ((10.6, 14), 2), ((11.5, 10), 2)])
def test_only_going_back_along_the_same_line_shortens_a_leg(end, legs):
    assert len(stops(table().move("A", (10, 17)).move("A", end))) - 1 == legs


def test_correcting_a_hidden_models_place_mends_its_last_leg():
    battle = table().lift("A").tell(PlaceByHand(A, (10, 14))).tell(PlaceByHand(A, (13, 14)))
    assert (stops(battle), battle.row("A")) == ([(10, 10), (13, 14)], 'moved 5"')


def test_the_camera_corrects_a_guess_and_a_model_that_comes_out_has_moved_again():
    def found_at(spot):
        return stops(table().lift("A").tell(PlaceByHand(A, (10, 14))).move("A", spot, heading=90))

    assert found_at((10.7, 14)) == [(10, 10), (10.7, 14)]
    assert found_at((13, 14)) == [(10, 10), (10, 14), (13, 14)]


def test_a_hidden_model_moves_by_hand_in_its_next_turn():
    battle = table().lift("A").tell(PlaceByHand(A, (10, 14))).pick("first:red")
    assert stops(battle.tell(PlaceByHand(A, (10.5, 14)))) == [(10.5, 14)]
    assert stops(battle.tell(PlaceByHand(A, (10.5, 19))).pick("end")) == [(10.5, 19)]
    assert battle.logged("unit-moved", "distance") == [5]
    assert battle.tell(PlaceByHand(A, (14.5, 19))).row("A") == 'moved 4"'


def test_a_model_that_was_never_seen_has_not_moved_when_its_place_is_corrected():
    layout = Layout().unit("A", "red", (10, 10)).lift("A")
    assert stops(Battle(layout, "free").tell(PlaceByHand(A, (10, 14))).tell(PlaceByHand(A, (13, 14)))) == [(13, 14)]
