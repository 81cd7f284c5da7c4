"""The sizes of raised tags as a check on the focal length."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.pose import Optics
from tests.support.scenes import LENS, Scene, overhead_camera

STRAIGHT = replace(LENS, distortion=(0.0,) * 8)


def zoomed_scene(zoom, optics=None):
    """A camera that looks straight down through a lens with no bend, so that the anchors cannot show the zoom."""
    true = replace(STRAIGHT, focal=(2000.0 * zoom, 2000.0 * zoom))
    return Scene(optics=optics or Optics(STRAIGHT), camera=overhead_camera(true, (18.0, 12.0, 36.0 * zoom)))


def assert_within_stated_errors(scene, tracked):
    scene.assert_right(tracked, within=0.1)
    assert all(miss < tracked.positions[piece].place.error for piece, miss in scene.misses(tracked).items())


@pytest.mark.parametrize(
    ("zoom", "optics", "cause"), [(1.5, None, "cropped or zoomed"), (1.4, Optics(height=36.0), "as high as stated")]
)
def test_a_wrong_focal_length_is_corrected_and_named(zoom, optics, cause):
    scene = zoomed_scene(zoom, optics)
    tracked = scene.after()
    (warning,) = tracked.warnings
    assert cause in warning
    assert tracked.camera.height == pytest.approx(36 * zoom, rel=0.1)
    assert_within_stated_errors(scene, tracked)


def test_a_true_lens_is_left_alone():
    tracked = zoomed_scene(1.0).after()
    assert (tracked.warnings, tracked.camera.lens.doubt) == ((), LENS.doubt)


@pytest.mark.slow
def test_models_that_arrive_later_correct_the_lens_once_and_it_outlasts_a_knock():
    scene = zoomed_scene(1.5)
    places = scene.truth
    scene.change(places={})
    assert scene.after(2).warnings == ()
    scene.change(places=places)
    corrected = scene.after(30)
    assert_within_stated_errors(scene, corrected)
    assert scene.after(30).positions == corrected.positions
    camera = scene.camera.world.camera
    scene.change(camera=replace(camera, position=camera.position + np.array([0.4, 0.2, 0])))
    knocked = scene.after(15)
    assert_within_stated_errors(scene, knocked)
    assert "cropped or zoomed" in knocked.warnings[0]


@pytest.mark.slow
def test_tags_printed_too_small_do_not_pass_for_a_zoom():
    scene = zoomed_scene(1.0)
    world = scene.camera.world
    pieces = [(scene.table.pieces[piece], place) for piece, place in world.places.items()]
    shrunk = [(replace(p, mount=replace(p.mount, size=0.95 * p.mount.size)), place) for p, place in pieces]
    scene.change(places={}, strays=tuple(shrunk))
    tracked = scene.after()
    assert tracked.warnings == ()
    assert max(tracked.positions[piece.id].place.distance(place) for piece, place in pieces) < 0.06


@pytest.mark.slow
@pytest.mark.parametrize("light", [1.4, 0.4])
def test_white_that_spreads_with_the_exposure_does_not_pass_for_a_zoom(light):
    scene = zoomed_scene(1.0)
    scene.change(light=light, blur=1.4)
    assert scene.after().camera.lens.doubt == LENS.doubt
