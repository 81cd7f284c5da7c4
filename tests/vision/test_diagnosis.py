"""Each fault of a picture is named alone, by the tracker and by the inspection, and a good picture has none."""

import itertools
import re

import cv2
import numpy as np
import pytest

from calibration.pose import Optics
from rules.table.board import Board
from rules.table.positions import Place, State
from rules.table.unread import unread_spots
from tests.support.scenes import LENS, Scene, arm
from vision.inspection import inspect_picture

WORDS = {"Focus": "focus|blur", "Shadow": "shad", "Glare": "glare", "Exposure": "expos", "Flicker": "flicker|bands"}
RIFLE = "model:Rifles:1"


def named(text):
    return [name for name, words in WORDS.items() if re.search(words, text, re.IGNORECASE)]


def anchors(scene):
    return [(anchor.at, 0.0, anchor.size) for anchor in scene.table.anchors]


def tags(scene, only=None):
    mounts = {piece: scene.table.pieces[piece].mount for piece in only or scene.truth}
    return [((at.x, at.y), at.z + mounts[k].height, mounts[k].size) for k, at in scene.truth.items() if k in mounts]


def over(scene, squares, corners=((-1, -1), (1, -1), (-1, 1))):
    """1 on half of each of these tags and what is round it, and 0 elsewhere."""
    mask = np.zeros(LENS.size[::-1], np.uint8)
    for at, height, size in squares:
        pixels = scene.camera.world.camera.to_pixels(at + 1.2 * size * np.array(corners), height)
        cv2.fillConvexPoly(mask, pixels.round().astype(np.int32), 255)
    return cv2.GaussianBlur(mask, (0, 0), 0.8) / np.float32(255)


def bands(depth, count):
    return lambda grey, x, y: grey * (1 + depth * np.sin(2 * np.pi * count * y)) / (1 + depth)


def shade(mask):
    return lambda grey, x, y: grey * (1 - 0.75 * mask)


def shine(mask):
    return lambda grey, x, y: grey + 255 * mask


SPOILT = {
    "soft": ("Focus", lambda scene: lambda grey, x, y: cv2.GaussianBlur(grey, (0, 0), 4.5)),
    "shaded-anchors": ("Shadow", lambda scene: shade(over(scene, anchors(scene)))),
    "glossy-tags": ("Glare", lambda scene: shine(over(scene, tags(scene)))),
    "overexposed": ("Exposure", lambda scene: lambda grey, x, y: grey * 4),
    "bands": ("Flicker", lambda scene: bands(0.25, 19)),
}
MORE_SPOILT = {
    "very-soft": ("Focus", lambda scene: lambda grey, x, y: cv2.GaussianBlur(grey, (0, 0), 16)),
    "shaken": ("Focus", lambda scene: lambda grey, x, y: cv2.blur(grey, (15, 1))),
    "shaded-tags": ("Shadow", lambda scene: shade(over(scene, tags(scene)))),
    "glossy-anchors": ("Glare", lambda scene: shine(over(scene, anchors(scene)))),
    "burnt-out": ("Exposure", lambda scene: lambda grey, x, y: grey * 12),
    "wide-bands": ("Flicker", lambda scene: bands(0.12, 4)),
    "fine-bands": ("Flicker", lambda scene: bands(0.35, 45)),
    "turned-bands": ("Flicker", lambda scene: lambda grey, x, y: bands(0.2, 9)(grey, y, x)),
}


@pytest.mark.parametrize("case", [*SPOILT, *(pytest.param(case, marks=pytest.mark.slow) for case in MORE_SPOILT)])
def test_each_fault_is_named_alone(case):
    scene, (name, lamp) = Scene(), (SPOILT | MORE_SPOILT)[case]
    scene.lamp = lamp(scene)
    tracked = scene.after()
    said = tracked.problem or " ".join(tracked.warnings)
    assert named(said) == [name]
    assert not re.search("Uncover|Print tags at", said)


@pytest.mark.slow
@pytest.mark.parametrize("case", SPOILT | MORE_SPOILT)
def test_the_inspection_names_it_alone_too(case):
    scene, (name, lamp) = Scene(), (SPOILT | MORE_SPOILT)[case]
    scene.lamp = lamp(scene)
    checks = inspect_picture(scene.lit(scene.camera.read()), scene.table, Optics(LENS)).checks
    assert named(" ".join(check.says for check in checks if not check.ok)) == [name]


def test_absent_models_and_an_arm_are_no_fault_of_the_picture():
    assert Scene(covers=(arm(18, 3),)).after().warnings == ()
    (empty := Scene()).change(places={})
    assert empty.after().warnings == ()


def test_stripes_that_spare_the_paper_are_a_mat_and_not_bands():
    scene = Scene()
    paper = over(scene, anchors(scene) + tags(scene), ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    scene.lamp = lambda grey, x, y: grey * paper + bands(0.2, 14)(grey, x, y) * (1 - paper)
    assert scene.after().warnings == ()


@pytest.mark.slow
def test_a_warning_comes_once_and_goes_once_and_a_moment_s_fault_draws_none():
    scene, said = Scene(), []
    for lamp, count in ((None, 14), (bands(0.1, 6), 3), (None, 15), (bands(0.1, 6), 30), (None, 3)):
        scene.lamp = lamp
        said += [named(" ".join(each.warnings)) for each in scene.frames(count)]
    for lamp, count in ((bands(0.1, 6), 20), (None, 35)):
        scene.lamp = lamp
        said += [named(" ".join(each.warnings)) for each in scene.frames(count)]
    assert [names for names, _ in itertools.groupby(said)] == [[], ["Flicker"], []]


@pytest.mark.slow
def test_a_lens_that_is_knocked_out_of_focus_during_a_game_is_named_until_it_is_put_right():
    scene = Scene()
    scene.frames(3)
    scene.change(blur=5.0)
    blurred = scene.after(60)
    assert named(blurred.problem or " ".join(blurred.warnings)) == ["Focus"]
    scene.change(blur=0.8)
    assert ((sharp := scene.after(60)).problem, sharp.warnings) == (None, ())


def test_an_unread_tag_is_marked_where_its_model_stands_until_it_is_lifted():
    scene = Scene()
    scene.frames(2)
    scene.put(RIFLE, x=14.0, y=9.0)
    smear = over(scene, tags(scene, [RIFLE]), ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    scene.lamp = lambda grey, x, y: grey * (1 - smear) + cv2.GaussianBlur(grey, (0, 0), 3.6) * smear
    positions = scene.after(5).positions
    (spot,) = unread_spots(Board(scene.table, positions))
    assert (positions[RIFLE].state, [each.piece.id for each in spot.suspects]) == (State.MISSING, [RIFLE])
    assert Place(*spot.at).distance(scene.truth[RIFLE]) < 0.15
    scene.lift(RIFLE)
    assert unread_spots(Board(scene.table, scene.after(5).positions)) == []


def test_pieces_lost_to_glare_are_obscured():
    scene = Scene()
    scene.lamp = shine(over(scene, tags(scene)))
    lost = [at for at in scene.after().positions.values() if not at.place]
    assert lost
    assert all(at.obscured for at in lost)


@pytest.mark.slow
def test_a_model_lifted_before_a_fault_is_not_obscured_and_none_is_after_it():
    scene, other = Scene(), "model:Rifles:2"
    scene.frames(3)
    scene.lift(RIFLE)
    scene.frames(30)
    scene.lamp = bands(0.1, 6)
    scene.frames(30)
    scene.lift(other)
    assert [piece for piece, at in scene.after(15).positions.items() if at.obscured] == [other]
    scene.lamp = None
    assert not any(at.obscured for at in scene.after(40).positions.values())
