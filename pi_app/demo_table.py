"""The demo's table: a simulated world, and hands to move things in it."""

import threading
from collections.abc import Mapping
from dataclasses import replace

from pi_app.sitting import Sitting
from rules.play.deployment import lay_out
from rules.table.description import Table
from rules.table.errors import TablesightError
from rules.table.positions import Place
from rules.table.words import quoted
from vision.simulated.camera import SimulatedCamera, World
from vision.simulated.rig import hang_camera


class DemoTable:
    def __init__(self, sitting: Sitting) -> None:
        self._lock = threading.Lock()
        self._lifted: dict[str, Place] = {}
        self.camera = SimulatedCamera(_world(sitting))

    def open_camera(self) -> SimulatedCamera:
        return self.camera

    def set_up(self, sitting: Sitting) -> None:
        with self._lock:
            self._lifted, self.camera.world = {}, _world(sitting)

    def move(self, places: Mapping[str, Place | None]) -> None:
        with self._lock:
            world = self.camera.world
            for piece, place in places.items():
                if piece not in world.table.pieces:
                    raise TablesightError(f"The table has no piece {quoted(piece)}.")
                if place and not world.table.holds(place.x, place.y):
                    raise TablesightError("That place is off the table.")
            after = {
                **world.places,
                **{piece: place and _on_ground(world.table, place) for piece, place in places.items()},
            }
            self._lifted = {k: place for k, place in {**self._lifted, **world.places}.items() if not after.get(k)}
            self.camera.world = replace(world, places={piece: place for piece, place in after.items() if place})

    def put_back(self) -> None:
        self.move(dict(self._lifted))


def _on_ground(table: Table, place: Place) -> Place:
    return Place(place.x, place.y, table.ground_at(place.x, place.y), place.heading)


def _world(sitting: Sitting) -> World:
    """A reopened game has its pieces where they were."""
    table, optics = sitting.match.table, sitting.optics
    places = sitting.play.places or lay_out(table, sitting.match.game.deployment_depth(table))
    return World(table, hang_camera(table.size, optics), {k: _on_ground(table, place) for k, place in places.items()})
