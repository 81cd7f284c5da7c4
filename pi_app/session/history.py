"""Looking back on stored games."""

from collections.abc import Callable
from dataclasses import asdict

from pi_app.session.command_queue import CommandQueue
from pi_app.session.game_session import GameSession
from pi_app.storage.games import GameStore
from rules.play.overrides.corrections import RefusedError
from web.reports.record import Record
from web.views.table_report import Json


class GameHistory:
    def __init__(self, store: GameStore, queue: CommandQueue, reopen: Callable[[int], None]) -> None:
        self._store, self._queue, self._reopen = store, queue, reopen

    def listed(self) -> list[Json]:
        open_now = self._queue.latest().game_id
        return [asdict(game) | {"open": game.id == open_now} for game in self._store.listed()]

    def record(self, game: int) -> Record:
        table, log = self._store.setup(game).source.table(), self._store.log(game)
        listed = next(each for each in self._store.listed() if each.id == game)
        return Record(game, listed.title, listed.started, listed.standing, table, log, self._store.stills(game))

    def reopen(self, game: int) -> None:
        self._reopen(game)

    def delete(self, game: int) -> None:
        def unless_open(session: GameSession) -> GameSession:
            if session.saved.game == game:
                raise RefusedError("That game is on the table. Start or reopen another first.")
            self._store.delete(game)
            return session

        self._queue.seat(unless_open)
