import re

import cv2
import numpy as np
import pypdfium2
import pytest
import tomlkit

from calibration.charuco import Charuco, find_board
from pi_app.tables.source import TableSource
from rules.table.blocks import blocks
from rules.table.dictionaries import TAGS_IN, keeps_tags, larger_dictionary
from rules.table.errors import TablesightError
from rules.table.lengths import MM
from tests.support.server import Server, run
from tests.support.shared import SHARED, needs_shared
from vision.printing import cutouts
from vision.printing.packs import table_pack
from vision.printing.sheets import Pen
from vision.tags.codebook import opencv_dictionary, tag_bits

PER_MM = 12


def pages(pdf):
    return [
        np.array(page.render(scale=PER_MM * 25.4 / 72).to_pil().convert("L")) for page in pypdfium2.PdfDocument(pdf)
    ]


def tags_in(pdf, dictionary="DICT_4X4_250"):
    """Each tag's number and side in millimetres, by OpenCV's own detector."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(opencv_dictionary(dictionary), settings)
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


@pytest.mark.slow
def test_the_command_refuses_an_unknown_side_and_names_those_that_there_are(table, tmp_path):
    refused = run("print", table, "-o", tmp_path / "tags.pdf", "--only", "models", "--side", "mauve")
    assert (refused.returncode, "red" in refused.stderr, (tmp_path / "tags.pdf").exists()) == (1, True, False)


def table_of(*units, dictionary="DICT_4X4_250"):
    """A table of these units, each given as the keys in which it differs from one soldier."""
    usual = {"side": "red", "base": "25mm", "height": "30mm", "mount": "topper"}
    entries = [{"name": f"Unit {n}", "tags": [20 + n], **usual, **unit} for n, unit in enumerate(units)]
    text = tomlkit.dumps({"table": {"size": "4x4ft", "dictionary": dictionary}, "units": entries})
    return TableSource(text, "table").table()


def cut_out(**unit):
    """A model, the picture of its red mount inside the lines to cut along, and its tag's centre there, in mm."""
    model, pen = table_of(unit).tagged[20], Pen("a4", "DICT_4X4_250")
    cutout = cutouts.mount(model, 20, "DICT_4X4_250", "#ff8a80")
    pen.page("")
    cutout.draw(pen)
    page = np.array(pypdfium2.PdfDocument(pen.finished())[0].render(scale=PER_MM * 25.4 / 72).to_pil())
    left, bottom = 11, 297 - 22.5  # the pen's origin on A4
    top, right = bottom - cutout.height, left + cutout.width
    picture = page[round(top * PER_MM) : round(bottom * PER_MM), round(left * PER_MM) : round(right * PER_MM)]
    (quad,), tags, _ = cv2.aruco.ArucoDetector(opencv_dictionary("DICT_4X4_250")).detectMarkers(picture)
    assert tags.ravel().tolist() == [20]
    return model, picture, (quad.reshape(4, 2).mean(axis=0) + 0.5) / PER_MM


TANK = {"base": "75x115mm rect", "height": "48mm"}


@pytest.mark.parametrize("size", [12, 14, 16, 20])
def test_a_tab_of_any_size_has_a_foot_and_a_line_that_put_its_tag_where_the_table_file_says(size):
    model, picture, (_, y) = cut_out(mount="tab", tag_size=f"{size}mm")
    beside_the_label = picture[PER_MM : int(y * PER_MM), PER_MM // 2]
    line = 1 + beside_the_label.max(axis=1).argmin() / PER_MM
    assert y - line == pytest.approx(-model.mount.offset[0] / MM - 12.5, abs=0.25)
    assert y - line > size / 2 + size / 6 - 0.25
    assert line > 20


@pytest.mark.parametrize("size", [12, 18])
def test_a_tray_s_card_laid_flush_has_its_tag_13_mm_in(size):
    _, picture, (x, y) = cut_out(mount="tray", base="100x60mm rect", tag_size=f"{size}mm")
    assert (x, len(picture) / PER_MM - y) == pytest.approx((13, 13), abs=0.2)


@pytest.mark.parametrize("mount", ["hull", {"size": "12mm", "height": "48mm", "offset": ["-30mm", "0mm"]}])
def test_a_tag_on_a_hull_is_a_small_card_and_a_topper_that_was_asked_for_is_still_a_strip(mount):
    assert len(cut_out(mount=mount, **TANK)[1]) / PER_MM < 25
    assert len(cut_out(mount="topper", **TANK)[1]) / PER_MM > 160


@pytest.mark.parametrize("unit", [{}, {"tag_size": "8mm"}, {"mount": "hull", "tag_size": "16mm", **TANK}])
def test_a_cut_that_strays_by_a_millimetre_leaves_a_whole_white_margin_with_no_colour_in_it(unit):
    model, picture, centre = cut_out(**unit)
    size = model.mount.size / MM
    rows, columns = (np.indices(picture.shape[:2]) + 0.5) / PER_MM
    out = np.maximum(abs(columns - centre[0]), abs(rows - centre[1])) - size / 2
    assert picture[(out > 0.3) & (out < size / 6 + 1)].min() > 250
    assert min(centre) > size / 2 + size / 6 + 1
    assert (picture == (255, 138, 128)).all(axis=2).sum() > 40 * PER_MM**2


def test_each_army_has_its_own_pages_and_each_unit_its_own_colour():
    table = table_of(*({"side": side} for side in ["red", "blue"] * 3))
    pdf = table_pack(table, ["models"])
    texts = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]
    assert [sorted(set(re.findall(r"Unit (\d)", text))) for text in texts] == [["0", "2", "4"], ["1", "3", "5"]]
    counts = [page.render().to_pil().getcolors(10**6) for page in pypdfium2.PdfDocument(pdf)]
    colours = [{colour for count, colour in page if count > 900 and len(set(colour)) > 1} for page in counts]
    assert (len(colours[0]), len(colours[1]), colours[0] & colours[1]) == (3, 3, set())
    assert sorted(tag for tag, _ in tags_in(table_pack(table, ["models"], side="Blue"))) == [21, 23, 25]
    with pytest.raises(TablesightError, match="green"):
        table_pack(table, ["models"], side="green")


@pytest.mark.slow
def test_two_armies_of_120_read_back_in_every_colour_from_the_larger_dictionary():
    tags = [tag for block in blocks("DICT_4X4_1000") for tag in block][:240]
    mounts = ["topper", "tab", "hull"]
    units = [{"side": f"side {n // 12}", "tags": tags[10 * n : 10 * n + 10], "mount": mounts[n % 3]} for n in range(24)]
    found = tags_in(table_pack(table_of(*units, dictionary="DICT_4X4_1000"), ["models"]), "DICT_4X4_1000")
    assert sorted(found) == [(tag, pytest.approx(12, rel=0.01)) for tag in tags]


@pytest.mark.parametrize("name", [name for name in TAGS_IN if larger_dictionary(name)])
def test_what_is_said_of_printed_tags_staying_valid_is_true_of_opencv_s_dictionaries(name):
    old, new = tag_bits(name), tag_bits(larger := larger_dictionary(name))
    assert len(new) > len(old)
    assert keeps_tags(name, larger) == np.array_equal(old, new[: len(old)])
