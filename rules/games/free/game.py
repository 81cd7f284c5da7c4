"""Free play: it measures and counts objectives, by the table file's `[control]` section."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.play.control import Claim, Control, centre_of, count_control
from rules.play.game import Game
from rules.play.lost import may_lurk_at
from rules.play.moment import Moment
from rules.play.state import Task
from rules.play.step import Step
from rules.table.board import Board, Standing
from rules.table.description import Objective, Table
from rules.table.fields import Field, Value
from rules.table.gaps import each_gap
from rules.table.measures import Finding, at_least

CONTROL = Field("control", "Control value", "count", 1, help="What each model counts for at an objective")


@dataclass(frozen=True)
class Holders:
    """Who last held each objective, where control is sticky."""

    held: Mapping[str, str] = field(default_factory=dict)


class Free(Game[Holders]):
    name = "free"
    title = "Free play"
    summary = "Distances, sight and objectives for any game, with no rules."
    profile = (CONTROL,)
    books = Holders

    def begin(self, table: Table, options: Mapping[str, Value]) -> tuple[Holders, tuple[Task, ...]]:
        return Holders(), ()

    def control(self, now: Moment[Holders]) -> tuple[Control, ...]:
        return tuple(_control(now, o, now.books.held.get(o.id)) for o in now.table.objectives)

    def notice(self, step: Step[Holders]) -> None:
        # What is remembered must not come from a model in passing, or from a close call.
        if step.table.control.sticky and not step.moving(step.table.pieces):
            taken = {c.objective.id: c.held_by for c in self.control(step) if c.held_by and not c.in_doubt}
            step.keep(Holders({**step.books.held, **taken}))


def _control(now: Moment[Holders], objective: Objective, kept_by: str | None) -> Control:
    board = now.board
    rule, marker = board.table.control, board.standing.get(objective.id)
    reach = rule.range + (objective.base.reach if rule.measured_from == "edge" else 0)
    unseen = [Claim(unit.side, Finding(False, sure=False)) for unit in may_lurk_at(now, objective, reach)]
    return count_control(
        objective, reach, board.table.sides, _claims(board, marker) + unseen if marker else [], kept_by
    )


def _claims(board: Board, marker: Standing) -> list[Claim]:
    rule = board.table.control
    models = [model for unit in board.units for model in board.models(unit)]
    gaps = each_gap(models, [marker if rule.measured_from == "edge" else centre_of(marker)])
    near = {model.piece.id: gap.within(rule.range) for model, gap in zip(models, gaps, strict=True)}
    if rule.count == "units":
        return [
            Claim(unit.side, at_least(1, (near[m.id] for m in unit.models if m.id in near))) for unit in board.units
        ]
    return [
        Claim(
            unit.side,
            near[model.id],
            (unit.strength if unit.approximate else 1)
            * (int(model.profile[CONTROL.name] or 0) if rule.count == "value" else 1),
        )
        for unit in board.units
        for model in unit.models
        if model.id in near
    ]
