import pytest

from tests.games.simple.tables import duel, moving
from tests.support.battles import Battle
from tests.support.tables import block


def vanish(battle, name):
    battle.vanished = {f"model:{name}:1": battle.layout.places[f"model:{name}:1"]}
    return battle.lift(name)


def beside_a_wood(objective=(10, 20)):
    return duel(block("wood", 8, 12, 14, 18)).unit("C", "red", (11, 10)).objective("O", *objective)


@pytest.mark.parametrize(("answer", "winner"), [("under", "red"), ("gone", None)])
def test_a_model_that_vanished_beside_a_wood_is_asked_about_before_it_decides_the_score(answer, winner):
    battle = vanish(moving(beside_a_wood((10, 17))), "C").play_until("account-for-lost")
    assert battle.asks == "Is C #1 under wood?"
    assert battle.pick(answer).state.outcome.winner == winner


def test_nothing_is_asked_if_it_could_not_count():
    battle = vanish(moving(beside_a_wood((40, 20))), "C").play_out()
    assert "players say" not in battle.log


def test_in_free_play_it_puts_the_holder_in_doubt():
    battle = vanish(Battle(beside_a_wood(), "free"), "C")
    assert [(each.held_by, each.in_doubt) for each in battle.game.control(battle.view)] == [(None, True)]


def test_one_answer_does_for_a_whole_unit_that_was_lifted():
    layout = duel(block("wood", 8, 12, 14, 18)).unit("C", "red", (9, 10), (11, 10), (13, 10)).objective("O", 10, 17)
    battle = moving(layout)
    battle.vanished = dict(layout.places)
    battle.lift("C").play_until("account-for-lost").pick("all-gone")
    assert (battle.state.outcome.winner, battle.log.count("is off the table")) == (None, 3)
