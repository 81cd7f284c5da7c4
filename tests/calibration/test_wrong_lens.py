"""Anchors seen through a lens that is not as stated."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image

from calibration.camera import Camera
from calibration.cropping import pixels_cut
from calibration.errors import CalibrationError
from calibration.fit import SeenAnchor
from calibration.lens import CALIBRATED, FROM_EXIF, Lens
from calibration.pose import Optics, solve_pose
from rules.table.description import standard_anchors
from vision.frames import Frame
from vision.sources.pictures import lens_of

POINTS = np.array([(x, y) for x in np.linspace(3, 69, 7) for y in np.linspace(3, 45, 5)])
FOUR, EIGHT = (0, 2, 5, 7), range(8)
PLAIN = Lens.ideal((4608, 2592), 3400.0, CALIBRATED)
CURVED = replace(PLAIN, focal=(2700.0, 2750.0), centre=(2270.0, 1190.0), distortion=(-0.4, 0.2, 0, 0, -0.06, 0, 0, 0))


def camera(lens, position):
    return Camera.aimed(lens, np.array(position, float), np.array([36.0, 24, 0]), 1.0)


def solved(true, optics, tags=EIGHT, moved=None):
    rng, seen = np.random.default_rng(2), []
    for anchor in (standard_anchors((72.0, 48.0))[tag] for tag in tags):
        stated = SeenAnchor(anchor.tag, anchor.at, anchor.size, anchor.heading, np.zeros((4, 2)))
        corners = anchor.at + rng.normal(0, 0.02, 2) + stated.spokes + (anchor.tag == moved)
        seen.append(replace(stated, pixels=true.to_pixels(corners) + rng.normal(0, 0.1, (4, 2))))
    return solve_pose(seen, optics, true.lens.size)


def assert_honest(pose, true, cause, height=2.0):
    """The one warning names the cause, and raised tags lie within their stated error, which is for 19 in 20."""
    (warning,) = pose.warnings
    assert cause in warning
    on_table, per_inch = pose.fit.errors(POINTS)
    misses = np.hypot(*(pose.camera.to_table(true.to_pixels(POINTS, height), height) - POINTS).T)
    shares = misses / (on_table + height * per_inch)
    assert (np.mean(shares < 1) > 0.9, shares.max() < 1.25) == (True, True)


@pytest.mark.parametrize("tags", [FOUR, (0, 2, 4, 5)])
def test_a_strongly_curved_lens_gets_the_blame_and_not_one_of_four_anchors(tags):
    true = camera(CURVED, (34, 21, 52))
    pose = solved(true, Optics(height=52), tags)
    assert pose.anchors == tags
    assert_honest(pose, true, "Calibrate the lens")


@pytest.mark.parametrize("lens", [PLAIN, CURVED], ids=["plain", "curved"])
def test_a_misplaced_anchor_among_four_is_still_named(lens):
    with pytest.raises(CalibrationError, match=r"set-up\. Anchor 5 is \d+ mm out of place"):
        solved(camera(lens, (34, 21, 70)), Optics(height=70), FOUR, moved=5)


def test_a_misplaced_anchor_and_a_curved_lens_are_both_named():
    anchor, lens = solved(camera(CURVED, (34, 21, 52)), Optics(height=52), moved=5).warnings
    assert (anchor.startswith("Anchor 5 is 3"), "Calibrate" in lens) == (True, True)


def test_the_anchors_of_a_leaning_camera_show_a_zoom():
    true = camera(replace(PLAIN, focal=(4400.0, 4400.0)), (30, -10, 95))
    assert_honest(solved(true, Optics(PLAIN)), true, "cropped or zoomed")


def test_a_picture_cut_on_one_side_is_known_by_its_shape():
    true = camera(replace(PLAIN, size=(4100, 2592)), (36, 24, 75))
    assert_honest(solved(true, Optics(height=75)), true, "cropped")


@pytest.mark.parametrize("size", [(4608, 2592), (1920, 1088), (3024, 4032), (3280, 2464), (1332, 990), (4000, 1800)])
def test_the_shapes_that_cameras_give_are_not_taken_for_crops(size):
    assert pixels_cut(size) == 0


def test_a_photo_s_own_focal_length_checks_the_stated_lens():
    def optics(focal):
        frame = Frame(np.zeros((1, 1), np.uint8), 0.0, lens=Lens.ideal(PLAIN.size, focal, FROM_EXIF))
        return frame.optics(Optics(PLAIN))

    true = camera(replace(PLAIN, focal=(5100.0, 5100.0)), (36, 24, 105))
    assert_honest(solved(true, optics(5000.0)), true, "1.47 times")
    assert solved(camera(PLAIN, (36, 24, 70)), optics(3600.0)).warnings == ()


def lens_by_exif(tmp_path, size, **fields):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[name]: value for name, value in fields.items()})
    Image.new("L", (8, 8)).save(tmp_path / "photo.jpg", exif=exif)
    return lens_of(tmp_path / "photo.jpg", size)


def test_exif_tells_a_crop_to_a_usual_shape_from_a_smaller_copy(tmp_path):
    taken = {"FocalLengthIn35mmFilm": 26, "ExifImageWidth": 4800, "ExifImageHeight": 3600}
    whole, smaller, cut = (lens_by_exif(tmp_path, size, **taken) for size in [(4800, 3600), (2400, 1800), (4800, 3200)])
    assert (smaller.doubt, 2 * smaller.focal[0], cut.focal) == (FROM_EXIF, whole.focal[0], whole.focal)
    true = camera(replace(whole, size=cut.size), (36, 24, 75))
    assert_honest(solved(true, Optics(cut)), true, "cropped")


def test_a_digital_zoom_in_exif_lengthens_the_lens_or_puts_it_in_doubt(tmp_path):
    by_sensor = {"FocalLength": 5.0, "FocalPlaneXResolution": 6000.0, "FocalPlaneResolutionUnit": 3}
    assert lens_by_exif(tmp_path, (4000, 3000), DigitalZoomRatio=2.0, **by_sensor).focal[0] == pytest.approx(6000)
    assert lens_by_exif(tmp_path, (4000, 3000), DigitalZoomRatio=2.0, FocalLengthIn35mmFilm=26).doubt.focal > 0.3
