"""Games on disk: each is its set-up, a state for every step, and a log."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter

from pi_app.session.snapshot import LogEntry
from pi_app.storage.campaign import CampaignStore, add_campaign_events
from pi_app.storage.database import Database
from pi_app.tables.source import TableSource
from rules.campaign.records import CampaignEvent
from rules.play.engine.events import Event
from rules.play.engine.game import Game
from rules.play.engine.replay import ReplayFrame
from rules.play.engine.saving import dump_event, dump_state, load_event, load_state
from rules.play.engine.state import GameState
from rules.table.errors import TablesightError

_NEXT_OPENED = "(SELECT coalesce(max(opened), 0) + 1 FROM games)"


@dataclass(frozen=True)
class Setup:
    """With no `seed`, the app's dice come from the system's secure source. The app plays the `automatic` sides."""

    source: TableSource
    seed: int | None = None
    automatic: tuple[str, ...] = ()


@dataclass(frozen=True)
class Saved:
    """One step of a game. Undo goes back to the state of step `undo_to`."""

    game: int
    step: int
    state: GameState[Any]
    undo_to: int | None = None


@dataclass(frozen=True)
class Listed:
    """`standing` is the result, or how far the game has got."""

    id: int
    started: str
    title: str
    standing: str
    finished: bool


_SETUP, _STILL = TypeAdapter(Setup), TypeAdapter(ReplayFrame)


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database, self.deeds = database, CampaignStore(database)

    def begin(
        self,
        setup: Setup,
        origin: str,
        title: str,
        state: GameState[Any],
        events: Sequence[Event],
        replacing: int | None = None,
    ) -> Saved:
        """`origin` identifies the table file that the server was started with."""
        started = datetime.now(UTC).isoformat(timespec="seconds")
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM games WHERE id = ?", (replacing,))
            (game,) = sql.execute(
                f"INSERT INTO games VALUES (NULL, {_NEXT_OPENED}, ?, ?, ?, ?, '', 0) RETURNING id",
                (started, _SETUP.dump_json(setup).decode(), origin, title),
            ).fetchone()
            _add(sql, saved := Saved(game, 0, state), events)
        return saved

    def add(
        self,
        saved: Saved,
        events: Sequence[Event],
        standing: str,
        undoing_after: int | None = None,
        setup: Setup | None = None,
        deeds: Sequence[CampaignEvent] = (),
        still: ReplayFrame | None = None,
    ) -> None:
        """The state, its events and any new `setup` or `deeds` are stored together or not at all."""
        with self._database.transaction() as sql:
            if setup:
                sql.execute("UPDATE games SET setup = ? WHERE id = ?", (_SETUP.dump_json(setup).decode(), saved.game))
            add_campaign_events(sql, deeds, saved.game, saved.step)
            if undoing_after is not None:
                sql.execute("UPDATE deeds SET undone = 1 WHERE game = ? AND step > ?", (saved.game, undoing_after))
                sql.execute("UPDATE events SET undone = 1 WHERE game = ? AND step > ?", (saved.game, undoing_after))
            _add(sql, saved, events, still)
            if saved.undo_to != saved.step - 1:
                # A step that said nothing, and that no undo leads to, is of no more use.
                sql.execute(
                    "DELETE FROM steps WHERE game = ? AND step = ? AND still IS NULL", (saved.game, saved.step - 1)
                )
            sql.execute(
                "UPDATE games SET standing = ?, finished = ? WHERE id = ?",
                (standing, bool(saved.state.outcome), saved.game),
            )

    def reopen(self, game: int, origin: str) -> None:
        with self._database.transaction() as sql:
            sql.execute(f"UPDATE games SET opened = {_NEXT_OPENED}, origin = ? WHERE id = ?", (origin, game))

    def last_opened(self, origin: str | None) -> int | None:
        with self._database.transaction() as sql:
            query = "SELECT id FROM games WHERE origin = coalesce(?, origin) ORDER BY opened DESC LIMIT 1"
            return next((game for (game,) in sql.execute(query, (origin,))), None)

    def delete(self, game: int) -> None:
        with self._reading(game) as sql:
            sql.execute("DELETE FROM games WHERE id = ?", (game,))

    def stills(self, game: int) -> dict[int, ReplayFrame]:
        """By step, for each that has events."""
        with self._reading(game) as sql:
            rows = sql.execute("SELECT step, still FROM steps WHERE game = ? AND still NOT NULL", (game,)).fetchall()
        return {step: _STILL.validate_json(zlib.decompress(still)) for step, still in rows}

    def listed(self) -> list[Listed]:
        with self._database.transaction() as sql:
            return [
                Listed(game, started, title, standing, bool(finished))
                for game, started, title, standing, finished in sql.execute(
                    "SELECT id, started, title, standing, finished FROM games ORDER BY id DESC"
                )
            ]

    def setup(self, game: int) -> Setup:
        with self._reading(game) as sql:
            return _SETUP.validate_json(sql.execute("SELECT setup FROM games WHERE id = ?", (game,)).fetchone()[0])

    def load(self, game: int, rules: Game[Any], step: int | None = None) -> Saved:
        """The last step, unless another is named."""
        with self._reading(game) as sql:
            query = "SELECT step, undo_to, state FROM steps WHERE game = ? AND step <= ? ORDER BY step DESC LIMIT 1"
            number, undo_to, state = sql.execute(query, (game, 2**62 if step is None else step)).fetchall()[0]
            return Saved(game, number, load_state(rules, zlib.decompress(state).decode()), undo_to)

    def log(self, game: int, last: int = -1) -> tuple[LogEntry, ...]:
        with self._reading(game) as sql:
            rows = sql.execute(
                "SELECT step, event, undone FROM events WHERE game = ? ORDER BY id DESC LIMIT ?", (game, last)
            )
            return tuple(LogEntry(step, load_event(event), bool(undone)) for step, event, undone in rows)[::-1]

    @contextmanager
    def _reading(self, game: int) -> Iterator[sqlite3.Connection]:
        with self._database.transaction() as sql:
            if not 0 < game < 2**63 or not sql.execute("SELECT 1 FROM games WHERE id = ?", (game,)).fetchone():
                raise TablesightError(f"There is no game {game}.")
            try:
                yield sql
            except (ValueError, LookupError, TypeError, zlib.error):
                raise self._database.damaged(f"game {game} in this file") from None


def _add(sql: sqlite3.Connection, saved: Saved, events: Sequence[Event], still: ReplayFrame | None = None) -> None:
    picture = still and zlib.compress(_STILL.dump_json(still))
    state = zlib.compress(dump_state(saved.state).encode(), 3)
    sql.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", (saved.game, saved.step, saved.undo_to, state, picture))
    rows = [(saved.game, saved.step, dump_event(event)) for event in events]
    sql.executemany("INSERT INTO events (game, step, event) VALUES (?, ?, ?)", rows)
