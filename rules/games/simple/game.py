"""The Simple Wargame, as the loop sees it."""

from collections.abc import Mapping
from dataclasses import replace

from rules.games.simple import (
    clashes,
    damage,
    falling_back,
    lessons,
    movement,
    objectives,
    scene,
    sequence,
    shooting,
    tactics,
    welcome,
)
from rules.games.simple.books import Books, Now, Turn
from rules.games.simple.contact import contacts
from rules.games.simple.options import OPTIONS, PROFILE, Options
from rules.play import lost
from rules.play.calls import Call, Places
from rules.play.control import Control
from rules.play.deployment import lay_out
from rules.play.game import Game, tasks_in
from rules.play.marks import Scene
from rules.play.moment import ids_of
from rules.play.state import Play, Task
from rules.play.tidying import still_there
from rules.table.description import Table
from rules.table.fields import Value
from rules.table.words import capital


class Simple(Game[Books]):
    name = "simple"
    title = "Simple Wargame"
    summary = "Four turns each to move, shoot and fight. Hold the most objectives at the end. By Revenant."
    profile = PROFILE
    options = OPTIONS
    tasks = tasks_in(sequence, movement, shooting, clashes, damage, falling_back, objectives, lost, lessons, welcome)
    books = Books

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[Books, tuple[Task, ...]]:
        return Books(Options.of(options)), (welcome.Welcome() if options["guided"] else sequence.Deploy(),)

    def reopened(self, play: Play[Books]) -> Play[Books]:
        """Until a guided game starts, it leads the models to their places by itself."""
        if play.books.options.guided and not play.books.turn:
            return replace(play, stack=(welcome.Welcome(),))
        return super().reopened(play)

    def control(self, now: Now) -> tuple[Control, ...]:
        return tuple(objectives.control(now, objective) for objective in now.table.objectives)

    def notice(self, step: Turn) -> None:
        for unit in step.table.units:
            if (
                step.is_removed(unit)
                and unit.name not in step.books.lifted
                and set(ids_of(unit)).isdisjoint(still_there(step))
            ):
                step.note(lifted=(*step.books.lifted, unit.name))
                step.say(f"{unit.name} has been lifted off the table.", "S24", side=unit.side)

    def lay_out(self, table: Table) -> Places:
        return lay_out(table, min(sequence.DEPLOYMENT - 0.3, 0.36 * min(table.size)))

    def stage(self, books: Books) -> str:
        if books.turn and books.phase != "over":
            phase = "" if books.phase == "deployment" else f", {books.phase}"  # during a lesson
            return f"{sequence.turn_name(books)}: {capital(books.active or '')}{phase}"
        if books.options.guided and not books.turn:
            return "A guided first game"
        return "Game over" if books.phase == "over" else books.phase.capitalize()

    def scene(self, now: Now) -> Scene:
        return scene.scene(now) + Scene(hint=lessons.hint(now))

    def calls(self, now: Now) -> tuple[Call, ...]:
        ranges = [call for each in now.table.objectives for _, call, near in objectives.in_range(now, each) if near]
        return (*now.once(contacts).values(), *ranges)

    def set_counter(self, step: Turn, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def advise(self, now: Now) -> Places:
        return tactics.advise(now)
