"""Games on disk: each is its set-up, a state for every step, and a log."""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter

from pi_app.storage.campaign import CampaignStore, add_campaign_events
from pi_app.storage.database import Database
from pi_app.tables.source import TableSource
from rules.campaign.records import CampaignEvent
from rules.play.engine.events import Event
from rules.play.engine.game import Game
from rules.play.engine.migrations import VERSION, NewerVersionError
from rules.play.engine.replay import ReplayFrame
from rules.play.engine.saving import dump_event, dump_state, load_event, load_state
from rules.play.engine.state import GameState
from rules.table.errors import TablesightError

_NEXT_OPENED = "(SELECT coalesce(max(opened), 0) + 1 FROM games)"
_UNREADABLE = (ValueError, LookupError, TypeError, zlib.error)
_SUMMARIES = "SELECT id, started, title, standing, finished FROM games"


@dataclass(frozen=True)
class Setup:
    """What a game was started with."""

    source: TableSource
    seed: int | None = None  # with none, the app's dice come from the system's secure source
    automatic: tuple[str, ...] = ()  # the sides that the app plays
    gentle: tuple[str, ...] = ()  # those of them that it plays gently


@dataclass(frozen=True)
class SavedStep:
    """One step of a game. Undo goes back to the state of step `undo_to`."""

    game: int
    step: int
    state: GameState[Any]
    undo_to: int | None = None


@dataclass(frozen=True)
class LogEntry:
    """An event in a game's log. Events of one `step` came of one command."""

    step: int
    event: Event
    undone: bool = False


@dataclass(frozen=True)
class GameSummary:
    """A line in the list of past games."""

    id: int
    started: str
    title: str
    progress: str  # the result, or how far the game has got
    finished: bool


_SETUP, _REPLAY_FRAME = TypeAdapter(Setup), TypeAdapter(ReplayFrame)


class GameStore:
    """The games in the database.

    A game's `origin` is the fingerprint of the table file that the server stood on when it was last open.
    """

    def __init__(self, database: Database) -> None:
        self._database, self.campaign = database, CampaignStore(database)

    def begin(
        self,
        setup: Setup,
        origin: str,
        title: str,
        state: GameState[Any],
        events: Sequence[Event],
        replacing: int | None = None,
    ) -> SavedStep:
        """Store a new game, and in the same transaction delete the one that it is `replacing`."""
        started = datetime.now(UTC).isoformat(timespec="seconds")
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM games WHERE id = ?", (replacing,))
            (game,) = sql.execute(
                f"INSERT INTO games VALUES (NULL, {_NEXT_OPENED}, ?, ?, ?, ?, '', 0) RETURNING id",
                (started, _SETUP.dump_json(setup).decode(), origin, title),
            ).fetchone()
            saved = SavedStep(game, 0, state)
            _insert_step(sql, saved, events, None)
        return saved

    def add(
        self,
        saved: SavedStep,
        events: Sequence[Event],
        progress: str,
        *,
        replay_frame: ReplayFrame | None = None,
        undoing_after: int | None = None,
        setup: Setup | None = None,
        campaign_events: Sequence[CampaignEvent] = (),
    ) -> None:
        """Store a step, with all that comes of it, together or not at all."""
        with self._database.transaction() as sql:
            if setup:
                sql.execute("UPDATE games SET setup = ? WHERE id = ?", (_SETUP.dump_json(setup).decode(), saved.game))
            add_campaign_events(sql, campaign_events, saved.game, saved.step)
            if undoing_after is not None:
                sql.execute("UPDATE deeds SET undone = 1 WHERE game = ? AND step > ?", (saved.game, undoing_after))
                sql.execute("UPDATE events SET undone = 1 WHERE game = ? AND step > ?", (saved.game, undoing_after))
            _insert_step(sql, saved, events, replay_frame)
            if saved.undo_to != saved.step - 1:
                # A step that said nothing, and that no undo leads to, is of no more use.
                sql.execute(
                    "DELETE FROM steps WHERE game = ? AND step = ? AND still IS NULL", (saved.game, saved.step - 1)
                )
            sql.execute(
                "UPDATE games SET standing = ?, finished = ? WHERE id = ?",
                (progress, bool(saved.state.outcome), saved.game),
            )

    def mark_opened(self, game: int, origin: str) -> None:
        """Make this the game that a server on that table file resumes."""
        with self._database.transaction() as sql:
            sql.execute(f"UPDATE games SET opened = {_NEXT_OPENED}, origin = ? WHERE id = ?", (origin, game))

    def last_opened(self, origins: Sequence[str] | None) -> int | None:
        """The game that was last open on any of these table files, or with `None` on any at all."""
        with self._database.transaction() as sql:
            games = sql.execute("SELECT id, origin FROM games ORDER BY opened DESC").fetchall()
        return next((game for game, origin in games if origins is None or origin in origins), None)

    def retitle(self, game: int, title: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("UPDATE games SET title = ? WHERE id = ?", (title, game))

    def delete(self, game: int) -> None:
        with self._existing(game) as sql:
            sql.execute("DELETE FROM games WHERE id = ?", (game,))

    def replay_frames(self, game: int) -> dict[int, ReplayFrame]:
        """The frame of each step that has events, by step."""
        with self._existing(game) as sql:
            rows = sql.execute("SELECT step, still FROM steps WHERE game = ? AND still NOT NULL", (game,)).fetchall()
        return {step: _REPLAY_FRAME.validate_json(zlib.decompress(frame)) for step, frame in rows}

    def summaries(self) -> list[GameSummary]:
        """Every game, the newest first."""
        with self._database.transaction() as sql:
            return [_summary(*row) for row in sql.execute(f"{_SUMMARIES} ORDER BY id DESC")]

    def summary(self, game: int) -> GameSummary:
        with self._existing(game) as sql:
            return _summary(*sql.execute(f"{_SUMMARIES} WHERE id = ?", (game,)).fetchone())

    def setup(self, game: int) -> Setup:
        with self._existing(game) as sql:
            return _SETUP.validate_json(sql.execute("SELECT setup FROM games WHERE id = ?", (game,)).fetchone()[0])

    def load(self, game: int, rules: Game[Any], step: int | None = None) -> SavedStep:
        """A game's last step, unless another is named."""
        with self._existing(game) as sql:
            query = "SELECT step, undo_to, state FROM steps WHERE game = ? AND step <= ? ORDER BY step DESC LIMIT 1"
            number, undo_to, state = sql.execute(query, (game, 2**62 if step is None else step)).fetchall()[0]
            return SavedStep(game, number, load_state(rules, zlib.decompress(state).decode()), undo_to)

    def log(self, game: int, last: int = -1) -> tuple[LogEntry, ...]:
        """A game's log in order, or only its `last` entries."""
        with self._existing(game) as sql:
            rows = sql.execute(
                "SELECT step, event, undone FROM events WHERE game = ? ORDER BY id DESC LIMIT ?", (game, last)
            )
            return tuple(LogEntry(step, load_event(event), bool(undone)) for step, event, undone in rows)[::-1]

    @contextmanager
    def _existing(self, game: int) -> Iterator[sqlite3.Connection]:
        """A transaction on a game that is there. What cannot be read is damage, unless a later release wrote it."""
        with self._database.transaction() as sql:
            if not 0 < game < 2**63 or not sql.execute("SELECT 1 FROM games WHERE id = ?", (game,)).fetchone():
                raise TablesightError(f"There is no game {game}.")
            try:
                yield sql
            except (NewerVersionError, *_UNREADABLE):
                if _is_from_newer_release(sql, game):
                    raise NewerVersionError(f"{self._database.path}: game {game}") from None
                raise self._database.damaged(f"game {game} in this file") from None


def _is_from_newer_release(sql: sqlite3.Connection, game: int) -> bool:
    last = sql.execute("SELECT state FROM steps WHERE game = ? ORDER BY step DESC LIMIT 1", (game,)).fetchone()
    with suppress(*_UNREADABLE):
        return bool(json.loads(zlib.decompress(last[0]))["version"] > VERSION)
    return False


def _summary(game: int, started: str, title: str, progress: str, finished: int) -> GameSummary:
    return GameSummary(game, started, title, progress, bool(finished))


def _insert_step(sql: sqlite3.Connection, saved: SavedStep, events: Sequence[Event], frame: ReplayFrame | None) -> None:
    packed_frame = zlib.compress(_REPLAY_FRAME.dump_json(frame)) if frame else None
    state = zlib.compress(dump_state(saved.state).encode(), 3)
    sql.execute(
        "INSERT INTO steps VALUES (?, ?, ?, ?, ?)", (saved.game, saved.step, saved.undo_to, state, packed_frame)
    )
    rows = [(saved.game, saved.step, dump_event(event)) for event in events]
    sql.executemany("INSERT INTO events (game, step, event) VALUES (?, ?, ?)", rows)
