from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.charuco import calibrate
from calibration.chessboard import find_chessboard
from calibration.errors import CalibrationError
from tests.support.boards import LENS, chessboard, photo_of_board


@pytest.mark.parametrize(
    ("squares", "told"), [((8, 8), None), ((10, 7), None), ((10, 7), (10, 7)), ((10, 7), (7, 10)), ((10, 7), (9, 6))]
)
def test_every_inner_corner_is_found_whether_or_not_the_size_is_told(squares, told):
    view = find_chessboard("a", photo_of_board(1, board=chessboard(*squares)), told)
    assert sorted(view.points.max(axis=0)[:2] + 2) == sorted(squares)
    assert cv2.findHomography(view.points[:, :2], view.pixels, cv2.RANSAC, 0.3)[1].all()


@pytest.mark.parametrize(("told", "cause"), [((14, 12), "no chessboard of 14×12 squares"), ((3, 8), "at least 4")])
def test_a_wrong_size_is_named(told, cause):
    with pytest.raises(CalibrationError, match=cause):
        find_chessboard("a", photo_of_board(1, board=chessboard(8, 8)), told)


@pytest.mark.parametrize("shape", [(1, 1), (2, 4000), (240, 320)])
def test_a_picture_of_no_board_is_refused(shape):
    with pytest.raises(CalibrationError, match="no chessboard shows"):
        find_chessboard("a", np.random.default_rng(0).integers(0, 255, shape, np.uint8))


@pytest.mark.slow
def test_large_photos_of_a_chessboard_give_the_lens():
    lens = replace(LENS, size=(2560, 1920), focal=(2200.0, 2200.0), centre=(1300.0, 940.0))
    found = calibrate([find_chessboard("a", photo_of_board(n, board=chessboard(8, 8), lens=lens)) for n in range(10)])
    assert found.lens.focal == pytest.approx(lens.focal, rel=0.003)
    assert found.lens.centre == pytest.approx(lens.centre, abs=4)
