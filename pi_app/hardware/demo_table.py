"""The demo's table: a simulated world, and hands to move things in it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

from calibration.pose import Optics
from pi_app.session.game_session import GameSession
from pi_app.session.snapshot import AppSnapshot
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.overrides.close_calls import Places
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.positions import Place, standing_at
from rules.table.words import quoted
from vision.simulated.camera import SimulatedCamera, World
from vision.simulated.rig import hang_camera


class DemoTable:
    """With no `session`, it holds the ready-made armies whatever the game says, as a real table might."""

    def __init__(self, session: GameSession | None) -> None:
        self._lock = threading.Lock()
        self._lifted: dict[str, Place] = {}
        self._game = session.saved.game if session else None
        self.described = (example := TableSource.example("free")).table()
        world = _world(session) if session else _laid(self.described, example.optics(self.described), {})
        self.camera = SimulatedCamera(world)

    def open_camera(self) -> SimulatedCamera:
        return self.camera

    def set_up(self, session: GameSession) -> None:
        """The pieces stay where they are if the same game goes on, or if the game will lead them to their places."""
        with self._lock:
            same, self._game = session.saved.game == self._game, session.saved.game
            if same or (session.state.options.get("guided") and not session.state.places):
                table, places = session.match.table, self.camera.world.places
                kept = {piece: place for piece, place in places.items() if piece in table.pieces}
                self.camera.world = _laid(table, session.optics, kept)
                self._lifted = {piece: place for piece, place in self._lifted.items() if piece in table.pieces}
            else:
                self._lifted, self.camera.world = {}, _world(session)

    def hear(self, snapshot: AppSnapshot) -> None:
        self.described = snapshot.match.table

    def move(self, places: Mapping[str, Place | None]) -> None:
        with self._lock:
            world = self.camera.world
            if not all(world.table.holds(place.x, place.y) for place in places.values() if place):
                raise TablesightError("That place is off the table.")
            self._set_down({self._in_world(piece): place for piece, place in places.items()})

    def put_back(self, pieces: Sequence[str]) -> None:
        with self._lock:
            table = self.camera.world.table
            places = {**GAMES[table.game].lay_out(table), **self._lifted}
            self._set_down({piece: places[piece] for piece in map(self._in_world, pieces) if piece in places})

    def _in_world(self, piece: str) -> str:
        """The wizard can describe the same models under other names."""
        described, table = self.described.pieces.get(piece), self.camera.world.table
        found = table.tagged.get(described.tag) if described and described.tag is not None else table.pieces.get(piece)
        if not found:
            raise TablesightError(f"The table has no piece {quoted(piece)}.")
        return found.id

    def _set_down(self, places: Mapping[str, Place | None]) -> None:
        world = self.camera.world
        after = {piece: place for piece, place in {**world.places, **places}.items() if place}
        self._lifted = {piece: place for piece, place in {**self._lifted, **world.places}.items() if piece not in after}
        self.camera.world = replace(world, places=_on_ground(world.table, after))


def _on_ground(table: Table, places: Places) -> Places:
    table = table.arranged(standing_at(places))
    level = {landmark.id for landmark in table.landmarks}

    def height(place: Place) -> float:
        upstairs = any(place.z in ruin.floors and ruin.holds(place.x, place.y) for ruin in table.terrain)
        return place.z if upstairs else table.ground_at(place.x, place.y)

    return {k: Place(p.x, p.y, 0.0 if k in level else height(p), p.heading) for k, p in places.items()}


def _world(session: GameSession) -> World:
    """A reopened game has its pieces where they were."""
    return _laid(session.match.table, session.optics, session.state.places)


def _laid(table: Table, optics: Optics, places: Places) -> World:
    places = places or GAMES[table.game].lay_out(table)
    return World(table, hang_camera(table.size, optics), _on_ground(table, places))
