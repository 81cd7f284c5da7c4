"""A small table under the simulated camera, with the real tracker watching it."""

from dataclasses import replace

import numpy as np
import shapely

from calibration.camera import Camera
from calibration.lens import CALIBRATED, Lens
from calibration.pose import Optics
from rules.table.positions import State
from tests.support.tables import Layout, block
from vision.simulated.camera import SimulatedCamera, World
from vision.tracker import Tracker

LENS = replace(Lens.ideal((2304, 1728), 2000.0, CALIBRATED), distortion=(-0.08, 0.03, *[0.0] * 6))
SIZE = (36.0, 24.0)


def skirmish(**unit):
    return (
        Layout(block("hill", 25, 14, 32, 20, 1.5), size=SIZE)
        .unit("Rifles", "red", (5, 6), (6.6, 6.3), (8.2, 6), heading=70, **unit)
        .unit("Scouts", "blue", (27, 16.5), (29.5, 17.5), (20, 19), heading=255, **unit)
        .objective("Well", 17, 12)
    )


def overhead_camera(lens=LENS, position=(19.0, 10.0, 36.0), size=SIZE, roll=2.0):
    """A camera above the table, aimed at its middle."""
    return Camera.aimed(lens, np.array(position), np.array([size[0] / 2, size[1] / 2, 0.0]), roll)


def arm(x, y):
    """The outline of an arm that reaches in to a point from beyond the near edge."""
    return shapely.LineString([(x - 3, -20), (x, y)]).buffer(2.2)


class Scene:
    """A simulated table that a test can change, and the tracker that follows it."""

    def __init__(self, layout=None, optics=None, camera=None, seed=0, **world):
        self.layout, self.lamp = layout or skirmish(), None
        self.table = self.layout.table
        self.camera = SimulatedCamera(
            World(self.table, camera or overhead_camera(), dict(self.layout.places), **world), seed
        )
        self.tracker = Tracker(self.table, optics or Optics(LENS))

    @property
    def truth(self):
        return self.camera.world.places

    def change(self, **world):
        self.camera.world = replace(self.camera.world, **world)

    def put(self, piece, **place):
        self.change(places={**self.truth, piece: replace(self.truth[piece], **place)})

    def lift(self, piece):
        self.change(places={other: place for other, place in self.truth.items() if other != piece})

    def frames(self, count):
        return [self.tracker.track(self.lit(self.camera.read())) for _ in range(count)]

    def lit(self, frame):
        """The frame under `lamp`, a function of the grey levels and each pixel's share of the way across and down."""
        if not self.lamp:
            return frame
        y, x = (np.linspace(0, 1, side, dtype=np.float32) for side in frame.grey.shape)
        return replace(
            frame, grey=np.clip(self.lamp(frame.grey.astype(np.float32), x, y[:, None]), 0, 255).astype(np.uint8)
        )

    def after(self, count=1):
        return self.frames(count)[-1]

    def misses(self, tracked):
        """How far each seen piece is from its true place."""
        return {k: p.place.distance(self.truth[k]) for k, p in tracked.positions.items() if p.state == State.SEEN}

    def assert_right(self, tracked, within=0.06):
        assert tracked.settled
        assert self.misses(tracked).keys() == self.truth.keys()
        assert max(self.misses(tracked).values()) < within
