"""The questions that a rule set offers, and their distances."""

import icepool
import pytest

from rules.games.registry import GAMES
from rules.play.chance.odds import total_of
from rules.play.engine.match import Match
from rules.table.errors import TablesightError
from tests.rule_sets.tables import layout_with, table_with
from web.views.measuring.questions import MeasuringQuery, answer, queries_of

FREE = GAMES["free"]


def asked(rules, what, gap, move=None, error=0.0, **typed):
    layout = layout_with(rules, error=error).unit("A", "red", (10, 10), move=move).unit("B", "blue", (10, 11 + gap))
    match = Match(FREE, layout.table)
    view = match.view(match.start({})[0], layout.positions)
    return answer(FREE, view, MeasuringQuery(what=what, about="model:A:1", **typed))


def said(*arguments, **options):
    return asked(*arguments, **options).replies[0].claims[0].says


@pytest.mark.parametrize(
    ("charge", "gap", "says"),
    [
        ("", 7.5, "Needs 7: 58%"),
        ("dice = 3", 13.5, "Needs 13: 26%"),
        ("dice = 3", 2, "Needs 3: 100%"),
        ('distance = "12in"', 12.9, "In reach"),
        ('distance = "12in"', 13.1, "Out of reach"),
        ('distance = "12in"', 0.5, "Engaged already"),
        ('distance = "2in"\nadd_move = true', 8.9, "In reach"),
        ('distance = "2in"\nadd_move = true', 9.1, "Out of reach"),
        ("dice = 1\nadd_move = true", 11.5, "Needs 5: 33%"),
        ("dice = 1\nadd_move = true", 13.5, "Out of reach"),
    ],
)
def test_a_charge_goes_by_dice_a_distance_or_move(charge, gap, says):
    assert said(f"[questions.charge]\n{charge}", "charge", gap, move=6.0) == says


def test_a_fixed_charge_within_the_error_is_a_close_call():
    assert said('[questions.charge]\ndistance = "12in"', "charge", 13.05, error=0.1) == "Out of reach, a close call"


def test_a_charge_by_move_invents_none():
    found = asked("[questions.charge]\nadd_move = true", "charge", 3)
    assert (found.replies, "A has none" in found.note) == ((), True)


def test_a_charge_that_goes_nowhere_is_refused():
    with pytest.raises(TablesightError, match=r"questions, charge: .* goes nowhere"):
        table_with("[questions.charge]\ndice = 0")


@pytest.mark.parametrize("dice", [1, 2, 3, 4])
def test_the_odds_of_a_total_equal_icepools(dice):
    assert all(total_of(dice, n) == (dice @ icepool.d6).probability(">=", n) for n in range(6 * dice + 2))


def test_its_distance_counts_until_players_type_another():
    rules = '[questions.arrive]\ndistance = "6in"'
    assert [said(rules, "arrive", 7), said(rules, "arrive", 7, arrive=9)] == ["Far enough", "Too near B"]


def test_it_names_its_questions_and_leaves_some_out():
    rules = table_with('[questions]\nengaged = "0in"\ncharge.name = "Assault"\narrive.offered = false').rules
    offered = queries_of(FREE, rules.questions)
    assert [each.label for each in offered] == ["Within", "Assault", "Coherency", "View"]
    assert offered[1].usual == {"engaged": 0}


def in_a_row(rules, models, step):
    layout = layout_with(rules).unit("A", "red", *((2 + step * n, 10) for n in range(models)))
    match = Match(FREE, layout.table)
    view = match.view(match.start({})[0], layout.positions)
    return answer(FREE, view, MeasuringQuery(what="coherency", about="model:A:1")).replies[0].claims


@pytest.mark.parametrize(("models", "step", "tone"), [(6, 2.5, "good"), (7, 2.5, "bad"), (7, 1.4, "good")])
def test_a_big_unit_needs_two_neighbours(models, step, tone):
    assert [claim.tone for claim in in_a_row("far-future", models, step)] == [tone]


def test_a_unit_may_spread_only_so_far():
    assert [claim.says for claim in in_a_row("one-page", 6, 1.9)] == ["In coherency", 'All within 9" of each other']
    near, spread = in_a_row("one-page", 7, 1.9)
    assert (near.says, spread.tone, spread.margin) == ("Each is near enough to the next", "bad", pytest.approx(1.4))


def test_a_size_for_neighbours_needs_their_number():
    with pytest.raises(TablesightError, match="from_models"):
        table_with("[questions.coherency]\nfrom_models = 7")
