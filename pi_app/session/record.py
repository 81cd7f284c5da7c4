"""A stored game, as it is looked back on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from pi_app.storage.games import LogEntry
from rules.play.engine.events import Event
from rules.play.engine.replay import ReplayFrame
from rules.table.description import Table
from rules.table.positions import Place, standing_at


@dataclass(frozen=True)
class Beat:
    """One step that was not undone: what was said, and how things stood afterwards."""

    entries: tuple[LogEntry, ...]
    still: ReplayFrame

    @property
    def events(self) -> list[Event]:
        return [entry.event for entry in self.entries]


@dataclass(frozen=True)
class Record:
    """`standing` is the result, or how far the game got."""

    id: int
    title: str
    started: str
    standing: str
    described: Table
    log: tuple[LogEntry, ...]
    stills: Mapping[int, ReplayFrame]

    @cached_property
    def beats(self) -> list[Beat]:
        kept = (entry for entry in self.log if not entry.undone and entry.event.kind != "undo")
        steps = groupby(kept, key=lambda entry: entry.step)
        return [Beat(tuple(entries), self.stills[step]) for step, entries in steps if step in self.stills]

    @cached_property
    def stages(self) -> list[str | None]:
        """For each entry of the log. A step's stage changes where it announces a new one."""
        stages, announced = [], None
        for entry in self.log:
            announced = entry.step if entry.event.kind == "stage" else announced
            still = self.stills.get(entry.step)
            stages.append(None if not still else still.stage if announced == entry.step else still.began)
        return stages

    @cached_property
    def table(self) -> Table:
        """With tagged terrain where it was last seen."""
        places = {piece: at for beat in self.beats for piece, at in beat.still.places.items()}
        return self.described.arranged(standing_at({k: Place(x, y, 0.0, turn) for k, (x, y, turn) in places.items()}))
