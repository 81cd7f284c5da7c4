"""Setting up a new game, and looking back on old ones."""

from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from pydantic_core import to_jsonable_python

from pi_app.referee import Referee
from pi_app.sitting import Sitting
from pi_app.storage.games import GameStore, Setup
from pi_app.table_edits import WAS, edited, form_of
from pi_app.tables import TableSource
from rules.games.registry import GAMES
from rules.play.match import options_of
from rules.table.errors import TablesightError
from rules.table.fields import Field, Value
from rules.table.words import capital, quoted, tidy
from web.report import Json
from web.routes.setup import NewGame
from web.screens import entry_view


class Lobby:
    """`origin` identifies the table `file` that the server was started with. `lay_table` hears of each game opened."""

    def __init__(
        self, store: GameStore, referee: Referee, file: Path | None, origin: str, lay_table: Callable[[Sitting], None]
    ) -> None:
        self._store, self._referee, self._file = store, referee, file
        self._origin, self._lay_table = origin, lay_table

    def choices(self) -> Json:
        situation = self._referee.latest()
        game, tables = situation.match.game, {"now": "The table as it is now"}
        if self._file:
            tables["file"] = f"The file {self._file.name}"
        return {
            "games": [
                {
                    "name": each.name,
                    "title": each.title,
                    "summary": each.summary,
                    "has_rules": bool(each.tasks),
                    "profile": to_jsonable_python(each.profile),
                    "options": to_jsonable_python(options_of(each)),
                }
                for each in GAMES.values()
            ],
            "tables": tables | {"example": "The game's ready-made table"},
            "now": {
                "game": game.name,
                "options": {
                    field.name: _typed(field, situation.play.options[field.name]) for field in options_of(game)
                },
                "ready_made": self._source("now", game.name).folder == Path(),
            },
        }

    def form(self, table: str, game: str) -> Json:
        example = form_of(self._source("example", game))
        armies = [
            {
                "label": f"Ready-made {capital(side)}",
                "units": [unit | {WAS: None} for unit in example["units"] if unit["side"] == side],
            }
            for side in dict.fromkeys(unit["side"] for unit in example["units"])
        ]
        return {"form": form_of(self._source(table, game), game), "armies": armies}

    def begin(self, new: NewGame) -> None:
        source = self._source(new.table, new.game)
        source = edited(source, (form_of(source, new.game) if new.form is None else new.form) | {"game": new.game})
        sides, automatic = source.table().sides, tuple(tidy(side).lower() for side in new.automatic)
        if GAMES[new.game].tasks and len(sides) != 2:
            raise TablesightError(f"{GAMES[new.game].title} needs two sides, each with a name and at least one unit.")
        if stranger := next((side for side in automatic if side not in sides), None):
            raise TablesightError(f"No side is called {quoted(stranger)}.")
        self._seat(lambda: Sitting.begin(self._store, Setup(source, new.seed, automatic), new.options, self._origin))

    def play_again(self) -> None:
        situation = self._referee.latest()
        setup = replace(self._store.setup(situation.game_id), seed=None)
        options = {f.name: _typed(f, situation.play.options[f.name]) for f in options_of(situation.match.game)}
        self._seat(lambda: Sitting.begin(self._store, setup, options, self._origin))

    def listed(self) -> list[Json]:
        open_now = self._referee.latest().game_id
        return [asdict(game) | {"open": game.id == open_now} for game in self._store.listed()]

    def log(self, game: int) -> list[Json]:
        return [entry_view(entry) for entry in self._store.log(game)]

    def reopen(self, game: int) -> None:
        def resume() -> Sitting:
            sitting = Sitting.resume(self._store, game)
            self._store.reopen(game, self._origin)
            return sitting

        self._seat(resume)

    def _seat(self, open_game: Callable[[], Sitting]) -> None:
        def open_and_lay() -> Sitting:
            self._lay_table(sitting := open_game())
            return sitting

        self._referee.seat(open_and_lay)

    def _source(self, table: str, game: str) -> TableSource:
        if game not in GAMES:
            raise TablesightError(f"There is no game {quoted(game)}.")
        if table == "now":
            return self._store.setup(self._referee.latest().game_id).source
        if table == "file" and self._file:
            return TableSource.read(self._file)
        if table == "example":
            return TableSource.example(game)
        raise TablesightError(f"There is no table {quoted(table)}.")


def _typed(field: Field, value: Value) -> Value:
    """A value as a player would type it."""
    return value if field.kind != "length" else "" if value is None else f"{value:g}in"
