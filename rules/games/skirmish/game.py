"""Card Skirmish, as the loop sees it."""

from collections.abc import Mapping

from rules.games.skirmish import (
    attacking,
    concentrating,
    contests,
    firing,
    goals,
    movement,
    phase_end,
    scene,
    sequence,
    shots,
    tactics,
)
from rules.games.skirmish.books import Books, Now, Turn, contacts, side_of
from rules.games.skirmish.options import GOALS, OPTIONS, PROFILE, points_of
from rules.games.skirmish.weapons import WEAPONS, armoury, carried_by
from rules.play import lost
from rules.play.calls import Call, Places
from rules.play.control import Control
from rules.play.deployment import lay_out
from rules.play.game import Game, tasks_in
from rules.play.marks import Scene
from rules.play.state import Task
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.fields import Value
from rules.table.words import counted, quoted, whose


class Skirmish(Game[Books]):
    name = "skirmish"
    title = "Card Skirmish"
    summary = "A few models each, two decks of cards, and a joker that stops everything. After John Lambshead."
    profile = PROFILE
    lists = (WEAPONS, GOALS)
    options = OPTIONS
    tasks = tasks_in(sequence, movement, attacking, firing, concentrating, shots, contests, phase_end, goals, lost)
    books = Books

    def check(self, table: Table) -> None:
        where, known = "goals", armoury(table, {})
        try:
            goals.goals_of(table)
            for unit in table.units:
                where = f"units {quoted(unit.name)}, weapons"
                for model in unit.models:
                    carried_by(model, known)
        except ValueError as error:
            raise TablesightError(f"{where}: {error}") from None

    def muster(self, table: Table, side: str) -> str:
        models = [model for unit in table.units if unit.side == side for model in unit.models]
        return f"{counted(len(models), 'model')}, {counted(sum(map(points_of, models)), 'point')}."

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[Books, tuple[Task, ...]]:
        return Books(), (sequence.Deploy(),)

    def control(self, now: Now) -> tuple[Control, ...]:
        return goals.control(now)

    def lay_out(self, table: Table) -> Places:
        return lay_out(table, sequence.DEPLOYMENT - 0.3)

    def stage(self, books: Books) -> str:
        if books.phase in ("deployment", "over"):
            return "Game over" if books.round else "Deployment"
        return f"Phase {books.phases}, round {books.round}: {whose(books.active, books.phase)}"

    def score(self, now: Now) -> Mapping[str, int]:
        """The models that each side has left."""
        left = [unit.side for model, unit in now.table.unit_of.items() if model not in now.play.word.removed]
        return {side: left.count(side) for side in now.table.sides}

    def scene(self, now: Now) -> Scene:
        return scene.scene(now)

    def calls(self, now: Now) -> tuple[Call, ...]:
        return tuple(call for (a, b), call in now.once(contacts).items() if side_of(now, a) < side_of(now, b))

    def set_counter(self, step: Turn, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def advise(self, now: Now) -> Places:
        return tactics.advise(now)
