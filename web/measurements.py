"""What a player gets by tapping the map: a unit's distances and sight lines, or a ruler between two things."""

from collections.abc import Sequence

from rules.table.board import Board
from rules.table.errors import TablesightError
from rules.table.gaps import Edged, Spot, gap, tape
from rules.table.sight import SightLine, sight_lines
from rules.table.words import quoted
from web.report import Json


def unit_view(board: Board, name: str) -> Json:
    if name not in board.table.unit:
        raise TablesightError(f"No unit is called {quoted(name)}.")
    unit = board.table.unit[name]
    ours = board.models(unit)
    enemies = board.enemies(unit) if ours else ()
    views = sight_lines(ours, [board.models(enemy) for enemy in enemies], board.table.terrain)
    rows = [
        {"name": enemy.name, **_ruler(ours, board.models(enemy)), **_sight(lines)}
        for enemy, lines in zip(enemies, views, strict=True)
    ]
    return {"name": name, "models": len(ours), "enemies": sorted(rows, key=lambda row: row["distance"])}


def ruler_view(board: Board, start: str, end: str) -> Json:
    """Between models of two units, it also gives the gap between the whole units."""
    ruler = _ruler(_thing(board, start), _thing(board, end))
    units = [board.table.unit_of.get(thing) for thing in (start, end)]
    if units[0] is not units[1] and any(unit and len(board.models(unit)) > 1 for unit in units):
        ours, theirs = (board.models(u) if u else _thing(board, t) for u, t in zip(units, (start, end), strict=True))
        ruler["units"] = _ruler(ours, theirs)
    return ruler


def _thing(board: Board, thing: str) -> Sequence[Edged]:
    """A piece's id, `terrain:` and a number from 0, or `point:x,y`."""
    if thing in board.standing:
        return [board.standing[thing]]
    if thing in board.table.pieces:
        raise TablesightError(f"{board.table.pieces[thing].name} is not on the table.")
    kind, _, which = thing.partition(":")
    try:
        if kind == "terrain" and which.isdecimal():
            return [Spot(board.table.terrain[int(which)].shape)]
        x, y = map(float, which.split(","))
        if kind == "point" and board.table.holds(x, y):
            return [Spot.at(x, y)]
    except (ValueError, IndexError):
        pass
    raise TablesightError(f"{quoted(thing)} is not a piece, terrain or a point on the table.")


def _ruler(ours: Sequence[Edged], theirs: Sequence[Edged]) -> Json:
    between = gap(ours, theirs)
    return {"distance": between.value, "error": between.error, "tape": tape(ours, theirs)}


def _sight(lines: Sequence[SightLine]) -> Json:
    return {
        "can_see": sum(line.sees.measured for line in lines),
        "close_calls": sum(not line.sees.sure for line in lines),
        "blocked_by": list(dict.fromkeys(name for line in lines for name in line.blocked_by)),
        "lines": [{"points": (line.start, line.end), "sees": line.sees.call.value} for line in lines],
    }
