"""The questions that cause arguments. Plain distances are measured here, and the open game answers the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import shapely
from pydantic import BaseModel, Field
from shapely.geometry.base import BaseGeometry

from rules.play.engine.game import Game
from rules.play.engine.view import GameView, ids_of
from rules.play.measuring.queries import Answer, Asked, Claim, UnitAnswer, claim_within, enemies_by_distance
from rules.play.overrides.matters import doubt_about
from rules.table.board import Board
from rules.table.description import Unit
from rules.table.errors import TablesightError
from rules.table.gaps import Edged, each_gap
from rules.table.lengths import Point
from rules.table.measures import Measure
from rules.table.ranges import Span, spans, spans_to_area
from rules.table.rule_set.questions import Questions
from rules.table.words import quoted
from web.views.citations import Citations
from web.views.measuring.targets import target_called, with_its_unit

_NEAR_MISS = 3.0  # inches beyond a distance at which a unit is still listed

Distance = Annotated[float, Field(ge=0, le=240)]


class MeasuringQuery(BaseModel):
    """A question `about` a target on the map or, for arriving, a side, with the distances that players typed."""

    what: Literal["within", "charge", "coherency", "arrive", "view"]
    about: str
    within: Distance = 6
    engaged: Distance = 1
    coherency: Distance = 2
    neighbours: Annotated[int, Field(ge=1, le=9)] = 1
    arrive: Distance = 9


@dataclass(frozen=True)
class QueryView:
    """A question that a page offers about a unit, and the distances to type for it. A rule set gives `usual` ones."""

    what: str
    label: str
    uses: tuple[str, ...] = ()
    usual: Mapping[str, float] = field(default_factory=dict)


def queries_of(game: Game[Any], rules: Questions | None = None) -> list[QueryView]:
    """The questions that make sense in a game, as its rule set offers them."""
    rules = rules or Questions()
    own = [QueryView(query.what, query.label, query.uses) for query in game.queries]
    arrive = [QueryView("arrive", "Deep strike", ("arrive",))] if game.has_reserves else []
    return [
        replace(query, label=offer.name or query.label, usual=rules.distances)
        for query in (QueryView("within", "Within", ("within",)), *own, QueryView("view", "View"), *arrive)
        if (offer := rules.offer(query.what)).offered
    ]


def answer(game: Game[Any], view: GameView[Any], query: MeasuringQuery) -> Answer:
    query = MeasuringQuery.model_validate(view.table.rules.questions.distances | query.model_dump(exclude_unset=True))
    found = _measure(game, view, query)
    units = [view.table.unit[reply.unit] for reply in found.replies]
    about = view.table.unit_of if query.what == "arrive" else (query.about, *ids_of(*units))
    return replace(Citations(view.table).answer(found), doubt=doubt_about(view, about))


def _measure(game: Game[Any], view: GameView[Any], query: MeasuringQuery) -> Answer:
    board = view.board
    if query.what == "within":
        return _within(board, query)
    if query.what == "arrive":
        return _arrive(board, query)
    unit, model = _unit(board, query.about), board.standing[query.about]
    if query.what == "view":
        note = f"{model.piece.name} sees a model as tall as itself anywhere in the light area."
        return Answer(shade=_rings(game.sight.area(view, model)), note=note)
    if own := next((each for each in game.queries if each.what == query.what), None):
        return own.answer(view, Asked(model, unit, query.engaged, query.coherency, query.neighbours))
    return Answer(note=f"{game.title} has no rule for that.")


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
    each = iter(each_gap([model for unit in others for model in board.models(unit)], targets, straight))
    gaps = [(min(next(each).value for _ in board.models(unit)), unit) for unit in others]
    listed = sorted((pair for pair in gaps if pair[0] <= limit + _NEAR_MISS), key=lambda pair: pair[0])
    models = [model for _, unit in listed for model in board.models(unit)]
    found = iter(
        spans_to_area(models, area, board.table.size)
        if isinstance(area, shapely.Polygon)
        else spans(models, targets, straight)
    )
    for gap, unit in listed:
        replies.append(UnitAnswer(unit.name, _claims_within([next(found) for _ in board.models(unit)], limit), gap))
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
    partly = claim_within(nearest, limit, f"Within{how_many(near)}", "Not within")
    wholly = claim_within(furthest, limit, "Wholly within", f"Not wholly within{how_many(far).replace(')', ' are)')}")
    return (partly, wholly) if nearest.within(limit).possibly else (partly,)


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
            unit.name,
            (claim_within(between, query.arrive, f"Too near {enemy.name}", "Far enough", False),),
            between.value,
        )
        for between, enemy in (enemies_by_distance(board, unit)[:1] if unit and board.models(unit) else [])
        if unit
    ]
    error = max((model.edge_error for model in enemies), default=0.0)
    where = f'wholly in the light area, with {error:.2f}" to spare'
    return Answer(
        tuple(replies),
        shade=_rings(clear),
        note=f"{board.table.side_name(side)} can arrive {'nowhere' if clear.is_empty else where}.",
    )
