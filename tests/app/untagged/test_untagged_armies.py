"""Armies with no tags, outside a game: importing, saving, printing, checking the camera and measuring a photo."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.lens_file import lens_text
from pi_app.importers.army_importer import ArmyImporter, ImportRequest
from pi_app.storage.folder import DataFolder
from pi_app.tables.armies import armies_for, read_army
from pi_app.tables.carrying_over import carried_over
from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from pi_app.tables.tagging import with_tagging, without_tags
from rules.table.errors import TablesightError
from tests.app.test_importing import CLEAN
from tests.app.test_printing import tags_in
from tests.support.learnt_scene import OPTICS, SPOTS, empty_scene
from tests.support.server import run
from vision.diagnosis.faults import smallest_tag_in_use
from vision.printing.packs import table_pack

TAGGED = TableSource.example("simple")
UNTAGGED = without_tags(TAGGED)


def imported(folder, tagging, text=CLEAN):
    importer = ArmyImporter(folder / "sizes.json", TAGGED.table)
    sizes = {model["name"]: model for model in importer.read("a.csv", text.encode(), "free").models}
    return importer.import_army("a.csv", text.encode(), ImportRequest(game="free", sizes=sizes, tagging=tagging)).units


@pytest.mark.parametrize(
    ("tagging", "expected"),
    [
        ("each", [([*range(20, 30)], None), ([30], None)]),
        ("leader", [([20], 10), ([21], None)]),
        ("none", [(None, 10), (None, 1)]),
    ],
)
def test_a_list_is_imported_with_the_tags_that_were_chosen(tmp_path, tagging, expected):
    assert [(unit.get("tags"), unit.get("count")) for unit in imported(tmp_path, tagging)] == expected


def test_a_list_too_large_for_the_dictionary_fits_without_tags(tmp_path):
    horde = CLEAN.replace("Spears,10", "Spears,300")
    with pytest.raises(TablesightError, match="not enough tags"):
        imported(tmp_path, "each", horde)
    assert imported(tmp_path, "leader", horde)[0]["count"] == 300


@pytest.mark.slow
def test_the_command_saves_an_untagged_army_that_new_game_offers(tmp_path):
    (roster := tmp_path / "a.csv").write_text("Unit,Models\nSpears,10\n")
    order = ["import", roster, "--game", "free", "--data", tmp_path, "--no-tags"]
    assert "--save" in run(*order).stderr
    assert "--base and --height" in run(*order, "--save", "Levy").stderr
    assert run(*order, "--save", "Levy", "--base", "25", "--height", "30mm").returncode == 0
    (unit,) = read_army(tmp_path / "armies/Levy.toml").table().bare_units
    assert len(unit.models) == 10
    (offered,) = [army for army in armies_for("simple", DataFolder(tmp_path).armies) if army.get("saved")]
    assert offered["units"][0]["count"] == 10
    assert "already a saved army" in run(*order[:-1], "--save", "Levy").stderr


def test_only_a_leader_gets_a_mount_and_only_its_side_gets_spares():
    form = form_of(UNTAGGED)
    form["units"][0] = with_tagging(form["units"][0], "leader", iter([20]))
    pdf = table_pack(edited(UNTAGGED, form).table(), ("models", "spares"))
    assert (len(pypdfium2.PdfDocument(pdf)), sorted(dict(tags_in(pdf)))) == (1, [20, 66, 67, 68, 69])


def test_untagged_armies_print_no_mounts_and_no_guide_to_fitting_them():
    with pytest.raises(TablesightError, match="nothing of that kind"):
        table_pack(UNTAGGED.table(), ("models", "spares", "guide"))


def test_taking_tags_off_in_set_up_reaches_only_a_game_that_has_not_begun():
    assert carried_over(TAGGED, UNTAGGED, TAGGED, "unplayed").source.table().bare_units
    under_way = carried_over(TAGGED, UNTAGGED, TAGGED, "under way")
    assert (under_way.source, under_way.left_out) == (TAGGED, ("units",))


def test_a_renamed_untagged_unit_keeps_its_ids():
    form = form_of(UNTAGGED)
    form["units"][0]["name"] = "Veterans"
    assert edited(UNTAGGED, form).table().pieces.keys() == TAGGED.table().pieces.keys()


def test_the_camera_is_not_held_to_tags_that_nobody_wears():
    table = replace(UNTAGGED.table(), objectives=(), pointers=())
    assert smallest_tag_in_use(table) == table.anchors[0].size


@pytest.mark.slow
def test_a_single_photo_says_why_it_finds_no_untagged_model(tmp_path, table, photo):
    (path := tmp_path / "t.toml").write_text(without_tags(TableSource.read(table)).text)
    done = run("measure", path, photo, "--map", tmp_path / "map.png")
    assert done.returncode == 0
    assert "one photo cannot show the untagged models of Rifles and Scouts" in done.stderr
    assert "Untagged models not found: 3 of Rifles and 4 of Scouts" in done.stdout
    pieces = json.loads(run("measure", path, photo, "--json").stdout)["pieces"]
    models = [piece for piece in pieces if piece["id"].startswith("model:")]
    assert {(model["tag"], model["state"]) for model in models} == {(None, "missing")}
    assert models[0]["unit"] == "Rifles"


@pytest.mark.slow
def test_a_recording_that_begins_with_the_empty_table_is_measured(tmp_path):
    scene, frames = empty_scene(), tmp_path / "frames"
    frames.mkdir()
    for number in range(20):
        if number == 8:
            scene.put({model.id: (*at, 90) for model, at in zip(scene.table.units[0].models, SPOTS, strict=True)})
        cv2.imwrite(str(frames / f"{number:02}.png"), scene.picture().in_colour(np.s_[:, :]))
    (tmp_path / "lens.yml").write_text(lens_text(OPTICS.lens, 0.2))
    (path := tmp_path / "t.toml").write_text(
        'table = { size = ["16in", "12in"] }\ncamera = { lens = "lens.yml" }\n'
        'units = [{ name = "Rifles", side = "red", count = 3, base = "25mm", height = "30mm" }]'
    )
    done = run("measure", path, frames)
    assert ("3 models: 3 seen" in done.stdout, "tag" in done.stdout.lower(), done.stderr) == (True, False, "")
    pieces = json.loads(run("measure", path, frames, "--json").stdout.splitlines()[-1])["pieces"]
    assert [(piece["unit"], piece["tag"], piece["state"]) for piece in pieces] == [("Rifles", None, "seen")] * 3
    assert np.allclose(sorted((piece["x"], piece["y"]) for piece in pieces), SPOTS, atol=0.1)
