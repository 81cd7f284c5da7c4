"""Giving a piece another tag, as when one is lost."""

from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.table.description import Objective, Prop
from rules.table.errors import TablesightError
from rules.table.words import quoted


def retagged(source: TableSource, piece: str, tag: int) -> TableSource:
    table, form = source.table(), form_of(source)
    if not (found := table.pieces.get(piece)) or (isinstance(found, Objective) and found.at):
        raise TablesightError(f"The table has no piece {quoted(piece)} that can carry a tag.")
    if isinstance(found, Objective):
        form["objectives"][table.objectives.index(found)]["tag"] = tag
    elif isinstance(found, Prop):
        raise TablesightError("Terrain gets its tag in the set-up wizard, and a pointer in the table file.")
    else:
        unit = table.unit_of[piece]
        entry, number = form["units"][table.units.index(unit)], [model.id for model in unit.models].index(piece)
        listed = [str(each).strip() for each in entry.get("tags", ())]
        if number < len(listed):
            entry["tags"][number] = tag
            own = [model for model in entry.get("models", ()) if str(model["tag"]).strip() == listed[number]]
        else:
            own = [[m for m in entry["models"] if str(m["tag"]).strip() not in listed][number - len(listed)]]
        for model in own:
            model["tag"] = tag
        if not any("mount" in each for each in (entry, *own)):
            entry["mount"] = "topper"
    return edited(source, form)
