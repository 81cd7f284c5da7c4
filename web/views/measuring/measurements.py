"""What a player gets by tapping the map: a unit's distances and sight lines, or a ruler between two targets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NotRequired, TypedDict, cast

from rules.play.engine.view import GameView, ids_of
from rules.play.measuring.sight import SightRule
from rules.play.overrides.matters import doubt_about
from rules.table.board import Board, Standing
from rules.table.description import Model
from rules.table.gaps import Between, Edged
from rules.table.lengths import Point
from rules.table.measures import Call
from rules.table.positions import Place
from rules.table.sight import SightLine
from web.views.citations import Citations
from web.views.measuring.targets import target_called, unit_called, with_its_unit


class Distance(TypedDict):
    """The gap between two targets, in inches."""

    distance: float  # `level` or `straight`, whichever the table measures by
    error: float
    tape: tuple[Point, Point]
    level: float
    rise: float
    straight: float


class SightLineView(TypedDict):
    """One model's line of sight, and the call on it."""

    points: tuple[Point, Point]
    sees: str


class Sight(TypedDict):
    """The lines of sight to or from a unit, with how many are clear and how many are close calls."""

    can_see: int
    close_calls: int
    blocked_by: tuple[str, ...]
    lines: list[SightLineView]


class EnemyView(Distance, Sight):
    """An enemy unit, measured from the one that was tapped."""

    name: str
    sees: str  # the game's call on whether the unit as a whole sees it
    note: str
    doubt: str  # why the players must settle something before this can be trusted, if they must


class UnitMeasurements(TypedDict):
    """A unit's distances and sight lines to its enemies, the nearest first."""

    name: str
    models: int
    enemies: list[EnemyView]
    doubt: str
    rules: tuple[str, ...]  # those that the enemies' notes rest on


class SeenFrom(Sight):
    """The view of a unit from the ruler's far end."""

    model: str  # the call on the model that was tapped
    supposed: bool  # no model stands at the far end


class RulerView(Distance):
    """A ruler between two targets. A key that does not apply is left out."""

    units: NotRequired[Distance]  # between their whole units
    seen: NotRequired[SeenFrom]
    doubt: NotRequired[str]


def unit_view(sight: SightRule, view: GameView[Any], name: str) -> UnitMeasurements:
    board, rows, citations = view.board, list[EnemyView](), Citations(view.table)
    ours = board.models(unit := unit_called(board, name))
    lines_to = sight.lines_to_enemies(view, unit) if ours else {}
    for enemy in board.enemies(unit) if ours else ():
        lines, theirs = lines_to[enemy.name], board.models(enemy)
        sees, note = sight.unit_sees(view, unit, enemy, lines)
        doubt = doubt_about(view, ids_of(unit, enemy))
        rows.append(
            {
                "name": enemy.name,
                **_distance(board, ours, theirs),
                **_sight(lines),
                "sees": (Call.CLOSE if doubt else sees.call).value,
                "note": citations.sentence(note),
                "doubt": doubt,
            }
        )
    rows.sort(key=lambda row: row["distance"])
    return UnitMeasurements(
        name=name, models=len(ours), enemies=rows, doubt=doubt_about(view, ids_of(unit)), rules=citations.rules
    )


def ruler_view(sight: SightRule, view: GameView[Any], start: str, end: str, tapped: str | None = None) -> RulerView:
    """Measure from one target to another.

    From a model, it also says whether that could be seen from the end, or from the point `tapped` in an area.
    """
    board = view.board
    ours, theirs = target_called(board, start), target_called(board, end)
    ruler = cast(RulerView, _distance(board, ours, theirs))
    units = [board.table.unit_of.get(target) for target in (start, end)]
    if units[0] is not units[1] and any(unit and len(board.models(unit)) > 1 for unit in units):
        ruler["units"] = _distance(board, with_its_unit(board, start), with_its_unit(board, end))
    there = (target_called(board, tapped) if tapped and theirs[0].z is None else theirs)[0]
    if isinstance(model := ours[0], Standing) and units[0] and there.z is not None and start != end:
        ruler["seen"] = _seen_from(sight, view, model, board.models(units[0]), there)
    if doubt := doubt_about(view, (start, end)):
        ruler["doubt"] = doubt
    return ruler


def _seen_from(
    sight: SightRule, view: GameView[Any], model: Standing, unit: Sequence[Standing], there: Edged
) -> SeenFrom:
    """The view of a model from a spot. Where no model stands there, it supposes one as tall as the model."""
    if isinstance(there, Standing) and isinstance(there.piece, Model):
        looker = there
    else:
        at = there.core.centroid
        looker = Standing(replace(model.piece, id=""), Place(at.x, at.y, there.z or 0.0, error=there.edge_error))
    lines = [sight.lines(view, [looker], [each])[0] for each in unit]
    own = lines[unit.index(model)]
    return {
        **_sight(lines),
        "model": own.sees.call.value,
        "blocked_by": own.blocked_by,
        "supposed": looker is not there,
    }


def _distance(board: Board, ours: Sequence[Edged], theirs: Sequence[Edged]) -> Distance:
    between = Between(ours, theirs)
    level, straight = between.gap(), between.gap(straight=True)
    counts = straight if board.table.measuring.straight else level
    return Distance(
        distance=counts.value,
        error=counts.error,
        tape=between.tape(),
        level=level.value,
        rise=between.rise(),
        straight=straight.value,
    )


def _sight(lines: Sequence[SightLine]) -> Sight:
    return Sight(
        can_see=sum(line.sees.measured for line in lines),
        close_calls=sum(not line.sees.sure for line in lines),
        blocked_by=tuple(dict.fromkeys(name for line in lines for name in line.blocked_by)),
        lines=[SightLineView(points=(line.start, line.end), sees=line.sees.call.value) for line in lines],
    )
