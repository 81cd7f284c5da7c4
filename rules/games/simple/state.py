"""The game's record, and the state of each unit that follows from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.games.simple.options import Options, hit_limit
from rules.play.display.questions import Dice
from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Places
from rules.table.description import Unit

Phase = Literal["deployment", "first turn", "movement", "shooting", "assaults", "clashes", "over"]


@dataclass(frozen=True)
class RulesState:
    """The Simple Wargame's record. `turn` counts both players' turns, from 1.

    `starts` are where the models stood when they last had the right to be, and `allowances` how far each unit may go
    from there in this phase. `spent` is how far each model went in this turn's Movement.
    """

    options: Options
    phase: Phase = "deployment"
    order: tuple[str, ...] = ()
    turn: int = 0
    hits: Mapping[str, int] = field(default_factory=dict)
    starts: Places = field(default_factory=dict)
    allowances: Mapping[str, float] = field(default_factory=dict)
    spent: Mapping[str, float] = field(default_factory=dict)
    locked: tuple[str, ...] = ()
    shot: tuple[str, ...] = ()
    fought: tuple[tuple[str, str], ...] = ()
    lifted: tuple[str, ...] = ()

    @property
    def active(self) -> str | None:
        return self.order[(self.turn - 1) % 2] if self.turn else None

    @property
    def last_turn(self) -> int:
        """S5: the number of turns in all, which is usually four each."""
        if self.options.guided:
            return 6
        return 4 if self.options.turns == "four_total" else 8

    def breaks_at(self, unit: Unit) -> int:
        """S22: a unit breaks on reaching its limit."""
        return hit_limit(unit) + 1 if self.options.break_on == "exceed" else hit_limit(unit)

    def is_broken(self, unit: Unit) -> bool:
        return self.hits.get(unit.name, 0) >= self.breaks_at(unit)

    def worst_of(self, unit: Unit, attacking: bool) -> int:
        """S23: a broken unit keeps the worse of two dice to shoot or fight."""
        return 2 if self.is_broken(unit) and (attacking or self.options.broken_all_rolls) else 1


SimpleView = GameView[RulesState]
SimpleStep = Step[RulesState]


def one_die(worst_of: int, needs: int | None = None, runs_on: bool = True) -> Dice:
    return Dice(worst_of, needs, "worst" if worst_of > 1 else "each", runs_on)


def is_wiped_out(view: SimpleView, side: str) -> bool:
    return all(view.is_removed(unit) for unit in view.table.units if unit.side == side)
