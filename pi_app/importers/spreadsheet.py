"""An army as a spreadsheet: a row for each kind of model, and below them any of the game's lists."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import PurePath

from pi_app.importers.roster import ModelGroup, Roster, RosterUnit, named
from pi_app.tables.forms import Form
from rules.games.registry import GAMES
from rules.table.bases import parse_base
from rules.table.errors import TablesightError
from rules.table.fields import Field, Listing, parse_count
from rules.table.lengths import parse_length
from rules.table.words import one_of, plain, quoted

_OWN = ("unit", "model", "models", "base", "height", "mount", "points")
_ALSO = {
    "name": "unit",
    "unitname": "unit",
    "count": "models",
    "number": "models",
    "qty": "models",
    "pts": "points",
    "oc": "control",
    "objectivecontrol": "control",
    "bravery": "leadership",
}
_LARGEST = 1_000_000


def _named_lists(game: str) -> list[Listing]:
    return [listing for listing in GAMES[game].lists if listing.fields[0].name == "name"]


def template(game: str) -> str:
    profile = [field for field in GAMES[game].profile if field.name != "points"]
    rows: list[list[object]] = [
        [*_OWN, *(f.name for f in profile)],
        ["Spearmen", "Spearman", 1, "25mm", "30mm", "topper", 10, *(f.typed(f.default) for f in profile)],
    ]
    for listing in _named_lists(game):
        rows += [
            [],
            [listing.one, *(f.name for f in listing.fields[1:])],
            [f"My {listing.one}", *(f.typed(f.default) for f in listing.fields[1:])],
        ]
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def _key(cell: str) -> str:
    return _ALSO.get(plain(cell), plain(cell))


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """The rows from the header down, by whichever separator gives a header with a Unit column."""
    if len(text) > _LARGEST:
        raise TablesightError("it is over the limit of 1 MB for a spreadsheet.")
    for separator in ",;\t|":
        try:
            rows = [
                (n, [cell.strip() for cell in row])
                for n, row in enumerate(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1)
            ]
        except csv.Error as error:
            raise TablesightError(f"it cannot be read as CSV ({error}).") from None
        for at, (_, row) in enumerate(rows):
            if "unit" in map(_key, row) and len(list(filter(None, row))) > 1:
                return [(n, row) for n, row in rows[at:] if any(cell.strip("`-:") for cell in row)]
    raise TablesightError('no row is a header with a "Unit" column. Start from the template on the New game page.')


def read_spreadsheet(name: str, text: str, game: str | None) -> Roster:
    (_, header), *rows = _rows(text)
    game = game or max(
        GAMES, key=lambda each: len({plain(f.name) for f in GAMES[each].profile} - {"points"} & set(map(_key, header)))
    )
    roster, listing = Roster(named(PurePath(name).stem), game, 0, []), None
    fields: Sequence[Field] = [field for field in GAMES[game].profile if field.name != "points"]
    keys = _columns(roster, header, [*_OWN, *(field.name for field in fields)])
    for number, row in rows:
        first = next(cell for cell in row if cell)
        heads = [each for each in _named_lists(game) if plain(first) in (each.one, each.name)]
        if heads and {plain(field.name) for field in heads[0].fields} & set(map(plain, row)):
            listing, fields = heads[0], heads[0].fields
            keys = _columns(roster, ["" if cell == first else cell for cell in row], [field.name for field in fields])
            keys[row.index(first)] = "name"
            continue
        try:
            if any(row[len(keys) :]):
                raise ValueError("it has more cells than the header. Put quotes round any cell with a comma in it.")
            cells = {key: cell for key, cell in zip(keys, row, strict=False) if key and cell}
            values = {
                f.name: cells[f.name] if f.kind == "length" and [f.parse(cells[f.name])] else f.parse(cells[f.name])
                for f in fields
                if f.name in cells
            }
            if listing:
                roster.lists.setdefault(listing.name, []).append(values)
            elif plain(cells.get("unit", "")) not in ("total", "totals") and list(map(_key, row)) != list(
                map(_key, header)
            ):
                _add(roster, cells, values)
        except ValueError as error:
            raise TablesightError(f"row {number}: {error}") from None
    roster.points = sum(squad.points for squad in roster.squads)
    return roster


def _columns(roster: Roster, header: list[str], known: list[str]) -> list[str | None]:
    keys: list[str | None] = []
    for cell in header:
        try:
            keys.append(one_of(_key(cell), known, "column") if cell else None)
        except ValueError as error:
            keys.append(None)
            roster.to_check.append(f"A column is left out. {error}")
        if keys[-1] and keys.count(keys[-1]) > 1:
            raise TablesightError(f"two columns are headed {quoted(keys[-1])}. Remove one.")
    return keys


def _add(roster: Roster, cells: dict[str, str], profile: Form) -> None:
    """Add one row to the roster. A row with no unit's name is more models for the unit above."""
    if "unit" in cells:
        roster.squads.append(RosterUnit(named(cells["unit"]), []))
    elif not roster.squads:
        raise ValueError("it has no unit's name.")
    for key, parse in (("base", parse_base), ("height", parse_length), ("mount", str)):
        if key in cells:
            parse(cells[key])
            profile[key] = cells[key]
    if not (count := parse_count(_whole(cells.get("models", "1")))):
        raise ValueError("it has no models.")
    squad = roster.squads[-1]
    squad.kinds.append(ModelGroup(named(cells.get("model", squad.name)), count, profile))
    squad.points += _points(cells.get("points", "0"))


def _whole(text: str) -> str:
    return re.sub(r"[.,]0{1,2}$", "", text)


def _points(text: str) -> float:
    if not re.fullmatch(r"\d{1,6}([.,]\d{1,2})?", text):
        raise ValueError(
            f"{quoted(text)} is not a number of points. Write it like 1250 or 12.5, with no thousands mark."
        )
    return float(text.replace(",", "."))
