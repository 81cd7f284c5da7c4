"""The loop that every game runs on: `(state, command, table) → (state, events)`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Generic

from rules.play.chance.dice import DiceSource
from rules.play.chance.rolling import roll, roll_freely, runs_on, take_back
from rules.play.chance.throwing import fix_die, read_roll, show_dice, use_up_dice, without_plain_roll
from rules.play.display.questions import Question
from rules.play.display.thrown import Thrown
from rules.play.engine.commands import Assign, Command, FixDie, Learn, Pick, Reroll, Roll, RollFreely, TakeDice
from rules.play.engine.events import Event
from rules.play.engine.game import Game
from rules.play.engine.memory import covered_places, fallen_places, vanished_places
from rules.play.engine.options import read_options
from rules.play.engine.replay import score_of
from rules.play.engine.state import GameState, RulesState
from rules.play.engine.step import CLOSE_CALLS, Step, Undecided, stated
from rules.play.engine.view import GameView
from rules.play.identity.exchanges import note_guesses, take_lifted_as_casualties
from rules.play.identity.facing import with_facings
from rules.play.identity.numbering import by_game_ids, for_camera, renumbered
from rules.play.learning import lessons
from rules.play.learning.questions import PREFIX
from rules.play.overrides.asking import Asking
from rules.play.overrides.close_calls import Places
from rules.play.overrides.corrections import RefusedError, correct, give_place
from rules.play.overrides.guidance import guidance_for
from rules.play.overrides.interruptions import Interruption, note_doubts, run_or_interrupt, welcome_back
from rules.play.overrides.labels import labelled
from rules.play.overrides.misplaced import count_no_moves, hand_back_found
from rules.play.overrides.put_back import ask_to_put_back, astray
from rules.play.overrides.relabelling import note_placed
from rules.play.phases.legs import STIRRED
from rules.table.description import Table
from rules.table.dice import SeenDice
from rules.table.fields import Field
from rules.table.positions import Positions, standing_at
from rules.table.untagged import Guidance, Learnt

Stepped = tuple[GameState[RulesState], tuple[Event, ...]]
UNREAD = SeenDice()  # the dice on a table that the camera has yet to read


@dataclass(frozen=True)
class Match(Generic[RulesState]):
    """One game on one table. It holds nothing that changes."""

    game: Game[RulesState]
    table: Table

    def start(self, chosen: Mapping[str, object]) -> Stepped[RulesState]:
        """The first step, with the options as the players typed them."""
        options = read_options(options_of(self.game), chosen)
        rules_state, tasks = self.game.begin(self.table, options)
        return self.observe(GameState(rules_state, options, tasks[::-1]), {})

    def view(self, state: GameState[RulesState], seen: Positions, learnt: Learnt | None = None) -> GameView[RulesState]:
        """The game with the table as the camera has `seen` it. The view has the game's ids, and not the camera's."""
        return GameView(self.table, *self._renumbered(state, seen, learnt), learnt)

    def stored_view(self, state: GameState[RulesState]) -> GameView[RulesState]:
        """The game with its pieces where it last judged them."""
        return GameView(self.table, state, standing_at(state.places))

    def _renumbered(
        self, state: GameState[RulesState], seen: Positions, learnt: Learnt | None
    ) -> tuple[GameState[RulesState], Positions]:
        labels, seen = labelled(self.table, state.labels, seen, learnt)
        state = renumbered(self.table, state if labels is state.labels else replace(state, labels=labels), seen)
        return state, with_facings(self.table, state, by_game_ids(state, seen))

    def _step(self, state: GameState[RulesState], seen: Positions, learnt: Learnt | None) -> Step[RulesState]:
        step = Step(self.table, *self._renumbered(self._with_final_score(state), seen, learnt), learnt)
        said = step.state.labels.said
        welcome_back(self.game, step)
        return step if step.state.labels.said == said else self._look_again(step, seen)

    def _look_again(self, step: Step[RulesState], seen: Positions) -> Step[RulesState]:
        """The same step, going on with the bases as they are now labelled."""
        fresh = Step(self.table, *self._renumbered(step.state, seen, step.learnt), step.learnt)
        fresh.events = step.events
        return fresh

    def guidance(self, view: GameView[RulesState]) -> Guidance:
        """What the game knows of the untagged models that the camera cannot see, under the camera's ids."""
        return for_camera(view.state, replace(guidance_for(self.game, view), lesson=view.state.learning.lesson))

    def observe(
        self,
        state: GameState[RulesState],
        seen: Positions,
        learnt: Learnt | None = None,
        dice: SeenDice | None = UNREAD,
    ) -> Stepped[RulesState]:
        """The step that a change on the table makes. There are no `dice` while the camera cannot see."""
        step = self._step(state, seen, learnt)
        self._carry_on(step, dice)
        is_new = _asks_anew(state, step.state) or _thrown(state) != _thrown(step.state)
        return self._result(step, state.number + 1 if is_new else state.number)

    def _is_reworded(self, stored: GameState[RulesState], now: GameState[RulesState]) -> bool:
        """Whether only the question's words are new, as in a game that an earlier release stored."""
        old, new = stored.question, now.question
        if not (old and new and old.type == new.type):
            return False
        if _asks_anew(replace(stored, question=replace(old, prompt=new.prompt)), now):
            return False
        unmoved, _ = self.observe(stored, standing_at(stored.places))
        return not _asks_anew(unmoved, now)

    def apply(
        self,
        state: GameState[RulesState],
        command: Command,
        seen: Positions,
        dice_source: DiceSource,
        learnt: Learnt | None = None,
        dice: SeenDice | None = UNREAD,
    ) -> Stepped[RulesState]:
        """The step that a player's command makes, with any rolls that run on from it."""
        step = self._step(state, seen, learnt)
        undecided = self._carry_on(step, dice)
        before = GameView(self.table, step.state, step.seen, learnt)
        is_answer = isinstance(command, Pick | Roll | TakeDice)
        if is_answer and _asks_anew(state, step.state) and not self._is_reworded(state, step.state):
            raise RefusedError("The table changed just then. Look again.")
        if isinstance(command, TakeDice) and _thrown(state) != _thrown(step.state):
            raise RefusedError("The dice changed just then. Look again.")
        is_plain = step.state.plain_roll is not None
        settles_matter = isinstance(command, Pick) and isinstance(undecided, Interruption)
        if isinstance(command, Reroll):
            take_back(step, command.which)
            step.change(may_reroll_again=command.again)
        elif not (settles_matter or isinstance(command, FixDie)):
            step.change(checkpoints=())
        if isinstance(command, Pick):
            _pick(self.game, step, command, undecided)
        elif isinstance(command, Learn):
            lessons.learn(self.game, step, command)
        elif isinstance(command, Roll | TakeDice):
            answer, reading = read_roll(step.state) if isinstance(command, TakeDice) else (command, None)
            use_up_dice(step, answer, dice, by_camera=reading is not None)
            roll(step, answer, dice_source, reading)
        elif isinstance(command, RollFreely):
            roll_freely(step, command, dice_source)
        elif isinstance(command, FixDie):
            fix_die(step, command)
        elif not isinstance(command, Reroll):
            correct(self.game, step, command)
        note_placed(step, before)
        if step.state.labels.said != before.state.labels.said:
            step = self._look_again(step, seen)
            if isinstance(command, Assign):
                count_no_moves(self.game, step, before)
        if (settles_matter or isinstance(command, Assign)) and not step.state.outcome:
            self.game.corrected(step, before)
        self._carry_on(step, dice)
        while isinstance(command, Pick | Roll | TakeDice | Reroll) and not is_plain and runs_on(step.state):
            roll(step, Roll(), dice_source)
            self._carry_on(step, dice)
        return self._result(step, state.number + 1)

    def _result(self, step: Step[RulesState], number: int) -> Stepped[RulesState]:
        """The step's state and events. A state that could not be loaded again is never handed out to be stored."""
        for task in step.state.stack:
            if self.game.task_by_tag.get(task.tag) is not type(task):
                raise TypeError(f"{type(task)} cannot be stored. Tag it, and define it in the game's own package.")
        return replace(self._with_final_score(step.state), number=number), tuple(step.events)

    def _with_final_score(self, state: GameState[RulesState]) -> GameState[RulesState]:
        """The state, with the score fixed in its result, so that clearing the table changes neither."""
        if not state.outcome or state.outcome.score:
            return state
        view = self.stored_view(state)
        return replace(state, outcome=replace(state.outcome, score=score_of(self.game, view, self.game.control(view))))

    def _carry_on(self, step: Step[RulesState], dice: SeenDice | None) -> Undecided | None:
        """Go on to the next question, and show it with any dice that have been thrown. A plain roll comes first."""
        step.change(question=without_plain_roll(step.state.question))
        undecided = self._work_to_question(step)
        held_up = undecided or step.state.expected is not None or step.state.learning.stage
        show_dice(step, dice, bool(held_up))
        return None if step.state.plain_roll else undecided

    def _work_to_question(self, step: Step[RulesState]) -> Undecided | None:
        """Take in the table, then work through the stack until something has to be asked."""
        if self.table.bare_units:
            take_lifted_as_casualties(step, self.game.misplaced)
            note_guesses(step)
        step.change(fell=fallen_places(step.state, step.in_casualty_area))
        step.change(covered=covered_places(step.state, step.seen), vanished=vanished_places(step.seen))
        hand_back_found(self.game, step)
        if (overrides := step.state.overrides.lapsed(step.seen)) != step.state.overrides:
            step.change(overrides=overrides)
        if lessons.hold_up(self.game, step):
            if step.state.expected is None:
                step.change(places=_camera_places(step))
            return None
        if (expected := step.state.expected) is not None:
            if strays := astray(step, expected):
                step.change(question=ask_to_put_back(step, expected, strays))
                return None
            if not step.moving(step.seen):
                step.change(expected=None)
        note_doubts(step)
        places, on_show = step.places, step.state.question
        step.change(
            moved=_last_moved(step),
            places=_camera_places(step),
            verdicts={key: verdict for key, verdict in step.state.verdicts.items() if verdict.stands(places)},
            question=None,
        )
        if not step.state.outcome:
            self.game.notice(step)
        while step.state.stack and not step.state.question:
            task, before, logged = step.pop(), step.state, len(step.events)
            step.consulted.clear()
            try:
                question = run_or_interrupt(self.game, step, task, on_show)
            except Undecided as undecided:
                step.state = replace(before, stack=(*before.stack, task), question=undecided.question)
                del step.events[logged:]
                return undecided
            if question:
                asked = replace(question, approximate=step.is_approximate, type=question.type or task.tag)
                step.change(stack=(*step.state.stack, task), question=asked)
        step.consulted.clear()
        if not lessons.hold_up(self.game, step):  # a task may just have brought a unit on
            lessons.add_offers(self.game, step)
        return None


def _camera_places(step: Step[RulesState]) -> Places:
    return {piece: position.place for piece, position in step.seen.items() if position.place}


def _last_moved(step: Step[RulesState]) -> str | None:
    """The unit that has gone furthest since the last step. One that has just appeared counts as furthest."""
    before, now = step.state.places, _camera_places(step)
    distances: dict[str, float] = {}
    for model, unit in step.table.unit_of.items():
        if before and model in now:
            distance = before[model].distance(now[model]) if model in before else math.inf
            if distance > STIRRED:
                distances[unit.name] = distance
    return max(distances, key=distances.__getitem__, default=step.state.moved)


def options_of(game: Game[RulesState]) -> tuple[Field, ...]:
    """The game's own options, and those that every game has."""
    return (*game.options, CLOSE_CALLS)


def _asks_anew(before: GameState[RulesState], after: GameState[RulesState]) -> bool:
    def asked(state: GameState[RulesState]) -> object:
        return state.stack, state.question and (state.question.prompt, state.question.dice, state.question.draw)

    return asked(before) != asked(after)


def _thrown(state: GameState[RulesState]) -> Thrown | None:
    return state.question.thrown if state.question else None


def _question(step: Step[RulesState]) -> Question:
    if not step.state.question:
        raise RefusedError("Nothing is being asked.")
    return step.state.question


def _pick(game: Game[RulesState], step: Step[RulesState], command: Pick, undecided: Undecided | None) -> None:
    question = _question(step)
    if not (choice := next((choice for choice in question.choices if choice.key == command.key), None)):
        raise RefusedError("That is not one of the choices.")
    if choice.why_not and not command.override:
        raise RefusedError(choice.why_not)
    if step.state.plain_roll:
        step.change(plain_roll=None)
    elif choice.key.startswith(PREFIX):
        lessons.picked(game, step, choice.key)
    elif (expected := step.state.expected) is not None and astray(step, expected):
        step.change(expected=None)
        step.log("Playing on with the models where they are.", kind="override", type="places-accepted")
    elif isinstance(undecided, Interruption):
        Asking(game, step, undecided.matter).answer(choice.key)
    elif undecided and question.kind == "call":
        call, holds = question.calls[0], choice.key == "yes"
        step.settle(call, holds)
        text = f"Close call, checked at the table. {stated(call, holds)}"
        step.log(text, call.rule, type="close-call-settled", call=call.key, holds=holds, by="players")
    elif undecided:
        places = step.places
        for piece in undecided.pieces:
            give_place(step, piece, places.get(piece))
        text = "Playing on from the map, without waiting for the camera."
        step.log(text, kind="override", type="wait-skipped", pieces=tuple(undecided.pieces))
    else:
        if choice.why_not:
            text = f"{choice.label} is allowed anyway. {choice.why_not}"
            step.log(
                text,
                kind="override",
                side=question.side,
                type="choice-allowed",
                question=question.type,
                choice=choice.key,
            )
        step.change(rerolling=False)
        step.pop().picked(step, choice.key)
