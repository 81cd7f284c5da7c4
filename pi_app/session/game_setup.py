"""Setting up a game: what the New game page offers, and starting what it sends back."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

import pydantic

from pi_app.rule_sets.copying import with_rule_set
from pi_app.rule_sets.files import RuleSetChoice, rule_set_choices, rule_set_text
from pi_app.session import guided_game
from pi_app.session.command_queue import CommandQueue
from pi_app.session.snapshot import AppSnapshot
from pi_app.session.table_file import follow_table_file
from pi_app.storage.folder import DataFolder
from pi_app.storage.games import Setup
from pi_app.tables.armies import Army, ArmyChoice, armies_for, save_army
from pi_app.tables.carrying_over import for_game, on_station, with_spare_units
from pi_app.tables.forms import Form, edited, form_of
from pi_app.tables.retagging import NewTag, retag_saved, retagged
from pi_app.tables.source import TableSource
from pi_app.tables.station_table import StationTable
from rules.games.registry import GAMES
from rules.play.engine.match import options_of
from rules.table.errors import TablesightError
from rules.table.fields import Field, Listing, Value
from rules.table.words import listed, quoted, tidy

_LAYOUT = "layout:"


class NewGame(pydantic.BaseModel):
    """A request for a game. `table` is one of the choices, and `form` is its form with the players' changes.

    `open_game` is the id of the game that the page saw open, so that a second tap starts no second game.
    The app plays the `automatic` sides, at full strength unless they are also `gentle`.
    Sides with `real_dice` type them in, and those with `camera_dice` have them read.
    A free game takes the `rule_set` of this key, or none if it is empty, whatever rules the `form` has.
    """

    game: str
    table: str = "now"
    form: Form | None = None
    options: dict[str, bool | int | str] = {}
    seed: Annotated[int, pydantic.Field(ge=0, lt=2**53)] | None = None
    automatic: list[str] = []
    gentle: list[str] = []
    real_dice: list[str] = []
    camera_dice: list[str] = []
    open_game: int | None = None
    rule_set: str | None = None


@dataclass(frozen=True)
class GameChoice:
    """A game that may be played, with all that its form needs."""

    name: str
    title: str
    summary: str
    has_rules: bool
    profile: tuple[Field, ...]
    lists: tuple[Listing, ...]
    options: tuple[Field, ...]


@dataclass(frozen=True)
class OpenGame:
    """The game that is open, which the page offers first."""

    game: str
    options: Mapping[str, Value]
    ready_made: bool
    id: int
    differs_from_set_up: bool


@dataclass(frozen=True)
class SetupChoices:
    """The games, and the labels of the tables that they may be played on."""

    games: list[GameChoice]
    tables: Mapping[str, str]
    now: OpenGame
    rule_sets: list[RuleSetChoice]


@dataclass(frozen=True)
class SetupForm:
    """A table's file as a form, and the armies that may replace its own."""

    form: Form
    armies: list[ArmyChoice]
    notice: str  # what is different about playing on this table at this station


class GameSetup:
    """Starts games, and replaces a lost tag in the open one. A demo's changes never reach the table file."""

    def __init__(self, queue: CommandQueue, station_table: StationTable, data: DataFolder) -> None:
        self._queue, self._station_table, self._data = queue, station_table, data

    def choices(self) -> SetupChoices:
        tables = {"now": "The table as it is now"}
        if self._station_table.exists:
            tables["file"] = f"As it was set up ({self._station_table.path.name})"
        tables |= {_LAYOUT + name: name for name in self._data.tables.files()}
        tables["example"] = "The game's ready-made table"
        games = [
            GameChoice(game.name, game.title, game.summary, game.has_rules, game.profile, game.lists, options_of(game))
            for game in GAMES.values()
        ]
        snapshot = self._queue.latest()
        source, game = snapshot.setup.source, snapshot.match.game.name
        now = OpenGame(game, self._next_options(), source.is_ready_made, snapshot.game_id, self._differs(snapshot))
        return SetupChoices(games, tables, now, list(rule_set_choices(self._data.rule_sets)))

    def form(self, table: str, game: str, rule_set: str | None = None) -> SetupForm:
        source, notice = self._source(table, game, rule_set), ""
        if (table_file := self._table_file()) and (size := source.table().size) != table_file.table().size:
            notice = (
                f'This table is {size[0]:.0f}×{size[1]:.0f}", which is not the size in Set-up. '
                "Move the anchors to its corners and edges."
            )
        return SetupForm(form_of(source, game), list(armies_for(game, self._data.armies)), notice)

    def army_summaries(self, new: NewGame) -> dict[str, str]:
        """What the game says of each side's army, such as its points."""
        table = self._drafted(new).table()
        return {side: GAMES[new.game].describe_army(table, side) for side in table.sides}

    def tags_pdf(self, new: NewGame) -> bytes:
        from vision.printing.packs import table_pack

        return table_pack(self._drafted(new).table(), ("models", "spares", "guide"))

    def save_army(self, army: Army) -> None:
        save_army(self._data.armies, army)

    def start(self, new: NewGame) -> None:
        source = self._drafted(new)
        sides, automatic = source.table().sides, tuple(tidy(side).lower() for side in new.automatic)
        if GAMES[new.game].has_rules and len(sides) > 2:
            raise TablesightError(
                f"{GAMES[new.game].title} needs two sides, and this table has "
                f"{listed(map(source.table().side_name, sides))}. Open a unit to choose the side that it fights for."
            )
        if GAMES[new.game].has_rules and len(sides) < 2:
            raise TablesightError(f"{GAMES[new.game].title} needs two sides, each with a name and at least one unit.")
        camera = tuple(tidy(side).lower() for side in new.camera_dice)
        real = (*(tidy(side).lower() for side in new.real_dice), *camera)
        if unknown := next((side for side in (*automatic, *real) if side not in sides), None):
            raise TablesightError(f"No side is called {quoted(unknown)}.")
        gentle = tuple(tidy(side).lower() for side in new.gentle)
        if stray := next((side for side in gentle if side not in automatic), None):
            raise TablesightError(f"The app cannot play {quoted(stray)} gently, since it does not play that side.")
        setup = Setup(source, new.seed, automatic, gentle, real, camera)
        self._queue.start_game(setup, new.options, open_game=new.open_game)

    def play_again(self, open_game: int | None = None, token: str | None = None) -> None:
        """Start another game like the open one, which is not kept if nothing has happened in it."""
        setup = replace(self._queue.latest().setup, seed=None)
        self._queue.start_game(setup, self._next_options(), keep_untouched=False, open_game=open_game, token=token)

    def start_guided(self, open_game: int | None = None, token: str | None = None) -> None:
        source = guided_game.guided_table(self._queue.latest().setup.source)
        self._queue.start_game(Setup(source), guided_game.OPTIONS, open_game=open_game, token=token)

    def retag(self, piece: str, tag: int) -> str:
        """Give a piece another tag, in the open game and wherever else it is kept, and say where that was."""
        snapshot = self._queue.latest()
        source, table = snapshot.setup.source, snapshot.match.table
        after = retagged(source, piece, tag)
        new_tag = NewTag(table, table.pieces[piece], tag)
        self._queue.revise_table(source, after, f"{new_tag.piece.name} now carries tag {tag}.")
        return " ".join([*self._retag_table_file(new_tag), *retag_saved(self._data, new_tag)])

    def _retag_table_file(self, new_tag: NewTag) -> Iterator[str]:
        if self._station_table.is_demo or not self._station_table.exists:
            return
        try:
            with self._station_table.lock:
                if not (changed := new_tag.given_in(self._station_table.read())):
                    return
                self._station_table.write(changed)
                follow_table_file(self._queue, self._station_table)
        except TablesightError:
            yield f"Set-up could not take tag {new_tag.tag}, and keeps the old one."
        else:
            yield "Set-up has the new tag too."

    def _next_options(self) -> dict[str, Value]:
        """The options for another game like the open one, as a player would type them."""
        snapshot = self._queue.latest()
        game = snapshot.match.game
        options = {**snapshot.state.options, **game.next_game_options(snapshot.state)}
        return {field.name: field.typed(options.get(field.name, field.default)) for field in options_of(game)}

    def _drafted(self, new: NewGame) -> TableSource:
        """The chosen table with the players' changes."""
        source = self._source(new.table, new.game, new.rule_set)
        form = form_of(source, new.game) if new.form is None else new.form
        if new.rule_set is not None and (form.get("rules") or {}) != form_of(source).get("rules", {}):
            # The form was read for other rules, so the rule set goes over it as it would over a table.
            drafted = edited(self._source(new.table, new.game, None), form | {"game": new.game})
            return self._with_rule_set(drafted, new.rule_set)
        return edited(source, form | {"game": new.game})

    def _with_rule_set(self, source: TableSource, key: str) -> TableSource:
        return with_rule_set(source, key and rule_set_text(self._data.rule_sets, key))

    def _table_file(self) -> TableSource | None:
        """The station's table file, if there is one that can be read."""
        with suppress(TablesightError):
            return self._station_table.read().checked() if self._station_table.exists else None
        return None

    def _differs(self, snapshot: AppSnapshot) -> bool:
        """Whether Set-up has other units, objectives or terrain than the open game."""
        if not (table_file := self._table_file()):
            return False
        own = snapshot.match.table
        try:
            theirs = with_spare_units(for_game(table_file, own.game)).table()
        except TablesightError:
            return True
        return (own.units, own.objectives, own.terrain) != (theirs.units, theirs.objectives, theirs.terrain)

    def _source(self, table: str, game: str, rule_set: str | None) -> TableSource:
        """One of the tables that are offered, with the station's camera and anchors, and any chosen rule set."""
        source, table_file = self._stored_source(table, game), self._table_file()
        if rule_set is not None:
            source = self._with_rule_set(for_game(source, game), rule_set)
        return on_station(table_file, source) if table_file else source

    def _stored_source(self, table: str, game: str) -> TableSource:
        if game not in GAMES:
            raise TablesightError(f"There is no game {quoted(game)}.")
        if table == "now":
            return self._queue.latest().setup.source
        if table == "file":
            return self._station_table.read()
        if table == "example":
            return self._station_table.example(game)
        if path := self._data.tables.files().get(table.removeprefix(_LAYOUT)):
            return TableSource.read(path)
        raise TablesightError(f"There is no table {quoted(table)}.")
