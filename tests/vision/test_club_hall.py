"""What a hall does to a picture over time: a swaying boom, shadows, a hunting lens, and mistakes that must heal."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from rules.table.positions import State
from tests.support.scenes import SIZE, Scene, arm, overhead_camera
from tests.support.tables import Layout, block
from vision.tags.reader import TagReader
from vision.tracking import pose_search

RIFLE, SCOUT = "model:Rifles:1", "model:Scouts:3"


def places(tracked):
    return {piece: position.place for piece, position in tracked.positions.items()}


def warped(grey, right=0.0, down=0.0, turn=0.0, zoom=1.0):
    matrix = cv2.getRotationMatrix2D((grey.shape[1] / 2, grey.shape[0] / 2), turn, zoom)
    matrix[:, 2] += right, down
    return cv2.warpAffine(grey, matrix, grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def swaying(n):
    return lambda grey, x, y: warped(grey, 2.5 * np.sin(1.1 * n), 1.5 * np.sin(0.8 * n), 0.04 * np.sin(n))


def shadow(n):
    middle = 0.3 + 0.2 * np.sin(0.25 * n)
    return lambda grey, x, y: grey * (1 - 0.35 * np.exp(-(((x - middle) / 0.15) ** 2)) * np.exp(-((y - 1) ** 2) / 0.4))


@pytest.mark.parametrize("hall", [pytest.param(swaying, marks=pytest.mark.slow), shadow])
def test_a_move_and_a_casualty_are_followed_through(hall):
    scene, count = Scene(), iter(range(1, 99))
    first = scene.after()

    def after(frames):
        for _ in range(frames):
            scene.lamp = hall(next(count))
            tracked = scene.after()
            assert tracked.pose is first.pose
            assert tracked.positions[SCOUT].place == first.positions[SCOUT].place
        return tracked

    assert all(after(1).settled for _ in range(4))
    scene.change(covers=(arm(5, 6),))
    assert after(2).positions[RIFLE].state == State.HIDDEN
    scene.put(RIFLE, x=12, y=11)
    scene.lift("model:Rifles:2")
    scene.change(covers=())
    scene.assert_right(last := after(4))
    assert last.positions["model:Rifles:2"].state == State.MISSING


def test_a_boom_that_comes_to_rest_aside_gets_a_new_pose():
    first = (scene := Scene()).after()
    scene.lamp = lambda grey, x, y: warped(grey, 3.3, -2.0)
    frames = scene.frames(20)
    assert all(each.settled and places(each) == places(first) for each in frames)
    assert frames[5].pose is first.pose is not frames[-1].pose


@pytest.mark.slow
def test_a_knock_while_an_arm_passes_drops_nothing():
    first = (scene := Scene()).after()
    scene.change(covers=(arm(6, 6),), camera=overhead_camera(position=(19.6, 10.4, 36.1), roll=3.0))
    assert all(not each.settled and places(each) == places(first) for each in scene.frames(3))


@pytest.mark.parametrize(
    ("frames", "zoom"), [(3, 1.01), *(pytest.param(*each, marks=pytest.mark.slow) for each in [(3, 1), (25, 1.015)])]
)
def test_focus_that_hunts_leaves_everything_in_its_place(frames, zoom):
    (scene := Scene()).after()
    scene.lamp = lambda grey, x, y: cv2.GaussianBlur(warped(grey, zoom=zoom), (0, 0), 3)
    assert all(position.place for each in scene.frames(frames) for position in each.positions.values())
    scene.lamp = None
    scene.assert_right(scene.after(4 if frames == 3 else 30))


@pytest.mark.slow
def test_a_tag_that_the_first_search_missed_is_found_in_idle_time(monkeypatch):
    scene = Scene()
    with monkeypatch.context() as patch:
        patch.setattr(TagReader, "search", lambda *_: [])
        assert not scene.misses(scene.after())
    frames = scene.frames(60)
    assert all(each.settled for each in frames)
    scene.assert_right(frames[-1])


def test_a_bad_reading_heals_in_idle_time(monkeypatch):
    scene, observations = Scene(), TagReader.observations

    def misread(reader, readings):
        return observations(reader, [replace(each, centre=each.centre + 0.15) for each in readings])

    with monkeypatch.context() as patch:
        patch.setattr(TagReader, "observations", misread)
        assert min(scene.misses(scene.after()).values()) > 0.15
    scene.assert_right(scene.after(30))


def test_a_climb_right_under_the_lens_is_noticed():
    layout = Layout(block("ruin", 16, 7, 22, 13, 5, floors=(3.0,)), size=SIZE).unit("Rifles", "red", (19, 10))
    (scene := Scene(layout)).after()
    for level in (3.0, 0.0):
        scene.put(RIFLE, z=level)
        assert scene.after(4).positions[RIFLE].place.z == level


def test_without_anchors_searches_are_rare_yet_anchors_are_found_at_once(monkeypatch):
    scene, searches, locate = Scene(anchors=()), [], pose_search.locate_camera
    # A search takes a second by this clock, and a glance no time.
    monkeypatch.setattr(pose_search.time, "process_time", lambda: float(len(searches)))
    monkeypatch.setattr(pose_search, "locate_camera", lambda *args, **kw: searches.append(1) or locate(*args, **kw))
    assert all(each.problem.startswith("No anchors are in view") for each in scene.frames(8))
    assert len(searches) == 1
    scene.change(anchors=None)
    scene.assert_right(scene.after())
