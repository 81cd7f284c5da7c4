"""A stored game as its replay page gets it. A long one has thousands of steps, so they stay plain JSON values."""

from collections.abc import Iterator
from typing import TypedDict

from pi_app.session.record import endings, with_terrain_at
from pi_app.storage.games import GameStore
from pi_app.storage.replays import PlainStep, ReplayStore
from rules.play.engine.migrations import Stored
from rules.table.description import Table
from web.views.layout import LayoutView, layout_view

Placing = list[float]  # x, y and heading


class ReplayFrameView(TypedDict):
    """One step of a replay."""

    began: str
    stage: str
    score: dict[str, int]
    places: dict[str, Placing | None]  # only those that changed, with None for a piece that has left
    objectives: list[Stored]  # each a `Held`
    gone: list[str]
    log: list[Stored]  # each a `LogLine`


class ReplayView(TypedDict):
    """A whole game, step by step."""

    id: int
    title: str
    standing: str  # the result, or how far the game got
    layout: LayoutView
    frames: list[ReplayFrameView]


def replay_view(store: GameStore, replays: ReplayStore, game: int) -> ReplayView:
    summary, table = store.summary(game), store.setup(game).source.table()
    frames = list(_frame_views(table, list(_with_final_table(replays.steps(game)))))
    last_seen = {piece: at for frame in frames for piece, at in frame["places"].items() if at}
    layout = layout_view(with_terrain_at(table, last_seen))
    return ReplayView(id=game, title=summary.title, standing=summary.progress, layout=layout, frames=frames)


def _with_final_table(steps: list[PlainStep]) -> Iterator[PlainStep]:
    for step, ending in zip(steps, endings([event["type"] for event in step.events] for step in steps), strict=True):
        if ending:
            table, score = (steps[each].frame for each in ending)
            yield step._replace(frame=table | {"score": score["score"], "began": step.frame["began"]})
        else:
            yield step


def _frame_views(table: Table, steps: list[PlainStep]) -> Iterator[ReplayFrameView]:
    before: dict[str, Placing] = {}
    for number, events, frame in steps:
        places = frame["places"]
        for event in events:
            event.update(step=number, undone=False)
        yield {
            "began": frame["began"],
            "stage": frame["stage"] if events[0]["kind"] == "stage" else frame["began"],
            "score": frame["score"],
            "places": {} if places is before else _changes(table, before, places),
            "objectives": frame["objectives"],
            "gone": frame["gone"],
            "log": events,
        }
        before = places


def _changes(table: Table, before: dict[str, Placing], after: dict[str, Placing]) -> dict[str, Placing | None]:
    moved = {piece: at for piece, at in after.items() if at != before.get(piece)}
    changes = moved | dict.fromkeys(sorted(before.keys() - after.keys()))
    return {piece: at for piece, at in changes.items() if piece in table.pieces}
