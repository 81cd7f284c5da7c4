"""Armies: lists of units that are kept apart from any table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Required, TypedDict

import tomlkit
from pydantic import BaseModel

from pi_app.storage.files import TomlFolder
from pi_app.tables.forms import WAS, Form, edited, form_of
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.engine.game import Entry
from rules.table.errors import TablesightError, without_folders
from rules.table.words import capital

# An army's file is a table file with only a game and units. This stands in for the rest.
_ANY_TABLE = '\n[table]\nsize = "6x4ft"\ndictionary = "DICT_4X4_1000"\n'


class Army(BaseModel):
    """An army to save, with its units and lists as a form has them. It may `replace` another of that name."""

    name: str
    game: str
    units: list[Form]
    lists: dict[str, list[Form]] = {}
    replace: bool = True


class ArmyChoice(TypedDict, total=False):
    """An army that New game offers. It has `units`, or the `rolls` that a die chooses from, or some `trouble`."""

    label: Required[str]
    units: Sequence[Entry]
    lists: dict[str, list[Form]]
    rolls: Sequence[Sequence[Entry]]
    trouble: str
    saved: bool


def armies_for(game: str, folder: TomlFolder) -> Iterator[ArmyChoice]:
    """The ready-made, the rolled and the saved armies, fitted to this game."""
    example = form_of(TableSource.example(game))
    for side in dict.fromkeys(unit["side"] for unit in example["units"]):
        yield _choice(f"Ready-made {capital(side)}", example, side)
    for label, rolls in GAMES[game].rolled_armies().items():
        yield ArmyChoice(label=f"{label}: roll for them", rolls=rolls)
        for face, units in enumerate(rolls, 1):
            yield ArmyChoice(label=f"{label}, for a roll of {face}", units=units)
    for name, path in folder.files().items():
        try:
            yield _choice(name, form_of(read_army(path), game)) | {"saved": True}
        except TablesightError as error:
            yield ArmyChoice(label=name, trouble=without_folders(error), saved=True)


def _choice(label: str, form: Form, side: str | None = None) -> ArmyChoice:
    """An army out of a form. It brings the lists whose entries have names, since its units may refer to them."""
    named = [each.name for each in GAMES[form["game"]].lists if each.fields[0].name == "name"]
    return ArmyChoice(
        label=label,
        units=[unit | {WAS: None} for unit in form["units"] if side in (None, unit["side"])],
        lists={name: [entry | {WAS: None} for entry in form[name]] for name in named},
    )


def save_army(folder: TomlFolder, army: Army) -> None:
    if not army.units:
        raise TablesightError("An army needs at least one unit.")
    blank = TableSource(f'version = 1\ngame = "free"\n{_ANY_TABLE}', army.name)
    source = edited(blank, {**army.lists, "game": army.game, "units": army.units})
    folder.put(army.name, army_text(source), army.replace)


def read_army(path: Path) -> TableSource:
    """An army's file, made up into a whole table file."""
    source = TableSource.read(path)
    return replace(source, text=source.text + _ANY_TABLE)


def army_text(source: TableSource) -> str:
    """The text to store for an army that was made up into a whole table file."""
    document = tomlkit.parse(source.text)
    del document["table"]
    return tomlkit.dumps(document)
