"""Armies: lists of units that are kept apart from any table."""

from collections.abc import Iterator
from dataclasses import replace

from pi_app.storage.files import Shelf
from pi_app.tables.forms import WAS, edited, form_of
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.table.errors import TablesightError
from rules.table.words import capital
from web.views.table_report import Json

# An army's file is a table file with only a game and units. This stands in for the rest.
_ANY_TABLE = '\n[table]\nsize = "6x4ft"\ndictionary = "DICT_4X4_1000"\n'


def armies_for(game: str, shelf: Shelf) -> Iterator[Json]:
    """Each with its units as a form has them, or with the `rolls` that a die chooses from, or with its `trouble`."""
    example = form_of(TableSource.example(game))
    for side in dict.fromkeys(unit["side"] for unit in example["units"]):
        yield {"label": f"Ready-made {capital(side)}", **_army(example, side)}
    for label, rolls in GAMES[game].rolled_armies().items():
        yield {"label": f"{label}: roll for them", "rolls": rolls}
        yield from ({"label": f"{label}, for a roll of {face}", "units": units} for face, units in enumerate(rolls, 1))
    for name, path in shelf.files().items():
        try:
            source = TableSource.read(path)
            yield {"label": name, "saved": True, **_army(form_of(replace(source, text=source.text + _ANY_TABLE), game))}
        except TablesightError as error:
            yield {"label": name, "trouble": str(error), "saved": True}


def _army(form: Json, side: str | None = None) -> Json:
    """It brings the lists whose entries have names, such as weapons, since its units may refer to them."""
    named = [each.name for each in GAMES[form["game"]].lists if each.fields[0].name == "name"]
    return {
        "units": [unit | {WAS: None} for unit in form["units"] if side in (None, unit["side"])],
        "lists": {name: [entry | {WAS: None} for entry in form[name]] for name in named},
    }


def save_army(shelf: Shelf, name: str, game: str, units: list[Json], lists: Json) -> None:
    if not units:
        raise TablesightError("An army needs at least one unit.")
    blank = TableSource(f'version = 1\ngame = "free"\n{_ANY_TABLE}', name)
    shelf.put(name, edited(blank, {**lists, "game": game, "units": units}).text.replace(_ANY_TABLE, ""))
