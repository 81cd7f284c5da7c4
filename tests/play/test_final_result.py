"""A result is final, and agrees with the score."""

from contextlib import closing
from dataclasses import replace

import pytest

from pi_app.session.game_session import GameSession
from pi_app.session.history import record_of
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore, Setup
from pi_app.tables.source import TableSource
from rules.play.engine.commands import Pick, RollFreely, SetCounter
from rules.play.engine.replay import replay_frame
from rules.table.description import Mission
from rules.table.positions import Place, standing_at
from tests.games.ancients import tables as ancients
from tests.games.crossover import tables as crossover
from tests.games.simple import tables as simple
from tests.support.battles import Battle
from tests.support.tables import Layout


def shown_score(battle):
    return replay_frame(battle.game, battle.view, "").score


def result(battle):
    return battle.state.outcome.reason, shown_score(battle)


def won_by_blue():
    layout = simple.duel().objective("Well", 24, 32).objective("Mill", 6, 6)
    return simple.moving(layout).play_out()


def free_play(**mission):
    layout = Layout(mission=Mission(**mission)).objective("Well", 10, 10).objective("Mill", 30, 30)
    return Battle(layout.unit("A", "red", (12, 10)).unit("B", "blue", (30, 32)), "free").pick("first:red")


def test_a_unit_moved_into_a_ring_after_the_end_changes_nothing():
    battle = won_by_blue().move("A", (6, 8)).tell(RollFreely(1))
    assert battle.holders == ["blue", "red"]
    assert result(battle) == ("Blue wins, with 1 objective to 0.", {"red": 0, "blue": 1})


def test_a_result_that_was_stored_without_a_score_takes_it_from_the_stored_places():
    battle = won_by_blue()
    battle.state = replace(battle.state, outcome=replace(battle.state.outcome, score={}))
    assert shown_score(battle.move("A", (6, 8))) == {"red": 0, "blue": 1}


def test_a_casualty_marked_after_the_end_leaves_the_score_as_it_ended():
    battle = ancients.moving(ancients.field(), turns=1).play_out(face=1).set("removed:A", 1)
    assert result(battle) == ("A draw, with 0 units eliminated each.", {"red": 0, "blue": 0})


def test_a_counter_changed_after_the_end_says_that_the_result_stands():
    battle = ancients.moving(ancients.field(), turns=1).play_out(face=1).set("removed:B", 1)
    assert [event.text for event in battle.events[-2:]] == [
        "B, eliminated: yes.",
        "The game is over, so its result stands. Undo goes back into it.",
    ]


def test_points_added_after_the_end_decide_free_play_again():
    battle = free_play().set("points:red", 43).set("points:blue", 29).pick("finish", "unscored")
    assert result(battle) == ("Red wins on points, 43 to 29.", {"red": 43, "blue": 29})
    assert result(battle.set("points:blue", 49)) == ("Blue wins on points, 49 to 43.", {"red": 43, "blue": 49})
    assert battle.logged("game-ended", "winner") == ["red", "blue"]
    assert "result-stands" not in [event.type for event in battle.events]


def test_the_crossovers_victory_points_are_its_score_and_decide_it_again_after_the_end():
    battle = crossover.turn_of("red", crossover.apart(40).objective("Gate", 20, 8))
    assert shown_score(battle.set("victory:blue", 2)) == {"red": 0, "blue": 2}
    assert result(battle.play_out()) == ("Blue wins, with 2 victory points to 0.", {"red": 0, "blue": 2})
    assert result(battle.set("victory:red", 3)) == ("Red wins, with 3 victory points to 2.", {"red": 3, "blue": 2})
    battle.lift("A").set("victory:red", 0).set("victory:blue", 0)
    assert result(battle) == ("Red wins, with 1 objective to 0.", {"red": 1, "blue": 0})


def test_ending_the_game_is_asked_again_and_going_on_is_the_default():
    battle = free_play().pick("finish")
    assert (battle.state.outcome, battle.choice("score").detail) == (None, "As the table stands, Red gains 1 point.")
    assert battle.pick(battle.question.legal[0].key).asked == ("take-turn", "red")


@pytest.mark.parametrize(
    ("mission", "endings"),
    [
        ({}, {"score": [1, 0], "unscored": [0, 0]}),
        ({"scored": "round"}, {"score": [1, 1], "unscored": [0, 0]}),
        ({"scored": "game"}, {"score": [1, 1]}),
        ({"from_round": 2}, {"unscored": [0, 0]}),
    ],
)
def test_the_players_say_whether_the_last_turn_scores(mission, endings):
    keys = [choice.key for choice in free_play(**mission).pick("finish").question.choices[1:]]
    assert {key: [*free_play(**mission).pick("finish", key).state.outcome.score.values()] for key in keys} == endings


def test_the_replay_keeps_the_table_as_it_ended(tmp_path):
    with closing(Database(tmp_path)) as database:
        session = GameSession.begin(store := GameStore(database), Setup(TableSource.example("free")), {}, "")
        places = session.match.game.lay_out(session.match.table)
        for key in ("first:red", "finish", "unscored"):
            session.apply(Pick(key), standing_at(places))
        cleared = standing_at({piece: Place(1, 1) for piece in places})
        session.apply(SetCounter("points:blue", 2), cleared)
        session.apply(RollFreely(1), cleared)
        ended, revised, rolled = (step.frame for step in record_of(store, session.saved.game).steps[-3:])
    assert (rolled.places, rolled.objectives) == (ended.places, ended.objectives)
    assert [frame.score["blue"] for frame in (ended, revised, rolled)] == [0, 2, 2]
