"""What the guided game says: one new idea in each turn, and a hint about whatever is being asked."""

from dataclasses import dataclass

from rules.games.simple.contact import is_locked
from rules.games.simple.state import SimpleStep, SimpleView
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task

_LESSONS = {
    "objectives": (
        "How to win",
        "The rings are objectives. The side with more units in a ring holds it. Hold the most after the third turn.",
        ("S6", "S7"),
    ),
    "shooting": (
        "New: shooting",
        "Each unit may shoot once, at an enemy that most of its models can see. A unit that is hit rolls for its "
        "armour, which may stop the hit. {troops} hits break troops, and {vehicles} a vehicle. A broken unit moves "
        "and fights badly, and one more hit may remove it.",
        ("S10", "S16", "S22"),
    ),
    "assaults": (
        "New: close combat",
        "A unit may now move again, to touch an enemy. Each side rolls a die, and the loser is hit by the difference. "
        "If its armour lets any hits through, it may have to fall back.",
        ("S17", "S18", "S20"),
    ),
}
# By the question's type.
_HINTS = {
    "movement": "Pick your models up and move them towards the rings. The screen shows how far each may still go.",
    "roll-broken-move": "A broken unit has taken too many hits, so dice decide how far it may go.",
    "choose-shooter": "Choose one of your units, and then its target.",
    "choose-target": "Choose a target. The lower the number that you need, the easier the shot.",
    "roll-to-hit": "Roll that number or more to hit. Cover makes it harder.",
    "saves": "Each die that reaches the number is a hit that the armour stops.",
    "assaults": "Only if you want to: move a unit until it touches an enemy.",
    "roll-clash": "The higher roll wins, and the difference is how many hits it deals.",
    "resolve": "A unit that loses a fight and takes hits must make this roll, or fall back.",
    "roll-fall-back": "It lost the fight and its nerve. The two dice add up to how far it goes.",
    "fall-back": "Move the models onto their outlines.",
    "survive": "A broken unit must make this roll for each hit that it takes, or be removed.",
}


@dataclass(frozen=True)
class Teach(Task, tag="teach"):
    """Shows a lesson. It is nobody's question, so the automatic player waits for people to read it."""

    idea: str

    def run(self, step: SimpleStep) -> Question:
        title, text, rules = _LESSONS[self.idea]
        limits = ("Four", "six") if step.rules_state.options.break_on == "exceed" else ("Three", "five")
        text = text.format(troops=limits[0], vehicles=limits[1])
        return Question("pick", title, detail=text, rules=rules, choices=(Choice("go-on", "Got it"),))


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
    if question.type == "movement":
        return _movement_hint(view, question.side)
    if question.type == "assaults" and not question.marks:  # no unit is left with an enemy in reach
        return ""
    advice = _HINTS.get(question.type, "")
    if question.type in ("roll-to-hit", "roll-clash") and "S23" in question.rules:
        advice += " A broken unit rolls two dice, and keeps the worse."
    return advice


def _movement_hint(view: SimpleView, side: str) -> str:
    """Why a unit is held back, if one is. The app rolls a broken unit's move unasked, so this is where to say so."""
    rules_state = view.rules_state
    for unit in view.units_of(side):
        if is_locked(view, unit, surely=True) and unit.name not in rules_state.allowances:
            return f"{unit.name} is touching an enemy, so it is locked, and can neither move nor shoot."
        if rules_state.is_broken(unit) and rules_state.options.broken_move != "full":
            return f"{unit.name} is broken, so the lower of two dice has decided how far it may go."
    return _HINTS["movement"]
