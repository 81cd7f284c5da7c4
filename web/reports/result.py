"""How a stored game stands: the head of its report, and all that goes into its picture to share."""

from collections.abc import Container
from dataclasses import dataclass

from pi_app.session.record import Record
from pi_app.tables.colours import side_styles
from rules.play.engine.replay import ReplayFrame
from rules.table.description import Unit
from rules.table.lengths import Point
from web.reports.maps import table_svg
from web.reports.story import Turn, turns_of

_NOTHING_YET = ReplayFrame("", "", {}, {}, (), ())


@dataclass(frozen=True)
class SideResult:
    """A side, its score, and how many of the `units` that it fielded are left."""

    name: str
    label: str
    colour: str
    sign: str
    hollow: bool
    score: int
    units: int
    units_left: int


@dataclass(frozen=True)
class Standing:
    """A game's result, or how far it has got. `score_counts` says what the score is, unless it is points."""

    game: str
    started: str
    standing: str
    finished: bool
    winner: str | None
    score_counts: str
    sides: list[SideResult]


@dataclass(frozen=True)
class ResultView(Standing):
    """A standing with its last table: a `map` in SVG, which is only outlines if there is a `photo` to lay it over."""

    size: Point
    map: str
    photo: str | None


def fielded(record: Record) -> list[Unit]:
    """The units that ever stood on the table, side by side."""
    stood, table = {piece for step in record.steps for piece in step.frame.places}, record.table
    units = [unit for unit in table.units if any(model.id in stood for model in unit.models)]
    return sorted(units, key=lambda unit: table.sides.index(unit.side))


def photo_step(turn: Turn, photographed: Container[int]) -> int | None:
    """The step whose photo shows the end of this turn, if there is one."""
    return next((step for step in reversed(turn.endings) if step in photographed), None)


def standing_of(record: Record) -> Standing:
    table, last, units = record.table, _last_frame(record), fielded(record)
    events = (event for step in reversed(record.steps) for event in step.events)
    ending = next((event for event in events if event.kind == "end" and event.text == record.progress), None)
    sides = []
    for side, look in side_styles(table.sides).items():
        own = [unit.name for unit in units if unit.side == side]
        score, left = last.score.get(side, 0), sum(name not in last.gone for name in own)
        sides.append(
            SideResult(side, table.side_name(side), look.colour, look.sign, look.hollow, score, len(own), left)
        )
    winner = ending.side if ending else None
    return Standing(record.game, record.started, record.progress, bool(ending), winner, record.score_counts, sides)


def result_view(record: Record, photographed: Container[int]) -> ResultView:
    turns = turns_of(record)
    step = photo_step(turns[-1], photographed) if turns else None
    return ResultView(
        **vars(standing_of(record)),
        size=record.table.size,
        map=str(table_svg(record.table, _last_frame(record), has_ground=step is None)),
        photo=None if step is None else f"/api/games/{record.id}/photos/{step}.jpg",
    )


def _last_frame(record: Record) -> ReplayFrame:
    return record.steps[-1].frame if record.steps else _NOTHING_YET
