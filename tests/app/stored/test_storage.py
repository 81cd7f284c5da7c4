import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pi_app.session.game_session import GameSession
from pi_app.storage.database import FILE_NAME, Database, StorageError
from pi_app.storage.games import GameStore, Setup
from pi_app.tables.source import TableSource
from rules.play.automatic.player import answer
from rules.play.engine.commands import RollFreely
from rules.table.positions import Position, State
from tests.support.server import Server
from tests.support.stations import games, station_in

FIXTURES = Path(__file__).parents[2] / "fixtures"


def as_it_was(session):
    return {piece: Position(State.SEEN, place) for piece, place in session.state.places.items()}


def test_a_version_1_game_opens_in_the_middle_of_its_clash_undoes_and_plays_to_its_end(tmp_path):
    shutil.copy(FIXTURES / "games-1.sqlite3", tmp_path / FILE_NAME)
    with closing(Database(tmp_path)) as database:
        session = GameSession.resume(GameStore(database), 1)
        assert " saves against " in session.state.question.prompt
        session.undo(seen := as_it_was(session))
        assert " fights back " in session.state.question.prompt
        while not session.state.outcome:
            session.apply(answer(session.state.question), seen)
        assert session.log[-1].event.kind == "end"


@pytest.mark.slow
def test_a_version_1_demo_resumes_its_game_though_the_example_has_changed_and_another_demo_ran_between(tmp_path):
    shutil.copy(FIXTURES / "games-1.sqlite3", tmp_path / FILE_NAME)
    for game, is_open in [("free", False), ("simple", True)]:
        with Server("demo", "--game", game, "--pins", "none", "--data", tmp_path) as demo:
            assert games(demo)[1:] == [(1, is_open)]


def test_a_full_disk_refuses_the_step_and_keeps_the_game(tmp_path):
    with closing(Database(tmp_path)) as database:
        session = GameSession.begin(store := GameStore(database), Setup(TableSource.example("free")), {}, "")
        with database.transaction() as sql:
            sql.execute("PRAGMA max_page_count = 1")  # SQLite makes that the size it has now
        with pytest.raises(StorageError, match="disk is full"):
            for _ in range(99):
                before = session.saved
                session.apply(RollFreely(200), {})
        assert session.saved == before == store.load(1, session.match.game)
        with database.transaction() as sql:
            sql.execute("PRAGMA max_page_count = 1000")
        session.apply(RollFreely(1), {})
        assert store.log(1)[-1].step == before.step + 1


def change(path, statement):
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.execute(statement)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_bytes(b"Dear diary" * 500), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
        (lambda path: change(path, "UPDATE steps SET state = x'0102'"), "game 1 in this file is damaged"),
        (lambda path: change(path, "PRAGMA application_id = 7"), "is not Tablesight's"),
        (lambda path: change(path, "PRAGMA user_version = 99"), "a newer Tablesight"),
    ],
)
def test_a_damaged_file_gets_a_message_and_is_left_as_it_is(tmp_path, caplog, harm, cause):
    harm(path := Path(shutil.copy(FIXTURES / "games-1.sqlite3", tmp_path / FILE_NAME)))
    before = path.read_bytes()
    with station_in(tmp_path) as station:
        assert station.screen["damage"] and cause in caplog.text
    assert path.read_bytes() == before
