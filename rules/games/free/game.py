"""Free play, as the loop sees it."""

from collections.abc import Mapping
from dataclasses import replace

from rules.games.free import absences, counters, holding, scene, trails, turns
from rules.games.free.books import PROFILE, Books, Now, Turn
from rules.play.control import Control
from rules.play.game import Game, tasks_in
from rules.play.marks import Scene
from rules.play.state import Play, Task
from rules.table.description import Table
from rules.table.fields import Value


class Free(Game[Books]):
    name = "free"
    title = "Free play"
    summary = "A tape measure and a score sheet for any game. You bring the rules."
    profile = PROFILE
    tasks = tasks_in(turns, absences)
    has_rules = False
    books = Books

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[Books, tuple[Task, ...]]:
        return Books(), (turns.Prepare(),)

    def control(self, now: Now) -> tuple[Control, ...]:
        return holding.control(now)

    def notice(self, step: Turn) -> None:
        absences.notice(step)
        trails.follow(step)
        # With no turns to end, control is remembered whenever the table is still, and never from a close call.
        if step.table.control.sticky and not step.books.round and not step.moving(step.table.pieces):
            taken = {c.objective.id: c.held_by for c in self.control(step) if c.held_by and not c.in_doubt}
            step.note(held={**step.books.held, **taken})

    def reopened(self, play: Play[Books]) -> Play[Books]:
        """Before the start, nobody minds where the models stood last time."""
        return super().reopened(play) if play.books.round else replace(play, books=replace(play.books, trails={}))

    def stage(self, books: Books) -> str:
        return turns.stage(books.round, books.active)

    def score(self, now: Now) -> Mapping[str, int] | None:
        return {side: now.books.points.get(side, 0) for side in now.table.sides} if now.books.round else None

    def scene(self, now: Now) -> Scene:
        return scene.scene(now)

    def set_counter(self, step: Turn, key: str, value: int) -> None:
        counters.set_counter(step, key, value)
