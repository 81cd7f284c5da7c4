"""The players are in charge: their corrections, which work the same in every game."""

import math

from rules.play.engine.commands import (
    Assign,
    ChooseDice,
    Correction,
    Identify,
    Overrule,
    PlaceByHand,
    SetCounter,
    SetFloor,
    TrustCamera,
    Turn,
)
from rules.play.engine.game import Game
from rules.play.engine.state import RulesState
from rules.play.engine.step import Step, stated
from rules.play.engine.view import GameView
from rules.play.identity.exchanges import identify
from rules.play.identity.kinds import looks_like
from rules.play.identity.turning import turn_unit
from rules.play.overrides.floors import floor_name, heights_in, ruin_under
from rules.play.overrides.misplaced import count_no_move, hand_back, only_corrects
from rules.play.overrides.pieces import HandPlacement
from rules.play.overrides.relabelling import confirmed, handed_over, relabel
from rules.table.description import Landmark, Model, Piece
from rules.table.errors import TablesightError
from rules.table.positions import Place, Position, State
from rules.table.standing import place_on
from rules.table.words import listed, quoted, tidy


class RefusedError(TablesightError):
    """The command was not carried out, and nothing has changed."""


def correct(game: Game[RulesState], step: Step[RulesState], command: Correction) -> None:
    """Carry out a correction, or raise `RefusedError`."""
    before = GameView(step.table, step.state, step.seen)
    match command:
        case ChooseDice():
            choose_dice(step, command.side, command.real or command.camera, command.camera)
        case Overrule():
            _overrule(game, step, command)
        case PlaceByHand():
            _place(step, command)
            if command.unmoved or only_corrects(before, command):
                count_no_move(game, step, command.piece, None if command.unmoved else before.places[command.piece])
        case Assign():
            _assign(step, command)
            return  # the match tells the game, once it has looked again
        case Identify():
            _identify(game, step, command)
        case Turn():
            _turn(game, step, command)
        case TrustCamera():
            piece = _piece(step, command.piece)
            hand_back(game, step, [piece.id], math.inf)
            step.log(f"The camera places {piece.name} again.", kind="override", type="camera-trusted", piece=piece.id)
        case SetFloor():
            _set_floor(step, command)
        case SetCounter():
            _set_counter(game, step, command)
    if not step.state.outcome:
        game.corrected(step, before)
    elif isinstance(command, SetCounter | Overrule) and step.state.outcome is before.state.outcome:
        step.log("The game is over, so its result stands. Undo goes back into it.", type="result-stands")


def choose_dice(step: Step[RulesState], side: str, real: bool, camera: bool) -> None:
    if side not in step.table.sides:
        raise RefusedError(f"No side is called {quoted(side)}.")
    if (real, camera) == (side in step.state.real_dice, side in step.state.camera_dice):
        return

    def with_side(sides: tuple[str, ...], is_in: bool) -> tuple[str, ...]:
        return tuple(sorted({*sides, side} if is_in else {*sides} - {side}))

    step.change(real_dice=with_side(step.state.real_dice, real), camera_dice=with_side(step.state.camera_dice, camera))
    dice = "real dice, which the camera reads" if camera else "real dice" if real else "the app's dice"
    text = f"{step.table.side_name(side)} now rolls {dice}."
    step.log(text, side=side, type="dice-chosen", real=real, camera=camera)


def give_place(step: Step[RulesState], piece: str, place: Place | None) -> None:
    """Place a piece by hand, or with `None` take it off the table."""
    seen = step.seen.get(piece, Position())
    given = HandPlacement(place, seen.place if seen.state == State.SEEN and seen.still else None)
    step.override(given={**step.state.overrides.given, piece: given})


def _piece(step: Step[RulesState], piece: str) -> Piece:
    if piece not in step.table.pieces:
        raise RefusedError(f"The table has no piece {quoted(piece)}.")
    return step.table.pieces[piece]


def _place(step: Step[RulesState], command: PlaceByHand) -> None:
    piece = _piece(step, command.piece)
    if not command.at:
        give_place(step, piece.id, None)
        step.log(
            f"{piece.name} is taken off the table by hand.", kind="override", type="piece-taken-off", piece=piece.id
        )
        return
    if not step.table.holds(*command.at):
        raise RefusedError("That place is off the table.")
    (x, y), last = command.at, step.places.get(piece.id, Place(0, 0))
    heading = last.heading if command.heading is None else command.heading % 360
    give_place(step, piece.id, Place(x, y, 0.0 if isinstance(piece, Landmark) else step.table.ground_at(x, y), heading))
    step.log(
        f'{piece.name} is placed by hand at {x:.1f}", {y:.1f}".',
        kind="override",
        type="piece-placed",
        piece=piece.id,
        x=x,
        y=y,
    )


def _untagged_base(step: Step[RulesState], piece: str) -> Model:
    """A model whose base the camera is following."""
    model = _piece(step, piece)
    if not (isinstance(model, Model) and model.bare):
        raise RefusedError(f"{model.name} is not an untagged model.")
    if not (step.seen[model.id].place and model.id in step.board.standing):
        raise RefusedError(f"The camera cannot see {model.name}. Place the right model there by hand.")
    return model


def _assign(step: Step[RulesState], command: Assign) -> None:
    model, unit = _untagged_base(step, command.piece), step.table.unit.get(command.unit)
    if not unit:
        raise RefusedError(f"No unit is called {quoted(command.unit)}.")
    is_own = unit is step.table.unit_of[model.id]
    if not (changes := confirmed(step, [model.id]) if is_own else handed_over(step, [model.id], unit)):
        raise RefusedError(f"{unit.name} has no untagged model in play that this could be.")
    text = f"The base at {_words(step.places[model.id])} is in {unit.name}."
    if not (is_own or (other := changes[model.id]).denied):
        text += f" In exchange, the one at {_words(other.place)} is in {step.table.unit_of[model.id].name}."
    step.log(text, kind="override", type="base-assigned", piece=model.id, unit=unit.name)
    relabel(step, changes)


def _words(place: Place) -> str:
    return f'{place.x:.1f}", {place.y:.1f}"'


def _identify(game: Game[RulesState], step: Step[RulesState], command: Identify) -> None:
    shown, model = _piece(step, command.piece), _piece(step, command.model)
    if shown != model and model not in looks_like(step.table, shown.id):
        raise RefusedError(f"{shown.name} does not look like {model.name} to the camera, so they cannot be mixed up.")
    if not (place := step.places.get(shown.id)):
        raise RefusedError(f"{shown.name} is not on the table.")
    if fixed := {shown.id, model.id} & {*step.state.overrides.removed, *step.state.overrides.held}:
        raise RefusedError(f"{step.table.pieces[min(fixed)].name} is down or out of play. Bring it back first.")
    identify(step, game.misplaced, model.id, shown.id)
    text = f'{model.name} is the model at {place.x:.1f}", {place.y:.1f}".'
    step.log(text, kind="override", type="model-identified", model=model.id, was=shown.id)


def _turn(game: Game[RulesState], step: Step[RulesState], command: Turn) -> None:
    piece = _piece(step, command.piece)
    if not (isinstance(piece, Model) and piece.bare and piece.id in step.places):
        raise RefusedError(f"{piece.name} is not an untagged model on the table.")
    unit, heading = step.table.unit_of[piece.id], turn_unit(step, game.misplaced, piece.id, command.by)
    text = f"{unit.name} is turned to face {heading:.0f}°."
    step.log(text, side=unit.side, type="unit-turned", unit=unit.name, heading=round(heading, 1))


def _set_floor(step: Step[RulesState], command: SetFloor) -> None:
    given, pieces = dict(step.state.overrides.given), [_piece(step, piece) for piece in command.pieces]
    for piece in pieces:
        seen, ruin = step.seen.get(piece.id, Position()), ruin_under(step, piece)
        if not (ruin and seen.sighting and command.height in heights_in(ruin)):
            raise RefusedError(f"{piece.name} cannot be on such a floor.")
        place = place_on(seen.sighting, piece, command.height)
        given[piece.id] = HandPlacement(place, seen.place, floor=True, tag_height=float(seen.sighting.height))
        where = f"{floor_name(heights_in(ruin), command.height)} in {ruin.name}"
    step.override(given=given)
    text = f"{listed(piece.name for piece in pieces)}: on {where}."
    step.log(text, type="floor-set", pieces=command.pieces, height=command.height)


def _overrule(game: Game[RulesState], step: Step[RulesState], command: Overrule) -> None:
    question = step.state.question
    calls = {call.key: call for call in (*game.calls(step), *(question.calls if question else ()))}
    if not (call := calls.get(command.key)):
        raise RefusedError("That call is not open now.")
    if command.holds is None:
        step.change(verdicts={key: verdict for key, verdict in step.state.verdicts.items() if key != call.key})
        text = f"Back to the camera's call. {call.claim}?"
        step.log(text, call.rule, kind="override", type="call-handed-back", call=call.key)
    else:
        step.settle(call, command.holds, overruled=True)
        text = stated(call, command.holds)
        step.log(text, call.rule, kind="override", type="call-overruled", call=call.key, holds=command.holds)


def _set_counter(game: Game[RulesState], step: Step[RulesState], command: SetCounter) -> None:
    counter = next((counter for counter in game.scene(step).counters if counter.key == command.key), None)
    if not counter:
        raise RefusedError(f"There is no counter {quoted(command.key)}.")
    if not counter.least <= command.value <= counter.most:
        raise RefusedError(f"{counter.label} runs from {counter.least} to {counter.most}.")
    label = counter.label
    if counter.group:
        label = f"{step.table.pieces[counter.piece].name if counter.piece else counter.unit}, {label}"
    elif counter.unit and not label.startswith(counter.unit):
        label = f"{counter.unit}, {label.lower()}"
    why = tidy(command.why)
    # A tick, unlike the wounds of a model that has only one.
    if counter.most == 1 and (counter.kind != "fix" or isinstance(counter.value, bool)):
        change = "yes" if command.value else "no"
    elif counter.kind == "fix":
        change = f"set from {counter.value} to {command.value}"
    else:
        reason = f" ({why})" if why else ""
        change = f"{command.value - counter.value:+}{reason}, now {command.value}"
    step.log(
        f"{label} {change}." if ": " in label and change[0] in "+-" else f"{label}: {change}.",
        kind="override" if counter.kind == "fix" else "ruling",
        side=None if counter.kind == "fix" else counter.side,
        type="counter-set",
        counter=counter.key,
        was=int(counter.value),
        value=command.value,
        why=why,
    )
    game.set_counter(step, counter.key, command.value)
