"""A stored game as its replay page gets it."""

from collections.abc import Mapping
from dataclasses import dataclass

from pi_app.session.record import Record
from rules.play.engine.replay import Held
from web.views.layout import LayoutView, layout_view
from web.views.log import LogLine, log_lines

Placing = tuple[float, float, float]  # x, y and heading


@dataclass(frozen=True)
class ReplayFrameView:
    """One step of a replay."""

    began: str
    stage: str
    score: Mapping[str, int]
    places: Mapping[str, Placing | None]  # only those that changed, with None for a piece that has left
    objectives: tuple[Held, ...]
    gone: tuple[str, ...]
    log: list[LogLine]


@dataclass(frozen=True)
class ReplayView:
    """A whole game, step by step."""

    id: int
    title: str
    standing: str  # the result, or how far the game got
    layout: LayoutView
    frames: list[ReplayFrameView]


def replay_view(record: Record) -> ReplayView:
    frames, before = [], dict[str, Placing]()
    for step in record.steps:
        frame = step.frame
        places = {piece: at for piece, at in frame.places.items() if piece in record.table.pieces}
        changes = {piece: places.get(piece) for piece in before | places if before.get(piece) != places.get(piece)}
        stage = frame.stage if step.events[0].kind == "stage" else frame.began
        log = log_lines(step.entries)
        frames.append(ReplayFrameView(frame.began, stage, frame.score, changes, frame.objectives, frame.gone, log))
        before = places
    return ReplayView(record.id, record.title, record.progress, layout_view(record.table), frames)
