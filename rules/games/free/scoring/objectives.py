"""Main points, for the objectives that a side holds."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from rules.games.free.holding import control, remember
from rules.games.free.order.phases import as_it_stood
from rules.games.free.scoring.caps import capped
from rules.games.free.scoring.ledger import award, new_entry
from rules.games.free.scoring.lines import Due, Holders, lines_due
from rules.games.free.scoring.record import Moment
from rules.games.free.state import FreeStep, FreeView
from rules.games.free.trails import log_moves
from rules.play.control import Control
from rules.play.engine.state import Task
from rules.play.scoring import decide_holder

_MOST_MIXES = 250  # of doubtful holders that are tried, to see whether one doubt matters


def objectives_due(view: FreeView, moments: Sequence[Moment]) -> list[Due]:
    """The lines that score at these moments. A table with nothing to hold has none."""
    due = list(lines_due(view, moments))
    return due if due and control(view) else []


def gains(view: FreeView, due: Sequence[Due], holders: Holders) -> dict[str, int]:
    """What these lines would add to each side's score, within the caps."""
    ledger, gained = list(view.rules_state.ledger), dict.fromkeys((each.side for each in due), 0)
    for each in due:
        entry = new_entry(view, each.side, "main", each.gain(view.table, holders), "", each.at)
        ledger.append(capped(entry, ledger, view.table))
        gained[each.side] += ledger[-1].points
    return gained


@dataclass(frozen=True)
class ScoreObjectives(Task, tag="score-objectives"):
    """Settles who holds what, scores what is due at the `moments`, and remembers sticky objectives."""

    moments: tuple[Moment, ...]

    def run(self, step: FreeStep) -> None:
        due = objectives_due(step, self.moments)
        step.wait_for(step.table.unit_of)
        holders = _decide_holders(step, due, control(as_it_stood(step, self.moments)))
        if any(moment.kind in ("turn-end", "game-end") for moment in self.moments):
            log_moves(step)  # so that the log has the moves before the points that they won
        for side in dict.fromkeys(each.side for each in due):
            own = [each for each in due if each.side == side]
            for each in [each for each in own if each.gain(step.table, holders)] or own[:1]:
                gain, reason = each.gain(step.table, holders), each.reason(step.table, holders)
                award(step, side, "main", gain, reason, each.at, objectives=each.names(holders))
        remember(step, holders)


def _decide_holders(step: FreeStep, due: Sequence[Due], controls: Sequence[Control]) -> Holders:
    """Who holds what. A close call that changes neither the score nor what is remembered goes to nobody, unasked."""
    holders = {each.objective: None if each.in_doubt else each.held_by for each in controls}
    unsettled = [each for each in controls if each.in_doubt]
    for each in controls:
        if each.in_doubt:
            unsettled.remove(each)
        if step.table.control.sticky or _matters(step, due, holders, each, unsettled if each.in_doubt else ()):
            holders[each.objective] = decide_holder(step, each, "", step.rules_state.active)
    return holders


def _matters(view: FreeView, due: Sequence[Due], holders: Holders, one: Control, others: Sequence[Control]) -> bool:
    """Whether it changes the score who holds `one` objective, for some holders of the `others`."""
    choices = [(None, *each.contenders) for each in others]
    if math.prod(map(len, choices)) > _MOST_MIXES:
        return bool(due)
    for mix in itertools.product(*choices):
        supposed = {**holders, **{each.objective: side for each, side in zip(others, mix, strict=True)}}
        without = gains(view, due, {**supposed, one.objective: None})
        if any(gains(view, due, {**supposed, one.objective: side}) != without for side in one.contenders):
            return True
    return False
