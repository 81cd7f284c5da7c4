"""The players are in charge: their corrections, which work the same in every game."""

from dataclasses import replace

from rules.play.commands import ChooseDice, Correction, Overrule, PlaceByHand, SetCounter, SetFloor, TrustCamera
from rules.play.floors import floor_name, heights_in, ruin_under
from rules.play.game import Game
from rules.play.state import Books
from rules.play.step import Step, stated
from rules.play.word import Given
from rules.table.description import Landmark, Piece
from rules.table.errors import TablesightError
from rules.table.positions import Place, Position, State
from rules.table.standing import place_on
from rules.table.words import capital, listed, quoted, tidy


class RefusedError(TablesightError):
    """The command was not carried out, and nothing has changed."""


def correct(game: Game[Books], step: Step[Books], command: Correction) -> None:
    match command:
        case ChooseDice():
            choose_dice(step, command.side, command.real)
        case Overrule():
            _overrule(game, step, command)
        case PlaceByHand():
            _place(step, command)
        case TrustCamera():
            piece, word = _piece(step, command.piece), step.play.word
            step.change(word=replace(word, given={k: given for k, given in word.given.items() if k != piece.id}))
            step.say(f"The camera places {piece.name} again.", kind="override")
        case SetFloor():
            _set_floor(step, command)
        case SetCounter():
            _set_counter(game, step, command)


def choose_dice(step: Step[Books], side: str, real: bool) -> None:
    if side not in step.table.sides:
        raise RefusedError(f"No side is called {quoted(side)}.")
    if real != (side in step.play.real_dice):
        step.change(real_dice=tuple(sorted({*step.play.real_dice} ^ {side})))
        dice = "real dice" if real else "the app's dice"
        step.say(f"{capital(side)} now rolls {dice}.", side=side)


def give_place(step: Step[Books], piece: str, place: Place | None) -> None:
    seen = step.seen.get(piece, Position())
    given = Given(place, seen.place if seen.state == State.SEEN and seen.still else None)
    step.change(word=replace(step.play.word, given={**step.play.word.given, piece: given}))


def _piece(step: Step[Books], piece: str) -> Piece:
    if piece not in step.table.pieces:
        raise RefusedError(f"The table has no piece {quoted(piece)}.")
    return step.table.pieces[piece]


def _place(step: Step[Books], command: PlaceByHand) -> None:
    piece = _piece(step, command.piece)
    if not command.at:
        give_place(step, piece.id, None)
        step.say(f"{piece.name} is taken off the table by hand.", kind="override")
        return
    if not step.table.holds(*command.at):
        raise RefusedError("That place is off the table.")
    (x, y), last = command.at, step.places.get(piece.id, Place(0, 0))
    heading = last.heading if command.heading is None else command.heading % 360
    give_place(step, piece.id, Place(x, y, 0.0 if isinstance(piece, Landmark) else step.table.ground_at(x, y), heading))
    step.say(f'{piece.name} is placed by hand at {x:.1f}", {y:.1f}".', kind="override")


def _set_floor(step: Step[Books], command: SetFloor) -> None:
    given, pieces = dict(step.play.word.given), [_piece(step, piece) for piece in command.pieces]
    for piece in pieces:
        seen, ruin = step.seen.get(piece.id, Position()), ruin_under(step, piece)
        if not (ruin and seen.sighting and command.height in heights_in(ruin)):
            raise RefusedError(f"{piece.name} cannot be on such a floor.")
        given[piece.id] = Given(place_on(seen.sighting, piece, command.height), seen.place, floor=True)
        where = f"{floor_name(heights_in(ruin), command.height)} in {ruin.name}"
    step.change(word=replace(step.play.word, given=given))
    step.say(f"{listed(piece.name for piece in pieces)}: on {where}.")


def _overrule(game: Game[Books], step: Step[Books], command: Overrule) -> None:
    question = step.play.question
    calls = {call.key: call for call in (*game.calls(step), *(question.calls if question else ()))}
    if not (call := calls.get(command.key)):
        raise RefusedError("That call is not open now.")
    if command.holds is None:
        step.change(verdicts={key: verdict for key, verdict in step.play.verdicts.items() if key != call.key})
        step.say(f"Handed back to the camera. {call.claim}?", call.rule, kind="override")
    else:
        step.settle(call, command.holds, overruled=True)
        step.say(stated(call, command.holds), call.rule, kind="override")


def _set_counter(game: Game[Books], step: Step[Books], command: SetCounter) -> None:
    counter = next((counter for counter in game.scene(step).counters if counter.key == command.key), None)
    if not counter:
        raise RefusedError(f"There is no counter {quoted(command.key)}.")
    if not counter.least <= command.value <= counter.most:
        raise RefusedError(f"{counter.label} runs from {counter.least} to {counter.most}.")
    label = (
        f"{counter.unit}, {counter.label.lower()}"
        if counter.unit and not counter.label.startswith(counter.unit)
        else counter.label
    )
    if counter.kind == "fix":
        step.say(f"{label}: set from {counter.value} to {command.value}.", kind="override")
    elif counter.most == 1:
        step.say(f"{label}: {'yes' if command.value else 'no'}.", side=counter.side)
    else:
        why = f" ({tidy(command.why)})" * bool(command.why.strip())
        step.say(f"{label}: {command.value - counter.value:+}{why}, making {command.value}.", side=counter.side)
    game.set_counter(step, counter.key, command.value)
