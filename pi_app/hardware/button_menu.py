"""What the buttons can do at any moment, as a short list with the default first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from pi_app.hardware.button_dice import correcting_items, thrown_items
from pi_app.hardware.button_items import Correcting, Entry, Marking, MenuItem, Rolling, StationAction, TypedSoFar
from pi_app.hardware.button_marking import marking_items, offer_marking
from pi_app.hardware.button_rolls import offer_rolling_on, plain_rolls, rolling_items
from pi_app.session.snapshot import AppSnapshot
from rules.play.chance.cards import JOKER, RANKS, SUITS, Draw
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.commands import (
    ChooseDice,
    Pick,
    PlaceByHand,
    Roll,
    SetCounter,
    SetFloor,
    SpendFate,
    Undo,
)
from rules.play.overrides.doubts import in_doubt
from rules.play.overrides.floors import floor_name
from rules.play.overrides.lost_models import covered_models

_MOST_TALLIES = 31
FRESH_START_MENU = (
    MenuItem("stay", "Go on with this game", StationAction.GO_ON),
    MenuItem("next-visitor", "Yes, start afresh", StationAction.NEXT_VISITOR),
)


def menu(snapshot: AppSnapshot, typed: Entry | None, takes_turns: bool) -> tuple[MenuItem, ...]:
    """The whole menu. Where people take turns at the table, it can make way for the next visitor."""
    if isinstance(typed, Correcting):
        return tuple(correcting_items(snapshot.shown_dice, typed))
    if isinstance(typed, Marking):
        return tuple(marking_items(snapshot, typed))
    if isinstance(typed, Rolling):
        return tuple(rolling_items(snapshot, typed))
    items = _answers(snapshot, typed) if snapshot.state.plain_roll or not snapshot.state.outcome else []
    if snapshot.state.outcome:
        items += [replace(item, may_lead=not items) for item in _after_the_end(takes_turns)]
    for offer in snapshot.fate_offers:
        label = f"{offer.name}'s Fate: re-roll {offer.roll}"
        items.append(MenuItem(f"fate:{offer.character}:{offer.which}", label, SpendFate(offer.character, offer.which)))
    if not snapshot.state.outcome:
        items += _about_unseen(snapshot)
    for asked in snapshot.floors[:1]:
        for height in asked.heights:
            label = f"{asked.name}: on {floor_name(asked.heights, height)}"
            items.append(MenuItem(f"floor:{height}", label, SetFloor(asked.pieces, height)))
    if snapshot.state.question and not snapshot.match.game.has_rules and not snapshot.state.plain_roll:
        items += offer_marking(snapshot)
        items += plain_rolls(snapshot.state.question.side)
    if typed is None and not snapshot.state.outcome and not snapshot.match.game.has_rules:
        items[:0] = offer_rolling_on(snapshot)
    if snapshot.can_correct_roll:
        items.append(MenuItem("take-back", "Take the last roll back", Undo(), may_lead=False))
    if takes_turns and snapshot.is_under_way:
        items.append(MenuItem("leave", "Next visitor", StationAction.OFFER_FRESH_START))
    return tuple(items)


def taken_back(typed: TypedSoFar, question: Question) -> TypedSoFar:
    """What is left when the last entry is taken back. A joker was one entry, though it is two numbers."""
    is_joker = question.draw and len(typed.faces) % 2 == 0 and typed.faces[-2] == len(SUITS)
    return TypedSoFar(typed.faces[: -2 if is_joker else -1])


def _after_the_end(takes_turns: bool) -> list[MenuItem]:
    if takes_turns:
        return [MenuItem("next-visitor", "Next visitor", StationAction.NEXT_VISITOR)]
    return [MenuItem("again", "Play again", StationAction.PLAY_AGAIN)]


def _answers(snapshot: AppSnapshot, typed: TypedSoFar | None) -> list[MenuItem]:
    question = snapshot.state.question
    if not question:
        return plain_rolls(None)
    override = snapshot.is_apps_turn
    choices = [MenuItem(f"pick:{choice.key}", _worded(choice), Pick(choice.key, override)) for choice in question.legal]
    if not question.is_chance:
        return choices
    verb, things = ("draw", "cards") if question.draw else ("roll", "dice")
    by_app = MenuItem("roll", f"Let the app {verb}", Roll())
    if question.thrown and question.dice and typed is None:
        # While the dice are in the air, one Confirm too many must not roll in their place.
        others = [MenuItem("real", "Type the dice", TypedSoFar()), by_app, *choices]
        return [
            *thrown_items(question.thrown, question.dice, question.marks),
            *(replace(item, may_lead=False) for item in others),
        ]
    camera = []
    if question.dice and question.dice.is_readable and question.side and not question.thrown:
        camera = [MenuItem("camera", "The camera reads my dice", ChooseDice(question.side, real=True, camera=True))]
    if typed is None and question.side not in snapshot.state.real_dice:
        real = MenuItem("real", f"Use real {things}", TypedSoFar())
        return [MenuItem("roll", verb.title(), Roll()), *choices, real, *camera]
    so_far = typed.faces if typed else ()
    if question.draw:
        entries = _cards(question.draw, snapshot.state.cards_out.get(question.side or "", ()), so_far)
    else:
        entries = _dice(question.dice or Dice(), so_far)
    return [*entries, *camera, by_app, *choices]


def _worded(choice: Choice) -> str:
    """A choice's label, with the tick that a page would draw."""
    return {"ticked": "☑ ", "unticked": "☐ "}.get(choice.look, "") + choice.label


def _about_unseen(snapshot: AppSnapshot) -> Iterator[MenuItem]:
    """The items that settle the first piece in doubt, unless the game's own question is about it."""
    question = snapshot.state.question
    asked = {mark.piece for mark in question.marks} if question else set()
    unseen = [(each, "still there") for each in in_doubt(snapshot.view)]
    unseen += [(each.standing, f"under {each.under.name}") for each in covered_models(snapshot.view)]
    if not unseen or any(standing.piece.id in asked for standing, _ in unseen):
        return
    standing, where = unseen[0]
    piece, at = standing.piece, (standing.place.x, standing.place.y)
    yield MenuItem(f"there:{piece.id}", f"{piece.name}: {where}", PlaceByHand(piece.id, at))
    for counter in snapshot.scene.counters:
        if counter.kills == piece.id:
            yield MenuItem(f"dead:{piece.id}", f"{piece.name}: dead", SetCounter(counter.key, 1))
    yield MenuItem(f"gone:{piece.id}", f"{piece.name}: off the table", PlaceByHand(piece.id, None))


def _tallies(dice: Dice, so_far: tuple[int, ...]) -> list[MenuItem]:
    """The items that enter a tally. A long run of numbers is entered as its ten, and then the number."""
    words = "They total {}" if dice.keep == "sum" else f"{{}} of {dice.count} made it"

    def item(run: list[int]) -> MenuItem:
        if len(run) == 1:
            return MenuItem(f"tally:{run[0]}", words.format(run[0]), Roll(tally=run[0]))
        return MenuItem(f"ten:{run[0] // 10}", words.format(f"{run[0]} to {run[-1]}"), TypedSoFar((run[0] // 10,)))

    if so_far:
        return [item([n]) for n in dice.tallies if n // 10 == so_far[0]]
    size = 10 if len(dice.tallies) > _MOST_TALLIES else 1
    runs = [list(run) for _, run in groupby(dice.tallies, lambda n: n // size)]
    # From a little under the likeliest, so that it is seldom many presses away.
    mean = dice.count * ((dice.sides + 1) / 2 if dice.keep == "sum" else 1 - ((dice.needs or 0) - 1) / dice.sides)
    first = round(mean - dice.count**0.5)
    return [item(run) for run in sorted(runs, key=lambda run: run[-1] < first)]


def _dice(dice: Dice, so_far: tuple[int, ...]) -> list[MenuItem]:
    """The items that enter real dice: a handful's tally, or else the next die's face."""
    if dice.tallies:
        return _tallies(dice, so_far)
    which = f"Die {len(so_far) + 1} of {dice.count}" if dice.count > 1 else "The die"
    action = Roll if len(so_far) + 1 == dice.count else TypedSoFar
    faces = range(1, dice.sides + 1)
    return [MenuItem(f"face:{face}", f"{which} shows {face}", action((*so_far, face))) for face in faces]


def _cards(draw: Draw, out: tuple[str, ...], so_far: tuple[int, ...]) -> list[MenuItem]:
    """The items that enter real cards: each is a suit's number and then a rank's. One suit past the last is a joker."""

    def card(suit: int, rank: int) -> str:
        return JOKER if suit == len(SUITS) else RANKS[rank] + SUITS[suit]

    hand = list(map(card, so_far[::2], so_far[1::2]))
    left = draw.left(out, hand)

    def item(*numbers: int) -> MenuItem:
        typed = (*so_far, *numbers)
        cards = (*hand, card(*typed[-2:]))
        action = Roll(cards=cards) if draw.is_complete(cards) else TypedSoFar(typed)
        return MenuItem(f"card:{cards[-1]}", cards[-1], action)

    if len(so_far) % 2:
        return [item(rank) for rank in range(len(RANKS)) if card(so_far[-1], rank) in left]
    items = [
        MenuItem(f"suit:{suit}", f"Card {len(hand) + 1} is a {suit}", TypedSoFar((*so_far, number)))
        for number, suit in enumerate(SUITS)
        if any(card(number, rank) in left for rank in range(len(RANKS)))
    ]
    if JOKER in left:
        items.append(item(len(SUITS), 0))
    return items
