"""What the automatic player does in Card Skirmish, at either strength."""

from dataclasses import replace

import pytest

from rules.play.automatic.player import choose, pieces_to_move
from rules.play.engine.commands import Pick, Roll
from rules.table.gaps import gap
from tests.games.skirmish.tables import aiming, firing, moving, patrol, states
from tests.support.tables import block

HOLD = {"side": "red", "kind": "hold", "what": "Relay", "count": 4}


def playing(battle, gentle=False):
    battle.state = replace(battle.state, gentle=("red",) if gentle else ())
    return battle


def its_answer(battle):
    return choose(battle.game, battle.view, battle.question)


def make_its_move(battle):
    battle.layout.places |= pieces_to_move(battle.game, battle.view)
    battle.look().pick("done")
    assert not [event for event in battle.events if event.kind == "warning"]
    return battle


def far_from_the_relay(*terrain, a=((18, 3),), **fields):
    return patrol(*terrain, a=a, b=((34, 34),), goals=[HOLD], **fields).objective("Relay", 18, 24)


@pytest.mark.parametrize(
    ("gentle", "weapons", "cost"), [(True, "Bolter", 1), (False, "Bolter", 2), (False, "Las rifle", 1)]
)
def test_both_make_for_the_marker_and_the_strong_one_runs_unless_it_has_a_shot(gentle, weapons, cost):
    battle = make_its_move(playing(moving(far_from_the_relay(weapons=weapons)), gentle))
    assert battle.logged("unit-moved", "cost") == [cost]
    assert battle.view.places["model:A:1"].y > 3 + 5.5 * cost


@pytest.mark.parametrize("gentle", [False, True])
def test_both_set_out_round_a_lake(gentle):
    battle = make_its_move(playing(moving(far_from_the_relay(block("lake", 0, 4, 28, 10))), gentle))
    assert battle.view.places["model:A:1"].x > 23


def test_the_strong_one_spreads_out_against_a_blast():
    layout = far_from_the_relay(a=((17, 12), (18.5, 12)), weapons="Las rifle").profile(
        "B #1", weapons="Rocket launcher"
    )
    first, second = make_its_move(moving(layout)).view.board.models(layout.table.unit["A"])
    assert first.place.distance(second.place) > 3


def test_the_strong_one_finishes_off_a_downed_enemy():
    battle = make_its_move(moving(patrol(b=((18, 10), (30, 30)))).set("down:model:B:1", 1))
    assert states(battle.tell(its_answer(battle)), "B #1") == ["dead"]


def test_the_strong_ones_medic_goes_to_a_downed_friend():
    layout = patrol(a=((18, 6), (14, 6)), b=((18, 30),)).profile("A #1", medic=True)
    battle = make_its_move(moving(layout).set("down:model:A:2", 1))
    medic, friend = battle.view.board.models(layout.table.unit["A"])
    assert gap([medic], [friend]).value < 0.25


def test_the_strong_one_shoots_past_an_armoured_model_at_one_that_it_can_hurt():
    layout = patrol(b=((18, 12), (21, 15))).profile("B #1", armour=9)
    assert its_answer(aiming(layout)) == Pick("at:model:B:2")


def test_only_the_strong_one_aims_and_only_with_points_to_spare():
    pair = {"a": ((18, 6), (20, 6))}
    assert its_answer(firing(patrol(**pair), red="4♥")) == Pick("aim")
    assert its_answer(firing(patrol(**pair), red="3♥")) == Roll()
    assert its_answer(playing(firing(patrol(**pair)), gentle=True)) == Roll()


def test_the_gentle_one_stops_after_two_attacks():
    battle = playing(moving(patrol(a=((16, 6), (18, 6), (20, 6)))).pick("done"), gentle=True)
    assert its_answer(battle.set("done:model:A:1", 1)) != Pick("done")
    assert its_answer(battle.set("done:model:A:2", 1)) == Pick("done")
