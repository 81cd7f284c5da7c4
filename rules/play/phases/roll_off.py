"""The roll-off: the sides roll a die each, to settle who goes first."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.table.words import listed


@dataclass(frozen=True)
class RollOff(Task, tag=None):
    """Has each side roll for the `prize`. The higher roll goes first or chooses, and `decided` is given the order.

    `rolls` are those made so far, in the order of the table's sides, and `again` follows a tie. If the `winner` is
    given, nobody rolls.
    """

    rule: ClassVar[str]
    prize: ClassVar[str] = "the first turn"

    rolls: tuple[int, ...] = ()
    again: bool = False
    winner: str | None = None

    def decided(self, step: Step[Any], first: str, second: str) -> None:
        """Go on with the game, in this order."""
        raise NotImplementedError

    def winner_chooses(self, view: GameView[Any]) -> bool:
        """Whether the winner may choose to go second."""
        return False

    def tie_goes_to(self, view: GameView[Any]) -> str | None:
        """The side that wins a tie, or `None` to roll again."""
        return None

    def runs_on(self, view: GameView[Any]) -> bool:
        """Whether the app makes the next roll without another tap."""
        return bool(self.rolls) or self.again

    def rollers(self, view: GameView[Any]) -> tuple[str, ...]:
        """The sides that roll."""
        return view.table.sides

    def after_tie(self, tied: tuple[str, ...]) -> Self:
        """The roll-off that settles a tie between these sides."""
        return replace(self, rolls=(), again=True)

    def run(self, step: Step[Any]) -> Question | None:
        cited = (self.rule,) if self.rule else ()
        if not self.winner and len(self.rolls) < len(self.rollers(step)):
            side, dice = self.rollers(step)[len(self.rolls)], Dice(runs_on=self.runs_on(step))
            return Question(
                "roll", f"{step.table.side_name(side)} rolls for {self.prize}", side, rules=cited, dice=dice
            )
        if not (winner := self._winner(step)):
            tied = self._highest(step)
            who = "both" if len(step.table.sides) == 2 else listed(map(step.table.side_name, tied))
            step.log(f"A tie, so {who} roll again.", self.rule, type="roll-off-tied")
            step.push(self.after_tie(tied))
        elif self.winner_chooses(step):
            what, choices = self.ways_to_start(step, winner)
            prompt = f"{step.table.side_name(winner)}: {what}"
            return Question("pick", prompt, winner, rules=cited, choices=choices, type="choose-first")
        else:
            self.decided(step, winner, step.other_side(winner))
        return None

    def ways_to_start(self, view: GameView[Any], winner: str) -> tuple[str, tuple[Choice, ...]]:
        """What the winner is asked, and the answers."""
        return "first or second?", (Choice("first", "Go first"), Choice("second", "Go second"))

    def rolled(self, step: Step[Any], faces: tuple[int, ...]) -> None:
        step.push(replace(self, rolls=self.rolls + faces))

    def picked(self, step: Step[Any], key: str) -> None:
        winner = self._winner(step) or ""
        first = winner if key == "first" else step.other_side(winner)
        self.decided(step, first, step.other_side(first))

    def _winner(self, view: GameView[Any]) -> str | None:
        if self.winner:
            return self.winner
        first, *tied = self._highest(view)
        return self.tie_goes_to(view) if tied else first

    def _highest(self, view: GameView[Any]) -> tuple[str, ...]:
        return tuple(
            side for side, roll in zip(self.rollers(view), self.rolls, strict=False) if roll == max(self.rolls)
        )
