"""What the reader says of things that look like a tag but cannot be read."""

from dataclasses import replace

import numpy as np

from calibration.pose import Optics
from rules.table.positions import Place
from tests.support.scenes import LENS, Scene
from tests.vision.test_hard_tables import crowd
from vision.tags.anchors import locate_camera
from vision.tags.reader import TagReader


def searched(scene):
    grey = scene.camera.read().grey
    reader = TagReader(scene.table, locate_camera(grey, scene.table, Optics(LENS)))
    return reader.search(grey, [reader.whole_table]), reader.unread


def test_blurred_tags_are_pointed_out():
    scene = Scene(crowd(10), blur=3.2)
    read, unread = searched(scene)
    pixels = np.array([scene.camera.world.camera.to_pixels(np.array([p.x, p.y]), 1.5) for p in scene.truth.values()])
    assert len(unread) >= (len(pixels) - len(read)) / 5 > 0
    for tag in unread:
        assert np.hypot(*(pixels - tag.pixel).T).min() < 4
        assert 19 < tag.pixels_across < 27


def test_tags_that_the_table_does_not_list_are_not_unread():
    scene = Scene(crowd(10, count=3))
    piece = scene.table.pieces["model:U0:1"]
    strays = [(replace(piece, tag=60 + n), Place(4 + 2 * (n % 15), 5 + 2 * (n // 15), 0, 37 * n)) for n in range(45)]
    scene.change(places={}, strays=tuple(strays))
    assert searched(scene) == ([], [])
