"""One step of a game as it is being worked out: all that a rule may do."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.events import Event, Fact, Kind, Outcome
from rules.play.engine.state import GameState, RulesState, Task
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Call, Places, Verdict
from rules.table.description import Table
from rules.table.fields import Field
from rules.table.measures import Finding
from rules.table.positions import Positions
from rules.table.untagged import Learnt
from rules.table.words import listed

Result = TypeVar("Result")

CLOSE_CALLS = Field(
    "close_calls",
    "When a measurement is too close to call",
    "choice",
    "ask",
    {"ask": "Ask the players", "favour": "Favour the player whose turn it is"},
)
_MOST_WEIGHED = 8  # close calls whose every mix is tried, to see whether they matter


class Undecided(Exception):  # noqa: N818
    """Raised when a ruling must wait for this question, or for these `pieces` to stop moving."""

    def __init__(self, question: Question, pieces: Sequence[str] = ()) -> None:
        self.question, self.pieces = question, pieces


class Step(GameView[RulesState]):
    """A view that rules can change. It gathers the next state, and the events on the way to it."""

    def __init__(
        self, table: Table, state: GameState[RulesState], seen: Positions, learnt: Learnt | None = None
    ) -> None:
        super().__init__(table, state, seen, learnt)
        self.events: list[Event] = []
        self.consulted: set[str] = set()

    @property
    def is_approximate(self) -> bool:
        """Whether the work in hand has rested on the place of a unit that carries only one tag."""
        return any(unit.approximate and unit.models[0].id in self.consulted for unit in self.table.units)

    def finds(self, call: Call) -> Finding:
        self.consulted.update(call.pieces)
        return super().finds(call)

    def change(self, **fields: Any) -> None:
        """Change these fields of the game state."""
        self.state = replace(self.state, **fields)

    def see(self, seen: Positions) -> None:
        """Go by these positions from now on, as when untagged models have been renumbered or turned."""
        self.seen, self._board = seen, None

    def keep(self, rules_state: RulesState) -> None:
        """Replace the rules state."""
        self.change(rules_state=rules_state)

    def update(self, **changes: Any) -> None:
        """Change these fields of the rules state."""
        self.keep(replace(self.rules_state, **changes))  # type: ignore[type-var]

    def override(self, **changes: Any) -> None:
        """Change these fields of the overrides."""
        self.change(overrides=replace(self.state.overrides, **changes))

    def pop(self) -> Task:
        *rest, task = self.state.stack
        self.change(stack=tuple(rest))
        return task

    def push(self, *tasks: Task) -> None:
        """Do these next, in this order."""
        self.change(stack=(*self.state.stack, *reversed(tasks)))

    def log(
        self, text: str, *rules: str, kind: Kind = "ruling", side: str | None = None, type: str, **data: Fact
    ) -> None:
        """Add an event to the log, with the numbers of the rules that it rests on."""
        approximate = kind != "stage" and self.is_approximate
        cited = tuple(filter(None, rules))
        self.events.append(Event(text, cited, kind, side, approximate=approximate, type=type, data=data))

    def remove(self, pieces: Iterable[str]) -> None:
        """Take these pieces out of the game, and remember where each fell."""
        pieces, fell = list(pieces), dict(self.state.fell)
        for piece in pieces:
            if place := self.places.get(piece) or self.board.position(self.table.pieces[piece]).vanished:
                fell[piece] = place
        self.set_aside(pieces)
        self.change(fell=fell)

    def set_aside(self, pieces: Iterable[str]) -> None:
        """Take these pieces out of play unharmed, such as into reserve."""
        pieces = list(pieces)
        self.change(fell={piece: place for piece, place in self.state.fell.items() if piece not in pieces})
        self.override(removed=tuple(dict.fromkeys((*self.state.overrides.removed, *pieces))))

    def restore(self, pieces: Sequence[str]) -> None:
        """Bring removed pieces back into the game."""
        self.override(removed=tuple(piece for piece in self.state.overrides.removed if piece not in pieces))

    def finish(self, outcome: Outcome, *rules: str) -> None:
        """End the game."""
        self.change(outcome=outcome, stack=())
        self.log(outcome.reason, *rules, kind="end", side=outcome.winner, type="game-ended", winner=outcome.winner)

    def revise_result(self, outcome: Outcome, *rules: str) -> None:
        """Give a finished game the result that follows from points that the players have since changed."""
        if self.state.outcome and self.state.outcome != outcome:
            self.finish(outcome, *rules)

    def is_forced(self, key: str) -> bool:
        """Whether the choice just picked was an illegal one, taken by an override."""
        question = self.state.question
        return question is not None and all(choice.key != key for choice in question.legal)

    def wait_for(self, pieces: Iterable[str]) -> None:
        """Hold the task up while any of these pieces is moving, or out of the camera's sight."""
        self.consulted.update(pieces := list(pieces))
        if moving := self.moving(pieces):
            names = list(dict.fromkeys(self.table.group_name(piece) for piece in moving))
            who = listed(names) if len(names) <= 3 else "the table"
            go_on = Choice("go-on", "Don't wait", "Use the map as it is")
            raise Undecided(Question("wait", f"Waiting for {who} to be still", choices=(go_on,), type="wait"), moving)

    def decide(
        self, calls: Sequence[Call], ruling: Callable[[Mapping[str, bool]], Result], to_check: Sequence[str] = ()
    ) -> Result:
        """The ruling that follows from the calls, by key. Only a close call that could change it is settled.

        While the players settle one, the map outlines the pieces `to_check`, or else all of the call's.
        """
        while True:
            answers = {call.key: self.finds(call).measured for call in calls}
            close = [call for call in calls if not self.finds(call).sure]
            if not (crucial := _crucial(close, answers, ruling)):
                return ruling(answers)
            if self.state.options[CLOSE_CALLS.name] == "ask":
                raise Undecided(_ask(crucial, _marks(to_check or crucial.pieces, self.places)))
            self.settle(crucial, crucial.favours)
            text = f"Close call, given to the acting player. {stated(crucial, crucial.favours)}"
            self.log(
                text, crucial.rule, type="close-call-settled", call=crucial.key, holds=crucial.favours, by="option"
            )

    def holds(self, call: Call, to_check: Sequence[str] = ()) -> bool:
        """Decide one call."""
        return self.decide([call], lambda answers: answers[call.key], to_check)

    def settle(self, call: Call, holds: bool, overruled: bool = False) -> None:
        """Fix the answer to a call, until one of its pieces moves."""
        places = self.places
        verdict = Verdict(holds, {piece: places.get(piece) for piece in call.pieces}, overruled)
        self.change(verdicts={**self.state.verdicts, call.key: verdict})


def stated(call: Call, holds: bool) -> str:
    """A call and its answer, as a sentence."""
    return f"{call.claim}: {'yes' if holds else 'no'}."


def _crucial(
    close: Sequence[Call], answers: dict[str, bool], ruling: Callable[[dict[str, bool]], object]
) -> Call | None:
    """The first close call that changes the ruling, for some answers to the others."""
    if len(close) > _MOST_WEIGHED:
        return close[0]
    keys = [call.key for call in close]
    mixes = [answers | dict(zip(keys, mix, strict=True)) for mix in itertools.product((False, True), repeat=len(keys))]
    for call in close:
        if any(ruling(mix | {call.key: True}) != ruling(mix | {call.key: False}) for mix in mixes):
            return call
    return None


def _marks(pieces: Sequence[str], places: Places) -> tuple[Mark, ...]:
    """An outline round each of these pieces, and if they are two, a line between them."""
    shown = {piece: places[piece] for piece in pieces if piece in places}
    marks = [Mark("ghost", piece=piece, place=place, tone="warn") for piece, place in shown.items()]
    if len(shown) == 2:
        marks.append(Mark("line", tuple((place.x, place.y) for place in shown.values()), tone="warn"))
    return tuple(marks)


def _ask(call: Call, marks: tuple[Mark, ...]) -> Question:
    choices = (Choice("yes", "Yes"), Choice("no", "No"))
    return Question(
        "call",
        f"Close call. {call.claim}?",
        detail=f"{call.evidence} Check it at the table.".strip(),
        rules=(call.rule,) if call.rule else (),
        choices=choices if call.finding.measured else choices[::-1],
        calls=(call,),
        marks=marks,
        type="close-call",
    )
