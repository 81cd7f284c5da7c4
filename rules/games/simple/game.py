"""The Simple Wargame, as the engine sees it."""

from collections.abc import Mapping
from dataclasses import replace

from rules.games.simple import (
    lessons,
    measuring,
    movement,
    objectives,
    scene,
    sequence,
    tactics,
    welcome,
)
from rules.games.simple.contact import contacts
from rules.games.simple.moves import MOVE_RULES
from rules.games.simple.options import PROFILE, Options
from rules.games.simple.state import RulesState, SimpleStep, SimpleView
from rules.play.control import Control
from rules.play.display.marks import Scene
from rules.play.display.reminders import not_yet_lifted
from rules.play.display.rulebook import read_rulebook
from rules.play.engine.game import Game
from rules.play.engine.state import GameState, Task
from rules.play.engine.view import ids_of
from rules.play.layout import lay_out
from rules.play.overrides.close_calls import Call, Places
from rules.table.description import Table, Unit
from rules.table.fields import Value
from rules.table.positions import Place


class Simple(Game[RulesState]):
    """The Simple Wargame: its settings, and the answers to what the engine asks of every game."""

    name = "simple"
    title = "Simple Wargame"
    summary = "Four turns each to move, shoot and fight. Hold the most objectives at the end. By Revenant."
    profile = PROFILE
    options = Options.form()
    rulebook = read_rulebook("rules.games.simple")
    sight = measuring.SimpleSight()
    queries = measuring.QUERIES
    rules_state = RulesState

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[RulesState, tuple[Task, ...]]:
        chosen = Options.from_values(options)
        return RulesState(chosen), (welcome.Welcome() if chosen.guided else sequence.Deploy(),)

    def reopened(self, state: GameState[RulesState]) -> GameState[RulesState]:
        """The state to go on from. A guided game that has not started leads the models to their places afresh."""
        if state.rules_state.options.guided and not state.rules_state.turn:
            return replace(state, stack=(welcome.Welcome(),))
        return super().reopened(state)

    def control(self, view: SimpleView) -> tuple[Control, ...]:
        return tuple(objectives.control(view, objective) for objective in view.table.objectives)

    def notice(self, step: SimpleStep) -> None:
        MOVE_RULES.notice(step)
        for unit in step.table.units:
            is_due = step.is_removed(unit) and unit.name not in step.rules_state.lifted
            if is_due and set(ids_of(unit)).isdisjoint(not_yet_lifted(step)):
                step.update(lifted=(*step.rules_state.lifted, unit.name))
                text = f"{unit.name} has been lifted off the table."
                step.log(text, "S24", side=unit.side, type="unit-lifted", unit=unit.name)

    def lay_out(self, table: Table) -> Places:
        return lay_out(table, min(sequence.Deploy.depth - 0.3, 0.36 * min(table.size)))

    def stage(self, rules_state: RulesState, table: Table) -> str:
        if rules_state.turn and rules_state.phase != "over":
            phase = "" if rules_state.phase == "deployment" else f", {rules_state.phase}"  # during a lesson
            return f"{sequence.turn_name(rules_state)}: {table.side_name(rules_state.active)}{phase}"
        if rules_state.options.guided and not rules_state.turn:
            return "A guided first game"
        return "Game over" if rules_state.phase == "over" else rules_state.phase.capitalize()

    def scene(self, view: SimpleView) -> Scene:
        return scene.scene(view) + Scene(hint=lessons.hint(view))

    def calls(self, view: SimpleView) -> tuple[Call, ...]:
        ranges = [call for each in view.table.objectives for _, call, near in objectives.in_range(view, each) if near]
        calls = (*view.once(contacts).values(), *movement.locks_left(view), *ranges)
        return tuple({call.key: call for call in calls}.values())

    def corrected(self, step: SimpleStep, before: SimpleView) -> None:
        movement.correct_allowances(step, before)

    def misplaced(self, step: SimpleStep, model: str, was: Place | None) -> None:
        MOVE_RULES.misplaced(step, model, was)

    def reach(self, view: SimpleView, unit: Unit) -> float | None:
        return MOVE_RULES.reach(view, unit)

    def set_counter(self, step: SimpleStep, key: str, value: int) -> None:
        scene.set_counter(step, key, value)

    def suggest_moves(self, view: SimpleView) -> Places:
        return tactics.advise(view)

    def suggest_choice(self, view: SimpleView) -> str | None:
        return tactics.choose(view)
