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
from rules.games.crossover.state import CrossoverStep, CrossoverView, RulesState
from rules.play.control import Control
from rules.play.display.marks import Scene
from rules.play.engine.game import Game, tasks_in
from rules.play.engine.state import Task
from rules.play.overrides import lost_models
from rules.play.overrides.close_calls import Call, Places
from rules.play.phases.deployment import lay_out
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.fields import Value
from rules.table.words import quoted, whose


class Crossover(Game[RulesState]):
    name = "crossover"
    title = "Crossover"
    summary = "A Warhammer 40,000 army against an Age of Sigmar army, each under its own rules. Bring your own lists."
    profile = PROFILE
    lists = (WEAPONS, POWERS)
    options = OPTIONS
    tasks = tasks_in(
        sequence, movement, magic, shooting, volleys, casualties, charging, fighting, turn_end, abilities, lost_models
    )
    rules_state = RulesState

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

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[RulesState, tuple[Task, ...]]:
        return RulesState(), (sequence.Deploy(),)

    def control(self, view: CrossoverView) -> tuple[Control, ...]:
        return tuple(turn_end.control(view, objective) for objective in view.table.objectives)

    def lay_out(self, table: Table) -> Places:
        return lay_out(table, sequence.DEPLOYMENT - 0.3)

    def stage(self, rules_state: RulesState) -> str:
        if rules_state.phase in ("deployment", "over"):
            return "Game over" if rules_state.round else "Deployment"
        return f"Round {rules_state.round}: {whose(rules_state.active, rules_state.phase)}"

    def scene(self, view: CrossoverView) -> Scene:
        return scene.scene(view)

    def calls(self, view: CrossoverView) -> tuple[Call, ...]:
        pairs = [(u, foe, engagement(view, u)) for u in view.board.units for foe in view.board.enemies(u)]
        calls = [
            within(view, u, foe, limit, "X6") for u, foe, limit in pairs if abs(between(view, u, foe).value - limit) < 1
        ]
        return tuple({call.key: call for call in calls}.values())

    def set_counter(self, step: CrossoverStep, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def advise(self, view: CrossoverView) -> Places:
        return tactics.advise(view)
