"""Moving rule numbers out of what players read, and into the `rules` that a page keeps behind a tap.

It is done as a sentence is shown, so that games stored by any release read alike.
"""

from dataclasses import replace
from typing import TypeVar

from pi_app.session.rulebooks import rulebook_of
from rules.play.display.marks import Scene
from rules.play.display.questions import Question
from rules.play.display.rulebook import CITATION, lift_citations
from rules.play.engine.events import Event
from rules.play.measuring.queries import Answer
from rules.table.description import Table

AnyEvent = TypeVar("AnyEvent", bound=Event)


class Citations:
    """Takes the rule numbers out of the sentences of a game on this table, and gathers them in `rules`."""

    def __init__(self, table: Table) -> None:
        self._table, self._rulebook = table, rulebook_of(table)
        self.rules: tuple[str, ...] = ()

    def sentence(self, text: str) -> str:
        text, cited = self._lifted(text)
        self.rules = _merged(self.rules, cited)
        return text

    def event(self, event: AnyEvent) -> AnyEvent:
        """A line of the log, which keeps its numbers in its own `rules`."""
        text, cited = self._lifted(event.text)
        return replace(event, text=text, rules=_merged(event.rules, cited)) if cited else event

    def scene(self, scene: Scene) -> Scene:
        return replace(scene, warnings=tuple(map(self.sentence, scene.warnings)))

    def question(self, question: Question) -> Question:
        """A question whose `rules` are its own, and then all that have been gathered."""
        plain = self.sentence
        question = replace(
            question,
            detail=plain(question.detail),
            warnings=tuple(map(plain, question.warnings)),
            notes=tuple(map(plain, question.notes)),
            choices=tuple(
                replace(each, detail=plain(each.detail), why_not=each.why_not and plain(each.why_not))
                for each in question.choices
            ),
        )
        return replace(question, rules=_merged(question.rules, self.rules))

    def answer(self, answer: Answer) -> Answer:
        note = self.sentence(answer.note)
        replies = tuple(
            replace(reply, claims=tuple(replace(claim, says=self.sentence(claim.says)) for claim in reply.claims))
            for reply in answer.replies
        )
        return replace(answer, note=note, replies=replies, rules=self.rules)

    def _lifted(self, text: str) -> tuple[str, tuple[str, ...]]:
        if not (self._rulebook and CITATION.search(text)):
            return text, ()
        table = self._table
        names = [*table.unit, *map(table.side_name, table.sides), *(piece.name for piece in table.pieces.values())]
        names += [each.name for each in table.terrain] + [zone.name for zone in table.zones]
        names += [str(entry.get("name", "")) for entries in table.lists.values() for entry in entries]
        return lift_citations(text, self._rulebook, names)


def _merged(rules: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*rules, *more)))
