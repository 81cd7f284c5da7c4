"""Poor light, poor tags and long games, on other layouts, lenses and tag sizes than the reference scenes have."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from calibration.lens import FROM_MODEL, Lens
from calibration.pose import Optics
from rules.table.bases import Mount
from rules.table.lengths import MM
from rules.table.positions import State
from tests.support.scenes import LENS, SIZE, Scene, arm, overhead_camera, skirmish
from tests.support.tables import Layout, block
from vision.blind_spots import blind_spots
from vision.simulated.sprites import Paper

FIRST = "model:Rifles:1"


def crowd(size_mm, seed=0, count=40):
    rng, layout = np.random.default_rng(seed), Layout(size=SIZE)
    points = [(x, y) for x in np.arange(5, 32, 2.2) for y in np.arange(5, 20, 2.2)]
    for n, point in enumerate(rng.permutation(points)[:count] + rng.uniform(-0.3, 0.3, (count, 2))):
        layout.unit(f"U{n}", ("red", "blue")[n % 2], point, heading=rng.uniform(0, 360), mount=Mount(size_mm * MM, 1.5))
    return layout


def share_read(scene, frames=1):
    """The share of the pieces that are read, none of which may be wrong."""
    misses = scene.misses(scene.after(frames))
    assert max(misses.values(), default=0) < 0.08
    return len(misses) / len(scene.truth)


@pytest.mark.parametrize(("size_mm", "least"), [(7, 1.0), (5.3, 0.8)])
def test_tags_of_2_7_and_2_pixels_a_cell(size_mm, least):
    assert share_read(Scene(crowd(size_mm))) >= least


@pytest.mark.parametrize(
    "world",
    [
        {"light": 0.25, "noise": 7},
        {"blur": 1.9},
        {"paper": Paper(margin=0.55)},
        {"paper": Paper(tilt=14)},
        {"paper": Paper(curl=0.06)},
    ],
    ids=["dim", "blurred", "thin margin", "tilted", "curled"],
)
def test_poor_light_and_poor_tags(world):
    assert share_read(Scene(crowd(10, seed=1), **world)) == 1


@pytest.mark.parametrize(
    "lamp",
    [
        lambda grey, x, y: grey * 0.7 + 150 * np.exp(-((x - 0.4) ** 2 + (y - 0.5) ** 2) / 0.03),
        lambda grey, x, y: grey * (0.78 + 0.22 * np.tanh(12 * np.sin(40 * x + 25 * y))),
    ],
    ids=["glare", "bars of shadow"],
)
def test_uneven_light(lamp):
    scene = Scene(crowd(10, seed=2))
    scene.lamp = lamp
    assert share_read(scene) >= 0.97


def test_many_frames_read_what_one_is_too_noisy_for_and_then_hold_it():
    scene = Scene(crowd(7, seed=3), light=0.2, noise=13)
    at_first, later = share_read(scene), share_read(scene, 22)
    assert at_first < 0.8 < 0.9 <= later
    held = [tracked.positions for tracked in scene.frames(10)]
    assert all(each[k].place == p.place for k, p in held[0].items() if p.place for each in held)


def test_a_tag_at_the_picture_s_edge():
    camera, layout = overhead_camera(position=(18.0, 12.0, 31.0)), skirmish()
    edge = camera.to_table(np.array([18.0, 860.0]), 1.2 + 8 * MM)
    scene = Scene(layout.move("Rifles", edge, heading=90.0), camera=camera)
    assert scene.misses(scene.after())[FIRST] < 0.06


def test_a_small_turn_is_noticed():
    (scene := Scene()).after(2)
    scene.put(FIRST, heading=scene.truth[FIRST].heading + 7)
    assert scene.after(4).positions[FIRST].place.turn(scene.truth[FIRST]) < 2


def test_a_model_stays_hidden_for_as_long_as_it_is_covered():
    before = (scene := Scene()).after(2).positions[FIRST].place
    scene.change(covers=(shapely.Point(5, 6).buffer(1.2),))
    assert {(each.positions[FIRST].state, each.positions[FIRST].place) for each in scene.frames(60)} == {
        (State.HIDDEN, before)
    }


def test_one_lamp_going_out_moves_nothing():
    before = (scene := Scene(crowd(10))).after(2).positions
    scene.lamp = lambda grey, x, y: grey * (0.35 + 0.6 * x)
    after = scene.frames(4)
    assert (all(each.settled for each in after), after[-1].positions) == (True, before)


def test_a_model_that_is_put_down_is_read_while_an_arm_is_busy_elsewhere():
    (scene := Scene()).after(2)
    scene.put(FIRST, x=9.0, y=15.0)
    for n in range(7):
        scene.change(covers=(arm(24 + 0.4 * n, 6),))
        tracked = scene.after()
    assert (tracked.settled, tracked.positions[FIRST].still, scene.misses(tracked)[FIRST] < 0.06) == (False, True, True)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.full) for n in range(1, 12))])
def test_a_long_game_of_moves_lifts_lamps_and_knocks(seed):
    rng, scene = np.random.default_rng(seed), Scene(crowd(9, seed, 24), seed=seed)
    scene.after()
    for _ in range(12):
        piece = rng.choice(list(scene.truth))
        old, action = scene.truth[piece], rng.choice(["move", "move", "nudge", "lift", "lamp", "knock"])
        x, y = rng.uniform((5, 5), (31, 19)) if action == "move" else (old.x + 0.15, old.y)
        if action == "lamp":
            scene.change(light=rng.uniform(0.5, 1.1))
        elif action == "knock":
            scene.change(
                camera=overhead_camera(
                    position=(19 + rng.normal(0, 0.4), 10 + rng.normal(0, 0.4), 36.0), roll=rng.uniform(1, 3)
                )
            )
        elif all(k == piece or np.hypot(p.x - x, p.y - y) > 1.4 for k, p in scene.truth.items()):
            scene.change(covers=(arm(old.x, old.y),))
            assert not scene.after().settled
            if action == "lift":
                scene.lift(piece)
            else:
                scene.put(piece, x=x, y=y)
            scene.change(covers=(arm(x, y),))
            assert all(p.place for k, p in scene.after().positions.items() if k in scene.truth)
            scene.change(covers=())
        frames = scene.frames(4)
        assert all(max(scene.misses(each).values()) < 0.08 for each in frames if each.settled)
        scene.assert_right(frames[-1], 0.08)
        assert {k for k, p in frames[-1].positions.items() if p.place} == scene.truth.keys()


def test_the_stated_error_covers_a_lens_that_is_not_quite_as_stated():
    true = replace(LENS, focal=(2024.0, 2024.0), distortion=(-0.11, 0.05, *[0.0] * 6))
    scene = Scene(crowd(10, seed=4), Optics(Lens.ideal(LENS.size, 2000.0, FROM_MODEL)), overhead_camera(true))
    tracked = scene.after()
    assert np.mean([miss <= tracked.positions[k].place.error for k, miss in scene.misses(tracked).items()]) >= 0.95


def test_blind_spots_lie_behind_tall_terrain_and_beyond_the_picture():
    def blind(camera, *points):
        rings = blind_spots(camera, SIZE, (block("building", 28, 10, 30, 14, 6),), 1.5)
        return [sum(shapely.Polygon(ring).contains(shapely.Point(at)) for ring in rings) % 2 == 1 for at in points]

    assert blind(overhead_camera(), (31, 12), (27, 12), (29, 12), (33, 12), (1, 12)) == [
        True,
        False,
        False,
        False,
        False,
    ]
    assert blind(overhead_camera(position=(18.0, 12.0, 28.0)), (1, 12), (10, 12)) == [True, False]


@pytest.mark.parametrize("size", [(60.0, 44.0), (44.0, 60.0), (48.0, 48.0), (72.0, 48.0), (44.0, 30.0)])
def test_only_what_is_out_of_the_picture_is_blind_on_a_bare_table_of_any_shape(size):
    points = np.random.default_rng(0).uniform((0, 0), size, (2000, 2))
    high, low = (overhead_camera(LENS, (size[0] / 2, size[1] / 3, up * max(size)), size) for up in (1.8, 0.6))
    assert blind_spots(high, size, (), 0.0) == []
    rings = blind_spots(low, size, (), 0.0)
    shaded = sum(shapely.contains_xy(shapely.Polygon(ring), *points.T) for ring in rings) % 2 == 1
    assert shaded.mean() > 0.1
    assert (shaded == (low.shows(points) == 0)).mean() > 0.995
