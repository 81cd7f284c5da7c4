"""Reading a stored game's steps for its replay. They stay plain JSON values, since a long game has thousands."""

import zlib
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import from_json

from pi_app.storage.database import Database
from rules.play.engine.migrations import Stored, migrated_event

_FRAMES = "SELECT step, still FROM steps WHERE game = ? AND still NOT NULL"
_EVENTS = "SELECT step, event FROM events WHERE game = ? AND NOT undone ORDER BY id"


class PlainStep(NamedTuple):
    """A step's `Event`s and its `ReplayFrame`. Steps with equal frames may share one."""

    number: int
    events: list[Stored]
    frame: Stored


class ReplayStore:
    """The steps of the games in the database."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def steps(self, game: int) -> list[PlainStep]:
        """The steps that logged anything, and were not undone."""
        # The rows are read first, so that a game in play waits as little as it can for the database.
        with self._database.transaction() as sql:
            frames, events = dict(sql.execute(_FRAMES, (game,))), sql.execute(_EVENTS, (game,)).fetchall()
        # A frame is often the same as the last, as after most rolls.
        unpacked = lru_cache(maxsize=1)(lambda packed: from_json(zlib.decompress(packed)))
        steps: list[PlainStep] = []
        try:
            for step, text in events:
                if step not in frames or (event := migrated_event(from_json(text)))["kind"] == "undo":
                    continue
                if steps and steps[-1].number == step:
                    steps[-1].events.append(event)
                else:
                    steps.append(PlainStep(step, [event], unpacked(frames[step])))
        except (ValueError, LookupError, TypeError, zlib.error):
            raise self._database.damaged(f"game {game} in this file") from None
        return steps
