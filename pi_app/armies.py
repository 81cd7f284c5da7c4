"""Armies: lists of units that are kept apart from any table."""

from collections.abc import Iterator
from dataclasses import replace

from pi_app.storage.files import Shelf
from pi_app.table_edits import WAS, edited, form_of
from pi_app.tables import TableSource
from rules.table.errors import TablesightError
from rules.table.words import capital
from web.report import Json

# An army's file is a table file with only a game and units. This stands in for the rest.
_ANY_TABLE = '\n[table]\nsize = "6x4ft"\ndictionary = "DICT_4X4_1000"\n'


def armies_for(game: str, shelf: Shelf) -> Iterator[Json]:
    """Each with its units as a form has them, or else with its `trouble`."""
    example = form_of(TableSource.example(game))["units"]
    for side in dict.fromkeys(unit["side"] for unit in example):
        yield {"label": f"Ready-made {capital(side)}", "units": [u | {WAS: None} for u in example if u["side"] == side]}
    for name, path in shelf.files().items():
        try:
            source = TableSource.read(path)
            units = form_of(replace(source, text=source.text + _ANY_TABLE), game)["units"]
            yield {"label": name, "units": [unit | {WAS: None} for unit in units], "saved": True}
        except TablesightError as error:
            yield {"label": name, "trouble": str(error), "saved": True}


def save_army(shelf: Shelf, name: str, game: str, units: list[Json]) -> None:
    if not units:
        raise TablesightError("An army needs at least one unit.")
    blank = TableSource(f'version = 1\ngame = "free"\n{_ANY_TABLE}', name)
    shelf.put(name, edited(blank, {"game": game, "units": units}).text.replace(_ANY_TABLE, ""))
