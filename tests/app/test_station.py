import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from calibration.lens import CALIBRATED, Lens
from pi_app.storage.folder import DataFolder
from pi_app.storage.owner import owner_of
from pi_app.storage.preferences import Preferences
from pi_app.tables.armies import armies_for
from rules.table.errors import TablesightError
from tests.support.players import asks, over_http, play, settle
from tests.support.scenes import Scene, overhead_camera
from tests.support.server import Server, run, wait_until

ELSEWHERE = {"X-Forwarded-For": "another device"}
FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def station(table, tmp_path):
    with Server("serve", "--table", table, "--camera", "usb:63", "--data", tmp_path / "data") as server:
        yield server


def test_set_up_needs_the_pin_from_another_device_and_wrong_guesses_are_slowed(station, tmp_path):
    pin = run("pin", "--data", tmp_path / "data").stdout.strip()
    assert [station.open("/api/wizard", None, who).status for who in ({}, ELSEWHERE)] == [200, 401]
    proof = station.open("/api/owner", {"pin": pin}).headers["Set-Cookie"].partition(";")[0]
    assert [station.open("/api/wizard", None, ELSEWHERE | {"Cookie": c}).status for c in (proof, proof[:-3])] == [
        200,
        401,
    ]
    assert [station.open("/api/owner", {"pin": guess}).status for guess in ("1", "ü", "3", pin)] == [403, 403, 403, 429]


def test_a_phone_s_photo_is_measured_by_its_own_focal_length(station):
    """The photo is taken from another height than the table file states."""
    scene = Scene(camera=overhead_camera(Lens.ideal((2800, 2100), 26 / 43.27 * 3500, CALIBRATED), (18.0, 6.0, 31.0)))
    exif, photo = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 26
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(scene.camera.read().grey).save(photo, "JPEG", quality=92, exif=exif)
    station.ask("/api/photo", photo.getvalue())
    pieces = wait_until(lambda: (report := station.ask("/api/table"))["settled"] and report)["pieces"]
    found = {piece["id"]: (piece["x"], piece["y"]) for piece in pieces if piece["id"] in scene.truth}
    assert found == {piece: pytest.approx((at.x, at.y), abs=0.06) for piece, at in scene.truth.items()}
    station.ask("/api/photo/put-away", {})
    wait_until(lambda: station.screen["live"]["camera"]["kind"] == "lost")


def test_an_upload_has_the_same_limits(station):
    Image.new("1", (9000, 8000)).save(huge := io.BytesIO(), "PNG")
    for upload, cause in ((huge.getvalue(), "70 megapixels"), (b"no picture", "The photo: this is not a picture")):
        assert cause in json.load(station.open("/api/photo", upload))["error"]


def test_the_wizard_does_not_overwrite_an_edit_made_by_hand(station, table):
    draft = station.ask("/api/wizard")
    table.write_text(edit := table.read_text().replace("Rifles", "Pikes"))
    assert (station.open("/api/wizard", draft).status, table.read_text()) == (409, edit)


@pytest.mark.slow
def test_a_lost_tag_and_new_terrain_are_taken_on_in_the_middle_of_a_game(tmp_path):
    with Server("demo", "--game", "simple", "--data", tmp_path) as demo:
        play(demo, over_http(demo), asks("choose-shooter"))
        before = demo.game
        assert "used twice" in json.load(demo.open("/api/retag", {"piece": "model:Red Tank:1", "tag": 20}))["error"]
        demo.ask("/api/retag", {"piece": "model:Red Tank:1", "tag": 69})
        wait_until(lambda: any(p["tag"] == 69 and p["state"] == "seen" for p in demo.ask("/api/table")["pieces"]))
        draft = demo.ask("/api/wizard")
        draft["form"]["terrain"].append({"kind": "marsh", "outline": [["1in", "1in"], ["5in", "1in"], ["3in", "4in"]]})
        demo.ask("/api/wizard", draft)
        settle(demo)
        assert (demo.game["id"], demo.game["question"]["prompt"]) == (before["id"], before["question"]["prompt"])
        layout = demo.screen["layout"]
        assert (layout["terrain"][-1]["kind"], 69 in [piece["tag"] for piece in layout["pieces"]]) == ("marsh", True)


def test_version_1_settings_armies_and_tables_open(tmp_path):
    data = DataFolder(shutil.copytree(FIXTURES / "data-1", tmp_path / "data"))
    preferences = Preferences(data.path)
    assert (preferences.chosen.camera, preferences.chosen.mains, owner_of(data.path).pin) == ("usb:63", 60, "123456")
    preferences.change(focus=0.5)
    assert "# The hall's supply" in (data.path / "station.toml").read_text()
    assert [army["units"][0]["speed"] for army in armies_for("simple", data.armies) if "saved" in army] == ["swift"]
    with Server("serve", "--data", data.path) as server:
        assert [unit["name"] for unit in server.screen["layout"]["units"]] == ["Riders"]


def test_a_bad_settings_or_army_file_is_named(tmp_path):
    (data := DataFolder(tmp_path)).armies.put("../Bad", "[[units]]\nnmae = 1")
    assert 'Did you mean "name"' in list(armies_for("free", data.armies))[-1]["trouble"]
    (tmp_path / "station.toml").write_text("mains = 55")
    with pytest.raises(TablesightError, match=r"station\.toml: mains"):
        Preferences(tmp_path)


@pytest.mark.slow
def test_the_doctor_passes_a_good_station_and_gives_a_remedy_for_a_bad_one(table, photo, tmp_path):
    good = run("doctor", "--table", table, "--camera", photo, "--data", tmp_path)
    checked = {line.split()[1] for line in good.stdout.splitlines()}
    assert (good.returncode, good.stderr) == (0, ""), good.stdout
    assert checked >= {"Versions", "Camera", "Pins", "Disk", "Service", "Anchors", "Focus", "Light", "Speed"}
    bad = run("doctor", "--camera", "usb:63", "--data", tmp_path / "empty")
    assert (bad.returncode, "Plug it in" in bad.stdout, "Set-up page" in bad.stdout) == (1, True, True)


def test_a_dry_run_of_the_installer_prints_its_commands():
    done = subprocess.run([FIXTURES.parent.parent / "setup.sh", "pi", "--dry-run"], capture_output=True, text=True)
    assert (done.returncode, "--system-site-packages" in done.stdout, "systemctl restart" in done.stdout) == (
        0,
        True,
        True,
    )
