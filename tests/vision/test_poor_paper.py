"""Tags that are cut too close, bent or half in shade, beside a tall hill that makes their size uncertain."""

import numpy as np
import pytest

from rules.table.bases import Mount
from rules.table.lengths import MM
from tests.support.scenes import SIZE, Scene, overhead_camera
from tests.support.tables import Layout, block
from vision.simulated.sprites import Paper
from vision.tags.patches import Squares
from vision.tags.tilt import levelled

TOPPER = Mount(10 * MM, 1.5)


def army(seed=0):
    rng, layout = np.random.default_rng(seed), Layout(block("hill", 8, 0.5, 14, 1.5, 3), size=SIZE)
    for n, point in enumerate((x, y) for x in np.arange(4.5, 32, 3) for y in np.arange(5, 20, 3.5)):
        at = point + rng.uniform(-0.3, 0.3, 2)
        layout.unit(f"U{n}", ("red", "blue")[n % 2], at, heading=rng.uniform(0, 360), mount=TOPPER)
    return layout


def tag_pixels(scene):
    points = np.array([(place.x, place.y) for place in scene.truth.values()])
    return scene.camera.world.camera.to_pixels(points, TOPPER.height).astype(int)


@pytest.mark.parametrize(
    "paper", [Paper(margin=0.375), Paper(tilt=20), Paper(margin=0.6, tilt=15)], ids=["cut", "bent", "cut and bent"]
)
def test_every_tag_gives_its_place_heading_and_height(paper):
    scene = Scene(army(), paper=paper)
    scene.assert_right(tracked := scene.after())
    positions = tracked.positions.items()
    assert np.percentile([each.place.turn(scene.truth[piece]) for piece, each in positions], 95) < 2.5
    assert np.percentile([abs(each.sighting.height - TOPPER.height) for _, each in positions], 95) < 0.5


def test_a_black_ground():
    scene = Scene(army(1), paper=Paper(margin=0.75))
    scene.lamp = lambda grey, x, y: np.where(grey < 120, grey / 4, grey)
    scene.assert_right(scene.after())


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in range(1, 10))])
def test_a_hard_shadow_across_every_tag(seed):
    scene, rng = Scene(army(seed)), np.random.default_rng(seed)
    down, right = np.mgrid[-25:25, -25:25]

    def lamp(grey, _x, _y):
        for x, y in tag_pixels(scene):
            angle = rng.uniform(0, 2 * np.pi)
            past_edge = right * np.cos(angle) + down * np.sin(angle) - rng.uniform(-9, 9)
            grey[y - 25 : y + 25, x - 25 : x + 25] *= (0.62 + 0.38 * np.tanh(past_edge)) ** (1 / 2.2)
        return grey

    scene.lamp = lamp
    misses = scene.misses(scene.after())
    assert len(misses) >= 0.97 * len(scene.truth)
    assert max(misses.values()) < 0.06


def test_blur_that_runs_bits_together_gives_no_wrong_tag():
    scene = Scene(army(2), blur=2.6)
    misses = scene.misses(scene.after())
    assert 0 < len(misses) < len(scene.truth)
    assert max(misses.values()) < 0.06


def test_a_card_tipped_away_from_the_camera_is_levelled():
    camera, tilt, heading = overhead_camera(), np.radians(18), np.radians(40)
    forward = np.array([np.cos(heading) * np.cos(tilt), np.sin(heading) * np.cos(tilt), -np.sin(tilt)])
    right = np.array([np.sin(heading), -np.cos(heading), 0])
    points = np.array([33, 20, 0]) + 0.08 * np.array([np.zeros(3), right, -forward])
    centre, *ends = camera.to_table(camera.to_pixels(points[:, :2], points[:, 2]))
    square = Squares(centre[None], (np.array(ends) - centre).T[None])
    level = levelled(square, camera.shift(square.centres))
    assert square.cell[0] < 0.074
    assert level.cell[0] == pytest.approx(0.08, rel=0.01)
    assert level.heading[0] == pytest.approx(40, abs=0.3)
    assert level.tilt[0] == pytest.approx(np.sin(tilt), abs=0.02)
