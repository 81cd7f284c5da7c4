"""The automatic player outside the rules: its strength as it is asked for and stored, and its moves on camera."""

from contextlib import closing

import pytest

from pi_app.cli import autoplay
from pi_app.session.game_session import GameSession
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore, Setup
from pi_app.tables.source import TableSource
from rules.table.errors import TablesightError
from tests.support.players import logged, over_http, play, settle
from tests.support.server import Server


def test_the_strength_is_stored_with_the_game(tmp_path):
    setup = Setup(TableSource.example("simple"), automatic=("red", "blue"), gentle=("blue",))
    with closing(Database(tmp_path)) as database:
        game = GameSession.begin(store := GameStore(database), setup, {}, "").saved.game
        reopened = GameSession.resume(store, game)
        assert reopened.state.gentle == reopened.restarted(setup.source).state.gentle == ("blue",)


def test_autoplay_plays_another_game_when_a_side_is_gentle(capsys):
    def log(*gentle):
        autoplay.run("simple", 1, None, ["turns=four_total"], gentle, as_json=False)
        return capsys.readouterr().out

    assert log("Red") != log()
    with pytest.raises(TablesightError, match="No side is called"):
        log("green")


@pytest.mark.full
@pytest.mark.parametrize("game", ["crossover", "simple"])
def test_no_move_is_illegal_as_the_tracker_sees_it(game):
    with Server("demo", "--game", game) as demo:
        demo.ask("/api/games", {"game": game, "table": "example", "seed": 2})
        settle(demo)
        play(demo, over_http(demo))
        log = demo.ask(f"/api/games/{demo.game['id']}/log")["log"]
    assert len(logged(log, "unit-moved")) > 10
    assert not logged(log, "illegal-move")
