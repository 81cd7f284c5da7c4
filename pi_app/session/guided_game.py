"""The table for a guided first game: this one, with three small units a side."""

from pi_app.tables.forms import WAS, edited, form_of
from pi_app.tables.source import TableSource
from rules.play.layout import suggested_objectives

GAME = "simple"
# Strangers are asked nothing that needs a tape or the rulebook.
OPTIONS = {"guided": True, "close_calls": "favour", "flank": "declared", "exposed": "declared"}
_UNITS = _OBJECTIVES = 3


def guided_table(source: TableSource) -> TableSource:
    """This table, cut down. Without two armies it gets the ready-made ones, and with too few markers fixed ones."""
    table, form = source.table(), form_of(source, GAME)
    if len(table.sides) < 2:
        armies = TableSource.example(GAME)
        units, entries = armies.table().units, [entry | {WAS: None} for entry in form_of(armies)["units"]]
    else:
        units, entries = table.units, form["units"]
    form["units"] = []
    for side in list(dict.fromkeys(unit.side for unit in units))[:2]:
        own = [(unit, entry) for unit, entry in zip(units, entries, strict=True) if unit.side == side]
        own.sort(key=lambda each: (any(model.tag is None for model in each[0].models), len(each[0].models)))
        form["units"] += [entry for _, entry in own[:_UNITS]]
    if len(form["objectives"]) < _OBJECTIVES:
        spots = zip(("Left", "Middle", "Right"), suggested_objectives(table.size, _OBJECTIVES), strict=True)
        form["objectives"] = [{"name": name, "at": [f"{x:.2f}in", f"{y:.2f}in"]} for name, (x, y) in spots]
    form["objectives"] = form["objectives"][:_OBJECTIVES]
    form["zones"] = [entry for entry, zone in zip(form["zones"], table.zones, strict=True) if zone.use == "casualties"]
    return edited(source, form)
