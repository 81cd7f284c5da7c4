"""The replay's quick path through plain JSON, against the typed record that reports are made from."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from pi_app.session.game_session import GameSession
from pi_app.session.history import record_of
from pi_app.storage.database import FILE_NAME, Database, StorageError
from pi_app.storage.games import GameStore
from pi_app.storage.replays import ReplayStore
from rules.play.automatic.player import answer
from rules.play.engine.commands import PlaceByHand, RollFreely
from rules.table.positions import standing_at
from web.encoding import json_text
from web.reports.replay import replay_json
from web.views.citations import Citations
from web.views.layout import layout_view
from web.views.log import log_lines


def plain(value):
    return json.loads(json_text(value))


@pytest.fixture
def database(tmp_path):
    """A game begun in version 1, with an undo, its end, and a piece moved after that."""
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "games-1.sqlite3", tmp_path / FILE_NAME)
    with closing(Database(tmp_path)) as database:
        session = GameSession.resume(GameStore(database), 1)
        session.undo(seen := standing_at(session.state.places))
        while not session.state.outcome:
            session.apply(answer(session.state.question), seen)
        session.apply(PlaceByHand(next(iter(session.match.table.unit_of)), (1, 1)), seen)
        session.apply(RollFreely(2), seen)
        yield database


def test_a_replay_shows_each_step_as_the_record_has_it(database):
    store = GameStore(database)
    replay, record, places = (
        json.loads(replay_json(store, ReplayStore(GameStore(database)), 1)),
        record_of(store, 1),
        {},
    )
    assert replay["layout"] == plain(layout_view(record.table))
    for frame, step in zip(replay["frames"], record.steps, strict=True):
        assert all(places.get(piece) != at for piece, at in frame["places"].items())
        places = {piece: at for piece, at in (places | frame["places"]).items() if at}
        stage = step.frame.stage if step.events[0].kind == "stage" else step.frame.began
        log = [Citations(record.table).event(line) for line in log_lines(step.entries)]
        expected = plain(step.frame) | {"stage": stage, "log": plain(log)}
        assert frame | {"places": places} == expected
    assert [frame["places"] for frame in replay["frames"][-2:]] == [{}, {}]


def test_an_old_games_rule_numbers_move_from_its_text_to_its_rules(database):
    store = GameStore(database)
    assert any("see them (S10). In cover (S13)" in entry.event.text for entry in store.log(1))
    frames = json.loads(replay_json(store, ReplayStore(store), 1))["frames"]
    log = [line for frame in frames for line in frame["log"]]
    assert not [line["text"] for line in log if "(S" in line["text"]]
    assert {"S10", "S13"} <= {*next(line for line in log if "see them. In cover" in line["text"])["rules"]}


def test_a_damaged_frame_is_named_as_damage(database):
    with database.transaction() as sql:
        sql.execute("UPDATE steps SET still = x'00' WHERE still NOT NULL")
    with pytest.raises(StorageError, match="game 1 in this file is damaged"):
        replay_json(GameStore(database), ReplayStore(GameStore(database)), 1)
