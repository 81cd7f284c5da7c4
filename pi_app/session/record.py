"""A stored game, as it is looked back on."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from pi_app.storage.games import LogEntry
from rules.play.display.score_sheet import ScoreSheet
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
    sheet: ScoreSheet | None = None
    game: str = ""  # the title of its rules
    score_counts: str = ""  # what the score is, unless it is points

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
        return with_terrain_at(self.described, places)


def with_terrain_at(table: Table, places: Mapping[str, Sequence[float]]) -> Table:
    """The table, with its tagged terrain at these of a replay frame's places."""
    return table.arranged(standing_at({k: Place(x, y, 0.0, turn) for k, (x, y, turn) in places.items()}))


def endings(types: Iterable[Collection[str]]) -> Iterator[tuple[int, int] | None]:
    """For each step, given its events' types: nothing, or after the end, the steps whose table and score it shows.

    The table stays as it was when the game ended. Only a revised result changes the score.
    """
    ending: tuple[int, int] | None = None
    for index, logged in enumerate(types):
        if "roll-taken-back" in logged:
            ending = None
        if "game-ended" in logged:
            ending = ending[0] if ending else index, index
        yield ending


def _with_final_table(steps: list[RecordedStep]) -> list[RecordedStep]:
    shown = list(steps)
    for index, ending in enumerate(endings({event.type for event in step.events} for step in steps)):
        if ending:
            table, score = (steps[each].frame for each in ending)
            shown[index] = replace(
                steps[index], frame=replace(table, score=score.score, began=steps[index].frame.began)
            )
    return shown
