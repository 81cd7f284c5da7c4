"""The shape of everything that a game stores, and the snapshot of it that a test compares.

After a change to that shape, and to its migration, run from the project's folder: python -m scripts.state_schema
"""

import json
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from rules.games.registry import GAMES
from rules.play.engine.events import Event
from rules.play.engine.migrations import LAST_RELEASED, VERSION
from rules.play.engine.replay import ReplayFrame
from rules.play.engine.state import GameState, Task

SNAPSHOT = Path(__file__).parent.parent / "tests" / "fixtures" / f"state-schema-{VERSION}.json"


def shape(kind: Any) -> Any:
    """A type as JSON would hold it. Class names are left out, because they are not stored."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if isinstance(kind, TypeVar):
        return "the game's rules state"
    if kind is Task:
        return "a tag and its task"
    if is_dataclass(origin):
        hints = get_type_hints(origin)
        return {field.name: shape(hints[field.name]) for field in fields(origin)}
    if origin is Literal:
        return " | ".join(sorted(map(repr, arguments)))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return " | ".join(sorted(repr(member.value) for member in kind))
    if kind is Ellipsis:
        return "..."
    if not arguments:
        return kind.__name__
    parts = [shape(argument) for argument in arguments]
    name = origin.__name__
    if origin in (Union, UnionType):
        name, parts = "either", sorted(parts, key=lambda part: json.dumps(part, sort_keys=True))
    return f"{name}[{', '.join(parts)}]" if all(isinstance(part, str) for part in parts) else {name: parts}


def schema() -> dict[str, Any]:
    games = {
        name: {
            "rules_state": shape(game.rules_state),
            "tasks": {tag: shape(task) for tag, task in game.task_by_tag.items()},
        }
        for name, game in GAMES.items()
    }
    return {"state": shape(GameState), "event": shape(Event), "replay_frame": shape(ReplayFrame), "games": games}


def refuse_if_released() -> None:
    if VERSION <= LAST_RELEASED:
        raise SystemExit(f"Version {VERSION} is released. Add a migration in rules/play/engine/migrations.py first.")


def main() -> None:
    refuse_if_released()
    SNAPSHOT.write_text(json.dumps(schema(), indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
