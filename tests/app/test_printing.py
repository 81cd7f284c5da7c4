import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.charuco import Charuco, find_board
from pi_app.tables.source import TableSource
from rules.table.blocks import blocks
from tests.support.server import Server, run
from tests.support.shared import SHARED, needs_shared

PER_MM = 12


def pages(pdf):
    return [
        np.array(page.render(scale=PER_MM * 25.4 / 72).to_pil().convert("L")) for page in pypdfium2.PdfDocument(pdf)
    ]


def tags_in(pdf):
    """Each tag's number and side in millimetres, by OpenCV's own detector."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250), settings)
    found = [detector.detectMarkers(page)[:2] for page in pages(pdf)]
    return [
        (int(tag), cv2.arcLength(quad, True) / 4 / PER_MM)
        for quads, tags in found
        if len(quads)
        for quad, tag in zip(quads, tags.ravel(), strict=True)
    ]


def assert_reads_back(path, tmp_path, paper):
    parts = "anchors, objectives, pointers, models, spares, terrain"
    assert run("print", path, "-o", tmp_path / "tags.pdf", "--paper", paper, "--only", parts).returncode == 0
    table, found = TableSource.read(path).table(), tags_in(tmp_path / "tags.pdf")
    sizes = {a.tag: a.size for a in table.anchors} | {tag: piece.mount.size for tag, piece in table.tagged.items()}
    assert len(dict(found)) == len(found) > len(sizes)
    assert {tag: dict(found).get(tag) for tag in sizes} == pytest.approx(
        {k: 25.4 * v for k, v in sizes.items()}, rel=0.01
    )


@needs_shared
def test_every_tag_of_the_big_game_reads_back_at_its_size(tmp_path):
    assert_reads_back(SHARED / "tables/big-game/table.toml", tmp_path, "A4")


def test_so_does_every_mount_on_letter_paper_whatever_its_label(tmp_path):
    text = TableSource.example("free").text.replace('"topper"', '"tab"', 1).replace('"topper"', '"tray"', 1)
    (path := tmp_path / "table.toml").write_text(text.replace("Red Rifles", "Стрелки) Tj <b> 武士"))
    assert_reads_back(path, tmp_path, "Letter")
    assert pypdfium2.PdfDocument(tmp_path / "tags.pdf")[0].get_size() == (612, 792)


def test_the_printed_board_is_the_one_that_calibrate_expects(table, tmp_path):
    run("print", table, "-o", tmp_path / "board.pdf", "--only", "board")
    view = find_board("board", pages(tmp_path / "board.pdf")[0], Charuco())
    assert (len(view.points), np.hypot(*(view.pixels[1] - view.pixels[0])) / PER_MM) == (40, pytest.approx(27, abs=0.1))


def test_an_owner_s_block_from_the_page_never_runs_into_the_next(table, photo, tmp_path):
    assert [(block[0], block[-1]) for block in blocks("DICT_4X4_250")] == [(20, 69), (70, 119), (120, 169), (170, 219)]
    with Server("serve", "--table", table, "--camera", photo, "--data", tmp_path / "data") as server:
        pdf = server.open("/api/print/block.pdf?first=115&count=20&owner=Sam&size_mm=8").read()
        assert sorted(tags_in(pdf)) == [(tag, pytest.approx(8, rel=0.015)) for tag in range(115, 120)]
        assert server.open("/api/print/block.pdf?first=3&count=2").status == 400
