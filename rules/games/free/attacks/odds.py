"""An attack's exact odds. A spread is an array of chances, whose index is the number that each is the chance of."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from rules.games.free.attacks.plan import Plan, Stage, facing_saves
from rules.play.chance.odds import after_reroll, at_least, percent
from rules.table.rule_set.amounts import Amount

Spread = NDArray[np.float64]  # one of hits has two indices: the plain ones, and the criticals

_NEGLIGIBLE = 1e-18  # a chance that the sum of the others would round away
_MOST_LISTED = 3


@dataclass(frozen=True)
class Odds:
    """The chance of each number of `wounds` lost, and of each number of models `slain`, from none upwards."""

    wounds: tuple[float, ...]
    slain: tuple[float, ...]

    def in_words(self, models: int) -> str:
        """The averages, and the chances of some results around them."""
        wounds, slain = (float(np.arange(len(each)) @ np.array(each)) for each in (self.wounds, self.slain))
        if not wounds:
            return "It cannot do any damage."
        if models == 1:
            to_wound, to_kill = _at_least(self.wounds, 1), _at_least(self.slain, 1)
            return f"Expect {wounds:.1f} wounds. {to_wound} to wound, {to_kill} to kill."
        first = max(min(round(slain) - _MOST_LISTED // 2, models - _MOST_LISTED + 1), 1)
        chances = [
            f"{'all' if n == models else n}:\N{NO-BREAK SPACE}{_at_least(self.slain, n)}"
            for n in range(first, min(first + _MOST_LISTED, models + 1))
            if n == first or any(self.slain[n:])
        ]
        return f"Expect {wounds:.1f} wounds and {slain:.1f} slain. At least {', '.join(chances)}."


def _at_least(spread: tuple[float, ...], number: int) -> str:
    more, fewer = Fraction(sum(spread[number:])), Fraction(sum(spread[:number]))
    return percent(more / (more + fewer))


@lru_cache(maxsize=32)
def odds_of(plan: Plan) -> Odds:
    hits = _repeated(_of_one_attack(plan), _of_amount(plan.attacks))
    if plan.stages[-1].own_dice is not None:
        hits = _after_saves(plan, plan.stages[-1], hits)
    wounds = _wounds_lost(plan, hits)
    ends = np.cumsum([victim.left for victim in plan.victims])
    slain = np.bincount(np.searchsorted(ends, np.arange(len(wounds)), side="right"), wounds)
    return Odds(tuple(wounds.tolist()), tuple(slain.tolist()))


def _of_amount(amount: Amount) -> Spread:
    die = np.array([0.0] + [1 / amount.sides] * amount.sides)
    return reduce(np.convolve, [die] * amount.dice, np.array([0.0] * amount.plus + [1.0]))


def _surely(hits: int = 0, criticals: int = 0) -> Spread:
    spread = np.zeros((hits + 1, criticals + 1))
    spread[hits, criticals] = 1.0
    return spread


def _cells(spread: Spread) -> Iterator[tuple[int, int, float]]:
    rows, columns = np.nonzero(spread > _NEGLIGIBLE)
    return zip(rows.tolist(), columns.tolist(), spread[rows, columns].tolist(), strict=True)


def _mixed(*ways: tuple[float, Spread]) -> Spread:
    """The hits from one of these ways, each with its chance."""
    ways = tuple(way for way in ways if way[0])
    mixed = np.zeros(np.max([spread.shape for _, spread in ways], axis=0))
    for chance, spread in ways:
        mixed[: spread.shape[0], : spread.shape[1]] += chance * spread
    return mixed


def _together(many: Spread, few: Spread) -> Spread:
    """The hits from both."""
    both = np.zeros(np.add(many.shape, few.shape) - 1)
    for row, column, chance in _cells(few):
        both[row : row + many.shape[0], column : column + many.shape[1]] += chance * many
    rows, columns = np.nonzero(both > _NEGLIGIBLE)
    return both[: rows.max() + 1, : columns.max() + 1]


def _repeated(one: Spread, times: Spread) -> Spread:
    """The hits from a number of alike dice, which has a spread of its own."""
    so_many, total = _surely(), np.zeros((1, 1))
    for number, chance in enumerate(times.tolist()):
        so_many = _together(so_many, one) if number else so_many
        total = _mixed((1.0, total), (chance, so_many))
    return total


def _chances(plan: Plan, stage: Stage) -> tuple[float, float, float]:
    """That a die fails, that it succeeds plainly, and that it is critical."""
    made = after_reroll(stage.needs, stage.reroll_below, plan.sides)
    critical = after_reroll(stage.critical, stage.reroll_below, plan.sides) if stage.critical else 0
    return float(1 - made), float(made - critical), float(critical)


def _of_one_attack(plan: Plan) -> Spread:
    """The hits that one die comes to, worked from the last stage back, before any dice of the target's own."""
    plain, critical = _surely(hits=1), _surely(criticals=1)
    # What comes of a die that is yet to roll this stage, one that is past it, and one that is past the next too.
    # Last, of a critical that is past it, which may do more damage or be harder to save.
    passed, skipped, passed_critical = plain, plain, critical
    for stage in reversed([stage for stage in plan.stages if stage.own_dice is None]):
        if stage.by_target:
            to_roll, passed_critical = (_unsaved(plan, each, passed) for each in (stage, stage.against_criticals))
        else:
            fails, succeeds, is_critical = _chances(plan, stage)
            hit = reduce(_together, [passed] * stage.times)
            own = reduce(_together, [skipped if stage.skips_next else passed_critical] * stage.times)
            with_extras = reduce(_together, [hit] * stage.extra_hits, own)
            if stage.extra_roll:
                with_extras = _together(with_extras, _repeated(hit, _of_amount(stage.extra_roll)))
            to_roll = passed_critical = _mixed((fails, _surely()), (succeeds, hit), (is_critical, with_extras))
        passed, skipped = to_roll, passed
    return passed


def _unsaved(plan: Plan, stage: Stage, passed: Spread) -> Spread:
    fails, succeeds, _ = _chances(plan, stage)
    return _mixed((fails, passed), (succeeds, _surely()))


def _after_saves(plan: Plan, stage: Stage, hits: Spread) -> Spread:
    fails, succeeds, is_critical = _chances(plan, stage)
    die = _mixed((fails, _surely()), (succeeds, _surely(hits=1)), (is_critical, _surely(criticals=1)))
    saves = list(_cells(reduce(_together, [die] * (stage.own_dice or 0), _surely(hits=stage.sure))))
    # Beyond as many hits as there can be saves, more make no difference to how the saves are spent.
    most, left = (stage.own_dice or 0) + stage.sure, np.zeros((sum(hits.shape), hits.shape[1]))
    cancelled = lru_cache(maxsize=None)(plan.cancelled)
    for plain, criticals, chance in _cells(hits):
        facing = facing_saves(stage, plain, criticals)
        near = min(facing[0], most), min(facing[1], most)
        for plain_saves, critical_saves, saves_chance in saves:
            row, column = cancelled(*near, plain_saves, critical_saves)
            left[facing[0] - near[0] + row, facing[1] - near[1] + column] += chance * saves_chance
    return left


def _of_blow(plan: Plan, damage: Amount) -> Spread:
    """The damage of one hit, less the wounds that are ignored."""
    ignored = float(at_least(plan.ignore, sides=plan.sides)) if plan.ignore else 0.0
    return _repeated(np.array([[ignored], [1 - ignored]]), _of_amount(damage))[:, 0]


def _wounds_lost(plan: Plan, hits: Spread) -> Spread:
    """The wounds that the target loses. Critical hits fall first."""
    most = min(plan.wounds, (hits.shape[0] - 1) * plan.damage.most + (hits.shape[1] - 1) * plan.critical_damage.most)
    lost, ends = np.arange(most + 1), np.cumsum([victim.left for victim in plan.victims])
    ceiling = np.minimum(np.append(ends, most)[np.searchsorted(ends, lost, side="right")], most)

    def struck(before: Spread, blow: Spread) -> Spread:
        after = np.zeros(most + 1)
        for damage in np.flatnonzero(blow).tolist():
            ends_on = np.minimum(lost + damage, most if plan.carries_excess else ceiling)
            after += blow[damage] * np.bincount(ends_on, before, most + 1)
        return after

    plain, critical = _of_blow(plan, plan.damage), _of_blow(plan, plan.critical_damage)
    after_criticals = [np.array(lost == 0, float)]
    for _ in range(hits.shape[1] - 1):
        after_criticals.append(struck(after_criticals[-1], critical))
    total = np.zeros(most + 1)
    for starts in (hits @ np.array(after_criticals))[::-1]:  # Horner's rule, with a blow in place of a product
        total = struck(total, plain) + starts
    return total
