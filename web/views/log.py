"""A game's log, and the list of past games, as the pages get them."""

from collections.abc import Iterable
from dataclasses import dataclass

from pi_app.storage.games import GameSummary, LogEntry
from rules.play.engine.events import Event


@dataclass(frozen=True, kw_only=True)
class LogLine(Event):
    """An event, with its place in the log."""

    step: int
    undone: bool


@dataclass(frozen=True)
class LogView:
    """A game's whole log."""

    log: list[LogLine]


@dataclass(frozen=True)
class PastGame:
    """A stored game. `standing` is its result, or how far it has got."""

    id: int
    started: str
    title: str
    standing: str
    finished: bool
    open: bool


@dataclass(frozen=True)
class PastGames:
    """The list of stored games."""

    games: list[PastGame]


def log_lines(entries: Iterable[LogEntry]) -> list[LogLine]:
    return [LogLine(**vars(entry.event), step=entry.step, undone=entry.undone) for entry in entries]


def past_games(games: Iterable[GameSummary], open_game: int) -> PastGames:
    return PastGames([PastGame(g.id, g.started, g.title, g.progress, g.finished, g.id == open_game) for g in games])
