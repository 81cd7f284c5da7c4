"""The rule set's test values, found by playing every roll through the game, and the odds shown, against icepool."""

import itertools
from fractions import Fraction as F  # noqa: N817

import pytest
from icepool import d6, lowest

from rules.games.simple.combat.clashes import clash_odds
from rules.games.simple.combat.shots import chance_of_harm, chance_of_removal
from tests.games.simple.tables import aiming, duel, fighting, moving
from tests.support.odds import chances, is_asking
from tests.support.tables import block

COVER = {3: (), 4: (block("wood", 27, 29, 30, 32),), 5: (block("wood", 22, 28, 26, 32),)}
SAVES = {5: "basic", 4: "well_armoured", 3: "heaviest"}


def turn_over(state):
    return state.rules_state.turn > 1


@pytest.mark.parametrize(
    ("needs", "row"),
    [(3, (F(4, 9), F(1, 3), F(2, 9))), (4, (F(1, 3), F(1, 4), F(1, 6))), (5, (F(2, 9), F(1, 6), F(1, 9)))],
)
def test_the_chance_that_a_shot_leaves_an_unsaved_hit(needs, row):
    for save, expected in zip(SAVES, row, strict=True):
        battle = aiming(duel(*COVER[needs], save=SAVES[save]))
        by_icepool = ((d6 >= needs) & (d6 < save)).probability(True)
        assert f"{needs}+ to hit, {round(100 * by_icepool)}% to wound" in battle.choice("B").detail
        assert chances(battle.pick("B"), lambda state: state.rules_state.hits.get("B"))[1] == expected == by_icepool


@pytest.mark.parametrize(("needs", "expected"), [(3, F(4, 9)), (4, F(1, 4)), (5, F(1, 9))])
def test_the_chance_that_a_broken_shooter_hits(needs, expected):
    battle = aiming(duel(*COVER[needs]), {"A": 3}).pick("B")
    assert chances(battle, is_asking("saves"), is_asking("saves"))[True] == expected


@pytest.mark.parametrize(("ours", "theirs", "all_rolls"), list(itertools.product((0, 3), (0, 3), (False, True))))
def test_the_odds_shown_equal_icepool_s(ours, theirs, all_rolls):
    battle = moving(duel(), {"A": ours, "B": theirs}, broken_all_rolls=all_rolls)
    (a, b), worse = battle.layout.units, lowest(d6, d6)
    mine, yours, saving = (worse if broken else d6 for broken in (ours, theirs, theirs and all_rolls))
    assert clash_odds(battle.rules_state, a, b) == tuple((mine - yours).sign().probability(n) for n in (1, 0, -1))
    for needs in (3, 4, 5):
        harm = (mine >= needs) & (saving < 5)
        assert chance_of_harm(battle.rules_state, a, b, needs) == harm.probability(True)
        removal = (harm & (saving < 5)).probability(True) if theirs else 0
        assert chance_of_removal(battle.rules_state, a, b, needs) == removal


def lead(state):
    """How many hits A has won a clash by, while the loser's saves are asked for."""
    if state.question.type != "saves":
        return 0
    return state.question.dice.count if state.question.side == "blue" else -state.question.dice.count


def test_an_unbroken_clash():
    found = chances(fighting(), lead, lambda state: lead(state) or turn_over(state))
    wins = [F(1, 6), F(5, 36), F(1, 9), F(1, 12), F(1, 18), F(1, 36)]
    assert found == {by: wins[abs(by)] for by in range(-5, 6)}


def test_broken_against_unbroken():
    battle = fighting(hits={"A": 3})
    assert battle.question.detail == "A wins 25%, ties 17% and loses 58%."
    found = chances(battle, lambda state: min(max(lead(state), -1), 1), lambda state: lead(state) or turn_over(state))
    assert found == {1: F(55, 216), 0: F(1, 6), -1: F(125, 216)}


@pytest.mark.parametrize(("tie", "falls_back"), [("fall_back", F(299, 3888)), ("hold", F(1687, 62208))])
def test_fresh_well_armoured_troops_in_one_clash(tie, falls_back):
    falling_back, a_saving = is_asking("roll-fall-back", "blue"), is_asking("saves", "red")

    def fate(state):
        removed = "model:B:1" in state.overrides.removed
        return removed, state.rules_state.hits.get("B", 0) >= 3 and not removed, falling_back(state)

    battle = fighting(duel(b=[(24, 11)], save="well_armoured"), resolve_tie=tie)
    found = chances(battle, fate, lambda state: turn_over(state) or a_saving(state) or falling_back(state))
    totals = [sum(chance for outcome, chance in found.items() if outcome[n]) for n in range(3)]
    assert totals == [F(31, 5184), F(185, 5184), falls_back]


@pytest.mark.parametrize(("tests", "survives"), [(1, F(1, 3)), (2, F(1, 9))])
def test_surviving(tests, survives):
    battle = fighting(hits={"B": 3}).roll(1 + tests, (1, 1), (1,) * tests)
    found = chances(battle, lambda state: bool(state.overrides.removed), lambda state: state.question.type != "survive")
    assert found[False] == survives


def test_one_shot_removes_a_broken_unit_without_cover():
    battle = aiming(duel(), {"B": 3})
    assert "30% to remove" in battle.choice("B").detail
    assert chances(battle.pick("B"), lambda state: bool(state.overrides.removed), turn_over)[True] == F(8, 27)


@pytest.mark.parametrize(("speed", "mean"), [("slow", F(43, 18)), ("normal", F(91, 36)), ("swift", F(91, 36))])
def test_the_mean_broken_move(speed, mean):
    found = chances(moving(duel(ours={"speed": speed}), {"A": 3}), lambda state: F(state.rules_state.allowances["A"]))
    assert sum(inches * chance for inches, chance in found.items()) == mean
