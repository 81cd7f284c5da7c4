"""Deployment, initiative, and the order of each round."""

from dataclasses import dataclass

from rules.games.skirmish.attacking import ChooseAttack
from rules.games.skirmish.books import Turn, cards
from rules.games.skirmish.movement import Movement
from rules.games.skirmish.phase_end import joker
from rules.play.cards import JOKER, rank, strength
from rules.play.deployment import ask_to_deploy
from rules.play.questions import Question
from rules.play.state import Task
from rules.table.words import capital, counted

DEPLOYMENT = 8.0


@dataclass(frozen=True)
class Deploy(Task, tag="deploy"):
    def run(self, step: Turn) -> Question:
        return ask_to_deploy(step.board, DEPLOYMENT, "Set up as your scenario says, or in the shaded zones.", "K21")

    def picked(self, step: Turn, key: str) -> None:
        step.then(BeginRound())


@dataclass(frozen=True)
class BeginRound(Task, tag="begin-round"):
    """K4: rounds repeat until a joker is drawn. This stays at the bottom of the stack."""

    def run(self, step: Turn) -> None:
        step.note(phase="initiative", round=step.books.round + 1, active=None, points={}, moved=(), ran=(), attacked=())
        step.then(DrawInitiative(), self)


@dataclass(frozen=True)
class DrawInitiative(Task, tag="draw-initiative"):
    """K3: the higher card acts first, and each has its own card's value in points. Both draw even after a joker."""

    first: str = ""
    again: bool = False

    def run(self, step: Turn) -> Question:
        side, draw = step.table.sides[bool(self.first)], cards(step, 1, runs_on=bool(self.first) or self.again)
        return Question("draw", f"{capital(side)} draws for the initiative", side, rules=("K3",), draw=draw)

    def drew(self, step: Turn, cards: tuple[str, ...]) -> None:
        drawn = dict(zip(step.table.sides, (self.first, cards[0]), strict=True))
        if not self.first:
            step.then(DrawInitiative(cards[0]))
        elif JOKER in drawn.values():
            joker(step)
        elif self.first == cards[0]:
            step.say("The cards are the same, so both draw again.", "K2")
            step.then(DrawInitiative(again=True))
        else:
            step.note(points={side: rank(card) for side, card in drawn.items()})
            step.then(*map(BeginSide, sorted(drawn, key=lambda side: -strength(drawn[side]))))


@dataclass(frozen=True)
class BeginSide(Task, tag="begin-side"):
    side: str

    def run(self, step: Turn) -> None:
        books = step.books
        # K3: unspent points are lost.
        step.note(active=self.side, points={side: 0 if side == books.active else n for side, n in books.points.items()})
        said = f"Round {books.round}: {capital(self.side)} has {counted(books.points[self.side], 'command point')}."
        step.say(said, "K3", kind="stage", side=self.side)
        step.then(Movement(), ChooseAttack())
