import shutil

import cv2
import numpy as np
import pytest

from calibration.lens_file import read_lens
from pi_app.tables.source import TableSource
from tests.support.boards import LENS, chessboard, photo_of_board
from tests.support.server import Server, run, wait_until
from tests.support.shared import SHARED, needs_shared
from tests.support.stations import station_in


def folder_of(photos, tmp_path):
    for n, photo in enumerate(photos):
        cv2.imwrite(str(tmp_path / f"{n:02}.png"), photo)
    return tmp_path


@needs_shared
def test_real_photos(tmp_path):
    board = "--squares 9x6 --square 66mm --marker 49mm --dictionary DICT_5X5_1000 --legacy"
    done = run("calibrate", SHARED / "photos/board", "-o", tmp_path / "lens.yml", *board.split())
    assert read_lens(tmp_path / "lens.yml").focal == pytest.approx((1150, 1150), rel=0.04)
    assert float(done.stdout.partition("error of ")[2].split()[0]) < 0.5


def test_bad_photos_are_dropped_by_name(tmp_path):
    photos = [photo_of_board(n) for n in range(14)]
    y, x = np.indices(photos[0].shape, np.float32)
    photos[3] = cv2.remap(photos[3], x + 3 * np.sin(y / 40), y, cv2.INTER_LINEAR)
    photos[5] = np.zeros_like(photos[5])
    done = run("calibrate", folder_of(photos, tmp_path), "-o", tmp_path / "lens.yml")
    assert ("03.png: it fits badly" in done.stderr, "05.png: too little" in done.stderr) == (True, True)
    assert read_lens(tmp_path / "lens.yml").focal == pytest.approx(LENS.focal, rel=0.005)


@pytest.mark.parametrize(("count", "tilt", "cause"), [(3, 1.0, "at least 6"), (10, 0.0, "tilted")])
def test_a_fit_that_cannot_be_trusted_is_refused(tmp_path, count, tilt, cause):
    done = run(
        "calibrate", folder_of([photo_of_board(n, tilt) for n in range(count)], tmp_path), "-o", tmp_path / "lens.yml"
    )
    assert (done.returncode, cause in done.stderr, (tmp_path / "lens.yml").exists()) == (1, True, False)


@pytest.mark.slow
def test_calibrating_on_the_page_names_the_lens_in_the_table_file(table, photo, tmp_path):
    (data := tmp_path / "data").mkdir()
    shutil.copy(table, data / "table.toml")
    with Server("serve", "--camera", photo, "--data", data) as server:
        assert server.open("/api/calibration/take", {}).status == 400
        for n in range(9):
            before = server.open("/api/picture?whole").read()
            server.ask("/api/photo", cv2.imencode(".png", photo_of_board(n))[1].tobytes())
            wait_until(lambda: server.open("/api/picture?whole").read() != before)  # noqa: B023
            assert server.ask("/api/calibration/take", {})["taken"] == n + 1
        assert "From 9 photos" in server.ask("/api/calibration/finish", {})["says"]
        wait_until(lambda: not server.screen["live"]["uploaded"])
    source = TableSource.read(data / "table.toml")
    assert source.optics(source.table()).lens.focal == pytest.approx(LENS.focal, rel=0.01)


def test_a_photo_of_the_board_is_added_once_and_never_takes_the_camera_s_place(tmp_path):
    photo = cv2.imencode(".png", photo_of_board(0))[1].tobytes()
    with station_in(tmp_path) as station:
        assert [station.status("/api/calibration/photo?taken=0", photo) for _ in range(2)] == [200, 409]
        assert (station.ask("/api/calibration")["taken"], station.screen["live"]["uploaded"]) == (1, False)


@pytest.mark.slow
@pytest.mark.parametrize("options", ["", "--squares 10x7", "--chessboard", "--chessboard --squares 10x7 --square 15mm"])
def test_the_command_takes_a_plain_chessboard(tmp_path, options):
    photos = folder_of([photo_of_board(n, board=chessboard(10, 7)) for n in range(10)], tmp_path)
    run("calibrate", photos, "-o", tmp_path / "lens.yml", *options.split())
    assert read_lens(tmp_path / "lens.yml").focal == pytest.approx(LENS.focal, rel=0.005)


def test_the_page_takes_a_plain_chessboard_of_a_size_that_is_told_or_not(tmp_path):
    photo = cv2.imencode(".png", photo_of_board(1, board=chessboard(8, 8)))[1].tobytes()
    with station_in(tmp_path) as station:
        replies = [
            station.status(f"/api/calibration/photo?squares={each}", photo) for each in ("", "8x8", "big", "3x3")
        ]
        assert (replies, station.ask("/api/calibration")["taken"]) == ([200, 200, 400, 400], 2)
