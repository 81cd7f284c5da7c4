"""The loop that every game runs on: `(state, command, table) → (state, events)`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Generic

from rules.play.chance.dice import DiceSource
from rules.play.chance.rolling import roll, roll_freely, runs_on, take_back
from rules.play.display.questions import Question
from rules.play.engine.commands import Command, Pick, Reroll, Roll, RollFreely
from rules.play.engine.events import Event
from rules.play.engine.game import Game
from rules.play.engine.state import GameState, RulesState
from rules.play.engine.step import CLOSE_CALLS, Step, Undecided, stated
from rules.play.engine.view import GameView
from rules.play.overrides.corrections import RefusedError, correct, give_place
from rules.play.overrides.put_back import ask_to_put_back, astray
from rules.play.phases.legs import STIRRED
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.fields import Field, Value
from rules.table.positions import Positions
from rules.table.words import one_of

Stepped = tuple[GameState[RulesState], tuple[Event, ...]]


@dataclass(frozen=True)
class Match(Generic[RulesState]):
    """One game on one table. It holds nothing that changes."""

    game: Game[RulesState]
    table: Table

    def start(self, chosen: Mapping[str, object]) -> Stepped[RulesState]:
        options = read_options(options_of(self.game), chosen)
        rules_state, tasks = self.game.begin(self.table, options)
        return self.look(GameState(rules_state, options, tasks[::-1]), {})

    def at(self, state: GameState[RulesState], seen: Positions) -> GameView[RulesState]:
        return GameView(self.table, state, seen)

    def look(self, state: GameState[RulesState], seen: Positions) -> Stepped[RulesState]:
        """The step that a change on the table makes."""
        step = Step(self.table, state, seen)
        self._carry_on(step)
        return replace(step.state, number=state.number + _asks_anew(state, step.state)), tuple(step.events)

    def obey(
        self, state: GameState[RulesState], command: Command, seen: Positions, dice_source: DiceSource
    ) -> Stepped[RulesState]:
        """The step that a player's command makes, with any rolls that run on from it."""
        step = Step(self.table, state, seen)
        undecided = self._carry_on(step)
        if isinstance(command, Pick | Roll) and _asks_anew(state, step.state):
            raise RefusedError("The table changed just then. Look again.")
        if isinstance(command, Reroll):
            take_back(step, command.which)
            step.change(may_reroll_again=command.again)
        else:
            step.change(checkpoints=())
        if isinstance(command, Pick):
            _pick(step, command, undecided)
        elif isinstance(command, Roll):
            roll(step, command, dice_source)
        elif isinstance(command, RollFreely):
            roll_freely(step, command, dice_source)
        elif not isinstance(command, Reroll):
            correct(self.game, step, command)
        self._carry_on(step)
        while isinstance(command, Pick | Roll | Reroll) and runs_on(step.state):
            roll(step, Roll(), dice_source)
            self._carry_on(step)
        return replace(step.state, number=state.number + 1), tuple(step.events)

    def _carry_on(self, step: Step[RulesState]) -> Undecided | None:
        """Take in the table, then work through the stack until something has to be asked."""
        if (overrides := step.state.overrides.lapsed(step.seen)) != step.state.overrides:
            step.change(overrides=overrides)
        if (expected := step.state.expected) is not None:
            if strays := astray(step, expected):
                step.change(question=ask_to_put_back(step, expected, strays))
                return None
            if not step.moving(step.seen):
                step.change(expected=None)
        places = step.places
        step.change(
            moved=_last_moved(step),
            places={piece: position.place for piece, position in step.seen.items() if position.place},
            verdicts={key: verdict for key, verdict in step.state.verdicts.items() if verdict.stands(places)},
            question=None,
        )
        if not step.state.outcome:
            self.game.notice(step)
        while step.state.stack and not step.state.question:
            task, before, said = step.pop(), step.state, len(step.events)
            step.consulted.clear()
            try:
                question = task.run(step)
            except Undecided as undecided:
                step.state = replace(before, stack=(*before.stack, task), question=undecided.question)
                del step.events[said:]
                return undecided
            if question:
                asked = replace(question, approximate=step.is_approximate, type=question.type or task.tag)
                step.change(stack=(*step.state.stack, task), question=asked)
        step.consulted.clear()
        return None


def _last_moved(step: Step[RulesState]) -> str | None:
    before, places = step.state.places, {k: position.place for k, position in step.seen.items() if position.place}
    moves = {
        unit.name: before[k].distance(places[k]) if k in before else math.inf
        for k, unit in step.table.unit_of.items()
        if before and k in places and (k not in before or before[k].distance(places[k]) > STIRRED)
    }
    return max(moves, key=moves.__getitem__, default=step.state.moved)


def options_of(game: Game[RulesState]) -> tuple[Field, ...]:
    return (*game.options, CLOSE_CALLS)


def read_options(fields: tuple[Field, ...], chosen: Mapping[str, object]) -> dict[str, Value]:
    by_name, options = {field.name: field for field in fields}, {field.name: field.default for field in fields}
    for typed, value in chosen.items():
        try:
            field = by_name[one_of(typed, by_name, "option")]
            options[field.name] = field.parse(value)
        except ValueError as error:
            raise TablesightError(f"{typed[:60]}: {error}") from None
    return options


def _asks_anew(before: GameState[RulesState], after: GameState[RulesState]) -> bool:
    def asked(state: GameState[RulesState]) -> object:
        return state.stack, state.question and (state.question.prompt, state.question.dice, state.question.draw)

    return asked(before) != asked(after)


def _question(step: Step[RulesState]) -> Question:
    if not step.state.question:
        raise RefusedError("Nothing is being asked.")
    return step.state.question


def _pick(step: Step[RulesState], command: Pick, undecided: Undecided | None) -> None:
    question = _question(step)
    if not (choice := next((choice for choice in question.choices if choice.key == command.key), None)):
        raise RefusedError("That is not one of the choices.")
    if choice.why_not and not command.override:
        raise RefusedError(choice.why_not)
    if (expected := step.state.expected) is not None and astray(step, expected):
        step.change(expected=None)
        step.log("The pieces are accepted where they stand.", kind="override")
    elif undecided and question.kind == "call":
        step.settle(call := question.calls[0], choice.key == "yes")
        step.log(f"Close call, settled by the players. {stated(call, choice.key == 'yes')}", call.rule)
    elif undecided:
        places = step.places
        for piece in undecided.pieces:
            give_place(step, piece, places.get(piece))
        step.log("Going on with the places on the map, without waiting for the camera.", kind="override")
    else:
        if choice.why_not:
            step.log(f"{choice.label} is allowed, although: {choice.why_not}", kind="override", side=question.side)
        step.change(rerolling=False)
        step.pop().picked(step, choice.key)
