"""Answering a roll or a draw, by the app or from the players' own dice and cards, and taking one back."""

from dataclasses import replace

from rules.play.chance.cards import JOKER, PACK, Draw
from rules.play.chance.dice import DiceSource, thrown
from rules.play.display.questions import Dice, Question
from rules.play.engine.commands import Roll
from rules.play.engine.events import Event
from rules.play.engine.state import Checkpoint, GameState, RulesState
from rules.play.engine.step import Step
from rules.play.overrides.corrections import RefusedError, choose_dice
from rules.table.words import counted, listed, quoted

_DICE_FOR_A_CARD = 16  # read as one number, they favour no card by more than one part in a billion


def app_dice(step: Step[RulesState], count: int, dice_source: DiceSource) -> tuple[int, ...]:
    step.change(rolls=step.state.rolls + 1)
    return dice_source(step.state.rolls, count)


def roll(step: Step[RulesState], command: Roll, dice_source: DiceSource) -> None:
    question, before = step.state.question, step.state
    if not (question and (question.dice or question.draw)):
        raise RefusedError("No roll is being asked for.")
    if question.side:
        choose_dice(step, question.side, real=command != Roll())
    what = f"{question.prompt}, re-rolled" if before.rerolling else question.prompt
    if question.draw:
        hand = _hand(step, question, question.draw, command, dice_source)
        step.events.append(Event(f"{what}: {listed(hand)}.", question.rules, "roll", question.side, cards=hand))
    elif question.dice:
        faces = _faces(step, what, question, question.dice, command, dice_source)
    checkpoints = before.checkpoints
    if question.draw and JOKER in hand and not question.draw.replaced:
        checkpoints = ()  # a joker cannot be undone
    elif not ((before.rerolling and not before.may_reroll_again) or question.is_final):
        overrides, out = before.overrides, step.state.cards_out
        checkpoints += (
            Checkpoint(
                question.prompt,
                question.side,
                before.rules_state,
                before.stack,
                overrides.removed,
                overrides.held,
                out,
                question.about,
            ),
        )
    step.change(checkpoints=checkpoints, rerolling=False)
    if question.draw:
        step.pop().drew(step, tuple(card for card in hand if card != JOKER or not question.draw.replaced))
    else:
        step.pop().rolled(step, faces)


def _faces(
    step: Step[RulesState], what: str, question: Question, dice: Dice, command: Roll, dice_source: DiceSource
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
    faces = command.faces or app_dice(step, dice.count, dice_source)
    if not command.faces and (again := [n for n, face in enumerate(faces) if face < dice.reroll_below]):
        new = dict(zip(again, app_dice(step, len(again), dice_source), strict=True))
        what, faces = f"{what}, with {len(again)} re-rolled", tuple(new.get(n, face) for n, face in enumerate(faces))
    step.events.append(thrown(what, dice, faces, question.side, question.rules))
    return faces


def _hand(
    step: Step[RulesState], question: Question, draw: Draw, command: Roll, dice_source: DiceSource
) -> tuple[str, ...]:
    side, hand, typed = question.side or "", list[str](), list(command.cards)
    out = step.state.cards_out.get(side, ())
    while not draw.is_complete(hand) and (typed or command == Roll()):
        left = draw.left(out, hand)
        if typed and typed[0] not in left:
            known = typed[0] in (*PACK, JOKER)
            raise RefusedError(
                f"{typed[0]} is already out. Is it the right deck?" if known else f"{quoted(typed[0])} is no card."
            )
        number = (
            0 if typed else sum(6**n * face for n, face in enumerate(app_dice(step, _DICE_FOR_A_CARD, dice_source)))
        )
        hand.append(typed.pop(0) if typed else left[number % len(left)])
    if typed or not draw.is_complete(hand):
        raise RefusedError(
            f"This draw takes {counted(draw.count, 'card')}{'' if draw.replaced else ', or stops at a joker'}."
        )
    step.change(cards_out={**step.state.cards_out, side: draw.out_after(out, hand)})
    return tuple(hand)


def take_back(step: Step[RulesState], which: int) -> None:
    """Cards that are drawn again stay out."""
    if not 0 <= which < len(step.state.checkpoints):
        raise RefusedError("That roll can no longer be re-rolled. Undo goes further back.")
    point = step.state.checkpoints[which]
    overrides = replace(step.state.overrides, removed=point.removed, held=point.held)
    step.change(
        rules_state=point.rules_state,
        stack=point.stack,
        overrides=overrides,
        cards_out=point.cards_out,
        outcome=None,
        rerolling=True,
    )
    step.change(checkpoints=step.state.checkpoints[:which])
    step.log(f"Re-roll of “{point.prompt}”. What followed from it is void.", kind="override", side=point.side)


def runs_on(state: GameState[RulesState]) -> bool:
    question = state.question
    chance = question and (question.dice or question.draw)
    return bool(question and chance and question.side not in state.real_dice and (chance.runs_on or state.rerolling))
