"""Engagement, coherency and the closest enemy."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rules.games.crossover.profiles import is_sigmar
from rules.games.crossover.state import CrossoverStep, CrossoverView
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.table.board import Board, Standing
from rules.table.description import Unit
from rules.table.gaps import each_gap, gap_table, near_pairs
from rules.table.lengths import inches
from rules.table.measures import Measure

FIGHTING = 3.0
_FAR = Measure(1e3)
_VERTICAL = 6.0
_Models = tuple[Standing, ...]


# These are kept from step to step, since most steps move nothing.
@lru_cache(maxsize=8)
def _unit_gaps(ours: tuple[_Models, ...], theirs: tuple[_Models, ...]) -> dict[tuple[int, int], Measure]:
    return near_pairs(ours, theirs, _FAR.value)


@lru_cache(maxsize=256)
def model_gaps(ours: _Models, theirs: _Models) -> list[Measure]:
    """The gap from each of ours to the nearest of theirs."""
    return each_gap(ours, theirs)


def _gaps(board: Board) -> dict[tuple[str, str], Measure]:
    """The gap between each pair of opposing units, by their names, both ways round."""
    ours = [unit for unit in board.units if unit.side == board.table.sides[0]]
    theirs = [unit for unit in board.units if unit.side != board.table.sides[0]]
    near = _unit_gaps(tuple(map(board.models, ours)), tuple(map(board.models, theirs)))
    return {
        pair: gap
        for (i, j), gap in near.items()
        for pair in ((ours[i].name, theirs[j].name), (theirs[j].name, ours[i].name))
    }


def gap_between(view: CrossoverView, unit: Unit, foe: Unit) -> Measure:
    """The gap between a unit and an enemy."""
    return view.once(_gaps).get((unit.name, foe.name), _FAR)


def within(view: CrossoverView, unit: Unit, foe: Unit, limit: float, rule: str) -> Call:
    """The call on whether a unit and an enemy are within so many inches."""
    (a, b), gap = sorted((unit.name, foe.name)), gap_between(view, unit, foe)
    claim = f"{a} and {b} are within {inches(limit)}"
    return Call(
        f"within:{limit:g}:{a}:{b}",
        claim,
        rule,
        gap.within(limit),
        ids_of(unit, foe),
        limit > 1,
        f"They are {gap} apart.",
    )


def engagement(view: CrossoverView, unit: Unit) -> float:
    """The inches within which a unit is engaged. X6: each army uses its own figure."""
    return 3.0 if is_sigmar(unit) or view.state.options["engagement"] == "3" else 1.0


def engagements(view: CrossoverView, unit: Unit) -> dict[str, Call]:
    """The call on whether a unit is engaged with each enemy that is at all near, by that enemy's name."""
    limit = engagement(view, unit)
    near = [foe for foe in view.board.enemies(unit) if gap_between(view, unit, foe).value <= limit + 1]
    return {foe.name: within(view, unit, foe, limit, "X6") for foe in near}


def foes_within(view: CrossoverView, unit: Unit, limit: float, surely: bool = False) -> list[Unit]:
    """The enemies within so many inches: as measured, or only those that `surely` are."""
    near = [foe for foe in view.board.enemies(unit) if gap_between(view, unit, foe).value <= limit + 1]
    findings = [(foe, view.finds(within(view, unit, foe, limit, "X6"))) for foe in near]
    return [foe for foe, finding in findings if (finding.surely if surely else finding.measured)]


def decide_near(step: CrossoverStep, unit: Unit, limit: float, rule: str) -> bool:
    """Rule on whether any enemy is within the limit, settling a close call if it matters."""
    calls = [
        within(step, unit, foe, limit, rule)
        for foe in step.board.enemies(unit)
        if gap_between(step, unit, foe).value <= limit + 1
    ]
    return step.decide(calls, lambda near: any(near.values()))


def coherent_within(unit: Unit) -> float:
    """X8: the inches within which each of a unit's models must have another."""
    return 1.0 if is_sigmar(unit) else 2.0


def groups(unit: Unit, models: Sequence[Standing]) -> list[list[Standing]]:
    """The models in coherent groups, the largest first.

    X8: each model is within 2" (40k) or 1" (Sigmar) of another. A gap within error is closed.
    """
    if not models:
        return []
    errors, heights = np.array([(model.edge_error, model.place.z) for model in models]).T
    linked = gap_table(models, models) - np.hypot.outer(errors, errors) <= coherent_within(unit) + 1e-9
    linked &= np.abs(np.subtract.outer(heights, heights)) <= _VERTICAL
    while ((wider := linked @ linked) != linked).any():
        linked = wider
    rows = sorted({tuple(row) for row in linked.tolist()}, key=lambda row: (sum(row), row), reverse=True)
    return [[model for model, member in zip(models, row, strict=True) if member] for row in rows]
