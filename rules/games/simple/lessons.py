"""What the guided game says: one new idea in each turn, and a hint about whatever is being asked."""

from dataclasses import dataclass

from rules.games.simple.state import SimpleStep, SimpleView
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task

_LESSONS = {
    "objectives": (
        "How to win",
        "The rings are objectives. The side with more units inside a ring holds it. Hold the most after three turns.",
        "S6",
    ),
    "shooting": (
        "New: shooting",
        "Each of your units may shoot at an enemy that it can see. Hits wear a unit down, and can drive it back.",
        "S10",
    ),
    "assaults": (
        "New: close combat",
        "If an enemy is near, a unit may now move again to touch it. Each side rolls a die, and the loser takes hits.",
        "S17",
    ),
}
# By the rule that the question rests on.
_HINTS = {
    "S8": "Pick your models up and move them towards the rings. The screen shows how far each may still go.",
    "S9": "A broken unit has taken too many hits, so it moves slowly.",
    "S10": "Choose one of your units, and then its target.",
    "S12": "One die decides it. Cover makes a hit harder.",
    "S16": "Armour may stop a hit.",
    "S17": "Only if you want to: move a unit until it touches an enemy.",
    "S18": "The higher roll wins the fight.",
    "S20": "A unit that has been hit must test its nerve, or fall back.",
    "S21": "Move the models onto their outlines.",
    "S24": "A broken unit that is hit again may be lost.",
}


@dataclass(frozen=True)
class Teach(Task, tag="teach"):
    """Shows a lesson. It is nobody's question, so the automatic player waits for people to read it."""

    idea: str

    def run(self, step: SimpleStep) -> Question:
        title, text, rule = _LESSONS[self.idea]
        return Question("pick", title, detail=text, rules=(rule,), choices=(Choice("go-on", "Got it"),))


def taught(turn: int, phases: tuple[Task, Task, Task, Task]) -> tuple[Task, ...]:
    """The phases that have been taught by this turn, with a lesson before the newest."""
    moving, shooting, *fighting = phases
    lesson = [Teach(list(_LESSONS)[(turn - 1) // 2])] if turn % 2 == 1 else []
    if turn <= 2:
        return (*lesson, moving)
    return (moving, *lesson, shooting) if turn <= 4 else (moving, shooting, *lesson, *fighting)


def hint(view: SimpleView) -> str:
    """A line of help with the open question, for a person in the guided game."""
    question = view.state.question
    if not (view.rules_state.options.guided and question and question.side) or question.side in view.state.automatic:
        return ""
    return next((_HINTS[rule] for rule in question.rules if rule in _HINTS), "")
