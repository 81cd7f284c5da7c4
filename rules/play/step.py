"""One step of a game as it is being worked out: all that a rule may do."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from rules.play.calls import Call, Verdict
from rules.play.events import Event, Kind, Outcome
from rules.play.moment import Moment
from rules.play.questions import Choice, Question
from rules.play.state import Books, Play, Task
from rules.table.description import Table
from rules.table.fields import Field
from rules.table.measures import Finding
from rules.table.positions import Positions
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
    """A ruling cannot be made until this question is out of the way. `pieces` are those that it waits for."""

    def __init__(self, question: Question, pieces: Sequence[str] = ()) -> None:
        self.question, self.pieces = question, pieces


class Step(Moment[Books]):
    def __init__(self, table: Table, play: Play[Books], seen: Positions) -> None:
        super().__init__(table, play, seen)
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
        self.play = replace(self.play, **fields)

    def keep(self, books: Books) -> None:
        self.change(books=books)

    def note(self, **changes: Any) -> None:
        """Change these fields of the books."""
        self.keep(replace(self.books, **changes))  # type: ignore[type-var]

    def pop(self) -> Task:
        *rest, task = self.play.stack
        self.change(stack=tuple(rest))
        return task

    def then(self, *tasks: Task) -> None:
        """Do these next, in this order."""
        self.change(stack=(*self.play.stack, *reversed(tasks)))

    def say(self, text: str, *rules: str, kind: Kind = "ruling", side: str | None = None) -> None:
        self.events.append(
            Event(text, tuple(filter(None, rules)), kind, side, approximate=kind != "stage" and self.is_approximate)
        )

    def remove(self, pieces: Iterable[str]) -> None:
        pieces = list(pieces)
        last = {
            piece: self.places.get(piece) or self.board.position(self.table.pieces[piece]).vanished for piece in pieces
        }
        self.change(fell={**self.play.fell, **{piece: place for piece, place in last.items() if place}})
        self.change(word=replace(self.play.word, removed=tuple(dict.fromkeys((*self.play.word.removed, *pieces)))))

    def restore(self, pieces: Sequence[str]) -> None:
        self.change(word=replace(self.play.word, removed=tuple(p for p in self.play.word.removed if p not in pieces)))

    def finish(self, outcome: Outcome, *rules: str) -> None:
        self.change(outcome=outcome, stack=())
        self.say(outcome.reason, *rules, kind="end", side=outcome.winner)

    def is_forced(self, key: str) -> bool:
        """Whether the choice just picked was an illegal one, taken by an override."""
        question = self.play.question
        return question is not None and all(choice.key != key for choice in question.legal)

    def wait_for(self, pieces: Iterable[str]) -> None:
        """No ruling is made from pieces that are moving, or that the camera has lost sight of."""
        self.consulted.update(pieces := list(pieces))
        if moving := self.moving(pieces):
            names = list(dict.fromkeys(self.table.group_name(piece) for piece in moving))
            who = listed(names) if len(names) <= 3 else "the table"
            go_on = Choice("go-on", "Go on without waiting", "Use the places on the map")
            raise Undecided(Question("wait", f"Waiting for {who} to be still", choices=(go_on,)), moving)

    def decide(self, calls: Sequence[Call], ruling: Callable[[Mapping[str, bool]], Result]) -> Result:
        """The ruling that follows from the calls, by key. Only a close call that could change it is settled."""
        while True:
            answers = {call.key: self.finds(call).measured for call in calls}
            close = [call for call in calls if not self.finds(call).sure]
            if not (crucial := _crucial(close, answers, ruling)):
                return ruling(answers)
            if self.play.options[CLOSE_CALLS.name] == "ask":
                raise Undecided(_ask(crucial))
            self.settle(crucial, crucial.favours)
            self.say(f"Close call, given to the acting player. {stated(crucial, crucial.favours)}", crucial.rule)

    def holds(self, call: Call) -> bool:
        return self.decide([call], lambda answers: answers[call.key])

    def settle(self, call: Call, holds: bool, overruled: bool = False) -> None:
        places = self.places
        verdict = Verdict(holds, {piece: places.get(piece) for piece in call.pieces}, overruled)
        self.change(verdicts={**self.play.verdicts, call.key: verdict})


def stated(call: Call, holds: bool) -> str:
    return f"{call.claim}: {'yes' if holds else 'no'}."


def _crucial(
    close: Sequence[Call], answers: dict[str, bool], ruling: Callable[[dict[str, bool]], object]
) -> Call | None:
    if len(close) > _MOST_WEIGHED:
        return close[0]
    keys = [call.key for call in close]
    mixes = [answers | dict(zip(keys, mix, strict=True)) for mix in itertools.product((False, True), repeat=len(keys))]
    return next((c for c in close if any(ruling(m | {c.key: True}) != ruling(m | {c.key: False}) for m in mixes)), None)


def _ask(call: Call) -> Question:
    choices = (Choice("yes", "Yes"), Choice("no", "No"))
    return Question(
        "call",
        f"Close call. {call.claim}?",
        detail=f"{call.evidence} The camera cannot be sure, so check it at the table.".strip(),
        rules=(call.rule,) * bool(call.rule),
        choices=choices if call.finding.measured else choices[::-1],
        calls=(call,),
    )
