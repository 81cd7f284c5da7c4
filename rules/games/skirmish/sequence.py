"""Deployment, initiative, and the order of each round."""

from dataclasses import dataclass

from rules.games.skirmish.combat.attacking import ChooseAttack
from rules.games.skirmish.movement import Movement
from rules.games.skirmish.phase_end import joker
from rules.games.skirmish.state import SkirmishStep, cards
from rules.play.chance.cards import JOKER, rank, strength
from rules.play.display.questions import Question
from rules.play.engine.state import Task
from rules.play.phases.deployment import Deployment
from rules.table.words import counted


@dataclass(frozen=True)
class Deploy(Deployment, tag="deploy"):
    """K21: deployment."""

    depth = 8.0
    rule = "K21"

    def picked(self, step: SkirmishStep, key: str) -> None:
        step.push(BeginRound())


@dataclass(frozen=True)
class BeginRound(Task, tag="begin-round"):
    """K4: rounds repeat until a joker is drawn. This stays at the bottom of the stack."""

    def run(self, step: SkirmishStep) -> None:
        step.update(
            phase="initiative", round=step.rules_state.round + 1, active=None, points={}, moved=(), ran=(), attacked=()
        )
        step.push(DrawInitiative(), self)


@dataclass(frozen=True)
class DrawInitiative(Task, tag="draw-initiative"):
    """K3: the higher card acts first, and each has its own card's value in points. Both draw even after a joker."""

    first: str = ""
    again: bool = False

    def run(self, step: SkirmishStep) -> Question:
        side = step.table.sides[1] if self.first else step.table.sides[0]
        draw = cards(step, 1, runs_on=bool(self.first) or self.again)
        return Question("draw", f"{step.table.side_name(side)} draws for initiative", side, rules=("K3",), draw=draw)

    def drew(self, step: SkirmishStep, cards: tuple[str, ...]) -> None:
        drawn = dict(zip(step.table.sides, (self.first, cards[0]), strict=True))
        if not self.first:
            step.push(DrawInitiative(cards[0]))
        elif JOKER in drawn.values():
            joker(step)
        elif self.first == cards[0]:
            step.log("A tie, so both draw again.", "K2", type="roll-off-tied")
            step.push(DrawInitiative(again=True))
        else:
            step.update(points={side: rank(card) for side, card in drawn.items()})
            step.push(*map(BeginSide, sorted(drawn, key=lambda side: -strength(drawn[side]))))


@dataclass(frozen=True)
class BeginSide(Task, tag="begin-side"):
    """K3: one side spends its command points on moves and then on attacks."""

    side: str

    def run(self, step: SkirmishStep) -> None:
        rules_state = step.rules_state
        # K3: unspent points are lost.
        step.update(
            active=self.side,
            points={side: 0 if side == rules_state.active else n for side, n in rules_state.points.items()},
        )
        name, points = step.table.side_name(self.side), rules_state.points[self.side]
        heading = f"Phase {rules_state.phases}, round {rules_state.round}: {name}."
        step.log(heading, "K3", kind="stage", side=self.side, type="turn-began", round=rules_state.round, points=points)
        text = f"{name} has {counted(points, 'command point')}."
        step.log(text, "K3", side=self.side, type="command-points", points=points)
        step.push(Movement(), ChooseAttack())
