import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pi_app.sitting import Sitting
from pi_app.storage.database import FILE_NAME, Database, StorageError
from pi_app.storage.games import GameStore, Setup
from pi_app.tables import TableSource
from rules.play.automatic import answer
from rules.play.commands import RollFreely
from rules.table.positions import Position, State
from tests.support.server import run

FIXTURES = Path(__file__).parent.parent / "fixtures"


def as_it_was(sitting):
    return {piece: Position(State.SEEN, place) for piece, place in sitting.play.places.items()}


def test_a_version_1_game_opens_in_the_middle_of_its_clash_undoes_and_plays_to_its_end(tmp_path):
    shutil.copy(FIXTURES / "games-1.sqlite3", tmp_path / FILE_NAME)
    with closing(Database(tmp_path)) as database:
        sitting = Sitting.resume(GameStore(database), 1)
        assert " saves against " in sitting.play.question.prompt
        sitting.undo(seen := as_it_was(sitting))
        assert " fights back " in sitting.play.question.prompt
        while not sitting.play.outcome:
            sitting.obey(answer(sitting.play.question), seen)
        assert sitting.log[-1].event.kind == "end"


def test_a_full_disk_refuses_the_step_and_keeps_the_game(tmp_path):
    with closing(Database(tmp_path)) as database:
        sitting = Sitting.begin(store := GameStore(database), Setup(TableSource.example("free")), {}, "")
        with database.transaction() as sql:
            sql.execute("PRAGMA max_page_count = 1")  # SQLite makes that the size it has now
        with pytest.raises(StorageError, match="disk is full"):
            for _ in range(99):
                before = sitting.saved
                sitting.obey(RollFreely(200), {})
        assert sitting.saved == before == store.load(1, sitting.match.game)
        with database.transaction() as sql:
            sql.execute("PRAGMA max_page_count = 1000")
        sitting.obey(RollFreely(1), {})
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
def test_a_damaged_file_gets_a_message_and_is_left_as_it_is(tmp_path, harm, cause):
    harm(path := Path(shutil.copy(FIXTURES / "games-1.sqlite3", tmp_path / FILE_NAME)))
    before = path.read_bytes()
    done = run("serve", "--camera", "usb:63", "--data", tmp_path, "--host", "127.0.0.1", "--port", 0)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    assert path.read_bytes() == before
