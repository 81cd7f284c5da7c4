"""X22: chargers first, and then each side in turn. A unit piles in, attacks and consolidates."""

from dataclasses import dataclass

from rules.games.crossover.combat.shooting import target_choices
from rules.games.crossover.combat.targeting import Orders
from rules.games.crossover.combat.volleys import DeclareAttacks
from rules.games.crossover.movement import RecordMoves, ShortMove, allow
from rules.games.crossover.nearness import FIGHTING, decide_near
from rules.games.crossover.state import CrossoverStep, present, record_this_turn
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.table.description import Unit


@dataclass(frozen=True)
class ChooseFighter(Task, tag="choose-fighter"):
    """Asks which unit fights next. `side` is next to choose, once the chargers are done."""

    side: str

    def _candidates(self, step: CrossoverStep) -> list[Unit]:
        this_turn = step.rules_state.this_turn
        waiting = [unit for unit in step.board.units if unit.name not in this_turn.fought]
        if chargers := [unit for unit in waiting if unit.name in this_turn.charged]:
            return chargers
        near = [unit for unit in waiting if decide_near(step, unit, FIGHTING, "X22")]
        return [unit for unit in near if unit.side == self.side] or near

    def run(self, step: CrossoverStep) -> Question | None:
        if len(units := self._candidates(step)) > 1:
            choices = tuple(Choice(unit.name, unit.name, unit=unit.name) for unit in units)
            return Question(
                "pick",
                f"{step.table.side_name(units[0].side)}: who fights?",
                units[0].side,
                rules=("X22",),
                choices=choices,
            )
        for unit in units:
            self.picked(step, unit.name)
        return None

    def picked(self, step: CrossoverStep, key: str) -> None:
        unit = step.table.unit[key]
        allow(step, "pile in", {key: FIGHTING})
        step.push(
            PileIn(key),
            Consolidate(key),
            self if key in step.rules_state.this_turn.charged else ChooseFighter(step.other_side(unit.side)),
        )


@dataclass(frozen=True)
class PileIn(Task, tag="pile-in"):
    """Lets a unit pile in, and asks whom it fights. The choices follow the models as they move."""

    unit: str

    def run(self, step: CrossoverStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit):
            step.push(RecordMoves())
            return None
        choices = (*target_choices(step, unit, "melee"), Choice("none", "Make no attacks"))
        detail = 'Move each model up to 3" towards the nearest enemy, and then choose.' if step.rules_state.free else ""
        return Question("move", f"{self.unit}: pile in and pick a target", unit.side, detail, ("X22", "X23"), choices)

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key == "none":
            record_this_turn(step, fought=(*step.rules_state.this_turn.fought, self.unit))
            step.push(RecordMoves())
        else:
            orders = Orders(self.unit, key.removeprefix("at:"), "melee", step.is_forced(key))
            step.push(RecordMoves(), DeclareAttacks(orders))


@dataclass(frozen=True)
class Consolidate(Task, tag="consolidate"):
    """Lets a unit consolidate once it has fought. One that backed out of its attacks is asked again."""

    unit: str

    def run(self, step: CrossoverStep) -> None:
        unit = step.table.unit[self.unit]
        if self.unit not in step.rules_state.this_turn.fought and present(step, unit):
            step.push(PileIn(self.unit), self)
        elif present(step, unit) and step.board.enemies(unit):
            allow(step, "consolidate", {self.unit: FIGHTING})
            step.push(
                ShortMove(f"{self.unit} may consolidate", unit.side, 'Up to 3", ending closer to the nearest enemy.')
            )
