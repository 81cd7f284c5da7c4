"""Each stored file, broken in each way: the station names it, repairs it, and loses nothing else."""

import shutil
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from calibration.lens_file import lens_text
from calibration.presets import PRESETS
from pi_app.hardware.power import Power
from pi_app.parts import Settings
from pi_app.server import address_of
from pi_app.storage.owner import owner_of
from pi_app.wiring import open_station
from tests.support.server import Client, wait_until

MODEL = next(iter(PRESETS))
UNIT = '[[units]]\nname = "{}"\nside = "red"\ntags = [{}]\nbase = "1in"\nheight = "30mm"\nmount = "topper"\n'
BARE = 'version = 1\ngame = "free"\n\n[table]\nsize = ["4ft", "4ft"]\n'
CAMERA = f'[camera]\nmodel = "{MODEL}"\nlens = "lens.yml"\n'
FILES = {
    "station.toml": 'version = 1\ncamera = "usb:63"\nmains = 60\npins = "none"\nname = "Hall"\nstation_mode = true\n',
    "table.toml": "\n".join([BARE, CAMERA, UNIT.format("Rifles", 20) + "# The reserve", UNIT.format("Scouts", 21)]),
    "lens.yml": lens_text(PRESETS[MODEL], 0.2),
    "tables/Village.toml": BARE,
    "missions/Raid.toml": BARE,
    "armies/Riders.toml": 'version = 1\ngame = "free"\n\n' + UNIT.format("Riders", 30),
    "sizes.json": '{"version": 1, "sizes": {"rider": {"base": "1in", "height": "30mm"}}}',
}
LEARNT = ("learnt/empty-table.zip", "learnt/looks.zip", "learnt/models.zip")


def empty(path):
    path.write_bytes(b"")


def truncated(path):
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.index(b"=") + 1 if path.suffix in (".toml", ".last-used") else len(whole) // 2])


def nuls(path):
    path.write_bytes(bytes(path.stat().st_size))


def missing(path):
    path.unlink()


def index_spoilt(path):
    """Lose a page that holds no row, so that every row can be salvaged."""
    with closing(sqlite3.connect(path)) as sql:
        (page,) = sql.execute("SELECT rootpage FROM sqlite_master WHERE name = 'events_of_game'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


def last_step_spoilt(path):
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("UPDATE steps SET state = x'00' WHERE rowid = (SELECT max(rowid) FROM steps)")


def typed(old, new):
    def harm(path):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    harm.__name__ = new
    return harm


def cut_before(text):
    def harm(path):
        path.write_text(path.read_text().partition(text)[0])

    harm.__name__ = f"cut before {text}"
    return harm


@dataclass(frozen=True)
class Case:
    """A file, the `harm` done to it, and the key of a `repair`. That may cost the parts of `kept` that it `loses`."""

    file: str
    harm: Callable[[Path], None]
    repair: str
    loses: tuple[str, ...] = ()

    def __str__(self):
        return f"{self.file}, {self.harm.__name__}, {self.repair}"


WAYS = (empty, truncated, nuls)
QUICK = [Case("station.toml", cut_before("station_mode"), "keep"), Case("table.toml", nuls, "last-used")]
CASES = [
    *(Case("station.toml", harm, "keep") for harm in (*WAYS, missing)),
    Case("station.toml", typed("mains = 60", "mains = 55"), "keep"),
    Case("station.toml", typed('"none"', '"next=99"'), "keep"),
    Case("station.toml", typed('"usb:63"', '"gone.jpg"'), "keep"),
    Case("station.toml", typed("station_mode", "staton_mode"), "keep"),
    *(Case("table.toml", harm, "last-used") for harm in (empty, truncated, cut_before("reserve"))),
    Case("table.toml", typed(MODEL, "no such camera"), "last-used"),
    Case("table.toml", typed(MODEL, "no such camera"), "no-model"),
    Case("table.toml", cut_before("reserve"), "keep", ("set-up",)),
    Case("table.toml", nuls, "set-aside", ("set-up",)),
    *(Case("tablesight.sqlite3", harm, "set-aside", ("games", "open game")) for harm in (*WAYS, missing)),
    Case("tablesight.sqlite3", index_spoilt, "set-aside"),
    *(Case(file, harm, "set-aside") for file in LEARNT for harm in WAYS),
    *(Case("lens.yml", harm, "no-lens") for harm in (*WAYS, missing)),
    *(
        Case(file, harm, "set-aside")
        for file in (
            "last-used-table.toml",
            "station.last-used",
            *(name for name in FILES if "/" in name),
            "sizes.json",
        )
        for harm in WAYS
    ),
]


@contextmanager
def serving(data):
    """A watcher of a station whose settings all come from its folder."""
    with open_station(Settings("127.0.0.1", 0, data=data)) as station:
        threading.Thread(target=station.server.serve, daemon=True).start()
        yield Client(address_of(station.server).rstrip("/"))


def signed_in(watcher, data):
    return watcher.after("/api/owner", {"pin": owner_of(data).pin})


def kept(owner):
    """What the owner would miss."""
    settings, draft, game = owner.ask("/api/station"), owner.ask("/api/wizard"), owner.game
    return {
        "settings": (settings["station_mode"], settings["name"], draft["camera"], draft["mains"]),
        "set-up": [unit["name"] for unit in draft["form"]["units"]],
        "games": [each["id"] for each in owner.ask("/api/games")["games"]],
        "open game": (game["id"], [line["text"] for line in game["log"] if line["kind"] == "roll"]),
        "units": [unit["name"] for unit in owner.screen["layout"]["units"]],
    }


def contents(data):
    return {path.relative_to(data).as_posix(): path.read_bytes() for path in data.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def used_station(tmp_path_factory):
    """A data folder with every kind of file and two games, and a copy to put it back from. It is in station mode."""
    data = tmp_path_factory.mktemp("data")
    for name, text in FILES.items():
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text(text)
    shutil.copytree(Path(__file__).parent.parent / "fixtures/learnt-1", data / "learnt")
    with serving(data) as watcher:
        owner = signed_in(watcher, data)
        owner.tell("roll-freely", count=3)
        owner.ask("/api/games/again", {})
        owner.tell("roll-freely", count=2)
        assert owner.ask("/api/repair")["faults"] == []
        with owner.open("/api/station/backup.zip") as download:
            before, backup = kept(owner), download.read()
    return data, shutil.copytree(data, tmp_path_factory.mktemp("spare") / "data"), before, backup


@pytest.fixture
def data(used_station, monkeypatch):
    """That folder as it was. A restart is left to the test."""
    monkeypatch.setattr(Power, "restart", lambda power: setattr(power, "restarting", True))
    folder, spare, *_ = used_station
    shutil.rmtree(folder)
    return shutil.copytree(spare, folder)


@pytest.mark.parametrize("case", [*QUICK, *(pytest.param(case, marks=pytest.mark.slow) for case in CASES)], ids=str)
def test_a_broken_file_is_named_and_repaired_and_nothing_else_is_lost(case, data, used_station):
    before, asked = used_station[2], {"thing": case.file, "repair": case.repair}
    case.harm(data / case.file)
    broken = contents(data)
    with serving(data) as watcher:
        (notice,) = watcher.screen["damage"]
        assert Path(case.file).name in notice["title"]
        withheld = {"detail": "", "repairs": [], "backup_helps": False, "backup_first": False}
        assert watcher.ask("/api/repair")["faults"] == [notice | withheld]
        assert (watcher.status("/"), watcher.status("/repair"), watcher.status("/api/repair", asked)) == (200, 200, 401)
        assert contents(data).get(case.file) == broken.get(case.file)
        owner = signed_in(watcher, data)
        assert str(data) not in str(owner.ask("/api/repair"))
        assert [owner.status("/api/repair", asked) for _ in range(2)] == [200, 409]
    with serving(data) as watcher:
        assert watcher.screen["damage"] == []
        after = kept(signed_in(watcher, data))
    assert {part for part in before if after[part] != before[part]} <= set(case.loses)
    now = contents(data)
    assert [name for name in (*FILES, *LEARNT, case.file) if name in broken and broken[name] not in now.values()] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "repair"), [("station.toml", "keep"), ("table.toml", "last-used"), ("tablesight.sqlite3", "set-aside")]
)
def test_a_file_that_breaks_again_is_repaired_again_and_both_broken_ones_are_kept(file, repair, data):
    broken = []
    for harm in (truncated, nuls):
        harm(data / file)
        broken.append((data / file).read_bytes())
        with serving(data) as watcher:
            assert signed_in(watcher, data).status("/api/repair", {"thing": file, "repair": repair}) == 200
        with serving(data) as watcher:
            assert watcher.screen["damage"] == []
            assert watcher.status("/api/station") == 401
    assert [(data / f"{file}.damaged-{number}").read_bytes() for number in (1, 2)] == broken


@pytest.mark.slow
@pytest.mark.parametrize("file", ["station.toml", "table.toml", "lens.yml", "tablesight.sqlite3", LEARNT[0]])
def test_a_backup_repairs_a_file_and_keeps_the_broken_one(file, data, used_station):
    *_, before, backup = used_station
    nuls(data / file)
    broken = (data / file).read_bytes()
    with serving(data) as watcher:
        owner = signed_in(watcher, data)
        assert [who.status("/api/station/restore", backup) for who in (owner, owner)] == [200, 409]
    with serving(data) as watcher:
        assert (watcher.screen["damage"], kept(signed_in(watcher, data))) == ([], before)
    assert broken in contents(data).values()


@pytest.mark.slow
def test_a_database_deleted_under_a_running_station_is_put_back_whole(data):
    with serving(data) as watcher:
        (owner := signed_in(watcher, data)).tell("roll-freely", count=5)
        before = kept(owner)
        missing(data / "tablesight.sqlite3")
        (notice,) = wait_until(lambda: watcher.screen["damage"])
        owner.ask("/api/repair", {"thing": notice["thing"], "repair": "put-back"})
    with serving(data) as watcher:
        assert (watcher.screen["damage"], kept(signed_in(watcher, data))) == ([], before)


@pytest.mark.slow
@pytest.mark.parametrize("harm", [nuls, cut_before("reserve")])
def test_a_table_is_not_lost_because_its_lens_file_is_damaged_too(harm, data, used_station):
    harm(data / "table.toml")
    empty(data / "lens.yml")
    for thing, repair in (("table.toml", "last-used"), ("lens.yml", "no-lens")):
        with serving(data) as watcher:
            signed_in(watcher, data).ask("/api/repair", {"thing": thing, "repair": repair})
    with serving(data) as watcher:
        assert (watcher.screen["damage"], kept(signed_in(watcher, data))) == ([], used_station[2])


@pytest.mark.slow
def test_settings_damaged_under_a_running_station_are_repaired_without_a_restart_first(data, used_station):
    with serving(data) as watcher:
        nuls(data / "station.toml")
        owner = signed_in(watcher, data)
        assert [fault["thing"] for fault in owner.ask("/api/repair?look")["faults"]] == ["station.toml"]
        owner.ask("/api/repair", {"thing": "station.toml", "repair": "keep"})
    with serving(data) as watcher:
        assert (watcher.screen["damage"], kept(signed_in(watcher, data))) == ([], used_station[2])


@pytest.mark.slow
def test_of_several_faults_the_one_that_stops_saving_is_told_first_and_wiped_files_are_called_so(data):
    for file in ("station.toml", "table.toml", "tablesight.sqlite3"):
        nuls(data / file)
    with serving(data) as watcher:
        assert watcher.screen["damage"][0]["thing"] == "tablesight.sqlite3"
        faults = signed_in(watcher, data).ask("/api/repair")["faults"]
        assert ["wiped" in fault["detail"] for fault in faults] == [False, True, True]


@pytest.mark.slow
def test_a_damaged_step_costs_only_that_step(data, used_station):
    last_step_spoilt(data / "tablesight.sqlite3")
    with serving(data) as watcher:
        (notice,), owner = watcher.screen["damage"], signed_in(watcher, data)
        asked = {"thing": notice["thing"], "repair": "go-back"}
        assert [who.status("/api/repair", asked) for who in (watcher, owner, owner)] == [401, 200, 409]
    with serving(data) as watcher:
        owner, before = signed_in(watcher, data), used_station[2]
        assert (watcher.screen["damage"], kept(owner) | {"open game": 0}) == ([], before | {"open game": 0})
        assert owner.game["id"] == before["open game"][0]


@pytest.mark.slow
@pytest.mark.parametrize("harm", WAYS)
def test_a_broken_pin_file_makes_nobody_the_owner(harm, data, used_station):
    pin = owner_of(data).pin
    harm(data / "owner.json")
    broken = (data / "owner.json").read_bytes()
    with serving(data) as watcher:
        assert [notice["thing"] for notice in watcher.screen["damage"]] == ["owner.json"]
        assert watcher.status("/api/repair", {"thing": "owner.json", "repair": "set-aside"}) == 401
        assert [watcher.status("/api/owner", {"pin": guess}) for guess in (pin, "")] == [403, 403]
    owner_of(data, renew=True)
    with serving(data) as watcher:
        assert (watcher.screen["damage"], kept(signed_in(watcher, data))) == ([], used_station[2])
    assert (data / "owner.json.damaged-1").read_bytes() == broken


@pytest.mark.slow
def test_a_table_file_that_has_lost_whole_lines_is_followed_and_its_longer_copy_is_kept(data):
    cut_before("# The reserve")(data / "table.toml")
    with serving(data) as watcher:
        assert (watcher.screen["damage"], kept(signed_in(watcher, data))["set-up"]) == ([], ["Rifles"])
    assert (data / "last-used-table.toml.damaged-1").read_text() == FILES["table.toml"]


@pytest.mark.slow
def test_an_older_backup_is_not_taken_for_settings_that_were_cut_short(data, used_station):
    with serving(data) as watcher:
        (owner := signed_in(watcher, data)).ask("/api/station", {"replay_after": "5"})
        owner.ask("/api/station/restore", used_station[3])
    with serving(data) as watcher:
        assert watcher.screen["damage"] == []


@pytest.mark.slow
def test_no_later_save_writes_over_a_damaged_file(data):
    files = ("station.toml", "last-used-table.toml", "tables/Village.toml")
    for file in files:
        (data / file).write_text(f"= {file}")
    typed(MODEL, "no such camera")(data / "table.toml")
    broken = contents(data)
    with serving(data) as watcher:
        owner = signed_in(watcher, data)
        assert owner.status("/api/station", {"station_mode": False}) == 409
        (draft := owner.ask("/api/wizard"))["form"]["camera"]["model"] = MODEL
        owner.ask("/api/wizard", draft)
        owner.ask("/api/wizard/layouts", {"name": "Village"})
        assert {notice["thing"] for notice in watcher.screen["damage"]} == set(files[:2])
    assert [file for file in (*files, "table.toml") if broken[file] not in contents(data).values()] == []


@pytest.mark.slow
def test_a_file_that_was_mended_by_hand_is_not_set_aside(data):
    empty(army := data / "armies/Riders.toml")
    with serving(data) as watcher:
        army.write_text(FILES["armies/Riders.toml"])
        asked = {"thing": "armies/Riders.toml", "repair": "set-aside"}
        assert (signed_in(watcher, data).status("/api/repair", asked), watcher.screen["damage"]) == (409, [])
    assert army.exists()


@pytest.mark.parametrize("repair", ["try-again", "set-aside"])
def test_an_unforeseen_error_leaves_a_repair_page_that_is_still_locked(repair, data, used_station, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("pi_app.parts.CommandQueue", lambda *_: 1 / 0)
        with serving(data) as watcher:
            asked, owner = {"thing": "start", "repair": repair}, signed_in(watcher, data)
            assert [watcher.status(path) for path in ("/", "/tv", "/static/station/repair.js")] == [200] * 3
            told = ["ZeroDivisionError" in str(who.ask("/api/repair")) for who in (watcher, owner)]
            assert (told, [who.status("/api/repair", asked) for who in (watcher, owner)]) == ([False, True], [401, 200])
    with serving(data) as watcher:
        games = kept(signed_in(watcher, data))["games"]
        assert watcher.screen["damage"] == []
    assert games == (used_station[2]["games"] if repair == "try-again" else [1])
    assert (data / "tablesight.sqlite3.damaged-1").exists() == (repair == "set-aside")
