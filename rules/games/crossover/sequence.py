"""X4 and X5: deployment, initiative, and the phases of each turn."""

from dataclasses import dataclass

from rules.games.crossover.combat.charging import ChooseCharger, Intervene
from rules.games.crossover.combat.fighting import ChooseFighter
from rules.games.crossover.combat.shooting import ChooseShooter
from rules.games.crossover.magic import ChoosePower
from rules.games.crossover.movement import BeginMovement
from rules.games.crossover.options import Options
from rules.games.crossover.state import CrossoverStep, CrossoverView, TurnRecord, expire
from rules.games.crossover.turn_end import EndTurn, Score, objective_range
from rules.play.display.questions import Choice
from rules.play.engine.state import Task
from rules.play.overrides.lost_models import AccountForLost
from rules.play.phases.deployment import Deployment
from rules.play.phases.roll_off import RollOff


@dataclass(frozen=True)
class Deploy(Deployment, tag="deploy"):
    """X5: deployment, which notes who finished first."""

    depth = 12.0
    rule = "X5"

    def instructions(self, view: CrossoverView) -> str:
        return "Whoever finishes first wins a tie for the first turn."

    def choices(self, view: CrossoverView) -> tuple[Choice, ...]:
        return tuple(Choice(side, f"Start: {view.table.side_name(side)} finished first") for side in view.table.sides)

    def picked(self, step: CrossoverStep, key: str) -> None:
        step.update(first=key)
        step.push(BeginRound())


@dataclass(frozen=True)
class BeginRound(Task, tag="begin-round"):
    """Begins the next round, or scores the game after the last."""

    def run(self, step: CrossoverStep) -> None:
        if step.rules_state.round >= max(Options.of(step).rounds, 1):
            step.push(AccountForLost(objective_range(step), "X25"), Score())
        else:
            step.update(round=step.rules_state.round + 1, phase="initiative", active=None)
            step.push(RollForInitiative(), self)


@dataclass(frozen=True)
class RollForInitiative(RollOff, tag="roll-off"):
    """X5: the winner chooses who goes first. A tie goes to whoever went first last round."""

    rule = "X5"
    prize = "initiative"

    def winner_chooses(self, view: CrossoverView) -> bool:
        return True

    def tie_goes_to(self, view: CrossoverView) -> str | None:
        return view.rules_state.first

    def decided(self, step: CrossoverStep, first: str, second: str) -> None:
        step.update(first=first)
        step.push(BeginTurn(first), BeginTurn(second))


@dataclass(frozen=True)
class Phase(Task, tag="phase"):
    """Ends one phase, and names the next."""

    name: str

    def run(self, step: CrossoverStep) -> None:
        expire(step, "phase")
        step.update(phase=self.name)


@dataclass(frozen=True)
class BeginTurn(Task, tag="begin-turn"):
    """X4: one side's turn. Sigmar casts before it moves, and 40,000 after. A phase with nothing to do is skipped."""

    side: str

    def run(self, step: CrossoverStep) -> None:
        expire(step, "turn", f"next:{self.side}")
        step.update(active=self.side, deeds=TurnRecord())
        number = step.rules_state.round
        text = f"Round {number}: {step.table.side_name(self.side)}."
        step.log(text, "X4", kind="stage", side=self.side, type="turn-began", round=number)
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
