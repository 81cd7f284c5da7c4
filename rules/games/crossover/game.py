"""The crossover, as the loop sees it."""

from collections.abc import Mapping

from rules.games.crossover import (
    abilities,
    casualties,
    charging,
    fighting,
    magic,
    movement,
    scene,
    sequence,
    shooting,
    tactics,
    turn_end,
    volleys,
)
from rules.games.crossover.books import Books, Now, Turn
from rules.games.crossover.nearness import between, engagement, within
from rules.games.crossover.profiles import (
    OPTIONS,
    POWERS,
    PROFILE,
    WEAPONS,
    Power,
    Weapon,
    is_sigmar,
    powers_of,
    weapons_of,
)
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
from rules.table.words import quoted, whose


class Crossover(Game[Books]):
    name = "crossover"
    title = "Crossover"
    summary = "A Warhammer 40,000 army against an Age of Sigmar army, each under its own rules. Bring your own lists."
    profile = PROFILE
    lists = (WEAPONS, POWERS)
    options = OPTIONS
    tasks = tasks_in(
        sequence, movement, magic, shooting, volleys, casualties, charging, fighting, turn_end, abilities, lost
    )
    books = Books

    def check(self, table: Table) -> None:
        try:
            for key, kind in (("weapons", Weapon), ("powers", Power)):
                for entry in table.lists[key]:
                    where = f"{key} {quoted(entry['name'])}"
                    kind.of(entry)
            for unit in table.units:
                where = f"units {quoted(unit.name)}"
                for model in unit.models:
                    weapons_of(table, model), powers_of(table, model)
        except ValueError as error:
            raise TablesightError(f"{where}: {error}") from None

    def muster(self, table: Table, side: str) -> str:
        """X3: Sigmar's units cost half their points."""
        units = [unit for unit in table.units if unit.side == side]
        full, counts = (
            sum(int(u.profile.get("points") or 0) / (2 if halved and is_sigmar(u) else 1) for u in units)
            for halved in (False, True)
        )
        return f"{full:g} points" + f", which count as {counts:g} (X3)" * (counts != full) + "."

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[Books, tuple[Task, ...]]:
        return Books(), (sequence.Deploy(),)

    def control(self, now: Now) -> tuple[Control, ...]:
        return tuple(turn_end.control(now, objective) for objective in now.table.objectives)

    def lay_out(self, table: Table) -> Places:
        return lay_out(table, sequence.DEPLOYMENT - 0.3)

    def stage(self, books: Books) -> str:
        if books.phase in ("deployment", "over"):
            return "Game over" if books.round else "Deployment"
        return f"Round {books.round}: {whose(books.active, books.phase)}"

    def scene(self, now: Now) -> Scene:
        return scene.scene(now)

    def calls(self, now: Now) -> tuple[Call, ...]:
        pairs = [(u, foe, engagement(now, u)) for u in now.board.units for foe in now.board.enemies(u)]
        calls = [
            within(now, u, foe, limit, "X6") for u, foe, limit in pairs if abs(between(now, u, foe).value - limit) < 1
        ]
        return tuple({call.key: call for call in calls}.values())

    def set_counter(self, step: Turn, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def advise(self, now: Now) -> Places:
        return tactics.advise(now)
