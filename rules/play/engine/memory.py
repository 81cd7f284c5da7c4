"""What a game remembers of the pieces that the camera cannot find. Unlike the tracker's, it outlasts a restart."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from rules.play.engine.state import GameState
from rules.play.overrides.close_calls import Places
from rules.table.board import Standing
from rules.table.description import Landmark, Model, Objective, Piece, Pointer, Table
from rules.table.positions import Place, Position, Positions, State
from rules.table.standing import stand


def with_memory(table: Table, state: GameState[Any], camera: Positions) -> Positions:
    """Every movable piece's position: the camera's, or else the one that the game remembers."""
    positions = {piece.id: _remembered(piece, table, state, camera) for piece in table.movable}
    if any(positions[each.id].place and not camera.get(each.id, Position()).place for each in table.landmarks):
        return _on_remembered_terrain(table, positions)
    return positions


def _remembered(piece: Piece, table: Table, state: GameState[Any], camera: Positions) -> Position:
    position = camera.get(piece.id, Position(still=False))
    if position.place or position.off_table:
        return position
    last = state.covered.get(piece.id) or state.places.get(piece.id)
    if last and (not position.still or _stays(piece, last, table, state, camera)):
        return Position(State.HIDDEN, last, position.still)
    return replace(position, vanished=position.vanished or state.vanished.get(piece.id))


def _stays(piece: Piece, last: Place, table: Table, state: GameState[Any], camera: Positions) -> bool:
    """Whether a piece that the camera cannot find is taken to be where it last stood."""
    if isinstance(piece, Objective):
        return True
    if isinstance(piece, Pointer) or piece.id in (*state.overrides.removed, *state.overrides.held):
        return False
    if isinstance(piece, Landmark) and model_over(Standing(piece, last), table, camera):
        return True
    # A tracker that has only just started has not seen it go, and cannot know what lies under anything.
    return piece.id in state.covered and not camera[piece.id].vanished


def model_over(under: Standing, table: Table, positions: Positions) -> Model | None:
    """A model that stands on this piece, or between it and the camera."""
    for model in (model for unit in table.units for model in unit.models if model.id != under.piece.id):
        position = positions.get(model.id, Position())
        if not position.place:
            continue
        over, rise = Standing(model, position.place), under.z + under.piece.mount.height
        lean = np.array(position.sighting.shift if position.sighting else (0.0, 0.0))
        if over.place.distance(under.place) < model.base.reach + over.top + 1:
            hidden = np.vstack([over.outline - max(z - rise, 0) * lean for z in (over.z, over.top)])
            middle = shapely.Point(under.place.x, under.place.y)
            if shapely.MultiPoint(hidden).convex_hull.distance(middle) <= under.piece.mount.size:
                return model
    return None


def _on_remembered_terrain(table: Table, positions: Positions) -> Positions:
    """The positions, with each piece on the level of the tagged terrain that the tracker has lost."""
    arranged = table.arranged(positions)
    return {
        piece: replace(position, place=stand(position.sighting, table.pieces[piece], arranged))
        if position.sighting
        else position
        for piece, position in positions.items()
    }


def covered_places(state: GameState[Any], positions: Positions) -> Places:
    """Where each covered piece stands. A hand that is only passing changes nothing."""
    return {
        piece: position.place
        for piece, position in positions.items()
        if position.place and position.state == State.HIDDEN and (position.still or piece in state.covered)
    }


def vanished_places(positions: Positions) -> Places:
    """Where each missing piece last stood."""
    return {piece: position.vanished for piece, position in positions.items() if position.vanished}


def fallen_places(state: GameState[Any], in_casualty_area: Collection[str]) -> Places:
    """Where each casualty fell. One that has just been put in a casualty area fell where it last stood."""
    last = {**state.vanished, **state.places}
    new = [model for model in sorted(in_casualty_area) if model in last and model not in state.overrides.removed]
    return {**state.fell, **{model: last[model] for model in new}}
