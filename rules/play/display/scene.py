"""A game's scene as the screens get it, with what the pointers measure and the tags that cannot be read."""

from dataclasses import replace
from typing import Any

from rules.play.display.marks import Mark, Readout, Scene
from rules.play.engine.game import Game
from rules.play.engine.view import GameView
from rules.play.identity.exchanges import guesses_shown
from rules.play.learning.grades import cannot_learn
from rules.play.overrides.matters import scene_of_matters, units_in_doubt
from rules.table.gaps import gap, rise, tape
from rules.table.lengths import inches
from rules.table.unread import unread_spots


def whole_scene(game: Game[Any], view: GameView[Any]) -> Scene:
    scene = game.scene(view)
    latest = tuple(each for each in scene.readouts if each.unit in (None, view.state.moved))
    scene = scene_of_matters(view) + _with_doubts(view, replace(scene, readouts=latest))
    return scene + _pointing(view) + guesses_shown(view) + cannot_learn(view) + _unread(view)


def _with_doubts(view: GameView[Any], scene: Scene) -> Scene:
    """The game's scene, less its verdicts on the units that the camera is unsure of."""
    if not (doubted := units_in_doubt(view)):
        return scene
    marks = tuple(each for each in scene.marks if not (each.shape == "badge" and each.unit in doubted))
    rows = (replace(r, value=f"{r.value} (in doubt)", tone="warn") if r.label in doubted else r for r in scene.rows)
    readouts = (replace(r, note="in doubt", tone="warn") if r.unit in doubted else r for r in scene.readouts)
    scene = replace(scene, marks=marks, rows=tuple(rows), readouts=tuple(readouts))
    if view.state.question and view.state.question.type == "look-alikes":
        # Routes and warnings rest on the camera's guess, and other rings would be taken for the question's.
        return replace(scene, marks=tuple(each for each in marks if each.shape not in ("ring", "line")), warnings=())
    return scene


def _unread(view: GameView[Any]) -> Scene:
    if view.state.outcome or not (spots := unread_spots(view.board)):
        return Scene()
    if len(spots) == 1:
        what, remedy = "a tag", "Flatten or uncover it, or place it in Fix."
    else:
        what, remedy = f"{len(spots)} tags", "Flatten or uncover them, or place them in Fix."
    return Scene(
        marks=tuple(Mark("ring", (spot.at,), spot.radius, text="?", tone="warn") for spot in spots),
        warnings=(f"Cannot read {what}, marked ? on the map. {remedy}",),
    )


def _pointing(view: GameView[Any]) -> Scene:
    """What the pointers measure. Two make a ruler, and one is measured from the unit that moved last."""
    board = view.board
    tips = [board.standing[each.id] for each in view.table.pointers if each.id in board.standing]
    unit = view.table.unit.get(view.state.moved or "")
    if len(tips) == 2:
        label, start = "Between the pointers", tips[1:]
    elif tips and unit and board.models(unit):
        label, start = f"{unit.name} to the pointer", list(board.models(unit))
    else:
        return Scene()
    between, up = gap(start, tips[:1], view.table.measuring.straight), rise(start, tips[:1])
    note = f'±{between.error:.2f}"'
    if up:
        note += f", {inches(up)} in height"
    return Scene(marks=(Mark("line", tape(start, tips[:1])),), readouts=(Readout(label, between.value, note),))
