"""The questions by which the camera is taught. They belong to no side, since anybody may set a unit down."""

from dataclasses import replace
from typing import Any

from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.game import Game
from rules.play.engine.view import GameView
from rules.play.learning.grades import all_faults, faults, praise
from rules.play.learning.progress import (
    has_heard,
    in_reserve,
    is_graded,
    is_in_play,
    landed,
    last_places,
    unlearnt,
    wanted,
)
from rules.play.phases.deployment import setting_up
from rules.table.description import Unit
from rules.table.words import counted, listed

PREFIX = "learn:"  # of every choice's key, by which the engine knows whose it is


def _choice(key: str, label: str, detail: str = "") -> Choice:
    return Choice(PREFIX + key, label, detail, worth=-1)


_DECLINE = _choice("decline", "Go on without learning", "Place models by hand")
AWAIT_CAMERA = Question(
    "wait",
    "Waiting for the camera",
    detail="It must see the table before it can learn.",
    choices=(_DECLINE,),
    type="await-camera",
)
LEARNING_TABLE = Question(
    "wait",
    "Learning the empty table",
    detail="Keep your hands away for a moment.",
    choices=(_choice("table", "Back"),),
    type="learn-table",
)


def ask_to_clear(view: GameView[Any]) -> Question:
    is_known = bool(view.learnt and view.learnt.empty_table)
    detail = "Take off every model, die and tape, and leave the terrain. The camera learns how the table looks empty."
    if view.state.expected and not setting_up(view):
        why = "" if is_known else "The camera has to learn this table before it can follow untagged models. "
        detail = f"{why}{detail} Outlines will then show where each model stood."
    on_table = [model for model in view.table.unit_of if view.seen[model].place and view.seen[model].still]
    names = list(dict.fromkeys(view.table.group_name(model) for model in on_table if model not in view.remembered))
    who = listed(names) if len(names) <= 4 else f"{len(names)} units"
    warning = f"The camera still sees {who}." if names else None
    return Question(
        "move",
        "Clear the table",
        detail=detail,
        choices=(
            # A stray press must not swap a good picture of the table for one with models on it.
            replace(_choice("clear", "It is clear"), why_not=warning if is_known else None),
            _choice("back", "Keep the table as it was learnt") if is_known else _DECLINE,
        ),
        goals=tuple((model, None) for model in view.table.unit_of),
        warnings=(warning,) if warning else (),
        type="clear-table",
    )


def ask_to_lift(view: GameView[Any], unit: Unit) -> Question:
    return Question(
        "move",
        f"Lift {unit.name} off the table",
        detail="The camera learns it again as you put it back.",
        choices=(
            _choice("keep", "Keep what was learnt"),
            _choice("outlines", "Learn it in place", "If the map is right"),
            _choice("loop", "Loop it on the picture"),
        ),
        goals=tuple((model, None) for model in wanted(view, unit)),
        type="lift-unit",
    )


def ask_for_unit(game: Game[Any], view: GameView[Any], unit: Unit) -> Question:
    """Asks for a unit to be set down or looped, and says how the one before it did."""
    learning, task = view.state.learning, setting_up(view)
    models, down = wanted(view, unit), landed(view, unit)
    places = last_places(view, unit) or (task.starting_places(view) if task else {})
    goals = {model: places[model] for model in models if model in places and not learning.looping}
    marks = [Mark("ghost", piece=model, place=place, tone="warn") for model, place in goals.items()]
    marks += [Mark("ghost", piece=model, place=view.seen[model].place, tone="good") for model in down]
    latest = view.table.unit.get(learning.latest or "")
    return Question(
        "move",
        f"{'Loop' if learning.looping else 'Set down'} {unit.name}: {counted(len(models), 'model')}",
        detail=f"{_how_far(view, unit, bool(goals))} {praise(view, latest) if latest else ''}".strip(),
        choices=_unit_choices(game, view, unit),
        goals=tuple(goals.items()),
        marks=(*(task.zones(view) if task else ()), *marks),
        warnings=tuple(faults(view, latest)) if latest else (),
        about=tuple(models),
        type="loop-unit" if learning.looping else "set-down",
    )


def _how_far(view: GameView[Any], unit: Unit, has_outlines: bool) -> str:
    learning, side = view.state.learning, view.table.side_name(unit.side)
    count = f"{len(landed(view, unit))} of {len(wanted(view, unit))}"
    if not learning.looping:
        return f"{side} has {count} down." + (" Use the yellow outlines." if has_outlines else "")
    if not learning.lesson:
        return "On a phone, draw a line round their bases, and no others."
    return f"{count} found in the loop. Draw it again, round every base." if has_heard(view) else "Looking in the loop."


def _unit_choices(game: Game[Any], view: GameView[Any], unit: Unit) -> tuple[Choice, ...]:
    """The first is harmless, since a stray press of Confirm takes it."""
    choices, down = [], landed(view, unit)
    if rival := next((each for each in unlearnt(view) if each.side != unit.side), None):
        choices.append(_choice(f"unit:{rival.name}", f"{rival.name} first", f"{view.table.side_name(rival.side)}'s"))
    choices.append(_choice("menu", "Another unit", "Or learn one again"))
    if down and is_graded(view, unit):
        choices.append(_choice("fewer", f"Go on with {len(down)}", "Leave the rest off"))
    else:
        if last_places(view, unit):
            choices.append(_choice("outlines", "They have not moved", "Learn them in place"))
        choices.append(_choice("reserve", "Keep in reserve" if game.has_reserves else "Leave off for now"))
    if view.state.learning.looping:
        return (*choices, _choice("set-down", "Set them down instead"))
    return (*choices, _choice("loop", "Already down", "Loop on the picture"))


def ask_which(view: GameView[Any]) -> Question:
    due = unlearnt(view)
    learnt = [unit for unit in view.table.bare_units if unit not in due and is_in_play(view, unit)]
    return Question(
        "pick",
        "What should the camera learn?",
        choices=(
            _choice("back", "Back"),
            *(_choice(f"unit:{unit.name}", unit.name, f"{view.table.side_name(unit.side)}'s") for unit in due),
            *(_choice(f"unit:{unit.name}", unit.name, "Kept back") for unit in in_reserve(view)),
            *(_choice(f"again:{unit.name}", f"{unit.name} again") for unit in learnt),
            _choice("table", "The empty table again", "If the terrain changed"),
            *((_DECLINE,) if due else ()),
        ),
        warnings=all_faults(view),
        type="choose-lesson",
    )


def with_offers(game: Game[Any], view: GameView[Any], question: Question) -> Question:
    """A game's own question, with the grades before the battle, and with reserves whenever their side may move."""
    if setting_up(view):
        latest = view.table.unit.get(view.state.learning.latest or "")
        return replace(
            question,
            detail=f"{praise(view, latest) if latest else ''} {question.detail}".strip(),
            choices=(*question.choices, _choice("menu", "Teach the camera")),
            warnings=(*all_faults(view), *question.warnings),
        )
    if question.goals or not (question.kind == "move" or not game.has_rules):
        return question
    units = [unit for unit in in_reserve(view) if unit.side == question.side]
    offers = [_choice(f"unit:{unit.name}", f"Bring on {unit.name}") for unit in units]
    return replace(question, choices=(*question.choices, *offers))
