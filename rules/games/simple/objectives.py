"""Who controls each objective, and who has won."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from rules.games.simple.state import SimpleStep, SimpleView, is_wiped_out
from rules.play.control import MAYBE, Claim, Control, centre_of, count_control, leader, unread_unit_claims
from rules.play.engine.events import Outcome
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.play.overrides.lost_models import may_be_covered_at
from rules.table.board import Board
from rules.table.description import Objective, Unit
from rules.table.gaps import each_gap
from rules.table.measures import Measure, at_least, majority
from rules.table.words import counted

RANGE = 6.0
_WORTH_OVERRULING = 2.0  # inches to either side of the range


def _gaps(board: Board) -> dict[tuple[str, str], list[Measure]]:
    models = [model for unit in board.units for model in board.models(unit)]
    gaps: dict[tuple[str, str], list[Measure]] = {}
    for objective in board.table.objectives:
        if marker := board.standing.get(objective.id):
            for model, gap in zip(models, each_gap(models, [centre_of(marker)]), strict=True):
                gaps.setdefault((objective.id, board.table.unit_of[model.piece.id].name), []).append(gap)
    return gaps


def in_range(view: SimpleView, objective: Objective) -> list[tuple[Unit, Call, bool]]:
    """Each unit, with the call on whether it counts at the objective, and whether it is near that line.

    S6: a unit qualifies with any base within 6" of the marker's centre.
    """
    options, found = view.rules_state.options, []
    for unit in view.board.units:
        gaps = view.once(_gaps).get((objective.id, unit.name))
        if not gaps or (view.rules_state.is_broken(unit) and not options.broken_score):
            continue
        most = options.objective_reach == "majority"
        within = [gap.within(RANGE) for gap in gaps]
        deciding = sorted(gaps, key=lambda gap: gap.value)[len(gaps) // 2 if most else 0]
        call = Call(
            f"near:{unit.name}:{objective.name}",
            f"{unit.name} counts at {objective.name}",
            "S6",
            majority(within) if most else at_least(1, within),
            (*ids_of(unit), objective.id),
            favours=unit.side == view.rules_state.active,
            evidence=f'The {"deciding" if most else "nearest"} base is {deciding} from its centre. The range is 6".',
        )
        found.append((unit, call, abs(deciding.value - RANGE) < _WORTH_OVERRULING))
    return found


def control(view: SimpleView, objective: Objective) -> Control:
    """Who controls an objective. S6: the side with more units in range controls it, and nothing is remembered."""
    claims = [Claim(unit.side, view.finds(call)) for unit, call, _ in in_range(view, objective)]
    counted_in = {unit for unit, call, _ in in_range(view, objective) if view.finds(call).surely}
    covered = may_be_covered_at(view, objective, RANGE) - counted_in
    claims += [Claim(unit.side, MAYBE) for unit in covered]
    rules = view.rules_state
    broken = {unit for unit in view.table.units if rules.is_broken(unit) and not rules.options.broken_score}
    claims += unread_unit_claims(view.board, objective, RANGE, counted_in | covered | broken)
    return count_control(objective, RANGE, view.table.sides, claims)


def _holder(sides: Mapping[str, str], near: Mapping[str, bool]) -> str | None:
    return leader({side: sum(near[key] for key in near if sides[key] == side) for side in set(sides.values())})


@dataclass(frozen=True)
class Score(Task, tag="score"):
    """Ends the game. S7: whoever controls more objectives at the end wins, and equal totals draw."""

    def run(self, step: SimpleStep) -> None:
        step.wait_for(step.table.pieces)
        held = dict.fromkeys(step.table.sides, 0)
        for objective in step.table.objectives:
            claims = in_range(step, objective)
            holder = step.decide(
                [call for _, call, _ in claims], partial(_holder, {c.key: u.side for u, c, _ in claims})
            )
            counts = ", ".join(
                f"{step.table.side_name(side)} {count}" for side, count in control(step, objective).counts.items()
            )
            step.log(
                f"{objective.name} is held by {step.table.side_name(holder) if holder else 'nobody'}: {counts}.",
                "S6",
                side=holder,
                type="objective-held",
                objective=objective.name,
                holder=holder,
            )
            if holder:
                held[holder] += 1
        winner, (fewer, more) = leader(held), sorted(held.values())
        tally = counted(more, "objective")
        step.update(phase="over")
        reason = (
            f"{step.table.side_name(winner)} wins, with {tally} to {fewer}."
            if winner
            else f"A draw, with {tally} each."
        )
        step.finish(Outcome(winner, reason, held), "S7")


def check_wipeout(step: SimpleStep) -> None:
    """S7: end the game if only one side is left, and the option `wipeout_wins` is on."""
    left = [side for side in step.table.sides if not is_wiped_out(step, side)]
    if step.rules_state.options.wipeout_wins and step.rules_state.turn and len(left) == 1 and not step.state.outcome:
        step.update(phase="over")
        step.finish(Outcome(left[0], f"{step.table.side_name(left[0])} wins, having wiped out the enemy."), "S7")
