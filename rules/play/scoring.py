"""Settling who holds an objective, when it is about to score."""

from typing import Any

from rules.play.control import Control
from rules.play.engine.step import Step
from rules.play.overrides.close_calls import Call
from rules.table.measures import Finding


def decide_holder(step: Step[Any], control: Control, rule: str, acting: str | None) -> str | None:
    """The side that holds an objective, once the pieces near it are at rest and any close call is settled."""
    objective, marker = control.objective, step.places.get(control.objective.id)
    near = tuple(
        piece for piece, place in step.places.items() if not marker or place.distance(marker) < control.reach + 4
    )
    step.wait_for(near)
    counts = ", ".join(f"{step.table.side_name(side)} {count}" for side, count in control.counts.items())
    for side in sorted(control.contenders if control.in_doubt else (), key=lambda side: side != control.held_by):
        claim, finding = (
            f"{step.table.side_name(side)} holds {objective.name}",
            Finding(side == control.held_by, sure=False),
        )
        if step.holds(
            Call(f"holds:{objective.id}:{side}", claim, rule, finding, near, side == acting, f"It counts {counts}.")
        ):
            return side
    return None if control.in_doubt else control.held_by
