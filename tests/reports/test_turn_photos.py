from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from pi_app.photos import photographer as photographers
from pi_app.photos.photographer import Photographer, is_clear, table_photo
from pi_app.storage.games import LogEntry
from rules.play.engine.events import Event
from tests.support.scenes import SIZE, Scene, arm, overhead_camera
from tests.support.server import wait_until
from vision.frames import Frame
from vision.live import CameraSnapshot


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def test_a_photo_is_the_table_the_right_way_up_and_nothing_that_stands_beside_it():
    camera, (width, depth) = overhead_camera(position=(22.0, 6.0, 40.0)), SIZE
    colour = np.full((*camera.lens.size[::-1], 3), (0, 0, 255), np.uint8)  # everything off the table is red
    for paint, corners in (
        ((0, 160, 0), [(-0.1, -0.1), (width + 0.1, -0.1), (width + 0.1, depth + 0.1), (-0.1, depth + 0.1)]),
        ((255, 0, 0), [(2, 20), (4, 20), (4, 22), (2, 22)]),
    ):
        edge = np.linspace(corners, np.roll(corners, -1, axis=0), 32, axis=1).reshape(-1, 2)
        cv2.fillPoly(colour, [camera.to_pixels(edge).round().astype(np.int32)], paint)
    photo = decoded(table_photo(Frame(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), 0, colour), camera, SIZE))
    assert photo.shape == (853, 1280, 3)
    assert photo[..., 2].max() < 80
    rows, columns = np.nonzero(photo[..., 0] > 128)
    assert (columns.mean() * width / 1280, depth - rows.mean() * width / 1280) == pytest.approx((3, 21), abs=0.06)


def look(scene, frames):
    for _ in range(frames):
        tracked = scene.tracker.track(frame := scene.camera.read())
    return CameraSnapshot(scene.table, "live", 0, frame, tracked)


@pytest.fixture(scope="module")
def pictures():
    scene = Scene()
    seen = {"clear": look(scene, 3)}
    scene.change(covers=(arm(14, 8),))
    seen |= {"reaching": look(scene, 2), "resting": look(scene, 20)}
    scene.change(covers=())
    seen["clear again"] = look(scene, 22)
    scene.put(next(iter(scene.truth)), y=10.0)
    return seen | {"moved": look(scene, 5)}


def test_an_arm_spoils_the_picture_whether_it_moves_or_rests(pictures):
    assert pictures["resting"].tracked.settled
    assert [name for name, seen in pictures.items() if is_clear(seen)] == ["clear", "clear again", "moved"]
    assert not is_clear(pictures["clear"].blind("stale"))


@pytest.mark.parametrize(
    ("before", "at_the_end", "after", "taken"),
    [
        ("reaching", "clear", "moved", "clear"),
        ("clear", "reaching", "moved", "clear"),
        ("moved", "resting", "clear again", "clear again"),
        ("reaching", "resting", "moved", None),
        ("reaching", "resting", "resting", None),
    ],
)
def test_the_photo_is_of_a_clear_table_as_the_turn_left_it(pictures, monkeypatch, before, at_the_end, after, taken):
    def snapshot(name, *log):
        return SimpleNamespace(game_id=1, log=log, state=SimpleNamespace(outcome=None), camera_snapshot=pictures[name])

    monkeypatch.setattr(photographers, "PATIENCE", 0.35)
    monkeypatch.setattr(photographers, "table_photo", lambda frame, *_: frame)
    added, done = [], []
    album = SimpleNamespace(is_allowed=True, add=lambda *photo: added.append(photo))
    album.remove_after = lambda *_: done.append(True)
    photographer = Photographer(album, lambda: snapshot(after))
    phase, turn = (Event("", kind="stage", type=each) for each in ("phase-began", "turn-began"))
    photographer.follow_game(snapshot(before, LogEntry(6, phase)))
    photographer.follow_game(snapshot(at_the_end, LogEntry(7, turn)))
    photographer.follow_game(snapshot(after, LogEntry(8, Event("", kind="undo", type="undone", data={"to_step": 7}))))
    wait_until(lambda: done)
    photographer.stop()
    assert added == ([(1, 7, pictures[taken].frame)] if taken else [])
