"""Opening a station: from damaged settings, with a bad argument, or only to close it again."""

import threading
from pathlib import Path

import pytest

from pi_app.parts import Settings
from pi_app.repair.settings import open_preferences
from pi_app.storage.damage import Damages
from pi_app.storage.preferences import HEADING
from pi_app.wiring import open_station
from rules.table.errors import TablesightError


@pytest.mark.parametrize(
    ("text", "is_locked"),
    [
        ("version = 1\nmains = 55\n", False),
        ("station_mode = false\nmains = 55\n", False),
        ("station_mode = true\nmains = 55\n", True),
        ('station_mode = "perhaps"\n', True),
        ("mains = 60\nstation_mo", True),
        (HEADING + "mains = 60", True),
        ("# Only a comment is le", True),
    ],
)
def test_damaged_settings_with_no_copy_are_locked_unless_they_show_that_they_were_not(text, is_locked, tmp_path):
    (tmp_path / "station.toml").write_text(text)
    chosen = open_preferences(tmp_path, damages := Damages()).chosen
    assert (chosen.station_mode, "station.toml" in damages) == (is_locked, True)


def test_settings_cut_at_any_byte_stay_locked_and_whole(tmp_path):
    (path := tmp_path / "station.toml").write_text(
        text := 'version = 1\ncamera = "usb:63"\nmains = 60\nname = "Hall"\nstation_mode = true\n'
    )
    whole = open_preferences(tmp_path, Damages()).chosen
    for length in range(len(text)):
        path.write_text(text[:length])
        assert open_preferences(tmp_path, Damages()).chosen == whole, length


@pytest.mark.parametrize("argument", [{"table": Path("gone.toml")}, {"camera": "gone.jpg"}, {"pins": "next=99"}])
def test_a_bad_argument_is_still_an_error(argument, tmp_path):
    settings = Settings("127.0.0.1", 0, data=tmp_path, **argument)
    with pytest.raises(TablesightError, match=r"gone|--pins"), open_station(settings):
        pass


def test_a_server_that_is_stopped_before_it_serves_says_nothing(tmp_path, monkeypatch):
    errors = []
    monkeypatch.setattr(threading, "excepthook", errors.append)
    with open_station(Settings("127.0.0.1", 0, data=tmp_path, pins="none", camera="usb:63")) as station:
        pass
    station.server.serve()
    for thread in threading.enumerate():
        if thread.name == "server":
            thread.join(5)
    assert errors == []
