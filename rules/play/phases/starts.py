"""What held as a phase of movement began, such as being locked in combat, and correcting that afterwards.

A game notes it in its rules state, since the players then move the very models that it was measured from.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from rules.play.engine.step import Step
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Call
from rules.play.phases.legs import STIRRED
from rules.table.description import Unit
from rules.table.positions import Place

# The calls on whether a unit is in combat with each enemy near it.
Engagements = Callable[[GameView[Any], Unit], Iterable[Call]]


def correct_start(step: Step[Any], model: str, was: Place | None) -> None:
    """Have a model's start follow its corrected place. If it `was` away from its start, only the move's end changes."""
    starts = step.rules_state.starts
    if model in starts and (not was or starts[model].distance(was) <= STIRRED):
        step.update(starts={**starts, model: step.places[model]})


def is_still_engaged(before: GameView[Any], after: GameView[Any], unit: Unit, noted: bool, calls: Engagements) -> bool:
    """Whether a unit began the phase in combat, after a correction. Unless that touched it, it is as `noted`."""
    then, now = (_answers_at_start(view, unit, calls) for view in (before, after))
    return noted if then == now else any(now.values())


def calls_before_moving(view: GameView[Any], units: Iterable[Unit], calls: Engagements) -> list[Call]:
    """The calls on the combats that these units have moved out of, so that players can still overrule them."""
    return [
        replace(call, claim=f"Before the move, {call.claim}")
        for unit in units
        if _has_left_start(view, unit)
        for call in calls(at_start(view, unit), unit)
        if call.finding.possibly
    ]


def at_start(view: GameView[Any], unit: Unit) -> GameView[Any]:
    """The view with a unit's models back where they started, and the players' answers as they are now."""
    starts = view.rules_state.starts
    supposed = view.supposing({m.piece.id: starts.get(m.piece.id, m.place) for m in view.board.models(unit)})
    supposed.state = replace(supposed.state, verdicts=view.state.verdicts)
    return supposed


def _has_left_start(view: GameView[Any], unit: Unit) -> bool:
    starts = view.rules_state.starts
    return any(
        starts.get(model.piece.id, model.place).distance(model.place) > STIRRED for model in view.board.models(unit)
    )


def _answers_at_start(view: GameView[Any], unit: Unit, calls: Engagements) -> dict[str, bool]:
    """The calls that hold at the unit's start, and those that the players have answered."""
    answers, has_moved = {}, _has_left_start(view, unit)
    for call in calls(at_start(view, unit), unit):
        verdict = view.state.verdicts.get(call.key)
        # A Yes that is given after a move is about where the move ended.
        if verdict and not (verdict.holds and has_moved):
            answers[call.key] = verdict.holds
        elif call.finding.measured:
            answers[call.key] = True
    return answers
