from dataclasses import replace

import numpy as np
import pytest

from calibration.pose import Optics
from rules.table.bases import Mount
from rules.table.dictionaries import TAGS_IN
from rules.table.lengths import MM
from rules.table.positions import Place, State
from tests.support.scenes import LENS, Scene, arm, skirmish
from vision.frames import Frame
from vision.tags.codebook import opencv_dictionary

RIFLE = "model:Rifles:1"


@pytest.mark.parametrize("optics", [Optics(LENS), Optics(height=36.2)], ids=["lens", "height"])
def test_every_base_is_placed_on_its_own_level_within_its_error(optics):
    scene = Scene(optics=optics)
    scene.assert_right(tracked := scene.after())
    for piece, position in tracked.positions.items():
        assert position.place.z == scene.truth[piece].z
        assert position.place.turn(scene.truth[piece]) < 2
        assert position.place.distance(scene.truth[piece]) < position.place.error < 0.15


def test_a_tab_behind_the_base_gives_the_base_s_centre():
    scene = Scene(skirmish(mount=Mount(12 * MM, 0.6 * MM, (-0.9, 0.1))))
    scene.assert_right(scene.after())


@pytest.mark.parametrize("dictionary", ["DICT_5X5_100", "DICT_APRILTAG_36h11"])
def test_other_dictionaries(dictionary):
    layout = skirmish(mount=Mount(15 * MM, 1.5))
    layout.settings["dictionary"] = dictionary
    scene = Scene(layout)
    scene.assert_right(scene.after())


def test_the_size_of_each_dictionary_is_opencv_s():
    assert {name: len(opencv_dictionary(name).bytesList) for name in TAGS_IN} == TAGS_IN


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_picture_may_be_turned_any_way(quarters):
    scene = Scene()
    scene.assert_right(scene.tracker.track(Frame(np.rot90(scene.camera.read().grey, quarters).copy(), 0.0)))


def test_tags_that_the_table_does_not_list_are_never_taken_for_absent_ones():
    scene = Scene()
    piece = scene.table.pieces[RIFLE]
    strays = [
        (replace(piece, tag=40 + n), Place(4 + 2 * (n % 15), 3.5 + 1.6 * (n // 15), 0, 37 * n)) for n in range(90)
    ]
    scene.change(places={}, strays=tuple(strays))
    assert {position.state for position in scene.after().positions.values()} == {State.MISSING}


def test_a_tag_that_appears_twice_is_reported_and_not_guessed_at():
    scene = Scene()
    scene.change(strays=((scene.table.pieces[RIFLE], Place(14, 18)),))
    tracked = scene.after()
    assert tracked.warnings == (
        'Tag 20 (Rifles #1) appears twice, at (5", 6") and (14", 18"). Leave only one on the table.',
    )
    assert tracked.positions[RIFLE].state == State.MISSING


def test_a_misplaced_anchor_is_named_and_moves_nothing():
    scene = Scene()
    first, *others = scene.table.anchors
    scene.change(anchors=(replace(first, at=(first.at[0] + 1, first.at[1])), *others))
    scene.assert_right(tracked := scene.after())
    assert tracked.warnings[0].startswith("Anchor 0 is 25 mm out of place")


def test_a_mirrored_picture_is_named():
    scene = Scene()
    assert "mirrored" in scene.tracker.track(Frame(scene.camera.read().grey[:, ::-1].copy(), 0.0)).problem


def test_too_few_anchors_are_counted():
    scene = Scene()
    scene.change(anchors=scene.table.anchors[:4], covers=(arm(18, 2),))
    tracked = scene.after()
    assert tracked.problem.startswith("Too few anchors are in view: 3 anchors (0, 2 and 3)")
    assert not tracked.settled
