"""What the players are asked while units act one at a time, and what their answers do."""

from dataclasses import dataclass

from rules.games.free.order import activations
from rules.games.free.order.activations import dice_left, give_go, latest, note_progress, ready, whose_go
from rules.games.free.order.actors import Actor, acts_singly
from rules.games.free.state import FreeStep, FreeView
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.table.words import counted, listed


def heading(view: FreeView) -> tuple[str, str]:
    """The question's prompt, after its round, and its detail."""
    name, left, side = view.table.side_name, dice_left(view), whose_go(view)
    counts = listed(f"{name(each)} {left[each]}" for each in view.rules_state.order)
    if acting := activations.under_way(view):
        waits = acting.stage == "held" or view.table.rules.order.confirm
        return f"{acting.name} is acting", "" if waits else "Its go ends once all its models have moved."
    if not left:
        return "everyone has acted", "Finish any shooting and fighting first."
    if not side:
        return "draw a die", f"In the bag: {counts}. Or just move a unit of the side that was drawn."
    return f"{name(side)} to act", f"Move a {_noun(view)}, and the go passes. Still to act: {counts}."


def _noun(view: FreeView) -> str:
    return "model" if acts_singly(view) else "unit"


def choices(view: FreeView) -> list[Choice]:
    """The way forward first, and then the ways to put a wrong guess right."""
    last, left = latest(view), dice_left(view)
    found = []
    if acting := activations.under_way(view):
        found.append(Choice("done", f"{acting.name} is done", worth=1))
    elif left:
        found += _ways_to_act(view, side) if (side := whose_go(view)) else _ways_to_draw(view)
    end = Choice("end", "End the round", worth=0 if found else 1)
    corrections = []
    if last and not acting:
        corrections.append(Choice(f"resume:{last.models[0]}", f"{last.name} is still acting", worth=-1))
    if last:
        corrections.append(Choice(f"unacted:{last.models[0]}", f"{last.name} has not acted", worth=-1))
    return [*found, *corrections, end] if found else [end, *corrections]


def _ways_to_act(view: FreeView, side: str) -> list[Choice]:
    own = ready(view, side)
    found = [
        Choice(_key(own[0]), f"{own[0].name} acted without moving", worth=1)
        if len(own) == 1
        else Choice("who", f"A {_noun(view)} acted without moving", worth=1)
    ]
    if view.table.rules.order.by == "bag":
        by_app = view.rules_state.progress.seed is not None
        found.append(Choice("put-back", "Draw from a real bag" if by_app else "Put the die back", worth=-1))
    elif len(dice_left(view)) > 1:
        found.append(Choice("pass", f"{view.table.side_name(side)} passes", worth=-1))
    return found


def _ways_to_draw(view: FreeView) -> list[Choice]:
    left = dice_left(view)
    drawn = [
        Choice(f"drew:{side}", f"We drew {view.table.side_name(side)}", f"{counted(left[side], 'die', 'dice')} left")
        for side in view.rules_state.order
        if left[side]
    ]
    return [Choice("draw", "Let the app draw", worth=1), *drawn]


def _key(actor: Actor) -> str:
    return f"acted:{actor.models[0]}"


def picked(step: FreeStep, key: str) -> None:
    """Take one of `choices`, other than the round's end."""
    (kind, _, which), last = key.partition(":"), latest(step)
    if kind == "done":
        activations.finish(step)
    elif kind == "who":
        step.push(WhoActed())
    elif kind == "acted":
        activations.mark_by_hand(step, next(actor for actor in ready(step) if _key(actor) == key))
    elif kind == "pass":
        side = step.rules_state.active
        step.log(f"{step.table.side_name(side)} passes.", side=side, type="go-passed")
        activations.pass_on(step)
    elif kind == "draw":
        note_progress(step, seed=step.state.shuffle)
        activations.pass_on(step)
    elif kind == "drew":
        give_go(step, which)
    elif kind == "put-back":
        note_progress(step, seed=None)
        give_go(step, None)
    elif last and kind == "resume":
        activations.resume(step, last)
    elif last and kind == "unacted":
        activations.take_back(step, last)


@dataclass(frozen=True)
class WhoActed(Task, tag="who-acted"):
    """Asks which of the side's units has acted without moving."""

    def run(self, step: FreeStep) -> Question:
        side, singly = step.rules_state.active, acts_singly(step)
        offered = [
            Choice(_key(actor), actor.name, piece=actor.models[0])
            if singly
            else Choice(_key(actor), actor.name, unit=actor.units[0].name)
            for actor in ready(step, side)
        ]
        return Question("pick", "Who has acted?", side, "Tap it here or on the map.", choices=(*offered, BACK))

    def picked(self, step: FreeStep, key: str) -> None:
        if key != BACK.key:
            picked(step, key)
