"""The questions that cause arguments, in any game. An answer is some rows, marks, and an area to shade."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import shapely
from pydantic import BaseModel, Field
from shapely.geometry.base import BaseGeometry

from rules.play.chance.odds import percent, two_dice
from rules.play.display.marks import Mark, Tone
from rules.table.board import Board, Standing
from rules.table.description import Unit
from rules.table.errors import TablesightError
from rules.table.gaps import Edged, gap, tape
from rules.table.lengths import Point
from rules.table.measures import ROUNDING, Call, Measure
from rules.table.ranges import Span, loosest_link, spans, spans_to_area
from rules.table.viewshed import viewshed
from rules.table.words import capital, quoted
from web.views.targets import target_called, with_its_unit

_TONES: dict[Call, Tone] = {Call.YES: "good", Call.NO: "bad", Call.CLOSE: "warn"}
_NEAR_MISS = 3.0  # inches beyond a distance at which a unit is still listed

Distance = Annotated[float, Field(ge=0, le=240)]


class MeasuringQuery(BaseModel):
    """A question `about` a target on the map or, for arriving, a side, with the distances of the players' game."""

    what: Literal["within", "charge", "coherency", "arrive", "view"]
    about: str
    within: Distance = 6
    engaged: Distance = 1
    coherency: Distance = 2
    neighbours: Annotated[int, Field(ge=1, le=9)] = 1
    arrive: Distance = 9


@dataclass(frozen=True)
class Claim:
    """One statement in an answer. `margin` is how far the measurement lies from the limit, give or take `error`."""

    says: str
    tone: Tone = "plain"
    margin: float | None = None
    error: float = 0.0
    beyond: bool = False


@dataclass(frozen=True)
class UnitAnswer:
    """The part of an answer that is about one unit."""

    unit: str
    claims: tuple[Claim, ...]
    distance: float | None = None


@dataclass(frozen=True)
class Answer:
    """The answer to a question: a row for each unit, marks for the map, and an area to shade."""

    replies: tuple[UnitAnswer, ...] = ()
    marks: tuple[Mark, ...] = ()
    shade: tuple[tuple[Point, ...], ...] = ()
    note: str = ""


def answer(board: Board, query: MeasuringQuery) -> Answer:
    return _ANSWERS[query.what](board, query)


def _claim(measure: Measure, limit: float, yes: str, no: str, wanted: bool = True) -> Claim:
    finding = measure.within(limit)
    says = yes if finding.measured else no
    if not finding.sure:
        says += ", a close call"
    tone = _TONES[(finding if wanted else ~finding).call]
    return Claim(says, tone, abs(measure.value - limit), measure.error, beyond=not finding.measured)


def _rings(area: BaseGeometry) -> tuple[tuple[Point, ...], ...]:
    """An area's outlines and holes, to be filled by the even-odd rule."""
    rings = shapely.get_rings(shapely.get_parts(shapely.get_parts(area.simplify(0.01))))
    return tuple(tuple((round(x, 2), round(y, 2)) for x, y in ring.coords) for ring in rings)


def _around(targets: Sequence[Edged], distance: float) -> BaseGeometry:
    return shapely.union_all([each.core.buffer(each.radius + distance, quad_segs=24) for each in targets])


def _unit(board: Board, about: str) -> Unit:
    target_called(board, about)
    if about not in board.table.unit_of:
        raise TablesightError("Tap a model for that.")
    return board.table.unit_of[about]


def _within(board: Board, query: MeasuringQuery) -> Answer:
    targets, limit, replies = with_its_unit(board, query.about), query.within, []
    straight, area = board.table.measuring.straight, targets[0].core if targets[0].z is None else None
    others = [unit for unit in board.units if unit is not board.table.unit_of.get(query.about)]
    gaps = {unit: gap(board.models(unit), targets, straight) for unit in others}
    for unit in sorted((u for u in others if gaps[u].value <= limit + _NEAR_MISS), key=lambda u: gaps[u].value):
        models = board.models(unit)
        found = (
            spans_to_area(models, area, board.table.size)
            if isinstance(area, shapely.Polygon)
            else spans(models, targets, straight)
        )
        replies.append(UnitAnswer(unit.name, _claims_within(found, limit), gaps[unit].value))
    shade = _rings(_around(targets, limit) & shapely.box(0, 0, *board.table.size))
    return Answer(tuple(replies), shade=shade, note="" if replies else "Nobody is near.")


def _claims_within(found: Sequence[Span], limit: float) -> tuple[Claim, ...]:
    def how_many(measures: list[Measure]) -> str:
        count = sum(each.within(limit).measured for each in measures)
        return f" ({count} of {len(found)})" if 0 < count < len(found) else ""

    near, far = [span.nearest for span in found], [span.furthest for span in found]
    nearest, furthest = min(near, key=lambda each: each.value), max(far, key=lambda each: each.value)
    nearest = Measure(nearest.value, nearest.value - min(each.value - each.error for each in near))
    furthest = Measure(furthest.value, max(each.value + each.error for each in far) - furthest.value)
    partly = _claim(nearest, limit, f"Within{how_many(near)}", "Not within")
    wholly = _claim(furthest, limit, "Wholly within", f"Not wholly within{how_many(far).replace(')', ' are)')}")
    return (partly, wholly) if nearest.within(limit).possibly else (partly,)


def _enemies(board: Board, unit: Unit) -> list[tuple[Measure, Unit]]:
    """A unit's enemies with the gap to each, the nearest first."""
    straight, ours = board.table.measuring.straight, board.models(unit)
    gaps = [(gap(ours, board.models(enemy), straight), enemy) for enemy in board.enemies(unit)]
    return sorted(gaps, key=lambda each: each[0].value)


def _charge(board: Board, query: MeasuringQuery) -> Answer:
    unit, replies, marks = _unit(board, query.about), [], []
    for between, enemy in _enemies(board, unit):
        claim = _odds(Measure(between.value - query.engaged, between.error))
        replies.append(UnitAnswer(enemy.name, (claim,), between.value))
        marks.append(Mark("line", tape(board.models(unit), board.models(enemy)), tone=claim.tone))
        if claim.tone == "bad":
            break
    return Answer(tuple(replies), tuple(marks), note="In a straight line. Going round terrain is further.")


def _odds(to_go: Measure) -> Claim:
    least, needs, most = (math.ceil(to_go.value + way * to_go.error - ROUNDING) for way in (-1, 0, 1))
    if least > 12:
        return Claim("Out of reach", "bad", to_go.value - 12, to_go.error, beyond=True)
    if most <= 0:
        return Claim("Engaged already", "good", -to_go.value, to_go.error)
    if max(least, 2) == max(most, 2):
        needs = max(needs, 2)
        return Claim(f"Needs {needs}: {percent(two_dice(needs))}", "good", needs - to_go.value, to_go.error)
    says = f"Needs {least} or {most}: {percent(two_dice(least))} or {percent(two_dice(most))}, a close call"
    return Claim(says, "warn", abs(to_go.value - least), to_go.error, beyond=needs > least)


def _coherency(board: Board, query: MeasuringQuery) -> Answer:
    models, claims, marks = board.models(unit := _unit(board, query.about)), [], []
    if len(models) > 1:
        link, loose, nearest = loosest_link(models, query.neighbours, board.table.measuring.straight)
        claims.append(_claim(link, query.coherency, "In coherency", f"Out of coherency at {loose.piece.name}"))
        marks.append(Mark("line", tape([loose], [nearest]), tone=claims[0].tone))
        marks.append(Mark("ghost", piece=loose.piece.id, place=loose.place, tone=claims[0].tone))
    enemies = _enemies(board, unit)
    for between, enemy in [each for each in enemies if each[0].within(query.engaged).possibly] or enemies[:1]:
        claims.append(
            _claim(between, query.engaged, f"Engaged with {enemy.name}", f"Not engaged: {enemy.name} is nearest", False)
        )
    return Answer((UnitAnswer(unit.name, tuple(claims)),), tuple(marks))


def _arrive(board: Board, query: MeasuringQuery) -> Answer:
    """Answer where a side may arrive. The shading keeps clear by each enemy's error too, so that all of it is safe."""
    unit = board.table.unit_of.get(query.about)
    if (side := unit.side if unit else query.about) not in board.table.sides:
        raise TablesightError(f"No side is called {quoted(side)}.")
    enemies = [model for each in board.units if each.side != side for model in board.models(each)]
    near = [model.core.buffer(model.radius + query.arrive + model.edge_error + 0.02, quad_segs=24) for model in enemies]
    closed = [zone.shape for zone in board.table.zones if zone.use == "casualties"]
    clear = shapely.box(0, 0, *board.table.size) - shapely.union_all([*near, *closed])
    replies = [
        UnitAnswer(
            unit.name, (_claim(between, query.arrive, f"Too near {enemy.name}", "Far enough", False),), between.value
        )
        for between, enemy in (_enemies(board, unit)[:1] if unit and board.models(unit) else [])
        if unit
    ]
    error = max((model.edge_error for model in enemies), default=0.0)
    where = f'wholly in the light area, which allows for an error of {error:.2f}"'
    return Answer(
        tuple(replies),
        shade=_rings(clear),
        note=f"{capital(side)} can arrive {'nowhere' if clear.is_empty else where}.",
    )


def _view(board: Board, query: MeasuringQuery) -> Answer:
    _unit(board, query.about)
    looker: Standing = board.standing[query.about]
    note = f"{looker.piece.name} sees a model as tall as itself anywhere in the light area, or showing from its edge."
    return Answer(shade=_rings(viewshed(board, looker, looker.top - looker.z)), note=note)


_ANSWERS: dict[str, Callable[[Board, MeasuringQuery], Answer]] = {
    "within": _within,
    "charge": _charge,
    "coherency": _coherency,
    "arrive": _arrive,
    "view": _view,
}
