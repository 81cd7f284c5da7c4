"""The start of the guided game: the models are led to their places, and the next visitor is greeted."""

from dataclasses import dataclass, replace
from functools import lru_cache

from rules.games.simple.books import Turn
from rules.games.simple.sequence import BeginTurn, Deploy
from rules.play.calls import Places
from rules.play.deployment import lay_out
from rules.play.marks import Mark
from rules.play.matching import unfilled
from rules.play.questions import Choice, Question
from rules.play.state import Task
from rules.table.description import Table
from rules.table.words import capital

_FROM_THE_MIDDLE = 9.0  # inches, so that the armies meet within three turns
_NEAR_ENOUGH = 1.0


@lru_cache(maxsize=2)
def starting_places(table: Table) -> Places:
    return lay_out(table, max(min(table.size) / 2 - _FROM_THE_MIDDLE, min(table.size) / 4))


@dataclass(frozen=True)
class Welcome(Task):
    """With `as_they_are`, the players have said that the models are near enough."""

    as_they_are: bool = False

    def run(self, step: Turn) -> Question:
        if len(step.table.sides) != 2:
            return Deploy().run(step)
        bare = replace(step.table, terrain=tuple(t for t in step.table.terrain if t.tag is None), landmarks=())
        goals = {} if self.as_they_are else unfilled(step, starting_places(bare), _NEAR_ENOUGH)
        if not goals:
            ours, theirs = map(capital, step.table.sides)
            return Question(
                "pick",
                "Try a ten-minute battle",
                detail=f"No rules to learn first. You are {ours}. Who plays {theirs}?",
                choices=(Choice("app", "Play against the app"), Choice("friend", "Play against a friend")),
            )
        groups = list(dict.fromkeys(map(step.table.group_name, goals)))
        now = [(piece, goal) for piece, goal in goals.items() if step.table.group_name(piece) == groups[0]]
        marks = [Mark("ghost", piece=piece, place=goal, tone="warn") for piece, goal in now]
        marks += [
            Mark("line", ((at.x, at.y), (goal.x, goal.y)), tone="warn")
            for piece, goal in now
            if (at := step.places.get(piece))
        ]
        more = f" Then {len(groups) - 1} more to go." * (len(groups) > 1)
        return Question(
            "move",
            f"Put {groups[0]} on the yellow outline{'s' * (len(now) > 1)}",
            detail=f"The camera sees when it is done.{more}",
            choices=(Choice("as-they-are", "Skip this step"),),
            goals=tuple(now),
            marks=tuple(marks),
        )

    def picked(self, step: Turn, key: str) -> None:
        if key == "as-they-are":
            step.then(Welcome(as_they_are=True))
            return
        step.change(automatic=step.table.sides[1:] if key == "app" else ())
        step.note(order=step.table.sides)
        step.then(BeginTurn())
