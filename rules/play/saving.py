"""A game's state and events as JSON, and back."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from rules.play.events import Event
from rules.play.game import Game
from rules.play.migrations import VERSION, migrated
from rules.play.state import Books, Checkpoint, Play, Task

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _plain(value: object) -> Any:
    return _adapter(type(value)).dump_python(value, mode="json")


def dump_play(play: Play[Any]) -> str:
    """Books and tasks are the game's own types, so they are written by their own classes, and each task under its tag."""

    def work(holder: Play[Any] | Checkpoint[Any]) -> dict[str, Any]:
        return {"books": _plain(holder.books), "stack": [[t.tag, _plain(t)] for t in holder.stack]}

    checkpoints = [_plain(replace(each, books=None, stack=())) | work(each) for each in play.checkpoints]
    rest = _plain(replace(play, books=None, stack=(), checkpoints=()))
    return json.dumps({"version": VERSION, **rest, **work(play), "checkpoints": checkpoints})


def load_play(game: Game[Books], text: str) -> Play[Books]:
    """It raises `ValueError` or `LookupError` if the text is not a state of this game."""
    stored = migrated(game.name, json.loads(text))
    tasks: dict[str, type[Task]] = {task.tag: task for task in game.tasks}

    def read(kind: type[Any], fields: dict[str, Any]) -> Any:
        stack = tuple(_adapter(tasks[tag]).validate_python(task) for tag, task in fields["stack"])
        books = _adapter(game.books).validate_python(fields["books"])
        return replace(
            _adapter(kind).validate_python(fields | {"stack": (), "checkpoints": ()}), books=books, stack=stack
        )

    play: Play[Books] = read(Play, stored)
    return replace(play, checkpoints=tuple(read(Checkpoint, each) for each in stored["checkpoints"]))


def dump_event(event: Event) -> str:
    return json.dumps(_plain(event))


def load_event(text: str) -> Event:
    event: Event = _adapter(Event).validate_json(text)
    return event
