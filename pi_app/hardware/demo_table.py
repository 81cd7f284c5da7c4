"""The demo's table: a simulated world, and hands to move things in it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from calibration.pose import Optics
from pi_app.session.snapshot import AppSnapshot
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.engine.memory import model_over
from rules.play.engine.state import GameState
from rules.play.overrides.close_calls import Places
from rules.table.board import Standing
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.positions import Place, standing_at
from rules.table.words import quoted
from vision.simulated.camera import SimulatedCamera, World
from vision.simulated.rig import place_camera


class DemoTable:
    """The world that the simulated camera films. It holds the ready-made armies until a game is laid on it."""

    def __init__(
        self,
    ) -> None:
        self._lock = threading.Lock()
        self._lifted: dict[str, Place] = {}
        self._game: int | None = None
        example = TableSource.example("free")
        self._described = example.table()
        self.camera = SimulatedCamera(_laid(self._described, example.optics(self._described), {}))

    def open_camera(self) -> SimulatedCamera:
        return self.camera

    def lay(self, snapshot: AppSnapshot) -> None:
        """Put out a game's pieces: where they last stood, or else deployed.

        They stay where they are if the same game goes on, or if the game will lead them to their places.
        """
        table, state = snapshot.match.table, snapshot.state
        optics = snapshot.setup.source.optics(table)
        with self._lock:
            last_game, self._game = self._game, snapshot.game_id
            will_lead = state.options.get("guided") and not state.places
            if last_game == self._game or (last_game and will_lead):
                kept = {piece: place for piece, place in self.camera.world.places.items() if piece in table.pieces}
                self.camera.world = _laid(table, optics, kept)
                self._lifted = {piece: place for piece, place in self._lifted.items() if piece in table.pieces}
            else:
                self._lifted, self.camera.world = {}, _laid(table, optics, _really_there(table, state))

    def follow_game(self, snapshot: AppSnapshot) -> None:
        self._described = snapshot.match.table

    def move(self, places: Mapping[str, Place | None]) -> None:
        """Set these pieces down, or with `None` lift them off the table."""
        with self._lock:
            world = self.camera.world
            if not all(world.table.holds(place.x, place.y) for place in places.values() if place):
                raise TablesightError("That place is off the table.")
            self._set_down({self._in_world(piece): place for piece, place in places.items()})

    def put_back(self, pieces: Sequence[str]) -> None:
        """Set these lifted pieces down where they last stood."""
        with self._lock:
            table = self.camera.world.table
            places = {**GAMES[table.game].lay_out(table), **self._lifted}
            self._set_down({piece: places[piece] for piece in map(self._in_world, pieces) if piece in places})

    def _in_world(self, piece: str) -> str:
        """A piece's id in the simulated world. The wizard can describe the same models under other names."""
        described, table = self._described.pieces.get(piece), self.camera.world.table
        found = table.tagged.get(described.tag) if described and described.tag is not None else table.pieces.get(piece)
        if not found:
            raise TablesightError(f"The table has no piece {quoted(piece)}.")
        return found.id

    def _set_down(self, places: Mapping[str, Place | None]) -> None:
        world = self.camera.world
        after = {piece: place for piece, place in {**world.places, **places}.items() if place}
        self._lifted = {piece: place for piece, place in {**self._lifted, **world.places}.items() if piece not in after}
        self.camera.world = replace(world, places=_on_ground(world.table, after))


def _really_there(table: Table, state: GameState[Any]) -> Places:
    """A game's places, less the markers that it only remembers. With no model on it, an unseen one was lifted."""
    # Undo can bring back the place of a piece that has since been taken out of the game.
    places = {piece: place for piece, place in state.places.items() if piece in table.pieces}
    positions = standing_at(places)
    unseen = [Standing(each, state.covered[each.id]) for each in table.objectives if each.id in state.covered]
    lifted = {marker.piece.id for marker in unseen if not model_over(marker, table, positions)}
    return {piece: place for piece, place in places.items() if piece not in lifted}


def _on_ground(table: Table, places: Places) -> Places:
    table = table.arranged(standing_at(places))
    level = {landmark.id for landmark in table.landmarks}

    def height(place: Place) -> float:
        upstairs = any(place.z in ruin.floors and ruin.holds(place.x, place.y) for ruin in table.terrain)
        return place.z if upstairs else table.ground_at(place.x, place.y)

    return {k: Place(p.x, p.y, 0.0 if k in level else height(p), p.heading) for k, p in places.items()}


def _laid(table: Table, optics: Optics, places: Places) -> World:
    places = places or GAMES[table.game].lay_out(table)
    return World(table, place_camera(table.size, optics), _on_ground(table, places))
