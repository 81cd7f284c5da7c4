"""The crossover, as the engine sees it."""

from collections.abc import Mapping

from rules.games.crossover import (
    measuring,
    movement,
    scene,
    sequence,
    tactics,
    turn_end,
)
from rules.games.crossover.combat.casualties import RemoveCasualties
from rules.games.crossover.moves import MOVE_RULES
from rules.games.crossover.nearness import engagement, gap_between, within
from rules.games.crossover.options import Options
from rules.games.crossover.profiles import (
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
from rules.play.display.rulebook import read_rulebook
from rules.play.engine.game import Game
from rules.play.engine.state import Task
from rules.play.layout import lay_out
from rules.play.overrides.close_calls import Call, Places
from rules.table.description import Table, Unit
from rules.table.errors import TablesightError
from rules.table.fields import Value
from rules.table.positions import Place
from rules.table.words import quoted, whose

_MOST_ATTACKS = 999  # every one is rolled, so a slip of the keys must not keep the game busy for minutes


class Crossover(Game[RulesState]):
    """The crossover: its settings, and the answers to what the engine asks of every game."""

    name = "crossover"
    title = "Crossover"
    summary = "A Warhammer 40,000 army against an Age of Sigmar army, each under its own rules. Bring your own lists."
    profile = PROFILE
    lists = (WEAPONS, POWERS)
    options = Options.form()
    rulebook = read_rulebook("rules.games.crossover")
    has_reserves = True
    sight = measuring.CrossoverSight()
    queries = measuring.QUERIES
    has_casualties = True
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
                    if int(model.profile.get("attacks") or 0) > _MOST_ATTACKS:
                        raise ValueError(f"a model may have at most {_MOST_ATTACKS} Attacks.")
        except ValueError as error:
            raise TablesightError(f"{where}: {error}") from None

    def describe_army(self, table: Table, side: str) -> str:
        """X3: a side's points, of which Sigmar's units count half."""
        units = [unit for unit in table.units if unit.side == side]
        full = sum(int(unit.profile.get("points") or 0) for unit in units)
        sigmar = sum(int(unit.profile.get("points") or 0) for unit in units if is_sigmar(unit))
        return f"{full:g} points, which count as {full - sigmar / 2:g}." if sigmar else f"{full:g} points."

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[RulesState, tuple[Task, ...]]:
        return RulesState(), (sequence.Deploy(),)

    def control(self, view: CrossoverView) -> tuple[Control, ...]:
        return tuple(turn_end.control(view, objective) for objective in view.table.objectives)

    def lay_out(self, table: Table) -> Places:
        return lay_out(table, sequence.Deploy.depth - 0.3)

    def stage(self, rules_state: RulesState, table: Table) -> str:
        if rules_state.phase in ("deployment", "over"):
            return "Game over" if rules_state.round else "Deployment"
        part = whose(table.side_name(rules_state.active), rules_state.phase)
        return f"Round {rules_state.round}: {part}"

    def score(self, view: CrossoverView) -> Mapping[str, int] | None:
        return turn_end.victory_points(view)

    def scene(self, view: CrossoverView) -> Scene:
        return scene.scene(view)

    def calls(self, view: CrossoverView) -> tuple[Call, ...]:
        pairs = [(u, foe, engagement(view, u)) for u in view.board.units for foe in view.board.enemies(u)]
        calls = [
            within(view, u, foe, limit, "X6")
            for u, foe, limit in pairs
            if abs(gap_between(view, u, foe).value - limit) < 1
        ]
        return tuple({call.key: call for call in (*calls, *movement.engagements_left(view))}.values())

    def corrected(self, step: CrossoverStep, before: CrossoverView) -> None:
        movement.correct_engaged(step, before)

    def notice(self, step: CrossoverStep) -> None:
        if step.state.stack and isinstance(task := step.state.stack[-1], RemoveCasualties):
            task.mend_guesses(step)
        MOVE_RULES.notice(step)

    def misplaced(self, step: CrossoverStep, model: str, was: Place | None) -> None:
        MOVE_RULES.misplaced(step, model, was)

    def reach(self, view: CrossoverView, unit: Unit) -> float | None:
        return MOVE_RULES.reach(view, unit)

    def set_dead(self, step: CrossoverStep, model: str, dead: bool) -> None:
        scene.set_counter(step, f"wounds:{model}", int(not dead))

    def set_counter(self, step: CrossoverStep, key: str, value: int) -> None:
        scene.set_counter(step, key, value)
        if key.startswith("victory:"):
            step.revise_result(turn_end.outcome(step), "X25")

    def suggest_moves(self, view: CrossoverView) -> Places:
        return tactics.advise(view)

    def suggest_choice(self, view: CrossoverView) -> str | None:
        return tactics.choose(view)
