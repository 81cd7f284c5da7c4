import pytest

from rules.games.simple.options import PROFILE, hit_limit, save, speed
from rules.games.simple.sequence import standard_table
from tests.games.simple.tables import duel, moving
from tests.support.battles import Battle
from tests.support.tables import Layout


@pytest.mark.parametrize(("y", "state"), [(11.25, "0 of 3 hits, locked"), (11.26, "0 of 3 hits")])
def test_s1_bases_a_quarter_inch_apart_are_in_contact(y, state):
    assert Battle(duel(b=[(24, y)])).row("A") == state


@pytest.mark.parametrize(("models", "standard"), [(30, ((48, 48), 3)), (31, ((72, 48), 5))])
def test_s2_the_larger_army_sets_the_table(models, standard):
    assert standard_table(duel(b=[(n + 1, 40) for n in range(models)]).table) == standard


def test_s2_zones_and_places_are_shown_and_another_set_up_draws_only_a_warning():
    battle = Battle(duel(a=[(24, 11.5)], b=[(24, 36.4)]))
    assert [mark.shape for mark in battle.question.marks] == ["zone"] * 2 + ["ring"] * 3
    assert "three or five objectives" in battle.warnings
    assert 'Not within 12" of their own edge: B (S2)' in battle.warnings
    assert battle.pick("start").asked == ("roll-off", "red")


def test_s3_profiles_and_their_defaults():
    fields = {field.name: field for field in PROFILE}

    def unit(**typed):
        profile = {name: fields[name].parse(value) for name, value in typed.items()}
        return Layout().unit("A", "red", (1, 1), **profile).units[0]

    assert (speed(unit()), save(unit()), hit_limit(unit())) == (6, 5, 3)
    assert [speed(unit(speed=word)) for word in ("Slow", "normal", '12"')] == [4, 6, 12]
    assert [save(unit(save=word)) for word in ("5+", "Well Armoured", "heaviest")] == [5, 4, 3]
    assert hit_limit(unit(hit_limit="vehicles")) == 5


def test_s4_the_higher_roll_goes_first_and_ties_are_rolled_again():
    assert Battle(duel()).pick("start").roll(3, 3, 2, 5).asked == ("movement", "blue")


def test_s4_the_winner_may_choose():
    battle = Battle(duel(), first_turn="winner_chooses").pick("start").roll(2, 5)
    assert battle.question.side == "blue"
    assert battle.pick("second").asked == ("movement", "red")


@pytest.mark.parametrize(("turns", "pairs"), [("four_each", 4), ("four_total", 2)])
def test_s5_players_alternate_for_four_turns(turns, pairs):
    battle = moving(duel(), turns=turns).play_out()
    assert [event.side for event in battle.events if event.kind == "stage"] == ["red", "blue"] * pairs


def test_s5_a_turn_is_movement_shooting_and_close_combat():
    battle = moving(duel(b=[(24, 15)]))
    assert battle.pick("done").asked == ("choose-shooter", "red")
    assert battle.pick("done").asked == ("assaults", "red")
    assert battle.move("A", (24, 14)).pick("done").asked == ("roll-clash", "red")


@pytest.mark.parametrize(("y", "holder"), [(17.5, "red"), (17.49, None)])
def test_s6_any_base_within_six_inches_of_the_centre_counts(y, holder):
    assert Battle(duel(a=[(24, y), (2, 2), (4, 2)], b=[(40, 40)]).objective("O", 24, 24)).holders == [holder]


def test_s6_a_unit_counts_once_for_each_objective_and_nothing_is_remembered():
    battle = Battle(duel(a=[(24, 20), (26, 20)], b=[(28, 29)]).objective("O", 24, 24).objective("P", 24, 16))
    assert battle.holders == [None, "red"]
    assert battle.move("B", (40, 40)).holders == ["red", "red"]
    assert battle.move("A", (2, 2), (4, 2)).holders == [None, None]


def test_s6_options():
    layout = duel(a=[(24, 20), (2, 2)], b=[(40, 40)]).objective("O", 24, 24)
    assert Battle(layout, objective_reach="majority").holders == [None]
    assert Battle(layout).set("hits:A", 3).holders == ["red"]
    assert Battle(layout, broken_score=False).set("hits:A", 3).holders == [None]


def test_s7_objectives_counted_2_1_and_1_1_and_0_1_are_a_draw():
    layout = Layout().objective("O", 8, 24).objective("P", 24, 24).objective("Q", 40, 24)
    for n, x in enumerate((6, 10, 24)):
        layout.unit(f"Red {n}", "red", (x, 20))
    for n, x in enumerate((8, 24, 40)):
        layout.unit(f"Blue {n}", "blue", (x, 28))
    battle = moving(layout).play_out()
    assert (battle.state.outcome.winner, battle.state.outcome.reason) == (None, "A draw, with 1 objective each.")
    assert "O is held by Red: Red 2, Blue 1." in battle.log


def test_s7_a_side_left_alone_plays_on_and_must_still_take_an_objective():
    battle = moving(duel().objective("O", 24, 21)).set("removed:B", 1).pick("done")
    assert "Turn 1 of 4: Blue has no units left" in battle.log
    assert battle.move("A", (24, 16)).play_out().state.outcome.reason == "Red wins, with 1 objective to 0."


def test_s7_a_wipeout_may_win_at_once():
    assert moving(duel(), wipeout_wins=True).set("removed:B", 1).state.outcome.winner == "red"


def test_s7_a_model_that_the_camera_has_lost_is_asked_about_before_scoring():
    battle = moving(duel().unit("C", "red", (5, 5)).objective("O", 5, 8)).lift("C")
    assert "cannot find C #1" in battle.play_until("account-for-lost").question.detail
