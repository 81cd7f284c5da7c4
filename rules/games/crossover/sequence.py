"""X4 and X5: deployment, initiative, and the phases of each turn."""

from dataclasses import dataclass, replace

from rules.games.crossover.charging import ChooseCharger, Intervene
from rules.games.crossover.fighting import ChooseFighter
from rules.games.crossover.magic import ChoosePower
from rules.games.crossover.movement import BeginMovement
from rules.games.crossover.shooting import ChooseShooter
from rules.games.crossover.state import CrossoverStep, TurnRecord, expire
from rules.games.crossover.turn_end import EndTurn, Score, objective_range
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.overrides.lost_models import AccountForLost
from rules.play.phases.deployment import ask_to_deploy
from rules.table.words import capital

DEPLOYMENT = 12.0


@dataclass(frozen=True)
class Deploy(Task, tag="deploy"):
    def run(self, step: CrossoverStep) -> Question:
        question = ask_to_deploy(step.board, DEPLOYMENT, "Whoever finishes first wins a tie for the first turn.", "X5")
        choices = tuple(Choice(side, f"Start: {capital(side)} finished first") for side in step.table.sides)
        return replace(question, choices=choices) if question.choices else question

    def picked(self, step: CrossoverStep, key: str) -> None:
        step.update(first=key)
        step.push(BeginRound())


@dataclass(frozen=True)
class BeginRound(Task, tag="begin-round"):
    def run(self, step: CrossoverStep) -> None:
        if step.rules_state.round >= max(int(step.state.options["rounds"] or 0), 1):
            step.push(AccountForLost(objective_range(step), "X25"), Score())
        else:
            step.update(round=step.rules_state.round + 1, phase="initiative", active=None)
            step.push(RollOff(), self)


@dataclass(frozen=True)
class RollOff(Task, tag="roll-off"):
    """The winner chooses who goes first. A tie goes to whoever went first last round."""

    rolls: tuple[int, ...] = ()

    def _chooser(self, step: CrossoverStep) -> str:
        return (
            (step.rules_state.first or "")
            if self.rolls[0] == self.rolls[1]
            else step.table.sides[self.rolls[1] > self.rolls[0]]
        )

    def run(self, step: CrossoverStep) -> Question:
        if len(self.rolls) < 2:
            side, dice = step.table.sides[len(self.rolls)], Dice(runs_on=bool(self.rolls))
            return Question("roll", f"{capital(side)} rolls for the initiative", side, rules=("X5",), dice=dice)
        side, choices = self._chooser(step), (Choice("first", "Go first"), Choice("second", "Go second"))
        return Question("pick", f"{capital(side)}: first or second?", side, rules=("X5",), choices=choices)

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        step.push(RollOff(self.rolls + faces))

    def picked(self, step: CrossoverStep, key: str) -> None:
        first = self._chooser(step) if key == "first" else step.other_side(self._chooser(step))
        step.update(first=first)
        step.push(BeginTurn(first), BeginTurn(step.other_side(first)))


@dataclass(frozen=True)
class Phase(Task, tag="phase"):
    name: str

    def run(self, step: CrossoverStep) -> None:
        expire(step, "phase")
        step.update(phase=self.name)


@dataclass(frozen=True)
class BeginTurn(Task, tag="begin-turn"):
    """Sigmar casts before it moves, and 40,000 after. Each phase is skipped by an army that has nothing to do in it."""

    side: str

    def run(self, step: CrossoverStep) -> None:
        expire(step, "turn", f"next:{self.side}")
        step.update(active=self.side, deeds=TurnRecord())
        step.log(f"Round {step.rules_state.round}: {capital(self.side)}.", "X4", kind="stage", side=self.side)
        phases: dict[str, tuple[Task, ...]] = {
            "hero": (ChoosePower(sigmar=True),),
            "movement": (BeginMovement(),),
            "psychic": (ChoosePower(sigmar=False),),
            "shooting": (ChooseShooter(),),
            "charge": (ChooseCharger(), Intervene()),
            "fight": (ChooseFighter(self.side),),
            "battleshock": (EndTurn(),),
        }
        step.push(*(task for name, tasks in phases.items() for task in (Phase(name), *tasks)))
