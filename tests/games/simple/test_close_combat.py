import pytest

from tests.games.simple.tables import duel, fighting, moving
from tests.support.tables import block


def goals(battle):
    return [pytest.approx((place.x, place.y), abs=0.02) for _, place in battle.question.goals]


@pytest.mark.parametrize(("resolve", "then"), [(3, "roll-fall-back"), (4, "movement")])
def test_s18_s20_s22_six_against_two_and_saves_of_5_1_2_3(resolve, then):
    battle = fighting().roll(6, 2)
    assert battle.question.dice.count == 4
    assert battle.roll((5, 1, 2, 3)).asks == "B: resolve test on 4+"
    assert (battle.rules_state.hits, battle.row("B")) == ({"B": 3}, "broken, locked")
    assert battle.roll(resolve).asked == (then, "blue")


def test_s18_the_defender_may_win_and_cover_does_not_count():
    battle = fighting(duel(block("wood", 20, 8, 28, 10.5), b=[(24, 11)])).roll(1, 3)
    assert (battle.asked, battle.question.dice.count, battle.question.dice.needs) == (("saves", "red"), 2, 5)


def test_s18_a_tie_does_nothing_or_is_rolled_again():
    assert fighting().roll(4, 4).asked == ("movement", "blue")
    assert fighting(melee_tie="reroll").roll(4, 4).asked == ("roll-clash", "red")


def test_s19_every_pair_clashes_on_both_turns_in_the_active_player_s_order():
    battle = moving(duel(b=[(24, 11)]).unit("C", "red", (25, 11))).play_until("choose-clash")
    assert battle.pick("C against B").asks == "C fights B"
    assert battle.roll(2, 2).asks == "A fights B"
    assert battle.roll(2, 2).play_until("choose-clash").question.side == "blue"


def test_s19_a_pair_that_has_separated_is_skipped():
    battle = moving(duel(b=[(24, 11)]).unit("C", "red", (25, 11))).play_until("choose-clash").pick("A against B")
    assert battle.roll(3, 2, 1, 1, (2, 2)).move("B", (24, 15)).asked == ("movement", "blue")


def test_s20_with_no_hits_taken_the_loser_holds_without_rolling():
    assert fighting(hits={"B": 2}).roll(3, 2, 6).asked == ("movement", "blue")


def test_s20_only_this_clash_s_hits_count_and_a_tie_may_hold():
    assert fighting(hits={"B": 1}).roll(3, 2, 1).question.dice.needs == 2
    assert fighting(resolve_tie="hold").roll(3, 2, 1, 1).logged("unit-held", "unit") == ["B"]


def test_s21_falling_back_is_drawn_and_noticed():
    battle = fighting(duel(a=[(24, 10)], b=[(24.6, 10.8)])).roll(3, 2, 1, 1, (2, 3))
    assert goals(battle) == [(27.6, 14.8)]
    assert battle.move("B", (25.8, 12.4)).asks == 'Move B back 5"'
    assert battle.move("B", (27.5, 15)).asked == ("movement", "blue")
    assert (battle.warnings, battle.row("B")) == ("", '1 of 3 hits, may move 6"')


@pytest.mark.parametrize(
    ("layout", "goal"),
    [
        (duel(block("lake", 20, 14, 28, 16), b=[(24, 11)]), (24, 13.5)),
        (duel(b=[(24, 11)]).unit("C", "red", (24, 15)), (24, 14)),
        (duel(a=[(24, 44)], b=[(24, 45)]), (24, 47.5)),
    ],
)
def test_s21_models_stop_at_impassable_terrain_enemies_and_the_edge(layout, goal):
    assert goals(fighting(layout).roll(3, 2, 1, 1, (6, 6))) == [goal]


def test_s21_the_edge_may_destroy():
    assert fighting(duel(a=[(24, 44)], b=[(24, 45)]), edge_destroys=True).roll(3, 2, 1, 1, (6, 6)).row("B") == "removed"


@pytest.mark.parametrize(
    ("limit", "option", "breaks"),
    [("troops", "reach", 3), ("vehicle", "reach", 5), ("troops", "exceed", 4), ("vehicle", "exceed", 6)],
)
def test_s22_a_unit_breaks_at_its_limit(limit, option, breaks):
    for before, broken in ((breaks - 2, False), (breaks - 1, True)):
        battle = fighting(duel(b=[(24, 11)], hit_limit=limit), {"B": before}, break_on=option).roll(3, 2, 1)
        assert ("B" in battle.logged("unit-broken", "unit")) == broken


def test_s23_a_broken_unit_fights_with_the_worse_die_and_saves_with_one():
    battle = fighting(hits={"B": 3}).roll(3, (6, 2))
    assert (battle.asks, battle.question.dice.count) == ("B: save 1 hit on 5+", 1)


def test_s23_or_keeps_the_worse_for_every_roll():
    battle = fighting(hits={"B": 3}, broken_all_rolls=True).roll(4, (6, 2), (6, 5), (6, 1), (5, 5), (6, 1))
    assert (battle.logged("hits-taken", "unit", "hits"), battle.asked) == ([("B", 1)], ("roll-fall-back", "blue"))


def test_s24_later_hits_of_the_same_clash_are_tested_until_the_first_failure():
    battle = fighting(hits={"B": 2}).roll(6, 2, (1, 1, 1, 1))
    assert battle.roll(5).asks == "B, broken, needs 5+ to survive"
    assert (battle.roll(4).row("B"), battle.rules_state.hits["B"], "resolve" in battle.logged("roll", "question")) == (
        "removed",
        5,
        False,
    )
    assert "B is removed. Lift it" in battle.warnings
    assert (battle.lift("B").warnings, battle.events[-1].text) == ("", "B has been lifted off the table.")
