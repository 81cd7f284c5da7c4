from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calibration.camera import Camera
from calibration.errors import CalibrationError
from calibration.fit import SeenAnchor
from calibration.lens_file import read_lens
from calibration.pose import Optics, solve_pose
from calibration.presets import PRESETS
from rules.table.description import standard_anchors
from tests.support.scenes import LENS

SIZE = (72.0, 48.0)
PRESET = PRESETS["pi-module-3"]
TRUE = Camera.aimed(
    replace(PRESET, focal=(3420.0, 3420.0), distortion=(0.05, -0.06, *[0.0] * 6)),
    np.array([33.0, 20, 72]),
    np.array([36.0, 24, 0]),
    1.5,
)
POINTS = np.array([(x, y) for x in np.linspace(3, 69, 7) for y in np.linspace(3, 45, 5)])


def seen(lying_at=None, tags=range(8)):
    rng, anchors = np.random.default_rng(1), []
    for anchor in (standard_anchors(SIZE)[tag] for tag in tags):
        stated = SeenAnchor(anchor.tag, anchor.at, anchor.size, anchor.heading, np.zeros((4, 2)))
        corners = np.add((lying_at or {}).get(anchor.tag, anchor.at), rng.normal(0, 0.015, 2)) + stated.spokes
        anchors.append(replace(stated, pixels=TRUE.to_pixels(corners) + rng.normal(0, 0.1, (4, 2))))
    return anchors


def misses(pose, height=2.0):
    return np.hypot(*(pose.camera.to_table(TRUE.to_pixels(POINTS, height), height) - POINTS).T)


@pytest.mark.parametrize(
    "optics", [Optics(TRUE.lens), Optics(PRESET), Optics(height=72.5)], ids=["lens", "preset", "height"]
)
def test_raised_tags_are_placed_within_their_stated_error(optics):
    pose = solve_pose(seen(), optics, PRESET.size)
    on_table, per_inch = pose.fit.errors(POINTS)
    assert pose.warnings == ()
    assert misses(pose).max() < 0.08
    assert (misses(pose) < on_table + 2 * per_inch).all()


def test_four_anchors_suffice():
    assert misses(solve_pose(seen(tags=(0, 2, 5, 7)), Optics(TRUE.lens), PRESET.size)).max() < 0.08


@pytest.mark.parametrize("by", [0.5, 6])
def test_a_misplaced_anchor_is_named_and_left_out(by):
    pose = solve_pose(seen({4: np.add(standard_anchors(SIZE)[4].at, (0, by))}), Optics(TRUE.lens), PRESET.size)
    (warning,) = pose.warnings
    assert warning.startswith("Anchor 4 is ")
    assert float(warning.split()[3]) == pytest.approx(by * 25.4, abs=2)
    assert misses(pose).max() < 0.08


def test_a_swapped_pair_is_named_and_left_out():
    places = standard_anchors(SIZE)
    pose = solve_pose(seen({1: places[6].at, 6: places[1].at}), Optics(PRESET), PRESET.size)
    assert pose.warnings == ("Anchors 1 and 6 are swapped, so neither is used. Exchange them.",)
    assert misses(pose).max() < 0.1


def test_a_swap_among_only_four_is_named_and_refused():
    places = standard_anchors(SIZE)
    with pytest.raises(CalibrationError, match="Anchors 0 and 2 are swapped"):
        solve_pose(seen({0: places[2].at, 2: places[0].at}, (0, 2, 5, 7)), Optics(PRESET), PRESET.size)


def test_a_lens_of_other_proportions_is_refused():
    with pytest.raises(CalibrationError, match="fit neither way round"):
        solve_pose(seen(), Optics(LENS, lens_name="lens.yml"), PRESET.size)


def test_a_height_that_the_lens_contradicts_is_refused():
    with pytest.raises(CalibrationError, match="stated height"):
        solve_pose(seen(), Optics(PRESET, height=50), PRESET.size)


@given(st.floats(0, 72), st.floats(0, 48), st.floats(0, 8))
def test_projection_agrees_with_opencv_and_comes_back(x, y, z):
    rotation = cv2.Rodrigues(TRUE.turn)[0]
    theirs = cv2.projectPoints(
        np.array([[x, y, z]]), TRUE.turn, -rotation @ TRUE.position, TRUE.lens.matrix, np.array(TRUE.lens.distortion)
    )
    pixels = TRUE.to_pixels(np.array([x, y]), z)
    assert pixels == pytest.approx(theirs[0].ravel(), abs=1e-6)
    assert TRUE.to_table(pixels[None], z)[0] == pytest.approx([x, y], abs=1e-6)


@pytest.mark.parametrize("suffix", [".yml", ".xml", ".json"])
def test_a_lens_file_written_by_opencv_is_read(tmp_path, suffix):
    file = cv2.FileStorage(str(path := tmp_path / f"lens{suffix}"), cv2.FILE_STORAGE_WRITE)
    file.write("image_width", 2304)
    file.write("image_height", 1728)
    file.write("camera_matrix", LENS.matrix)
    file.write("distortion_coefficients", np.array([LENS.distortion[:5]]))
    file.release()
    assert read_lens(path) == LENS


@pytest.mark.parametrize("text", ["", "not a lens", "%YAML:1.0\nimage_width: 5\n", "%YAML:1.0\na: " + "[" * 9000])
def test_a_bad_lens_file_is_named(tmp_path, text):
    (path := tmp_path / "lens.yml").write_text(text)
    with pytest.raises(CalibrationError, match=r"lens\.yml: .* A lens file is"):
        read_lens(path)
