"""Answering a roll or a draw, by the app or from the players' own dice and cards, and taking one back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.play.chance.cards import JOKER, PACK, Draw
from rules.play.chance.dice import DiceSource, faces_in_words, tally_in_words
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.commands import Roll, RollFreely
from rules.play.engine.events import Event, Fact
from rules.play.engine.state import Checkpoint, GameState, RulesState
from rules.play.engine.step import Step
from rules.play.overrides.corrections import RefusedError, choose_dice
from rules.table.words import counted, listed, quoted

PLAIN_ROLL = "plain-roll"
_DICE_FOR_A_NUMBER = 16  # read as one number, they favour no card or face by more than one part in a billion


@dataclass(frozen=True)
class CameraReading:
    """The players' part in a roll that the camera read: faces `corrected` from and to, and those `given` if unsure."""

    corrected: tuple[tuple[int, int], ...] = ()
    given: tuple[int, ...] = ()

    def noted_in(self, event: Event) -> Event:
        changes = tuple(f"{read} to {face}" for read, face in self.corrected)
        text = f"{event.text} Read by the camera."
        if changes:
            text += f" The players corrected {listed(changes)}."
        if self.given:
            text += f" Where it was unsure, the players gave {listed(self.given)}."
        data: dict[str, Fact] = {"camera": True, "corrected": changes, "given": tuple(map(str, self.given))}
        return replace(event, text=text, data={**event.data, **data})


def roll(step: Step[RulesState], command: Roll, dice_source: DiceSource, reading: CameraReading | None = None) -> None:
    """Answer the open question with dice or cards, and hand them to the task that asked."""
    question, before = step.state.question, step.state
    if not (question and question.is_chance):
        raise RefusedError("No roll is being asked for.")
    is_real = command != Roll()
    # Letting the app roll a die that the camera cannot read is no reason to stop reading the others.
    is_stand_in = question.dice and not question.dice.is_readable and question.side in before.camera_dice
    if question.side and not is_stand_in:
        choose_dice(step, question.side, is_real, camera=is_real and question.side in before.camera_dice)
    if draw := question.draw:
        hand = _draw_cards(step, question, draw, command, dice_source)
        _keep_checkpoint(step, before, question)
        if draw.replaced:
            hand = tuple(card for card in hand if card != JOKER)
        elif JOKER in hand:
            step.change(checkpoints=())  # a joker cannot be undone
        step.pop().drew(step, hand)
    elif question.dice:
        step.change(rerolling=before.rerolling and not before.plain_roll)
        faces, rerolled = _roll_dice(step, question, question.dice, command, dice_source)
        if reading:
            step.events.append(reading.noted_in(step.events.pop()))
        if before.plain_roll:
            step.events.append(replace(step.events.pop(), side=before.plain_roller))
            step.change(plain_roll=None, rerolling=before.rerolling)
        else:
            _keep_checkpoint(step, before, question, rerolled)
            step.pop().rolled(step, faces)


def plain_roll_question(dice: Dice) -> Question:
    prompt = "Plain roll" if dice.sides == 6 else f"Plain roll, D{dice.sides}"
    return Question("roll", prompt, choices=(Choice("cancel", "Cancel"),), dice=dice, type=PLAIN_ROLL)


def roll_freely(step: Step[RulesState], command: RollFreely, dice_source: DiceSource) -> None:
    """Make a plain roll, which answers no game's question, or ask for its dice if the camera is to read them."""
    dice = Dice(command.count, command.needs, sides=command.sides)
    if command.side is not None and command.side not in step.table.sides:
        raise RefusedError(f"No side is called {quoted(command.side)}.")
    _check_faces(dice, (command.needs or 1,))
    step.change(plain_roll=dice if command.camera else None, plain_roller=command.side)
    if command.camera:
        return
    faces = _app_faces(step, dice.count, dice.sides, dice_source)
    event = _roll_event(plain_roll_question(dice), faces_in_words(dice, faces))
    step.events.append(replace(event, side=command.side, dice=dice, faces=faces))


def take_back(step: Step[RulesState], which: int) -> None:
    """Go back to just before one of the last command's rolls. Cards that are drawn again stay out."""
    if not 0 <= which < len(step.state.checkpoints):
        raise RefusedError("That roll can no longer be re-rolled. Undo goes further back.")
    point = step.state.checkpoints[which]
    step.override(removed=point.removed, held=point.held)
    step.change(
        rules_state=point.rules_state,
        stack=point.stack,
        cards_out=point.cards_out,
        outcome=None,
        rerolling=True,
        checkpoints=step.state.checkpoints[:which],
    )
    text = f"Re-roll of “{point.prompt}”. Everything after it is undone."
    step.log(text, kind="override", side=point.side, type="roll-taken-back", what=point.prompt)


def runs_on(state: GameState[RulesState]) -> bool:
    """Whether the app makes the roll or draw that is asked for, without another tap."""
    question = state.question
    chance = question and (question.dice or question.draw)
    if question and question.thrown:
        return False
    return bool(question and chance and question.side not in state.real_dice and (chance.runs_on or state.rerolling))


def _app_dice(step: Step[RulesState], count: int, dice_source: DiceSource) -> tuple[int, ...]:
    step.change(rolls=step.state.rolls + 1)
    return dice_source(step.state.rolls, count)


def _app_numbers(step: Step[RulesState], count: int, below: int, dice_source: DiceSource) -> list[int]:
    """So many fair numbers from 0 up, each made of six-sided dice, which are all that a source has."""
    faces = _app_dice(step, count * _DICE_FOR_A_NUMBER, dice_source)
    return [sum(6**n * face for n, face in enumerate(faces[first::count])) % below for first in range(count)]


def _app_faces(step: Step[RulesState], count: int, sides: int, dice_source: DiceSource) -> tuple[int, ...]:
    if sides == 6:
        return _app_dice(step, count, dice_source)
    return tuple(1 + number for number in _app_numbers(step, count, sides, dice_source))


def _check_faces(dice: Dice, faces: Sequence[int]) -> None:
    if max(faces, default=1) > dice.sides:
        raise RefusedError(f"A D{dice.sides} has no {max(faces)}.")


def _roll_event(question: Question, result: str, rerolled: bool = False, dice_rerolled: int = 0) -> Event:
    """The log's line for a roll or a draw. It is `rerolled` as a whole, or an ability re-rolls some of its dice."""
    label = question.prompt
    if rerolled:
        label += ", re-rolled"
    if dice_rerolled:
        label += f", with {dice_rerolled} re-rolled"
    data: dict[str, Fact] = {
        "what": question.prompt,
        "question": question.type,
        "rerolled": rerolled,
        "dice_rerolled": dice_rerolled,
    }
    # A second colon would make "hit on 5+: 1".
    text = f"{label}. Rolled {result}." if ": " in label and question.dice else f"{label}: {result}."
    return Event(text, question.rules, "roll", question.side, type="roll", data=data)


def _keep_checkpoint(
    step: Step[RulesState], before: GameState[RulesState], question: Question, rerolled: bool = False
) -> None:
    """Remember how things stood before this roll, unless it must stand."""
    must_stand = question.is_final or (before.rerolling and not before.may_reroll_again)
    step.change(rerolling=False)
    if must_stand:
        return
    checkpoint = Checkpoint(
        question.prompt,
        question.side,
        before.rules_state,
        before.stack,
        before.overrides.removed,
        before.overrides.held,
        step.state.cards_out,
        question.about,
        rerolled,
    )
    step.change(checkpoints=(*before.checkpoints, checkpoint))


def _roll_dice(
    step: Step[RulesState], question: Question, dice: Dice, command: Roll, dice_source: DiceSource
) -> tuple[tuple[int, ...], bool]:
    """The faces, and whether an ability is known to have re-rolled any of them."""
    if command.cards or (command.faces and len(command.faces) != dice.count):
        raise RefusedError(f"This roll takes {counted(dice.count, 'die', 'dice')}.")
    if command.tally is not None:
        if command.tally not in dice.tallies:
            raise RefusedError("These dice cannot add up to that.")
        event = _roll_event(question, tally_in_words(dice, command.tally), step.state.rerolling)
        step.events.append(replace(event, dice=dice, tally=command.tally))
        rerolls_failures = dice.needs is not None and dice.reroll_below >= dice.needs
        return dice.faces_for(command.tally), rerolls_failures and command.tally < dice.count
    _check_faces(dice, command.faces)
    faces = command.faces or _app_faces(step, dice.count, dice.sides, dice_source)
    low = [n for n, face in enumerate(faces) if face < dice.reroll_below]
    # Players with real dice make an ability's re-rolls themselves, and a roll that is being made again stands.
    stands = step.state.rerolling and not step.state.may_reroll_again
    too_low = [] if command.faces or stands else low
    if too_low:
        new = dict(zip(too_low, _app_faces(step, len(too_low), dice.sides, dice_source), strict=True))
        faces = tuple(new.get(n, face) for n, face in enumerate(faces))
    event = _roll_event(question, faces_in_words(dice, faces), step.state.rerolling, len(too_low))
    step.events.append(replace(event, dice=dice, faces=faces))
    return faces, bool(low)


def _draw_cards(
    step: Step[RulesState], question: Question, draw: Draw, command: Roll, dice_source: DiceSource
) -> tuple[str, ...]:
    side, hand, typed = question.side or "", list[str](), list(command.cards)
    out = step.state.cards_out.get(side, ())
    while not draw.is_complete(hand) and (typed or command == Roll()):
        left = draw.left(out, hand)
        hand.append(_checked_card(typed.pop(0), left) if typed else _app_card(step, left, dice_source))
    if typed or not draw.is_complete(hand):
        or_joker = "" if draw.replaced else ", or stops at a joker"
        raise RefusedError(f"This draw takes {counted(draw.count, 'card')}{or_joker}.")
    step.change(cards_out={**step.state.cards_out, side: draw.out_after(out, hand)})
    step.events.append(replace(_roll_event(question, listed(hand), step.state.rerolling), cards=tuple(hand)))
    return tuple(hand)


def _checked_card(card: str, left: Sequence[str]) -> str:
    if card not in (*PACK, JOKER):
        raise RefusedError(f"{quoted(card)} is no card.")
    if card not in left:
        raise RefusedError(f"{card} is already out. Is it the right deck?")
    return card


def _app_card(step: Step[RulesState], left: Sequence[str], dice_source: DiceSource) -> str:
    return left[_app_numbers(step, 1, len(left), dice_source)[0]]
