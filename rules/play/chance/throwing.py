"""Rolls that the camera reads: showing the dice with the question, correcting them, and taking them."""

from dataclasses import replace

from rules.play.chance.counting import Handful, handful_for, marks_for, shown
from rules.play.chance.following import follow
from rules.play.chance.lifting import keep_roll, recall_misses
from rules.play.chance.lying import LyingDie, TableDice
from rules.play.chance.rolling import PLAIN_ROLL, CameraReading, plain_roll_question
from rules.play.display.questions import Dice, Question
from rules.play.display.thrown import Thrown
from rules.play.engine.commands import FixDie, Roll
from rules.play.engine.state import GameState, RulesState
from rules.play.engine.step import Step
from rules.play.overrides.corrections import RefusedError
from rules.play.phases.roll_off import RollOff
from rules.table.dice import SeenDice

SYMBOL_NAMED = "symbol-named"
_BLIND = Thrown(
    says="The camera cannot see the dice",
    why_not="The camera cannot see the table just now. Type in the dice, or wait for it.",
)
_COARSE = Thrown(
    says="Dice look too small to read",
    why_not="Dice are too small in this camera's picture to be read. Type them in.",
)
_ONLY_DICE = "The camera reads dice, and not cards. Type in the cards."
_ONLY_SIX_SIDED = "The camera reads only six-sided dice. Type these in."


def show_dice(step: Step[RulesState], seen: SeenDice | None, held_up: bool) -> None:
    """Take in the dice on the table, and add them to a question that they may answer.

    With `None`, the camera cannot see. A roll stays open for its dice while the game is only `held_up`.
    """
    state, table = step.state, step.state.table_dice
    if not state.reads_dice:
        if table.followed or table.asked:
            step.change(table_dice=replace(table.asking(None), followed=False))
        return
    question = plain_roll_question(state.plain_roll) if state.plain_roll else state.question
    wanted = question.dice if question and _is_for_camera(state, question) else None
    if question and wanted:
        table = table.asking(f"{question.side}: {question.prompt}: {wanted.count}")
        if table.asked != state.table_dice.asked:
            table = recall_misses(wanted.as_thrown, table)
    elif not held_up:
        table = table.asking(None)
    if not seen or seen.too_coarse:
        table = replace(table, followed=False)
    elif seen.still:
        now = follow(table, seen.dice)
        table = keep_roll(wanted.as_thrown, table, now) if wanted else now
    step.change(table_dice=table)
    if question and wanted:
        step.change(question=_with_dice(step, question, wanted, seen))
    elif question and question.draw and question.side in state.camera_dice:
        step.change(question=replace(question, notes=(*question.notes, _ONLY_DICE)))
    elif question and question.dice and (state.plain_roll or question.side in state.camera_dice):
        step.change(question=replace(question, notes=(*question.notes, _ONLY_SIX_SIDED)))


def _is_for_camera(state: GameState[RulesState], question: Question) -> bool:
    is_readable = bool(question.dice and question.dice.is_readable)
    return is_readable and (question.side is None or question.side in state.camera_dice)


def _with_dice(step: Step[RulesState], question: Question, wanted: Dice, seen: SeenDice | None) -> Question:
    if not seen or seen.too_coarse:
        return replace(question, thrown=_COARSE if seen else _BLIND)
    table, handful = step.state.table_dice, _handful(step.state, wanted)
    if table.full_at is None and len(handful.dice) >= wanted.count and not handful.early:
        step.change(table_dice=(table := replace(table, full_at=table.throws)))
    if step.state.rerolling and not step.state.may_reroll_again:
        wanted = replace(wanted, reroll_below=0)  # a roll that is being made again stands
    thrown = shown(wanted, table, handful)
    return replace(question, thrown=thrown, marks=question.marks + marks_for(wanted.as_thrown, table, handful, thrown))


def _handful(state: GameState[RulesState], wanted: Dice) -> Handful:
    return handful_for(wanted, state.table_dice, is_reroll=state.rerolling and not state.plain_roll)


def _open_roll(state: GameState[RulesState]) -> tuple[Dice, Thrown]:
    if not ((question := state.question) and question.dice and question.thrown):
        raise RefusedError("The camera is not reading a roll. To correct one that has been taken, Undo it first.")
    return question.dice, question.thrown


def read_roll(state: GameState[RulesState]) -> tuple[Roll, CameraReading]:
    """The roll that the dice on show make, or `RefusedError` if they make none."""
    wanted, thrown = _open_roll(state)
    if thrown.why_not:
        raise RefusedError(thrown.why_not)
    table, dice = state.table_dice, _handful(state, wanted).dice
    faces = [wanted.face_for(table.face_of(die) or 0) for die in dice]
    # Where each die means something of its own, sorting them would load the roll.
    if wanted.needs or wanted.keep != "each":
        faces.sort(reverse=True)
    said = [(table.read(die.seen), die.face) for die in dice if die.face]
    corrected = tuple((read, face) for read, face in said if read and read != face)
    return Roll(tuple(faces)), CameraReading(corrected, tuple(face for read, face in said if not read))


def use_up_dice(step: Step[RulesState], command: Roll, seen: SeenDice | None, by_camera: bool) -> None:
    """Make the dice on the table old, as the open roll is answered. The app's own rolls leave early dice waiting."""
    state, table = step.state, step.state.table_dice
    if not ((question := state.question) and (wanted := question.dice) and (state.reads_dice or table.lying)):
        return
    if command == Roll() and not question.thrown:
        return
    dice = _handful(state, wanted).dice
    table = table.after_roll({die.key: table.is_success(die, wanted.as_thrown.needs) for die in dice})
    # Dice that were typed in may have landed where the camera has yet to look.
    is_followed = table.followed and (by_camera or bool(seen and seen.still))
    step.change(table_dice=replace(table, followed=is_followed))


def fix_die(step: Step[RulesState], command: FixDie) -> None:
    """Take the players' word about a die on the table."""
    wanted, thrown = _open_roll(step.state)
    table = step.state.table_dice
    if all(each.key != command.key for each in thrown.dice):
        raise RefusedError("That die has moved. Look again.")
    if command == FixDie(command.key):
        raise RefusedError("Give the die's face, whether it counts, or what its symbol stands for.")
    die = next(each for each in (*table.lying, *table.recalled) if each.key == command.key)
    if symbol_face := command.symbol:
        table = _name_symbol(step, die, symbol_face)
        # An unsure die stays unsure, whatever its symbol means, unless it is given its face.
        die = replace(die, face=None if die.seen.sure else symbol_face)
    if command.face and command.face != symbol_face:
        die = replace(die, face=command.face)
    table = table.with_dice(die)
    if command.counts is False and _opens_roll_off(step.state) and die.nudge == "no":
        table = table.with_dice(replace(die, age="later"))  # both sides often throw at once
    elif command.counts is not None:
        table = _recounted(table, die, _handful(step.state, wanted), command.counts)
    step.change(table_dice=table)


def _opens_roll_off(state: GameState[RulesState]) -> bool:
    return not state.plain_roll and isinstance(task := state.stack[-1], RollOff) and not task.rolls


def _name_symbol(step: Step[RulesState], die: LyingDie, face: int) -> TableDice:
    table, symbol = step.state.table_dice, die.seen.symbol
    if not symbol:
        raise RefusedError("That die shows no symbol.")
    if (was := table.symbols.get(symbol)) != face:
        step.log(f"The symbol on these dice stands for a {face}.", type=SYMBOL_NAMED, symbol=symbol, face=face, was=was)
    return replace(table, symbols={**table.symbols, symbol: face})


def _recounted(table: TableDice, die: LyingDie, handful: Handful, counts: bool) -> TableDice:
    if not counts:
        return table.with_dice(replace(die, age="old", nudge="no", lot=None))
    if handful.early:
        return table.with_dice(replace(die, age="early", nudge="no", throw=max(each.throw for each in handful.dice)))
    together = handful.before if any(each.key == die.key for each in handful.before) else ()
    return table.with_dice(*(replace(each, age="thrown", nudge="no") for each in (*together, die)))


def without_plain_roll(question: Question | None) -> Question | None:
    """The question on show, unless it is the plain roller's, of which no game hears."""
    return None if question and question.type == PLAIN_ROLL else question
