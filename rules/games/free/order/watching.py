"""Telling from the table who has acted. A move is a go. A nudge, a pile-in and a casualty set aside are not."""

from typing import cast

from rules.games.free.order.activations import (
    begin,
    dice_left,
    finish,
    latest,
    pass_on,
    ready,
    resume,
    take_back,
    under_way,
    whose_go,
)
from rules.games.free.order.actors import Actor, actors
from rules.games.free.order.allowances import furthest_possible
from rules.games.free.order.record import Activation
from rules.games.free.state import FreeStep, FreeView
from rules.games.free.trails import restart_trails
from rules.play.engine.view import ids_of
from rules.table.description import Model, Unit
from rules.table.gaps import gap

_NUDGE = 1.0  # inches: a model that is shifted to make room goes no further
_PILE_IN = 3.5  # inches: the usual 3", placed by eye
_IN_MELEE = 1.25  # inches between bases


def watch(step: FreeStep) -> None:
    """Mark those that have moved, and pass the go on once a whole unit has."""
    if (last := latest(step)) and last.seen and not _moved(step, last.models):
        take_back(step, last)
    _finish_if_moved(step)
    while movers := _movers(step):
        # Several may have moved while the game was asking something else.
        begin(step, next((each for each in movers if each.side == whose_go(step)), movers[0]), "moving", seen=True)
        moving = {model for each in movers for model in each.models}
        restart_trails(step, step.table.unit_of.keys() - moving)
        _finish_if_moved(step)
    if not under_way(step) and not dice_left(step)[whose_go(step) or ""]:
        pass_on(step)


def note_attack(step: FreeStep, unit: Unit) -> None:
    """Take an attack as part of its unit's go, with the clock back on its side. Striking back in melee is no go."""
    if not (step.rules_state.round and step.table.rules.order.has_activations):
        return
    last, own = latest(step), [actor for actor in ready(step) if set(actor.models) & set(ids_of(unit))]
    # An enemy's go that nobody closed ends here, as it would if this unit moved.
    may_begin = whose_go(step) in (None, unit.side) or (under_way(step) and not step.table.rules.order.confirm)
    if last and set(last.models) & set(ids_of(unit)):
        resume(step, last)
    elif len(own) == 1 and may_begin and not (last and _is_fighting(step, own[0], last)):
        begin(step, own[0], "held")


def has_begun_moving(view: FreeView) -> bool:
    """Whether the active side has moved a model, and has set down all that it lifted."""
    own = ids_of(*(unit for unit in view.table.units if unit.side == view.rules_state.active))
    followed = [model for model in own if model in view.rules_state.trails]
    is_down = all(model in view.board.standing for model in followed) and not view.moving(view.table.unit_of)
    return is_down and any(far > _NUDGE for far in _moved(view, own).values())


def _moved(view: FreeView, models: tuple[str, ...]) -> dict[str, float]:
    """How far from its start each of these models is, for those that have left it."""
    trails = view.rules_state.trails
    return {model: trail[0].distance(trail[-1]) for model in models if len(trail := trails.get(model, ())) > 1}


def _finish_if_moved(step: FreeStep) -> None:
    """End a go once every model on the table has moved, unless most of them are still in a player's hand."""
    activation = under_way(step)
    if not activation or activation.stage != "moving" or step.table.rules.order.confirm:
        return
    followed = [model for model in activation.models if model in step.rules_state.trails]
    standing = {model for model in followed if model in step.board.standing}
    is_whole = 2 * len(standing) >= len(followed) and standing <= _moved(step, activation.models).keys()
    if is_whole and not step.moving(standing):
        finish(step)


def _movers(step: FreeStep) -> list[Actor]:
    """Those still to act whose moves look like a go. Out of turn, only a move longer than a pile-in does."""
    found, last = [], latest(step)
    for actor in ready(step):
        if not (furthest := _furthest(step, actor)):
            continue
        if furthest <= _PILE_IN and last and _is_fighting(step, actor, last):
            restart_trails(step, actor.models)  # so that it does not count against the move that is still to come
        elif furthest > (_NUDGE if whose_go(step) in (None, actor.side) and not under_way(step) else _PILE_IN):
            found.append(actor)
    return found


def _furthest(view: FreeView, actor: Actor) -> float:
    """The longest move among an actor's models. A few that went further than any move could are taken for dead."""
    moved = _moved(view, actor.models)
    if 2 * len(moved) > len(actor.standing(view)):
        return max(moved.values())
    limits = {model: furthest_possible(view, cast(Model, view.table.pieces[model])) for model in moved}
    return max((far for model, far in moved.items() if far <= (limits[model] or far) + _NUDGE), default=0.0)


def _is_fighting(view: FreeView, actor: Actor, last: Activation) -> bool:
    """Whether an actor is in melee with the enemy that acted last."""
    enemies = [each for each in actors(view) if each.side != actor.side and set(each.models) & set(last.models)]
    own, theirs = actor.standing(view), [model for enemy in enemies for model in enemy.standing(view)]
    return bool(own and theirs) and gap(own, theirs).value <= _IN_MELEE
