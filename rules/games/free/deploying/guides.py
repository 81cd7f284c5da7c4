"""What the map shows before the start: where the markers go, each side's zone, and who stands outside it."""

from collections.abc import Iterator
from dataclasses import replace

import shapely

from rules.games.free.state import FreeView
from rules.play.display.marks import Mark
from rules.play.display.questions import Question
from rules.play.overrides.put_back import is_at
from rules.table.board import Standing
from rules.table.lengths import inches
from rules.table.positions import Place
from rules.table.ranges import spans_to_area
from rules.table.words import counted, listed

_MOST_NAMED = 4


def with_guides(view: FreeView, question: Question) -> Question:
    """The question before the start, with all that leads markers and models to their places."""
    return _with_markers(view, _with_zones(view, question))


def zone_marks(view: FreeView) -> tuple[Mark, ...]:
    table = view.table
    return tuple(
        Mark("zone", zone.outline, text=f"{table.side_name(side)}'s zone", side=side)
        for side in table.sides
        for zone in table.zones_of(side)
    )


def _with_zones(view: FreeView, question: Question) -> Question:
    if not (marks := list(zone_marks(view))):
        return question
    sentences = []
    for side in view.table.sides:
        strays = list(_outside(view, side))
        marks += [Mark("ghost", piece=model.piece.id, place=model.place, tone="bad") for model in strays]
        if units := list(dict.fromkeys(view.table.group_name(model.piece.id) for model in strays)):
            who = listed(units) if len(units) <= _MOST_NAMED else counted(len(units), "unit")
            sentences.append(f"Outside {view.table.side_name(side)}'s zone: {who}.")
    return replace(
        question,
        detail="Deploy each army in its zone, then start the game.",
        marks=tuple(marks),
        warnings=(" ".join(sentences),) if sentences else (),
    )


def _outside(view: FreeView, side: str) -> Iterator[Standing]:
    """A side's models that surely are not wholly in its zones, less any parked off the table or with the dead."""
    table, board = view.table, view.board
    if not (zones := table.zones_of(side)):
        return
    parking = [zone.shape for zone in table.zones if zone.use == "casualties"]
    models = [model for unit in board.units if unit.side == side for model in board.models(unit)]
    areas = shapely.get_parts(shapely.union_all([zone.shape for zone in zones]))
    for model, *spans in zip(models, *(spans_to_area(models, area, table.size) for area in areas), strict=True):
        x, y = model.place.x, model.place.y
        is_parked = not table.holds(x, y) or any(shapely.intersects_xy(area, x, y) for area in parking)
        if not is_parked and not any(span.furthest.within(0).possibly for span in spans):
            yield model


def _with_markers(view: FreeView, question: Question) -> Question:
    places = [(o.id, Place(*o.goes_at, view.table.ground_at(*o.goes_at))) for o in view.table.objectives if o.goes_at]
    if not (goals := [(marker, goal) for marker, goal in places if not is_at(view.places.get(marker), goal)]):
        return question
    marks, notes = [], []
    for marker, goal in goals:
        name, place = view.table.pieces[marker].name, view.places.get(marker)
        marks.append(Mark("ghost", piece=marker, place=goal, tone="warn"))
        marks.append(Mark("ring", ((goal.x, goal.y),), 2.0, text=name, tone="warn"))
        note = f"{name} goes {inches(goal.x)} from the left and {inches(goal.y)} from the near edge."
        if place:
            marks.append(Mark("line", ((place.x, place.y), (goal.x, goal.y)), tone="warn"))
            note += f" It is {inches(place.distance(goal))} out."
        notes.append(note)
    return replace(
        question,
        kind="move",
        prompt="Put the markers on their outlines",
        detail="",
        goals=tuple(goals),
        marks=(*marks, *question.marks),
        notes=(*notes, *question.notes),
    )
