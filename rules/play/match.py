"""The loop that every game runs on: `(state, command, table) → (state, events)`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Generic

from rules.play.commands import Command, Pick, Reroll, Roll, RollFreely
from rules.play.corrections import RefusedError, correct, give_place
from rules.play.dice import Shaker, thrown
from rules.play.events import Event
from rules.play.game import Game
from rules.play.legs import STIRRED
from rules.play.matching import ask_to_put_back, astray
from rules.play.moment import Moment
from rules.play.questions import Dice, Question
from rules.play.rolling import roll, runs_on, shaken, take_back
from rules.play.state import Books, Play
from rules.play.step import CLOSE_CALLS, Step, Undecided, stated
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.fields import Field, Value
from rules.table.positions import Positions
from rules.table.words import one_of

Stepped = tuple[Play[Books], tuple[Event, ...]]


@dataclass(frozen=True)
class Match(Generic[Books]):
    """One game on one table. It holds nothing that changes."""

    game: Game[Books]
    table: Table

    def start(self, chosen: Mapping[str, object]) -> Stepped[Books]:
        options = read_options(options_of(self.game), chosen)
        books, tasks = self.game.begin(self.table, options)
        return self.look(Play(books, options, tasks[::-1]), {})

    def at(self, play: Play[Books], seen: Positions) -> Moment[Books]:
        return Moment(self.table, play, seen)

    def look(self, play: Play[Books], seen: Positions) -> Stepped[Books]:
        """The step that a change on the table makes."""
        step = Step(self.table, play, seen)
        self._carry_on(step)
        return replace(step.play, number=play.number + _asks_anew(play, step.play)), tuple(step.events)

    def obey(self, play: Play[Books], command: Command, seen: Positions, shake: Shaker) -> Stepped[Books]:
        """The step that a player's command makes, with any rolls that run on from it."""
        step = Step(self.table, play, seen)
        undecided = self._carry_on(step)
        if isinstance(command, Pick | Roll) and _asks_anew(play, step.play):
            raise RefusedError("The table changed just then. Look again.")
        if isinstance(command, Reroll):
            take_back(step, command.which)
            step.change(may_reroll_again=command.again)
        else:
            step.change(checkpoints=())
        if isinstance(command, Pick):
            _pick(step, command, undecided)
        elif isinstance(command, Roll):
            roll(step, command, shake)
        elif isinstance(command, RollFreely):
            faces = shaken(step, command.count, shake)
            step.events.append(thrown("Plain roll", Dice(command.count, command.needs), faces, None, ()))
        elif not isinstance(command, Reroll):
            correct(self.game, step, command)
        self._carry_on(step)
        while isinstance(command, Pick | Roll | Reroll) and runs_on(step.play):
            roll(step, Roll(), shake)
            self._carry_on(step)
        return replace(step.play, number=play.number + 1), tuple(step.events)

    def _carry_on(self, step: Step[Books]) -> Undecided | None:
        """Take in the table, then work through the stack until something has to be asked."""
        if (word := step.play.word.lapsed(step.seen)) != step.play.word:
            step.change(word=word)
        if (expected := step.play.expected) is not None:
            if strays := astray(step, expected):
                step.change(question=ask_to_put_back(step, expected, strays))
                return None
            if not step.moving(step.seen):
                step.change(expected=None)
        places = step.places
        step.change(
            moved=_last_moved(step),
            places={piece: position.place for piece, position in step.seen.items() if position.place},
            verdicts={key: verdict for key, verdict in step.play.verdicts.items() if verdict.stands(places)},
            question=None,
        )
        if not step.play.outcome:
            self.game.notice(step)
        while step.play.stack and not step.play.question:
            task, before, said = step.pop(), step.play, len(step.events)
            step.consulted.clear()
            try:
                question = task.run(step)
            except Undecided as undecided:
                step.play = replace(before, stack=(*before.stack, task), question=undecided.question)
                del step.events[said:]
                return undecided
            if question:
                step.change(stack=(*step.play.stack, task), question=replace(question, approximate=step.is_approximate))
        step.consulted.clear()
        return None


def _last_moved(step: Step[Books]) -> str | None:
    before, places = step.play.places, {k: position.place for k, position in step.seen.items() if position.place}
    moves = {
        unit.name: before[k].distance(places[k]) if k in before else math.inf
        for k, unit in step.table.unit_of.items()
        if before and k in places and (k not in before or before[k].distance(places[k]) > STIRRED)
    }
    return max(moves, key=moves.__getitem__, default=step.play.moved)


def options_of(game: Game[Books]) -> tuple[Field, ...]:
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


def _asks_anew(before: Play[Books], after: Play[Books]) -> bool:
    def asked(play: Play[Books]) -> object:
        return play.stack, play.question and (play.question.prompt, play.question.dice, play.question.draw)

    return asked(before) != asked(after)


def _question(step: Step[Books]) -> Question:
    if not step.play.question:
        raise RefusedError("Nothing is being asked.")
    return step.play.question


def _pick(step: Step[Books], command: Pick, undecided: Undecided | None) -> None:
    question = _question(step)
    if not (choice := next((choice for choice in question.choices if choice.key == command.key), None)):
        raise RefusedError("That is not one of the choices.")
    if choice.why_not and not command.override:
        raise RefusedError(choice.why_not)
    if (expected := step.play.expected) is not None and astray(step, expected):
        step.change(expected=None)
        step.say("The pieces are accepted where they stand.", kind="override")
    elif undecided and question.kind == "call":
        step.settle(call := question.calls[0], choice.key == "yes")
        step.say(f"Close call, settled by the players. {stated(call, choice.key == 'yes')}", call.rule)
    elif undecided:
        places = step.places
        for piece in undecided.pieces:
            give_place(step, piece, places.get(piece))
        step.say("Going on with the places on the map, without waiting for the camera.", kind="override")
    else:
        if choice.why_not:
            step.say(f"{choice.label} is allowed, although: {choice.why_not}", kind="override", side=question.side)
        step.change(rerolling=False)
        step.pop().picked(step, choice.key)
