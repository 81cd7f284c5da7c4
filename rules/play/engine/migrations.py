"""Migrations: bringing a game's stored state up from any released version to today's.

They work on plain JSON and import no task or state class, so that those can change.
"""

import re
from collections.abc import Callable
from typing import Any

Stored = dict[str, Any]


def _to_version_2(_game: str, state: Stored) -> None:
    """Tasks go by their tags, where version 1 had the names of their classes. Two keys have plainer names."""
    state["overrides"] = state.pop("word")
    for holder in (state, *state["checkpoints"]):
        holder["rules_state"] = holder.pop("books")
        holder["stack"] = [[re.sub(r"(?<=.)([A-Z])", r"-\1", name).lower(), task] for name, task in holder["stack"]]


# Each brings a state up one version, in place. A released one is never edited.
_MIGRATIONS: tuple[Callable[[str, Stored], None], ...] = (_to_version_2,)
VERSION = len(_MIGRATIONS) + 1


def migrated(game: str, state: Stored) -> Stored:
    """The state of this game at today's version. It raises `ValueError` for a version that is not known."""
    if state["version"] not in range(1, VERSION + 1):
        raise ValueError(f"version {state['version']} is not known")
    for migrate in _MIGRATIONS[state["version"] - 1 :]:
        migrate(game, state)
    return state
