"""Setting up a new game, changing the table under an open one, and reopening an old one."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic_core import to_jsonable_python

from pi_app.session import guided_game
from pi_app.session.command_queue import CommandQueue
from pi_app.session.game_session import GameSession
from pi_app.storage.folder import DataFolder
from pi_app.storage.games import GameStore, Setup
from pi_app.tables.armies import armies_for, save_army
from pi_app.tables.forms import edited, form_of, with_ground_of
from pi_app.tables.retagging import retagged
from pi_app.tables.source import TableSource
from pi_app.tables.station_table import StationTable, origin_of
from rules.games.registry import GAMES
from rules.play.engine.match import options_of
from rules.table.errors import TablesightError
from rules.table.words import quoted, tidy
from web.routes.new_game import Army, NewGame
from web.views.table_report import Json

_LAYOUT = "layout:"


class GameSetup:
    """`origin` identifies the table that the server stands on. In the demo, `lay_table` hears of each game opened."""

    def __init__(
        self,
        store: GameStore,
        queue: CommandQueue,
        own: StationTable,
        data: DataFolder,
        origin: str,
        lay_table: Callable[[GameSession], None] | None,
    ) -> None:
        self._store, self._queue, self._own, self._data = store, queue, own, data
        self._origin, self._lay_table = origin, lay_table

    def choices(self) -> Json:
        game, tables = self._queue.latest().match.game, {"now": "The table as it is now"}
        if self._own.exists:
            tables["file"] = f"As it was set up ({self._own.path.name})"
        tables |= {_LAYOUT + name: name for name in self._data.tables.files()}
        return {
            "games": [
                {
                    "name": each.name,
                    "title": each.title,
                    "summary": each.summary,
                    "has_rules": each.has_rules,
                    "profile": to_jsonable_python(each.profile),
                    "lists": to_jsonable_python(each.lists),
                    "options": to_jsonable_python(options_of(each)),
                }
                for each in GAMES.values()
            ],
            "tables": tables | {"example": "The game's ready-made table"},
            "now": {"game": game.name, "options": self._options(), "ready_made": self.setup().source.folder == Path()},
        }

    def form(self, table: str, game: str) -> Json:
        return {"form": form_of(self._source(table, game), game), "armies": list(armies_for(game, self._data.armies))}

    def muster(self, new: NewGame) -> Json:
        table = self._drafted(new).table()
        return {side: GAMES[new.game].muster(table, side) for side in table.sides}

    def tags_for(self, new: NewGame) -> bytes:
        from vision.printing.packs import table_pack

        return table_pack(self._drafted(new).table(), ("models", "spares", "guide"))

    def _drafted(self, new: NewGame) -> TableSource:
        source = self._source(new.table, new.game)
        return edited(source, (form_of(source, new.game) if new.form is None else new.form) | {"game": new.game})

    def save_army(self, army: Army) -> None:
        save_army(self._data.armies, army.name, army.game, army.units, army.lists)

    def begin(self, new: NewGame) -> None:
        source = self._drafted(new)
        sides, automatic = source.table().sides, tuple(tidy(side).lower() for side in new.automatic)
        if GAMES[new.game].has_rules and len(sides) != 2:
            raise TablesightError(f"{GAMES[new.game].title} needs two sides, each with a name and at least one unit.")
        if stranger := next((side for side in automatic if side not in sides), None):
            raise TablesightError(f"No side is called {quoted(stranger)}.")
        self.seat(
            lambda _: GameSession.begin(self._store, Setup(source, new.seed, automatic), new.options, self._origin)
        )

    def play_again(self) -> None:
        """A game in which nothing has happened is not kept."""
        setup, options = replace(self.setup(), seed=None), self._options()
        self.seat(
            lambda last: GameSession.begin(
                self._store, setup, options, self._origin, None if last.is_touched else last.saved.game
            )
        )

    def begin_guided(self) -> None:
        setup = Setup(guided_game.guided_table(self.setup().source))
        self.seat(lambda _: GameSession.begin(self._store, setup, guided_game.OPTIONS, self._origin))

    def retag(self, piece: str, tag: int) -> None:
        """The station's table file learns of it too, if it has the same piece."""
        was = self._queue.latest().match.table.pieces.get(piece)
        said = f"{was.name if was else piece} now carries tag {tag}."
        self.seat(lambda session: session.revised(retagged(session.setup.source, piece, tag), said))
        with suppress(TablesightError), self._own.lock:
            if (
                not self._lay_table
                and self._own.exists
                and (source := self._own.read()).table().pieces.get(piece) == was
            ):
                self._own.write(source := retagged(source, piece, tag))
                self._origin = origin_of(source)
                self._store.reopen(self._queue.latest().game_id, self._origin)

    def follow_file(self, before: TableSource, after: TableSource) -> None:
        """A game under way takes on a change to the ground or the camera. Any other change begins a new game."""
        old, new = before.table(), after.table()
        self._origin = origin_of(after)

        def follow(session: GameSession) -> GameSession:
            if not session.is_touched:
                return GameSession.begin(self._store, Setup(after), {}, self._origin, replacing=session.saved.game)
            if (old.units, old.objectives, old.game) != (new.units, new.objectives, new.game):
                return GameSession.begin(self._store, Setup(after), {}, self._origin)
            if old != new:
                session = session.revised(
                    with_ground_of(after, session.setup.source), "The table's set-up has changed."
                )
            self._store.reopen(session.saved.game, self._origin)
            return session

        self._queue.seat(follow)

    def reopen(self, game: int) -> None:
        def resume(_: GameSession) -> GameSession:
            session = GameSession.resume(self._store, game)
            self._store.reopen(game, self._origin)
            return session

        self.seat(resume)

    def seat(self, open_game: Callable[[GameSession], GameSession]) -> None:
        def open_and_lay(last: GameSession) -> GameSession:
            session = open_game(last)
            if self._lay_table:
                self._lay_table(session)
            return session

        self._queue.seat(open_and_lay)

    def setup(self) -> Setup:
        return self._store.setup(self._queue.latest().game_id)

    def _options(self) -> Json:
        """Those for another game like the open one, as a player would type them."""
        game, state = (snapshot := self._queue.latest()).match.game, snapshot.state
        options = {**state.options, **game.sequel(state)}
        return {field.name: field.typed(options.get(field.name, field.default)) for field in options_of(game)}

    def _source(self, table: str, game: str) -> TableSource:
        if game not in GAMES:
            raise TablesightError(f"There is no game {quoted(game)}.")
        if table == "now":
            return self.setup().source
        if table == "file":
            return self._own.read()
        if table == "example":
            return TableSource.example(game)
        if path := self._data.tables.files().get(table.removeprefix(_LAYOUT)):
            return TableSource.read(path)
        raise TablesightError(f"There is no table {quoted(table)}.")
