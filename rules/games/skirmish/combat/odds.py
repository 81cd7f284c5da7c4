"""Exact chances, from the cards that are really left."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb

from rules.play.chance.cards import JOKER, PACK, strength


@dataclass(frozen=True)
class Odds:
    """The chances of each result of a contest's first draw. They add up to 1."""

    win: Fraction
    redraw: Fraction
    lose: Fraction
    joker: Fraction


def _best(deck: Sequence[str], count: int) -> list[Fraction]:
    """The chance that each card of the pack is the best of a hand with no joker in it."""
    order, hands = sorted(strength(card) for card in deck if card != JOKER), comb(len(deck), count)
    chances = [Fraction()] * len(PACK)
    for below, card in enumerate(order if hands else ()):
        chances[card] = Fraction(comb(below, count - 1), hands)
    return chances


@lru_cache(maxsize=256)
def contest_odds(ours: tuple[str, ...], attack: int, theirs: tuple[str, ...], defence: int) -> Odds:
    """The odds when `attack` cards from our deck meet `defence` cards from theirs."""
    mine, yours = _best(ours, attack), _best(theirs, defence)
    win = redraw = below = Fraction()
    for a, b in zip(mine, yours, strict=True):
        win, redraw, below = win + a * below, redraw + a * b, below + b
    clean = sum(mine, Fraction()) * below
    return Odds(win, redraw, clean - win - redraw, 1 - clean)
