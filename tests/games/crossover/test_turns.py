"""Rounds, movement, battleshock and objectives."""

from fractions import Fraction

import pytest

from rules.games.crossover.amounts import Amount
from rules.games.registry import GAMES
from tests.games.crossover.tables import Field, aimed, apart, dead, moved, row, turn_of
from tests.support.battles import Battle
from tests.support.odds import chances
from tests.support.tables import block


def test_x1_an_ability_is_a_modifier_or_a_reroll_for_one_roll_or_longer():
    battle = aimed("red", apart(20, red={"weapons": "Rifle"}, blue={"wounds": 9}))
    battle.pick("ability", "A", "hit", "-1", "roll")
    battle.pick("ability", "A", "wound", "ones", "battle")
    assert battle.question.dice.needs == 4
    assert battle.roll(4).question.dice.reroll_below == 2
    battle.roll(1).play_until("choose-shooter", "red").pick("A", "B")
    assert (battle.question.dice.needs, battle.roll(3).question.dice.reroll_below) == (3, 2)
    assert "Red's command points: +3, now 3." in battle.set("command:red", 3).log


def test_x2_within_includes_the_limit_and_a_d3_is_half_a_d6():
    assert aimed("red", apart(24, red={"weapons": "Rifle"})).asked == ("declare", "red")
    assert moved("red", apart(24.01, red={"weapons": "Rifle"})).question.type != "choose-shooter"
    assert [Amount.parse("D3").total([face]) for face in range(1, 7)] == [1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize(("side", "change", "needs"), [("red", "+3", 2), ("blue", "-3", 6), ("red", "-3", None)])
def test_x2_a_1_always_fails_and_a_6_always_hits_for_sigmar_alone(side, change, needs):
    battle = aimed(side, apart(20, red={"weapons": "Rifle", "bs": 4}, blue={"weapons": "Bow"}))
    battle.pick("ability", "A" if side == "red" else "B", "hit", change, "turn")
    assert battle.question.dice.needs == needs if needs else battle.logged("no-damage", "unit") == ["A"]


def test_x3_2000_points_of_sigmar_face_1000():
    table = apart(9, red={"points": 1000}, blue={"points": 2000}).blue("C", (5, 5), points=15).table
    assert GAMES["crossover"].muster(table, "red") == "1000 points."
    assert "count as 1007.5" in GAMES["crossover"].muster(table, "blue")


@pytest.mark.parametrize(
    ("side", "order"),
    [("red", "movement psychic shooting charge"), ("blue", "hero movement shooting charge")],
)
def test_x4_each_army_has_its_own_phases(side, order):
    field = apart(9, red={"weapons": "Rifle", "casts": 1}, blue={"weapons": "Bow", "casts": 1})
    battle, phases = turn_of(side, field), []
    while battle.rules_state.active == side:
        phases.append(battle.rules_state.phase)
        battle.pick("done")
    assert phases == order.split()


def test_x5_the_holder_of_a_tie_chooses_7_times_in_12_and_may_go_twice_running():
    battle = Battle(apart(20), "crossover").pick("blue")
    assert chances(battle, lambda state: state.question.side)["blue"] == Fraction(7, 12)
    battle.roll(3, 3).pick("second", "done", "done").roll(2, 2)
    assert (battle.question.side, [choice.key for choice in battle.question.choices]) == ("red", ["first", "second"])
    assert battle.pick("second").rules_state.active == "blue"


def test_x6_each_army_has_its_own_engagement_distance():
    battle = turn_of("red", apart(7)).move("A", (20, 15))
    assert not battle.warnings
    assert ("engaged" in battle.row("A"), "engaged" in battle.row("B")) == (False, True)
    assert 'more than 1" from B (X6)' in battle.move("A", (20, 16)).warnings
    assert 'more than 3" from B' in turn_of("red", apart(7), engagement="3").move("A", (20, 15)).warnings


def test_x7_a_move_is_a_path_with_its_climbs_and_not_through_models():
    assert "further than its 6" in turn_of("red", apart(30)).move("A", (26.1, 10)).warnings
    hill = block("hill", 24, 5, 30, 15, height=2)
    assert "further" in turn_of("red", apart(30, hill)).move("A", (25, 10)).warnings
    for keywords, warned in (("", True), ("Fly", False)):
        field = apart(30, red={"keywords": keywords}).red("Wall", *row(7, 13, x=16.25))
        assert bool(turn_of("red", field).move("A", (20, 15.5)).warnings) == warned


def test_x7_advancing_adds_a_d6_and_forbids_shooting_and_charging():
    battle = turn_of("red", apart(15, red={"weapons": "Rifle"})).pick("advance:A").roll(3).move("A", (20, 19))
    assert not battle.warnings
    assert battle.pick("done").rules_state.active == "blue"


@pytest.mark.parametrize(("keywords", "shoots"), [("", False), ("Fly", True)])
def test_x7_only_a_flyer_shoots_after_falling_back(keywords, shoots):
    battle = turn_of("red", apart(0.5, red={"weapons": "Rifle", "keywords": keywords}))
    assert "cannot advance" in battle.choice("advance:A").why_not
    battle.move("A", (20, 5)).pick("done")
    assert ("A falls back" in battle.log, battle.asked == ("choose-shooter", "red")) == (True, shoots)
    assert not turn_of("blue", apart(0.5)).choice("advance:B").why_not


def test_x8_coherency_and_a_split_sigmar_unit_loses_its_strays():
    field = Field().red("A", *row(2, 10)).blue("B", *row(3, 40))
    battle = turn_of("red", field).move("A", (20, 10), (23, 10))
    assert not battle.warnings
    assert "coherency" in battle.move("A", (20, 10), (23.1, 10)).warnings
    battle.pick("done").move("B", *row(2, 40), (23.4, 40))
    assert "within 1" in battle.warnings
    assert battle.pick("done").state.overrides.removed == ("model:B:3",)


def battleshock(models, slain, **blue):
    battle = turn_of("red", apart(30, models=models, blue=blue))
    for _ in range(slain):
        battle.pick("ability", "B", "mortal", "1", "outlined")
    return battle.pick("done")


def test_x24_leadership_7_with_four_slain():
    def flee(state):
        return len(state.question.goals)

    sixth = Fraction(1, 6)
    battle = battleshock(10, 4)
    assert "50% to lose any" in battle.question.detail
    assert chances(battle, flee) == {0: Fraction(1, 2), 1: sixth, 2: sixth, 3: sixth}
    assert battle.roll(6).pick("outlined").question.type != "battleshock"
    assert dead(battle.state) == 7


def test_x24_sigmar_is_braver_by_one_for_each_ten_models():
    assert "above 4" in battleshock(14, 4).question.detail


def contested(**blue):
    field = Field().objective("Gate", 20, 20).red("A", (20, 16.5), (21.2, 17)).blue("B", (20, 23.5), **blue)
    return field.blue("C", *row(2, 26))


def test_x25_models_within_3_unless_one_side_alone_has_objective_secured():
    assert Battle(contested(), "crossover").holders == ["red"]
    assert Battle(field := contested(keywords="Objective Secured"), "crossover").holders == ["blue"]
    assert Battle(field.profile("A #1", keywords="Objective Secured"), "crossover").holders == ["red"]


def test_x25_sigmars_rule_counts_within_6_and_lasts_until_taken():
    battle = moved("red", contested(), objectives="aos").play_until("movement", "blue")
    assert battle.lift("A").lift("B").move("C", *row(2, 30)).holders == ["blue"]


def test_x25_five_rounds_and_more_objectives_wins():
    field = apart(40).objective("Gate", 20, 8)
    battle = turn_of("red", field).play_out()
    assert (battle.rules_state.round, battle.state.outcome.winner) == (5, "red")
    assert turn_of("red", apart(40)).play_out().state.outcome.winner is None
