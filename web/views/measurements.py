"""What a player gets by tapping the map: a unit's distances and sight lines, or a ruler between two things."""

from collections.abc import Sequence
from dataclasses import replace

from rules.table.board import Board, Standing
from rules.table.description import Model
from rules.table.gaps import Edged, gap, rise, tape
from rules.table.positions import Place
from rules.table.screens import screens_between, views
from rules.table.sight import SightLine, sight_lines
from web.views.table_report import Json
from web.views.things import thing_called, unit_called, with_its_unit


def unit_view(board: Board, name: str) -> Json:
    ours = board.models(unit := unit_called(board, name))
    enemies = board.enemies(unit) if ours else ()
    rows = [
        {"name": enemy.name, **_ruler(board, ours, board.models(enemy)), **_sight(lines)}
        for enemy, lines in zip(enemies, views(board, ours, [board.models(enemy) for enemy in enemies]), strict=True)
    ]
    return {"name": name, "models": len(ours), "enemies": sorted(rows, key=lambda row: row["distance"])}


def ruler_view(board: Board, start: str, end: str, tapped: str | None = None) -> Json:
    """Between models of two units, it also gives the gap between the whole units.

    From a model, it says whether that could be seen from the end, or from the point `tapped` in an area.
    """
    ruler = _ruler(board, ours := thing_called(board, start), theirs := thing_called(board, end))
    units = [board.table.unit_of.get(thing) for thing in (start, end)]
    if units[0] is not units[1] and any(unit and len(board.models(unit)) > 1 for unit in units):
        ruler["units"] = _ruler(board, with_its_unit(board, start), with_its_unit(board, end))
    there = (thing_called(board, tapped) if tapped and theirs[0].z is None else theirs)[0]
    if isinstance(model := ours[0], Standing) and units[0] and there.z is not None and start != end:
        ruler["seen"] = _seen_from(board, model, board.models(units[0]), there)
    return ruler


def _seen_from(board: Board, model: Standing, unit: Sequence[Standing], there: Edged) -> Json:
    """Where no model stands, it supposes one as tall as the one that is looked at."""
    if isinstance(there, Standing) and isinstance(there.piece, Model):
        looker = there
    else:
        at = there.core.centroid
        looker = Standing(replace(model.piece, id=""), Place(at.x, at.y, there.z or 0.0, error=there.edge_error))
    lines = [line for (line,) in sight_lines([looker], [[m] for m in unit], screens_between(board, [looker], unit))]
    own = lines[unit.index(model)]
    return _sight(lines) | {"model": own.sees.call.value, "blocked_by": own.blocked_by, "supposed": looker is not there}


def _ruler(board: Board, ours: Sequence[Edged], theirs: Sequence[Edged]) -> Json:
    level, straight = gap(ours, theirs), gap(ours, theirs, straight=True)
    counts = straight if board.table.measuring.straight else level
    heights = {"level": level.value, "rise": rise(ours, theirs), "straight": straight.value}
    return {"distance": counts.value, "error": counts.error, "tape": tape(ours, theirs), **heights}


def _sight(lines: Sequence[SightLine]) -> Json:
    return {
        "can_see": sum(line.sees.measured for line in lines),
        "close_calls": sum(not line.sees.sure for line in lines),
        "blocked_by": list(dict.fromkeys(name for line in lines for name in line.blocked_by)),
        "lines": [{"points": (line.start, line.end), "sees": line.sees.call.value} for line in lines],
    }
