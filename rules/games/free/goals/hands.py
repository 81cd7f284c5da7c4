"""Each side's deck and hand of goals, and drawing from the one to the other."""

import random
from dataclasses import dataclass, replace
from typing import Any

from rules.games.free.goals.record import Hand
from rules.games.free.state import FreeStep, FreeView
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.table.description import Table
from rules.table.rule_set.goals import Card
from rules.table.words import counted

_USUAL_HAND = 2


def deck(table: Table, side: str) -> list[Card]:
    return [card for card in table.side_goals.cards if card.side in (None, table.place_of(side))]


def is_dealt(table: Table, side: str) -> bool:
    """Whether a side holds only some of its deck."""
    goals = table.side_goals
    return goals.deal != "fixed" or (goals.hand is not None and goals.hand < len(deck(table, side)))


def hand_of(view: FreeView, side: str) -> Hand:
    return view.rules_state.goals.get(side, Hand())


def held(view: FreeView, side: str) -> list[Card]:
    """The cards in a side's hand. One that the mission no longer has is left out."""
    cards = {card.name: card for card in deck(view.table, side)}
    names = hand_of(view, side).held if is_dealt(view.table, side) else cards
    return [cards[name] for name in names if name in cards]


def change_hand(step: FreeStep, side: str, **changes: Any) -> None:
    step.update(goals={**step.rules_state.goals, side: replace(hand_of(step, side), **changes)})


def take(step: FreeStep, side: str, name: str) -> None:
    hand = hand_of(step, side)
    change_hand(step, side, held=(*_without(hand.held, name), name), spent=_without(hand.spent, name))


def give_up(step: FreeStep, side: str, name: str, spent: bool = True) -> None:
    """Take a card out of a hand. Unless it is `spent`, it goes back into the deck."""
    hand = hand_of(step, side)
    change_hand(step, side, held=_without(hand.held, name), spent=(*hand.spent, name) if spent else hand.spent)


def put_back(step: FreeStep, side: str, names: tuple[str, ...], reshuffled: tuple[str, ...]) -> None:
    """Undo a side's draw and any reshuffle in it, so that it draws the same again when its turn does come."""
    for name in names:
        give_up(step, side, name, spent=False)
    hand = hand_of(step, side)
    spent = tuple(name for name in dict.fromkeys((*reshuffled, *hand.spent)) if name not in hand.held)
    change_hand(step, side, round=0, spent=spent)


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(each for each in names if each != name)


def to_draw(view: FreeView, side: str) -> int:
    """How many cards a side draws as its turn starts. It draws once in a round.

    Fixed ones are chosen once, and again in place of any that the mission has since lost.
    """
    goals, hand = view.table.side_goals, hand_of(view, side)
    has_chosen = hand.round > 0 and len(held(view, side)) == len(hand.held)
    has_drawn = has_chosen if goals.deal == "fixed" else hand.round == view.rules_state.round
    if has_drawn or not (deck(view.table, side) and is_dealt(view.table, side)):
        return 0
    size = goals.hand or _USUAL_HAND
    return size if goals.deal == "each turn" else max(size - len(held(view, side)), 0)


@dataclass(frozen=True)
class DrawGoals(Task, tag="draw-goals"):
    """Adds `count` cards to a side's hand. The app shuffles for it, or its players say which they drew or chose."""

    side: str
    count: int

    def _left(self, view: FreeView) -> list[Card]:
        hand = hand_of(view, self.side)
        cards = [card for card in deck(view.table, self.side) if card.name not in (*hand.held, *hand.spent)]
        # One that has scored its most would never be due, and so could never leave the hand.
        return [card for card in cards if not card.most or hand.earned.get(card.name, 0) < card.most]

    def run(self, step: FreeStep) -> Question | None:
        goals, name = step.table.side_goals, step.table.side_name(self.side)
        still_held = tuple(card.name for card in held(step, self.side))
        change_hand(step, self.side, round=step.rules_state.round, held=still_held)
        if not self._left(step) and goals.reshuffle and (spent := hand_of(step, self.side).spent):
            if opening := step.rules_state.opening:
                step.update(opening=replace(opening, reshuffled={**opening.reshuffled, self.side: spent}))
            change_hand(step, self.side, spent=())
            step.log(f"{name} shuffles its used goals into a new deck.", side=self.side, type="goals-reshuffled")
        if not (left := self._left(step)):
            step.log(f"{name} has no goals left to draw.", side=self.side, type="goals-run-out")
            return None
        if goals.deal == "fixed" or goals.by == "players":
            asked = "choose a goal for the game" if goals.deal == "fixed" else "which goal did you draw?"
            cards = (Choice(f"card:{card.name}", card.name, card.text) for card in left)
            choices = (*cards, Choice("none", "No more", worth=-1))
            return Question(
                "pick", f"{name}: {asked}", self.side, f"{counted(self.count, 'card')} to go.", choices=choices
            )
        self._drawn(step, min(left, key=lambda card: self._depth(step, card)).name)
        return None

    def _depth(self, view: FreeView, card: Card) -> float:
        """How far down the deck a card lies. Nothing that the players do or undo in a round changes that."""
        return random.Random(f"{view.state.shuffle}:{self.side}:{view.rules_state.round}:{card.name}").random()

    def picked(self, step: FreeStep, key: str) -> None:
        if key != "none":
            self._drawn(step, key.partition(":")[2])

    def _drawn(self, step: FreeStep, name: str) -> None:
        take(step, self.side, name)
        is_chosen, opening = step.table.side_goals.deal == "fixed", step.rules_state.opening
        if opening and not is_chosen:
            drawn = {**opening.drawn, self.side: (*opening.drawn.get(self.side, ()), name)}
            step.update(opening=replace(opening, drawn=drawn))
        verb = "chooses" if is_chosen else "draws"
        step.log(f"{step.table.side_name(self.side)} {verb} “{name}”.", side=self.side, type="goal-drawn", goal=name)
        if self.count > 1:
            step.push(replace(self, count=self.count - 1))


def set_held(step: FreeStep, which: str, is_held: bool) -> None:
    """Put a card in a hand or back in its deck. `which` is the side's number and the card's name, with a colon."""
    number, _, name = which.partition(":")
    if is_held:
        take(step, step.table.sides[int(number)], name)
    else:
        give_up(step, step.table.sides[int(number)], name, spent=False)
