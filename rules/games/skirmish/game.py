"""Card Skirmish, as the engine sees it."""

from collections.abc import Mapping

from rules.games.skirmish import (
    goals,
    measuring,
    phase_end,
    scene,
    sequence,
    tactics,
)
from rules.games.skirmish.combat.tactics import choose
from rules.games.skirmish.movement import MOVE_RULES
from rules.games.skirmish.options import GOALS, PROFILE, Options, points_of
from rules.games.skirmish.state import RulesState, SkirmishStep, SkirmishView, contacts, side_of
from rules.games.skirmish.weapons import WEAPONS, armoury, carried_by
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
from rules.table.words import counted, quoted, whose


class Skirmish(Game[RulesState]):
    """The skirmish game: its settings, and the answers to what the engine asks of every game."""

    name = "skirmish"
    title = "Card Skirmish"
    summary = "A few models each, two decks of cards, and a joker that stops everything. After John Lambshead."
    profile = PROFILE
    lists = (WEAPONS, GOALS)
    options = Options.form()
    rulebook = read_rulebook("rules.games.skirmish")
    sight = measuring.SkirmishSight()
    queries = measuring.QUERIES
    score_counts = "models left"
    has_casualties = True
    rules_state = RulesState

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

    def describe_army(self, table: Table, side: str) -> str:
        models = [model for unit in table.units if unit.side == side for model in unit.models]
        return f"{counted(len(models), 'model')}, {counted(sum(map(points_of, models)), 'point')}."

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[RulesState, tuple[Task, ...]]:
        return RulesState(), (sequence.Deploy(),)

    def control(self, view: SkirmishView) -> tuple[Control, ...]:
        return goals.control(view)

    def lay_out(self, table: Table) -> Places:
        return lay_out(table, sequence.Deploy.depth - 0.3)

    def stage(self, rules_state: RulesState, table: Table) -> str:
        if rules_state.phase in ("deployment", "over"):
            return "Game over" if rules_state.round else "Deployment"
        part = whose(table.side_name(rules_state.active), rules_state.phase)
        return f"Phase {rules_state.phases}, round {rules_state.round}: {part}"

    def score(self, view: SkirmishView) -> Mapping[str, int]:
        """The models that each side has left."""
        left = [unit.side for model, unit in view.table.unit_of.items() if model not in view.state.overrides.removed]
        return {side: left.count(side) for side in view.table.sides}

    def scene(self, view: SkirmishView) -> Scene:
        return scene.scene(view)

    def calls(self, view: SkirmishView) -> tuple[Call, ...]:
        foes = [call for (a, b), call in view.once(contacts).items() if side_of(view, a) < side_of(view, b)]
        return (*foes, *(call for model in view.state.overrides.held for call in phase_end.medics(view, model)))

    def corrected(self, step: SkirmishStep, before: SkirmishView) -> None:
        phase_end.correct_medics(step, before)

    def notice(self, step: SkirmishStep) -> None:
        MOVE_RULES.notice(step)

    def misplaced(self, step: SkirmishStep, model: str, was: Place | None) -> None:
        MOVE_RULES.misplaced(step, model, was)

    def reach(self, view: SkirmishView, unit: Unit) -> float | None:
        return MOVE_RULES.reach(view, unit)

    def set_dead(self, step: SkirmishStep, model: str, dead: bool) -> None:
        scene.set_counter(step, f"dead:{model}", int(dead))

    def set_counter(self, step: SkirmishStep, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def suggest_moves(self, view: SkirmishView) -> Places:
        return tactics.advise(view)

    def suggest_choice(self, view: SkirmishView) -> str | None:
        return choose(view)
