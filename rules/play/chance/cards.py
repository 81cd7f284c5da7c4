"""Playing cards. A card is its rank and suit, such as `10♦`, and each side has a deck of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
SUITS = "♣♦♥♠"  # from the lowest
JOKER = "joker"
PACK = tuple(rank + suit for rank in RANKS for suit in SUITS)


def rank(card: str) -> int:
    return RANKS.index(card[:-1]) + 1


def strength(card: str) -> int:
    """A card's place in the pack's order: by rank, and then by suit."""
    return PACK.index(card)


def is_black(card: str) -> bool:
    return card[-1] in "♣♠"


def left_after(deck: Sequence[str], out: Sequence[str]) -> tuple[str, ...]:
    left = list(deck)
    for card in out:
        left.remove(card)
    return tuple(left)


@dataclass(frozen=True)
class Draw:
    """A draw of `count` cards from a deck with so many `jokers`. A joker ends it at once, unless it is `replaced`."""

    count: int
    jokers: int
    replaced: bool = False
    runs_on: bool = False

    def is_complete(self, hand: Sequence[str]) -> bool:
        return sum(card != JOKER for card in hand) == self.count or (JOKER in hand and not self.replaced)

    def out_after(self, out: Sequence[str], hand: Sequence[str]) -> tuple[str, ...]:
        """The cards that are out after this hand. An empty deck takes its discards back, all but the hand."""
        return (*out, *hand) if len(out) + len(hand) < len(PACK) + self.jokers else tuple(hand)

    def left(self, out: Sequence[str], hand: Sequence[str] = ()) -> tuple[str, ...]:
        """The cards that may yet be drawn."""
        return left_after((*PACK, *[JOKER] * self.jokers), self.out_after(out, hand))
