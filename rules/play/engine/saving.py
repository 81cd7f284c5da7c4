"""A game's state and events as JSON, and back."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from rules.play.engine.events import Event
from rules.play.engine.game import Game
from rules.play.engine.migrations import VERSION, migrated, migrated_event
from rules.play.engine.state import Checkpoint, GameState, RulesState

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _plain(value: object) -> Any:
    return _adapter(type(value)).dump_python(value, mode="json")


def dump_state(state: GameState[Any]) -> str:
    """A state as JSON. The game's own types are written by their own classes, and each task under its tag."""

    def own_types(holder: GameState[Any] | Checkpoint[Any]) -> dict[str, Any]:
        return {"rules_state": _plain(holder.rules_state), "stack": [[task.tag, _plain(task)] for task in holder.stack]}

    checkpoints = [_plain(replace(each, rules_state=None, stack=())) | own_types(each) for each in state.checkpoints]
    rest = _plain(replace(state, rules_state=None, stack=(), checkpoints=()))
    return json.dumps({"version": VERSION, **rest, **own_types(state), "checkpoints": checkpoints})


def load_state(game: Game[RulesState], text: str) -> GameState[RulesState]:
    """The state that a text of any released version holds.

    It raises `NewerVersionError` for a later one, and `ValueError` or `LookupError` if it is no state of this game.
    """
    stored = migrated(game.name, json.loads(text))

    def read(kind: type[Any], fields: dict[str, Any]) -> Any:
        stack = tuple(_adapter(game.task_by_tag[tag]).validate_python(task) for tag, task in fields["stack"])
        rules_state = _adapter(game.rules_state).validate_python(fields["rules_state"])
        return replace(
            _adapter(kind).validate_python(fields | {"stack": (), "checkpoints": ()}),
            rules_state=rules_state,
            stack=stack,
        )

    state: GameState[RulesState] = read(GameState, stored)
    return replace(state, checkpoints=tuple(read(Checkpoint, each) for each in stored["checkpoints"]))


def dump_event(event: Event) -> str:
    return json.dumps(_plain(event))


def load_event(text: str) -> Event:
    event: Event = _adapter(Event).validate_python(migrated_event(json.loads(text)))
    return event
