"""What the buttons can do in a situation, as a short list with the default first."""

from dataclasses import dataclass
from typing import Literal

from pi_app.session.snapshot import AppSnapshot
from rules.play.chance.cards import JOKER, RANKS, SUITS, Draw
from rules.play.display.questions import Dice
from rules.play.engine.commands import Order, Pick, Roll, RollFreely, SetFloor, SpendFate
from rules.play.overrides.floors import floor_name


@dataclass(frozen=True)
class Typing:
    """What has been entered so far of real dice or cards."""

    faces: tuple[int, ...] = ()


Action = Order | Typing | Literal["play again", "leave", "stay", "next visitor"] | None


@dataclass(frozen=True)
class Item:
    """`key` names the control on the page that does the same."""

    key: str
    label: str
    does: Action


_PLAIN = Item("plain", "Roll a die", RollFreely(1))


LEAVING = (Item("stay", "Go on with this game", "stay"), Item("next-visitor", "Yes, start afresh", "next visitor"))


def menu(snapshot: AppSnapshot, typing: Typing | None, takes_turns: bool) -> tuple[Item, ...]:
    """Where people take turns at the table, the last item makes way for the next visitor."""
    fate = [
        Item(
            f"fate:{offer.character}:{offer.which}",
            f"{offer.name}'s Fate: re-roll {offer.roll}",
            SpendFate(offer.character, offer.which),
        )
        for offer in snapshot.fate_offers
    ]
    floors = [
        Item(f"floor:{height}", f"{asked.name}: on {floor_name(asked.heights, height)}", SetFloor(asked.pieces, height))
        for asked in snapshot.floors[:1]
        for height in asked.heights
    ]
    plain = [_PLAIN] * bool(snapshot.state.question and not snapshot.match.game.has_rules)
    answers = _answers(snapshot, typing)
    if takes_turns and snapshot.state.outcome:
        answers = (answers[0], Item("next-visitor", "Next visitor", "next visitor"))
    leave = [Item("leave", "Next visitor", "leave")] * (takes_turns and snapshot.is_under_way)
    return *answers, *fate, *floors, *plain, *leave


def _answers(snapshot: AppSnapshot, typing: Typing | None) -> tuple[Item, ...]:
    question = snapshot.state.question
    if snapshot.state.outcome:
        return Item("result", "Show the result", None), Item("again", "Play again", "play again")
    if not question:
        return (_PLAIN,)
    choices = [Item(f"pick:{choice.key}", choice.label, Pick(choice.key)) for choice in question.legal]
    if not question.is_chance:
        return tuple(choices)
    verb, real = ("draw", "cards") if question.draw else ("roll", "dice")
    if typing is None and question.side not in snapshot.state.real_dice:
        return Item("roll", verb.title(), Roll()), *choices, Item("real", f"Use real {real}", Typing())
    so_far = typing.faces if typing else ()
    if question.draw:
        entries = _cards(question.draw, snapshot.state.cards_out.get(question.side or "", ()), so_far)
    else:
        entries = _dice(question.dice or Dice(), so_far)
    return *entries, Item("roll", f"Let the app {verb}", Roll()), *choices


def _dice(dice: Dice, so_far: tuple[int, ...]) -> list[Item]:
    if tallies := list(dice.tallies):
        # From a little under the likeliest, so that it is seldom many presses away.
        mean = dice.count * (3.5 if dice.keep == "sum" else (7 - (dice.needs or 0)) / 6)
        first = max(round(mean - dice.count**0.5) - tallies[0], 0)
        words = "They total {}" if dice.keep == "sum" else f"{{}} of {dice.count} made it"
        return [Item(f"tally:{n}", words.format(n), Roll(tally=n)) for n in tallies[first:] + tallies[:first]]
    which = f"Die {len(so_far) + 1} of {dice.count}" if dice.count > 1 else "The die"
    then = Roll if len(so_far) + 1 == dice.count else Typing
    return [Item(f"face:{face}", f"{which} shows {face}", then((*so_far, face))) for face in range(1, 7)]


def _cards(draw: Draw, out: tuple[str, ...], so_far: tuple[int, ...]) -> list[Item]:
    """A suit, and then a rank. Each card is typed as those two numbers, with the suit after the last for a joker."""

    def card(suit: int, rank: int) -> str:
        return JOKER if suit == len(SUITS) else RANKS[rank] + SUITS[suit]

    hand = list(map(card, so_far[::2], so_far[1::2]))
    left = draw.left(out, hand)

    def item(*numbers: int) -> Item:
        typed = (*so_far, *numbers)
        cards = (*hand, card(*typed[-2:]))
        return Item(f"card:{cards[-1]}", cards[-1], Roll(cards=cards) if draw.is_complete(cards) else Typing(typed))

    if len(so_far) % 2:
        return [item(rank) for rank in range(len(RANKS)) if card(so_far[-1], rank) in left]
    suits = [Item(f"suit:{s}", f"Card {len(hand) + 1} is a {s}", Typing((*so_far, n))) for n, s in enumerate(SUITS)]
    return suits + [item(len(SUITS), 0)] * (JOKER in left)
