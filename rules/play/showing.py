"""A game's scene as the screens get it, with what the pointers measure."""

from dataclasses import replace
from typing import Any

from rules.play.game import Game
from rules.play.marks import Mark, Readout, Scene
from rules.play.moment import Moment
from rules.table.gaps import gap, rise, tape
from rules.table.lengths import inches


def whole_scene(game: Game[Any], now: Moment[Any]) -> Scene:
    scene = game.scene(now)
    latest = tuple(each for each in scene.readouts if each.unit in (None, now.play.moved))
    return replace(scene, readouts=latest) + _pointing(now)


def _pointing(now: Moment[Any]) -> Scene:
    """Two pointers make a ruler. One is measured from the unit that moved last."""
    board = now.board
    tips = [board.standing[each.id] for each in now.table.pointers if each.id in board.standing]
    unit = now.table.unit.get(now.play.moved or "")
    if len(tips) == 2:
        label, start = "Between the pointers", tips[1:]
    elif tips and unit and board.models(unit):
        label, start = f"{unit.name} to the pointer", list(board.models(unit))
    else:
        return Scene()
    between, up = gap(start, tips[:1], now.table.measuring.straight), rise(start, tips[:1])
    note = f'±{between.error:.2f}"' + f", {inches(up)} in height" * bool(up)
    return Scene(marks=(Mark("line", tape(start, tips[:1])),), readouts=(Readout(label, between.value, note),))
