"""Looking back on stored games."""

from collections.abc import Callable
from dataclasses import asdict

from pi_app.referee import Referee
from pi_app.sitting import Sitting
from pi_app.storage.games import GameStore
from rules.play.corrections import RefusedError
from web.report import Json
from web.reports.record import Record


class Archive:
    def __init__(self, store: GameStore, referee: Referee, reopen: Callable[[int], None]) -> None:
        self._store, self._referee, self._reopen = store, referee, reopen

    def listed(self) -> list[Json]:
        open_now = self._referee.latest().game_id
        return [asdict(game) | {"open": game.id == open_now} for game in self._store.listed()]

    def record(self, game: int) -> Record:
        table, log = self._store.setup(game).source.table(), self._store.log(game)
        listed = next(each for each in self._store.listed() if each.id == game)
        return Record(game, listed.title, listed.started, listed.standing, table, log, self._store.stills(game))

    def reopen(self, game: int) -> None:
        self._reopen(game)

    def delete(self, game: int) -> None:
        def unless_open(sitting: Sitting) -> Sitting:
            if sitting.saved.game == game:
                raise RefusedError("That game is on the table. Start or reopen another first.")
            self._store.delete(game)
            return sitting

        self._referee.seat(unless_open)
