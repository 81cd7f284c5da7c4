"""Exact chances, found by playing every way that the dice can fall through a game itself."""

import itertools
from collections import Counter
from fractions import Fraction
from functools import cache

from icepool import d6

from rules.play.engine.commands import Roll


@cache
def throws(dice):
    """Each distinct answer, with its chance. A handful differs only in its tally."""
    if dice.tallies or dice.reroll_below:
        die = d6.reroll(range(1, dice.reroll_below), depth=1)
        tally = dice.count @ (die if dice.keep == "sum" else die >= dice.needs)
        return [(Roll(dice.faces_for(n)), tally.probability(n)) for n in tally.outcomes()]
    ways = Counter(tuple(sorted(faces)) for faces in itertools.product(range(1, 7), repeat=dice.count))
    return [(Roll(faces), Fraction(count, 6**dice.count)) for faces, count in ways.items()]


def is_asking(question_type, side=None):
    """A test of a state, for `chances`: whether its question is of this type, and for this side if one is given."""
    return lambda state: state.question.type == question_type and side in (None, state.question.side)


def chances(battle, result, until=lambda state: False):
    """Each result's chance, from here until the game asks for something other than dice."""
    seen, known = battle.seen, {}

    def spread(state):
        if not (state.question and state.question.dice) or until(state):
            return Counter({result(state): Fraction(1)})
        if (key := repr((state.rules_state, state.stack, state.overrides.removed))) not in known:
            known[key] = Counter()
            for roll, weight in throws(state.question.dice):
                for outcome, chance in spread(battle.match.apply(state, roll, seen, None)[0]).items():
                    known[key][outcome] += chance * weight
        return known[key]

    return spread(battle.state)
