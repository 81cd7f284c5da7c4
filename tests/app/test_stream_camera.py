"""The commands, the wizard's route and backups, with a phone's stream as the camera."""

import json
import signal
import subprocess
import zipfile
from contextlib import closing

import pytest

from pi_app.storage.preferences import without_stream_password
from tests.support.server import COMMAND, Client, Server, run, wait_until
from tests.support.streams import PASSWORD, SECRET, MjpegCamera

pytest.importorskip("av", reason="PyAV is not installed: run ./setup.sh test")


@pytest.fixture
def phone(grey):
    with closing(MjpegCamera(grey, pause=0.1)) as phone:
        phone.shown = f"http://127.0.0.1:{phone.port}/…"
        yield phone


def camera_of(station):
    return station.screen["live"]["camera"]


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ('camera = "rtsp://me:hush@cam/live"  # hall', 'camera = "rtsp://cam/…"'),
        ("'Camera'='http://cam:81/video?pwd=hush'", "'Camera'=\"http://cam:81/…\""),
        ('# camera = "rtsp://me:\\"hush@cam"', '# camera = "rtsp://cam/…"'),
        ("camera = rtsp://me:hush@cam", 'camera = "rtsp://cam/…"'),
        ('camera = "me:hush@cam"', 'camera = "a mistyped address"'),
        ('camera = "usb:1"  # hall', 'camera = "usb:1"  # hall'),
    ],
)
def test_a_backup_cuts_the_address_however_it_was_written(line, kept):
    assert without_stream_password(f"mains = 60\n{line}\n".encode()).decode() == f"mains = 60\n{kept}\n"


@pytest.mark.slow
def test_the_owner_sets_a_stream_whose_password_goes_nowhere_else(phone, table, tmp_path):
    (data := tmp_path / "data").mkdir()
    (data / "station.toml").write_text('camera = "usb:63"\n')
    choice, log = {"camera": phone.address, "mains": 50}, tmp_path / "log"
    with (
        log.open("w") as errors,
        Server("serve", "--table", table, "--data", data, stderr=errors) as station,
    ):
        visitor = Client(station.url, {"X-Forwarded-For": "another device"})
        assert visitor.status("/api/wizard/camera", choice) in (401, 403)
        for refused in (str(table), f"file://{table}", "simulated", f"ftp://me:{SECRET}@127.0.0.1", phone.shown):
            with station.open("/api/wizard/camera", {"camera": refused, "mains": 50}) as reply:
                assert (reply.status, SECRET in reply.read().decode()) == (400, False)
        assert station.ask("/api/wizard")["camera"] == "usb:63"

        station.ask("/api/wizard/camera", choice | {"camera": phone.address.replace(PASSWORD, "hush-wrong")})
        wait_until(lambda: f"{phone.shown} refuses the name or password" in camera_of(visitor)["detail"])
        assert station.ask("/api/wizard/camera", choice)["camera"] == phone.shown
        # The page sends back what it was shown, when only the mains or the focus is to change.
        station.ask("/api/wizard/camera", {"camera": phone.shown, "mains": 60})
        wait_until(lambda: camera_of(visitor)["kind"] == "still")
        phone.stall()
        wait_until(lambda: camera_of(visitor)["kind"] == "lost")
        for path in ("screen", "wizard", "wizard/inspection", "station", "table", "tv", "setup"):
            with station.open(f"/api/{path}") as reply:
                assert SECRET not in reply.read().decode()
    assert station.process.returncode == 0
    assert SECRET not in log.read_text()
    assert (data / "station.toml").stat().st_mode & 0o077 == 0

    phone.stall(False)
    run("backup", backup := tmp_path / "backup.zip", "--data", data, check=True)
    with zipfile.ZipFile(backup) as archive:
        assert not [name for name in archive.namelist() if SECRET.encode() in archive.read(name)]
    for folder, kind, says in (data, "still", ""), (tmp_path / "another", "lost", "Type all of it in Set-up"):
        run("restore", backup, "--data", folder, check=True)
        with Server("serve", "--table", table, "--data", folder) as station:
            wait_until(lambda kind=kind: camera_of(station)["kind"] == kind)
            assert says in camera_of(station)["detail"]


@pytest.mark.slow
def test_each_command_takes_a_stream_or_says_why_not_without_its_password(phone, table, tmp_path):
    def says(*arguments):
        done = run(*arguments)
        assert SECRET not in done.stdout + done.stderr
        return done.stdout + done.stderr

    own = ("--table", table, "--data", tmp_path)
    assert "Rifles" in says("measure", table, phone.address)
    assert f"{phone.shown} gives 2304×1728 pixels" in says("doctor", "--camera", phone.address, *own)
    assert "Set-up" in says("calibrate", phone.address, "-o", tmp_path / "lens.yml")
    assert "begins with http://" in says("serve", "--camera", phone.address.removeprefix("http://"), *own)
    with Server("serve", "--camera", phone.address, *own) as station:
        wait_until(lambda: camera_of(station)["kind"] == "still")
    phone.close()
    assert "does not answer" in says("measure", table, phone.address)


@pytest.mark.slow
def test_measuring_as_json_goes_on_through_a_drop_until_it_is_interrupted(phone, table):
    command = [*COMMAND, "measure", table, phone.address, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as measure:
        try:
            assert json.loads(measure.stdout.readline())["frame"] == 0
            phone.close()
            assert any("has stopped sending" in line for line in measure.stdout)
            phone.start()
            assert json.loads(measure.stdout.readline())["frame"] > 0
            measure.send_signal(signal.SIGINT)
            measure.communicate(timeout=30)
        finally:
            measure.kill()
    assert measure.returncode == 0
