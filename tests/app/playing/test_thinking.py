"""Presses that come while the automatic player is thinking. Here its thought lasts until the test ends it."""

import threading
from contextlib import ExitStack, closing

import pytest

from pi_app.session import automatic_player
from pi_app.session.automatic_player import AutomaticPlayer
from pi_app.session.command_queue import CommandQueue
from pi_app.session.game_session import GameSession
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore, Setup
from pi_app.tables.source import TableSource
from rules.play.automatic.player import answer
from rules.play.engine.commands import Pick, RollFreely, Undo
from rules.table.errors import TablesightError
from rules.table.positions import Place, standing_at
from tests.support.server import wait_until
from vision.live import CameraSnapshot
from vision.tracker import Tracked


class StillCamera:
    """A camera over a table on which nothing moves."""

    def __init__(self, table, positions):
        self.snapshot = CameraSnapshot(table, "live", tracked=Tracked(positions))

    def watch_dice(self, on, symbols):
        pass

    def next(self, after):
        threading.Event().wait(0.02)
        return self.snapshot


class Thought:
    """One of the game's ways of thinking, which goes on until it may end. A second one comes to nothing."""

    def __init__(self, result):
        self.begun, self.may_end, self.has_ended = (threading.Event() for _ in range(3))
        self._result = result

    def __call__(self, _):
        if self.begun.is_set():
            raise TablesightError("Only the first thought is under test.")
        self.begun.set()
        self.may_end.wait(60)
        self.has_ended.set()
        return self._result


@pytest.fixture
def session(tmp_path):
    """A Card Skirmish game at the app's first move."""
    with closing(Database(tmp_path)) as database:
        setup = Setup(TableSource.example("skirmish"), seed=1, automatic=("blue",))
        session = GameSession.begin(store := GameStore(database), setup, {}, "")
        session.store, session.seen = store, standing_at(session.match.game.lay_out(session.match.table))
        session.observe(session.seen)
        while (question := session.state.question).type != "movement" or question.side != "blue":
            done = [choice for choice in question.legal if choice.key == "done"]
            session.apply(Pick("done") if done else answer(question), session.seen)
        yield session


@pytest.mark.parametrize("press", [RollFreely(2), Undo()], ids=["roll", "undo"])
@pytest.mark.parametrize(
    ("method", "result"), [("suggest_moves", {"model:Raider:1": Place(18, 27)}), ("suggest_choice", "done")]
)
def test_a_press_is_carried_out_in_mid_thought_and_that_thought_is_dropped(session, monkeypatch, press, method, result):
    monkeypatch.setattr(automatic_player, "_TO_THINK", 0)
    monkeypatch.setattr(automatic_player, "_TO_READ_DICE", 0)
    for each, nothing in (("suggest_moves", {}), ("suggest_choice", None)):
        monkeypatch.setattr(session.match.game, each, lambda _, nothing=nothing: nothing)
    monkeypatch.setattr(session.match.game, method, thought := Thought(result))
    queue, moved = CommandQueue(session.store, session, StillCamera(session.match.table, session.seen), ""), []
    player = AutomaticPlayer(queue, lambda _: None, moved.append)
    with ExitStack() as running:
        queue.start()
        running.callback(queue.stop)
        wait_until(lambda: queue.latest().camera_snapshot.health == "live")
        player.start()
        running.callback(player.stop)
        running.callback(thought.may_end.set)
        assert thought.begun.wait(60)
        before = queue.latest().token
        after = queue.send(press, before)
        assert after.token != before
        assert not thought.has_ended.is_set()
        thought.may_end.set()
        assert thought.has_ended.wait(60)
        player.stop()
        assert (moved, queue.latest().token) == ([], after.token)
