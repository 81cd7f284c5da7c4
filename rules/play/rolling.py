"""Answering a roll or a draw, by the app or from the players' own dice and cards, and taking one back."""

from dataclasses import replace

from rules.play.cards import JOKER, PACK, Draw
from rules.play.commands import Roll
from rules.play.corrections import RefusedError, choose_dice
from rules.play.dice import Shaker, thrown
from rules.play.events import Event
from rules.play.questions import Dice, Question
from rules.play.state import Books, Checkpoint, Play
from rules.play.step import Step
from rules.table.words import counted, listed, quoted

_DICE_FOR_A_CARD = 16  # read as one number, they favour no card by more than one part in a billion


def shaken(step: Step[Books], count: int, shake: Shaker) -> tuple[int, ...]:
    step.change(rolls=step.play.rolls + 1)
    return shake(step.play.rolls, count)


def roll(step: Step[Books], command: Roll, shake: Shaker) -> None:
    question, before = step.play.question, step.play
    if not (question and (question.dice or question.draw)):
        raise RefusedError("No roll is being asked for.")
    if question.side:
        choose_dice(step, question.side, real=command != Roll())
    what = f"{question.prompt}, re-rolled" if before.rerolling else question.prompt
    if question.draw:
        hand = _hand(step, question, question.draw, command, shake)
        step.events.append(Event(f"{what}: {listed(hand)}.", question.rules, "roll", question.side, cards=hand))
    elif question.dice:
        faces = _faces(step, what, question, question.dice, command, shake)
    checkpoints = before.checkpoints
    if question.draw and JOKER in hand and not question.draw.replaced:
        checkpoints = ()  # a joker cannot be undone
    elif not ((before.rerolling and not before.may_reroll_again) or question.is_final):
        word, out = before.word, step.play.cards_out
        checkpoints += (
            Checkpoint(
                question.prompt, question.side, before.books, before.stack, word.removed, word.held, out, question.about
            ),
        )
    step.change(checkpoints=checkpoints, rerolling=False)
    if question.draw:
        step.pop().drew(step, tuple(card for card in hand if card != JOKER or not question.draw.replaced))
    else:
        step.pop().rolled(step, faces)


def _faces(
    step: Step[Books], what: str, question: Question, dice: Dice, command: Roll, shake: Shaker
) -> tuple[int, ...]:
    if command.cards or (command.faces and len(command.faces) != dice.count):
        raise RefusedError(f"This roll takes {counted(dice.count, 'die', 'dice')}.")
    if command.tally is not None:
        if command.tally not in dice.tallies:
            raise RefusedError("These dice cannot come to that.")
        result = (
            f"{command.tally} in all" if dice.keep == "sum" else f"{command.tally} of {dice.count} on {dice.needs}+"
        )
        step.events.append(
            Event(f"{what}: {result}.", question.rules, "roll", question.side, dice, tally=command.tally)
        )
        return dice.faces_for(command.tally)
    faces = command.faces or shaken(step, dice.count, shake)
    if not command.faces and (again := [n for n, face in enumerate(faces) if face < dice.reroll_below]):
        new = dict(zip(again, shaken(step, len(again), shake), strict=True))
        what, faces = f"{what}, with {len(again)} re-rolled", tuple(new.get(n, face) for n, face in enumerate(faces))
    step.events.append(thrown(what, dice, faces, question.side, question.rules))
    return faces


def _hand(step: Step[Books], question: Question, draw: Draw, command: Roll, shake: Shaker) -> tuple[str, ...]:
    side, hand, typed = question.side or "", list[str](), list(command.cards)
    out = step.play.cards_out.get(side, ())
    while not draw.is_complete(hand) and (typed or command == Roll()):
        left = draw.left(out, hand)
        if typed and typed[0] not in left:
            known = typed[0] in (*PACK, JOKER)
            raise RefusedError(
                f"{typed[0]} is already out. Is it the right deck?" if known else f"{quoted(typed[0])} is no card."
            )
        number = 0 if typed else sum(6**n * face for n, face in enumerate(shaken(step, _DICE_FOR_A_CARD, shake)))
        hand.append(typed.pop(0) if typed else left[number % len(left)])
    if typed or not draw.is_complete(hand):
        raise RefusedError(
            f"This draw takes {counted(draw.count, 'card')}{'' if draw.replaced else ', or stops at a joker'}."
        )
    step.change(cards_out={**step.play.cards_out, side: draw.out_after(out, hand)})
    return tuple(hand)


def take_back(step: Step[Books], which: int) -> None:
    """Cards that are drawn again stay out."""
    if not 0 <= which < len(step.play.checkpoints):
        raise RefusedError("That roll can no longer be re-rolled. Undo goes further back.")
    point = step.play.checkpoints[which]
    word = replace(step.play.word, removed=point.removed, held=point.held)
    step.change(
        books=point.books, stack=point.stack, word=word, cards_out=point.cards_out, outcome=None, rerolling=True
    )
    step.change(checkpoints=step.play.checkpoints[:which])
    step.say(f"Re-roll of “{point.prompt}”. What followed from it is void.", kind="override", side=point.side)


def runs_on(play: Play[Books]) -> bool:
    question = play.question
    chance = question and (question.dice or question.draw)
    return bool(question and chance and question.side not in play.real_dice and (chance.runs_on or play.rerolling))
