"""Moving. The camera tells a Move from a Run, and one model from a unit, and charges the points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rules.games.skirmish.options import Options
from rules.games.skirmish.state import (
    SkirmishStep,
    SkirmishView,
    is_upright,
    lifted_sides,
    spend,
    upright_models,
    weapons_of,
)
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.paths import base_barrier
from rules.play.phases import movement
from rules.play.phases.legs import Leg, bad_footing
from rules.play.phases.movement import DONE_MOVING, MoveRules, mark_starts
from rules.play.phases.rematching import Grade
from rules.table.description import Model, Unit
from rules.table.lengths import inches
from rules.table.obstacles import Barrier, Obstacles
from rules.table.words import counted

MOVE, RUN = 1, 2  # in command points


def pace(view: SkirmishView, model: str) -> float:
    """K6: the length of a Move, which is 6" and half a Run. K8: a heavy weapon makes it 4"."""
    return 4.0 if any(weapon.heavy for weapon in weapons_of(view, model)) else 6.0


@dataclass(frozen=True)
class Move(movement.Move):
    """A unit's move, with what it costs. Each leg's allowance is a Run."""

    @property
    def runners(self) -> tuple[str, ...]:
        """The models that have gone further than a Move."""
        return tuple(leg.model.piece.id for leg in self.legs if leg.is_over(leg.allowance / 2))

    def cost(self, apart: bool = False) -> int:
        """The points for one model or a whole unit. `apart` buys a Move as well, so that the walkers may shoot."""
        if not self.runners:
            return MOVE
        return RUN + MOVE if apart and len(self.runners) < len(self.legs) else RUN

    def __str__(self) -> str:
        who = self.unit.name if len(self.legs) > 1 else self.legs[0].model.piece.name
        return f"{who} {'runs' if self.runners else 'moves'} {inches(self.distance)}"


class SkirmishMoveRules(MoveRules[Move]):
    """K8: any of the active side's models that is on its feet may go as far as a Run."""

    move_type = Move

    def free_units(self, view: SkirmishView) -> list[str]:
        rules_state = view.rules_state
        return [unit.name for unit in view.units_of(rules_state.active)] if rules_state.phase == "movement" else []

    def allowance(self, view: SkirmishView, unit: Unit, model: Model) -> float:
        return 2 * pace(view, model.id) if unit.name in self.free_units(view) else 0.0

    def rule(self, view: SkirmishView) -> str:
        return "K8"

    def models(self, view: SkirmishView, unit: Unit) -> list[Model]:
        return [model for model in unit.models if is_upright(view, model.id)]

    def obstacles(self, view: SkirmishView, unit: Unit, model: Model) -> Obstacles:
        """K8: enemies on their feet, and impassable terrain."""
        enemies = map(base_barrier, upright_models(view, view.other_side(unit.side)))
        return Obstacles(view.table.size, (*enemies, *(Barrier(terrain.shape) for terrain in self.impassable(view))))

    def grade(self, view: SkirmishView, unit: Unit, leg: Leg) -> Grade:
        return super().grade(view, unit, leg) or (Grade.DEAR if leg.is_over(leg.allowance / 2) else Grade.FINE)

    def fault(self, view: SkirmishView, move: Move) -> str | None:
        """The first fault, which names the model, since models act singly here."""
        if move.unit.name not in self.free_units(view):
            return f"{move.unit.name} has moved, and it is not their move (K7)."
        for leg in move.legs:
            name = leg.model.piece.name
            if leg.is_too_long:
                return f"{name} cannot get there in a Run of {inches(leg.allowance)} (K8)."
            if where := bad_footing(leg.model, view.table.size, self.impassable(view)):
                return f"{name} is {where} (K8)."
        return None


MOVE_RULES = SkirmishMoveRules()
moves = MOVE_RULES.moves


def bought(view: SkirmishView) -> list[Move]:
    """The moves that the active side must pay for."""
    return [move for move in moves(view) if move.unit.name in MOVE_RULES.free_units(view)]


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    """K6: asks the active side to move, and shows what that costs."""

    def run(self, step: SkirmishStep) -> Question | None:
        side = step.rules_state.active or ""
        can_move = upright_models(step, side) or side in lifted_sides(step)
        if not (can_move and (step.rules_state.points[side] or bought(step))):
            return None
        step.update(phase="movement")
        mark_starts(step)
        made, points = bought(step), step.rules_state.points[side]
        cost, cost_apart = sum(move.cost() for move in made), sum(move.cost(apart=True) for move in made)
        price = f"{counted(cost, 'point')}, leaving {max(points - cost, 0)}" if cost else ""
        choices = [replace(DONE_MOVING, detail=price, worth=1)]
        if cost < cost_apart <= points:
            choices.append(Choice("apart", "Done: walkers may still shoot", counted(cost_apart, "point")))
        if Options.of(step).repeat_moves and made and cost < points:
            choices.append(Choice("again", "Pay, and move again"))
        return Question(
            "move",
            f"{step.table.side_name(side)}: move, with {counted(points, 'point')}",
            side,
            'Up to 6" costs 1, and a Run of up to 12" costs 2, for one model or its whole unit.',
            ("K6", "K8"),
            tuple(choices),
            warnings=(f"These moves cost {cost}, and {step.table.side_name(side)} has {points} (K6).",)
            if cost > points
            else (),
        )

    def picked(self, step: SkirmishStep, key: str) -> None:
        if key == "again":
            step.push(self)
        step.push(RecordMoves(apart=key == "apart"))


@dataclass(frozen=True)
class RecordMoves(movement.RecordMoves, tag="record-moves"):
    """K6: logs each move as it is paid for, legal or not."""

    move_rules = MOVE_RULES

    apart: bool

    def movers(self, view: SkirmishView) -> Iterable[str]:
        return [model.piece.id for model in upright_models(view, view.rules_state.active)]

    def describe(self, view: SkirmishView, move: Move) -> None:
        return None

    def record(self, step: SkirmishStep, moves: Sequence[Move]) -> None:
        for move in moves:
            if move.unit.name in MOVE_RULES.free_units(step):
                self._pay_for(step, move)
        step.update(phase="attacks")

    def _pay_for(self, step: SkirmishStep, move: Move) -> None:
        rules_state, side, cost = step.rules_state, move.unit.side, move.cost(self.apart)
        text, facts = f"{move}, for {counted(cost, 'point')}", move.facts | {"cost": cost}
        if cost > rules_state.points[side]:
            step.log(f"{text}, more than it has left.", "K6", kind="warning", side=side, type="unpaid-move", **facts)
        else:
            step.log(f"{text}.", "K6", kind="ruling", side=side, type="unit-moved", **facts)
        spend(step, cost)
        ran = move.models if move.runners and not self.apart else move.runners
        step.update(moved=rules_state.moved + move.models, ran=rules_state.ran + ran)
