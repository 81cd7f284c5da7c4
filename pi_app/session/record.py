"""A stored game, as it is looked back on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from pi_app.storage.games import LogEntry
from rules.play.engine.events import Event
from rules.play.engine.replay import ReplayFrame
from rules.table.description import Table
from rules.table.positions import Place, standing_at


@dataclass(frozen=True)
class RecordedStep:
    """One step that was not undone: its entries in the log, and the table after it."""

    entries: tuple[LogEntry, ...]
    frame: ReplayFrame

    @property
    def events(self) -> list[Event]:
        return [entry.event for entry in self.entries]


@dataclass(frozen=True)
class Record:
    """A stored game's whole log, with a replay frame for each step."""

    id: int
    title: str
    started: str
    progress: str  # the result, or how far the game got
    described: Table  # as its file has it
    log: tuple[LogEntry, ...]
    frames: Mapping[int, ReplayFrame]

    @cached_property
    def steps(self) -> list[RecordedStep]:
        kept = (entry for entry in self.log if not entry.undone and entry.event.kind != "undo")
        grouped = groupby(kept, key=lambda entry: entry.step)
        steps = [RecordedStep(tuple(entries), self.frames[step]) for step, entries in grouped if step in self.frames]
        return _with_final_table(steps)

    @cached_property
    def stages(self) -> list[str | None]:
        """The stage of each entry in the log. A step's stage changes where it announces a new one."""
        stages, announced = [], None
        for entry in self.log:
            announced = entry.step if entry.event.kind == "stage" else announced
            frame = self.frames.get(entry.step)
            stages.append(None if not frame else frame.stage if announced == entry.step else frame.began)
        return stages

    @cached_property
    def table(self) -> Table:
        """The table, with tagged terrain where it was last seen."""
        places = {piece: at for step in self.steps for piece, at in step.frame.places.items()}
        return self.described.arranged(standing_at({k: Place(x, y, 0.0, turn) for k, (x, y, turn) in places.items()}))


def _with_final_table(steps: list[RecordedStep]) -> list[RecordedStep]:
    """The steps, with those after the end showing the table as it ended. Only a revised result changes the score."""
    shown: list[RecordedStep] = []
    final: ReplayFrame | None = None
    for step in steps:
        types = {event.type for event in step.events}
        if "roll-taken-back" in types:
            final = None
        if "game-ended" in types:
            final = replace(final or step.frame, score=step.frame.score)
        shown.append(replace(step, frame=replace(final, began=step.frame.began)) if final else step)
    return shown
