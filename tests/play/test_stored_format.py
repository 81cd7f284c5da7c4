"""What is stored does not depend on class names, and cannot change unnoticed."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import dataclass, make_dataclass
from pathlib import Path

import pytest

from pi_app.session.game_session import GameSession
from pi_app.storage.database import FILE_NAME, Database
from pi_app.storage.games import GameStore
from rules.play.display.questions import Question
from rules.play.engine.game import Game
from rules.play.engine.match import Match
from rules.play.engine.migrations import VERSION, NewerVersionError
from rules.play.engine.saving import dump_state, load_state
from rules.play.engine.state import Task
from scripts.state_schema import SNAPSHOT, schema, shape
from tests.support.tables import Layout


def test_the_stored_schema_is_that_of_its_snapshot():
    remedy = "Migrate older saves in rules/play/engine/migrations.py, then run: python -m scripts.state_schema"
    assert schema() == json.loads(SNAPSHOT.read_text()), remedy


def test_the_schema_minds_fields_and_types_but_not_class_names():
    shot = shape(make_dataclass("Shot", [("hits", tuple[int, ...])]))
    assert shape(make_dataclass("Volley", [("hits", tuple[int, ...])])) == shot
    assert shape(make_dataclass("Shot", [("wounds", tuple[int, ...])])) != shot
    assert shape(make_dataclass("Shot", [("hits", tuple[str, ...])])) != shot


@dataclass(frozen=True)
class Nothing:
    pass


def task_in(module, tag, base=Task):
    fields = {"__module__": module, "run": lambda self, step: Question("pick", "Well?")}
    return dataclass(frozen=True)(type("Ask", (base,), fields, tag=tag))


def match_in(module, first_task):
    """A game in this module, whose only work is this task."""
    members = {
        "__module__": module,
        "name": "tiny",
        "rules_state": Nothing,
        "begin": lambda self, table, options: (Nothing(), (first_task(),)),
        "control": lambda self, view: (),
    }
    return Match(type("Tiny", (Game,), members)(), Layout().table)


def test_a_subclass_of_a_task_is_stored_under_its_own_tag():
    match = match_in("family.game", task_in("family.more", "child", task_in("family.tasks", "parent")))
    state, _ = match.start({})
    assert json.loads(dump_state(state))["stack"] == [["child", {}]]
    assert load_state(match.game, dump_state(state)) == state


def test_a_task_must_state_its_tag():
    with pytest.raises(TypeError, match="tag"):
        type("Untagged", (task_in("untagged.tasks", "parent"),), {})


def test_two_tasks_of_a_game_cannot_share_a_tag():
    twins = task_in("twins.shooting", "roll"), task_in("twins.fighting", "roll")
    with pytest.raises(TypeError, match='both tagged "roll"'):
        match_in("twins.game", twins[0]).start({})


@pytest.mark.parametrize(("module", "tag"), [("elsewhere.tasks", "ask"), ("strays.tasks", None)])
def test_a_task_that_could_not_be_loaded_again_is_refused_at_once(module, tag):
    with pytest.raises(TypeError, match="cannot be stored"):
        match_in("strays.game", task_in(module, tag)).start({})


@pytest.mark.parametrize("read", [GameSession.resume, GameStore.log])
def test_a_game_from_a_later_release_is_not_called_damaged(tmp_path, read):
    path = shutil.copy(Path(__file__).parent.parent / "fixtures" / "games-2.sqlite3", tmp_path / FILE_NAME)
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("UPDATE steps SET state = ?", (zlib.compress(json.dumps({"version": VERSION + 1}).encode()),))
        sql.execute("UPDATE events SET event = json_set(event, '$.kind', 'unheard-of')")
    with closing(Database(tmp_path)) as database, pytest.raises(NewerVersionError) as refusal:
        read(GameStore(database), 1)
    assert "game 1 was made by a newer Tablesight" in str(refusal.value)
