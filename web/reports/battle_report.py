"""The battle report: one HTML file, with no script and nothing to fetch."""

import base64
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from flask import render_template
from markupsafe import Markup

from pi_app.session.record import Record
from pi_app.session.rulebooks import RULEBOOK
from rules.play.chance.luck import Luck, luck_of
from rules.table.description import Table
from rules.table.lengths import Point
from rules.table.words import counted
from web.reports.maps import points_text, table_svg
from web.reports.result import fielded, photo_step, standing_of
from web.reports.story import SET_UP, Turn, turning_points, turns_of
from web.views.citations import Citations

_CHART = (400, 170)
_FEWEST_TRIES = 5


@dataclass(frozen=True)
class _ScoreChart:
    """The score, turn by turn, in the chart's pixels."""

    lines: dict[str, list[Point]]  # by side
    levels: list[tuple[int, float]]  # each grid line's score and y


def battle_report(record: Record, photos: Mapping[int, bytes], at_station: bool = False) -> str:
    """The report, with these `photos` of its steps. One that is read `at_station` links to the game's own page."""
    table, turns, units = record.table, turns_of(record), fielded(record)
    events = [event for step in record.steps for event in step.events]
    numbers = {unit.name: number for number, unit in enumerate(units, 1)}

    def map_of(turn: Turn) -> Markup:
        step = photo_step(turn, photos)
        photo = None if step is None else f"data:image/jpeg;base64,{base64.b64encode(photos[step]).decode()}"
        return table_svg(table, turn.after, turn.before, numbers, photo)

    standing, luck = standing_of(record), {side: luck_of(side, events) for side in table.sides}
    has_dice = any(each.faces or each.other_faces or each.tries for each in luck.values())
    return render_template(
        "report/report.html",
        record=record,
        table=table,
        styles=_styles(),
        at_station=at_station,
        standing=standing,
        sides={side.name: side for side in standing.sides},
        points=points_text,
        counted=counted,
        uncited=Citations(table).event,
        rulebook=RULEBOOK,
        units=units,
        numbers=numbers,
        lost_in=_lost_in(turns),
        turns=[(turn, map_of(turn)) for turn in _with_set_up(record, turns)],
        turning_points=turning_points(table, turns),
        chart=_chart(table, turns),
        luck={side: _luck_in_words(each) for side, each in luck.items()},
        is_by_cards=not has_dice and any(each.ranks for each in luck.values()),
    )


@cache
def _styles() -> Markup:
    sheets = (files("web") / "static" / name for name in ("palettes.css", "base.css", "history/report.css"))
    return Markup("".join(sheet.read_text("utf-8") for sheet in sheets))


def _with_set_up(record: Record, turns: list[Turn]) -> list[Turn]:
    """The turns, led by the armies as they were set out, even if nothing was logged until the first turn."""
    if not turns or turns[0].title == SET_UP:
        return turns
    return [Turn(SET_UP, turns[0].before, turns[0].before, [], [record.steps[0].entries[0].step]), *turns]


def _lost_in(turns: list[Turn]) -> dict[str, str]:
    """For each unit that is out at the end, the last turn that it began in play."""
    gone = turns[-1].after.gone if turns else ()
    return {unit: turn.title for turn in turns for unit in gone if unit not in turn.before.gone}


def _chart(table: Table, turns: list[Turn]) -> _ScoreChart | None:
    if not (turns and table.sides):
        return None
    scores = [turns[0].before.score, *(turn.after.score for turn in turns)]
    values = [score.get(side, 0) for score in scores for side in table.sides]
    low, high, (width, height) = min(0, *values), max(1, *values), _CHART

    def at(number: int, value: int) -> tuple[float, float]:
        return width * number / len(turns), height * (high - value) / (high - low)

    return _ScoreChart(
        lines={side: [at(n, score.get(side, 0)) for n, score in enumerate(scores)] for side in table.sides},
        levels=[(value, at(0, value)[1]) for value in range(low, high + 1, math.ceil((high - low) / 5))],
    )


def _luck_in_words(luck: Luck) -> list[str]:
    said = []
    if luck.tries >= _FEWEST_TRIES:
        share = min(max(round(100 * luck.luckier_than), 1), 99)
        verdict = "Lucky" if share >= 80 else "Unlucky" if share <= 20 else "About average"
        said.append(f"{verdict}: luckier than {share}% of games with the same rolls to make.")
    if luck.tries:
        said.append(
            f"Made {luck.made} of {counted(luck.tries, 'roll')}, where fair dice would make {luck.expected:.1f}."
        )
    if luck.faces:
        mean = sum(luck.faces) / len(luck.faces)
        said.append(f"{counted(len(luck.faces), 'die', 'dice')} averaged {mean:.2f}, against a fair 3.5.")
    for sides, faces in sorted(luck.other_faces.items()):
        mean = sum(faces) / len(faces)
        said.append(f"{counted(len(faces), f'D{sides}')} averaged {mean:.2f}, against a fair {(sides + 1) / 2:g}.")
    if luck.ranks:
        mean = sum(luck.ranks) / len(luck.ranks)
        cards, jokers = counted(len(luck.ranks), "card"), counted(luck.jokers, "joker")
        said.append(f"{cards} averaged {mean:.1f}, against a fair 7, with {jokers}.")
    return said or ["Rolled nothing that the app knows of."]
