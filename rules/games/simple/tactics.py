"""The automatic player's tactics: take the objectives, and charge when that helps."""

import math
from functools import partial

import numpy as np

from rules.games.simple.combat.cover import centre
from rules.games.simple.moves import allowance, barriers, moves
from rules.games.simple.options import can_shoot, save
from rules.games.simple.state import SimpleView
from rules.play.automatic.planning import moved, plan_charge, plan_move
from rules.play.overrides.close_calls import Places
from rules.table.bases import Points
from rules.table.board import Board
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.positions import Place

_COMFORTABLY_IN = 3.5  # inches from an objective
_CROWDING = 9.0  # inches of walk that a unit would give to avoid sharing an objective with a friend


def advise(view: SimpleView) -> Places:
    board, plan, taken = view.board, dict[str, Place](), list[str]()
    gone = {move.unit.name for move in moves(view)}
    for unit in view.units_of(view.rules_state.active):
        if unit.name in view.rules_state.allowances and unit.name not in gone:
            allowed = min(allowance(view, unit, model.id) for model in unit.models)
            places = (
                _charge(view, board, unit, allowed)
                if view.rules_state.phase == "assaults"
                else _advance(board, unit, allowed, taken)
            )
            board = moved(board, places)
            plan |= places
    return plan


def _advance(board: Board, unit: Unit, allowed: float, taken: list[str]) -> Places:
    here = centre(board.models(unit))
    enemies = sorted((centre(board.models(enemy)) for enemy in board.enemies(unit)), key=partial(math.dist, here))
    markers = {o.id: board.standing[o.id].place for o in board.table.objectives if o.id in board.standing}
    if markers:
        best = min(markers, key=lambda k: math.dist(here, (markers[k].x, markers[k].y)) + _CROWDING * taken.count(k))
        taken.append(best)
        goal = np.array([markers[best].x, markers[best].y])
    else:
        goal = enemies[0] if enemies else here

    def cost(centres: Points) -> float:
        return max(math.dist(centres.mean(axis=0), goal), _COMFORTABLY_IN)

    return plan_move(
        board, unit, allowed, barriers(board, unit), cost, (enemies[0][0], enemies[0][1]) if enemies else None
    )


def _charge(view: SimpleView, board: Board, unit: Unit, allowed: float) -> Places:
    rules_state = view.rules_state
    for enemy in sorted(board.enemies(unit), key=lambda enemy: gap(board.models(unit), board.models(enemy)).value):
        stronger = rules_state.is_broken(enemy) or save(unit) <= save(enemy) or not can_shoot(unit)
        if (
            stronger
            and not rules_state.is_broken(unit)
            and (places := plan_charge(board, unit, enemy, allowed, barriers(board, unit)))
        ):
            return places
    return {}
