import json
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from calibration.lens import CALIBRATED, Lens
from calibration.lens_file import lens_text
from pi_app.importers.army_importer import ArmyImporter
from pi_app.session.game_session import GameSession
from pi_app.storage.database import Database
from pi_app.storage.games import GameStore
from rules.games.registry import GAMES
from rules.play.automatic.player import answer
from rules.table.positions import standing_at
from tests.app.conftest import TABLE
from tests.support.server import Server, run, wait_until

pytestmark = pytest.mark.slow

BACKUP = Path(__file__).parents[2] / "fixtures/backup-1.zip"


def everything(server):
    games = server.ask("/api/games")["games"]
    return {
        "games": [(game, server.ask(f"/api/games/{game['id']}/replay")) for game in games if not game["open"]],
        "armies": [army for army in server.ask("/api/setup/form?table=now&game=simple")["armies"] if "saved" in army],
        "characters": server.ask("/api/campaign")["characters"],
        "missions": server.ask("/api/mission")["saved"],
    }


def serving(data):
    return Server("serve", "--camera", "usb:63", "--data", data, "--pins", "none")


def test_a_backup_restored_into_an_empty_folder_gives_back_every_game_army_and_character(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    assert run("restore", BACKUP, "--data", first).returncode == 0
    (first / "lens-1.yml").write_text(lens_text(Lens.ideal((4608, 2592), 3386, CALIBRATED), 0.3))
    (first / "table.toml").write_text(TABLE.replace('height = "36in"', 'lens = "lens-1.yml"'))
    with serving(first) as station:
        station.tell("roll-freely", count=3)
        station.ask("/api/wizard/layouts", {"name": "Ford"})
        station.ask("/api/games/again", {})
        before, pin = everything(station), station.ask("/api/station")["pin"]
        (backup := tmp_path / "backup.zip").write_bytes(station.open("/api/station/backup.zip").read())
    shutil.rmtree(first)
    assert [len(before[kind]) for kind in ("games", "armies", "characters", "missions")] == [len(GAMES) + 2, 1, 1, 1]
    assert run("restore", backup, "--data", second).returncode == 0
    with serving(second) as station:
        assert everything(station) == before
        assert station.ask("/api/station")["pin"] != pin
        station.ask(f"/api/games/{before['games'][0][0]['id']}/open", {})
        station.ask("/api/games", {"game": "free", "table": "layout:Ford"})


def test_a_version_1_backup_has_its_remembered_sizes_and_every_game_in_it_plays_on(tmp_path):
    run("restore", BACKUP, "--data", tmp_path)
    models = ArmyImporter(tmp_path / "sizes.json", None).read("list.csv", b"Unit,Model\nSpears,Spearman", "free").models
    assert models == [{"name": "Spearman", "base": "25mm", "height": "30mm"}]
    with closing(Database(tmp_path)) as database:
        store = GameStore(database)
        sessions = [GameSession.resume(store, game.id) for game in store.summaries()]
        assert {session.match.game.name for session in sessions} == set(GAMES)
        for session in sessions:
            before = session.saved.step
            session.apply(answer(session.state.question), standing_at(session.state.places))
            assert (session.saved.step, bool(store.replay_frames(session.saved.game))) == (before + 1, True)


def test_a_restore_from_the_page_starts_the_station_again_and_keeps_what_was_there(tmp_path):
    with serving(tmp_path) as station:
        station.tell("roll-freely", count=1)
        station.ask("/api/station/restore", BACKUP.read_bytes())
        station.url = next(line for line in station.process.stdout if "http" in line).split()[-1].rstrip("/")
        wait_until(lambda: len(station.ask("/api/games")["games"]) > len(GAMES))
    with closing(Database(tmp_path / "before-restore-1")) as database:
        assert [entry.event.kind for entry in GameStore(database).log(1)] == ["roll"]


def repacked(path, **changes):
    with zipfile.ZipFile(BACKUP) as good, zipfile.ZipFile(path, "w") as bad:
        for name, data in ({name: good.read(name) for name in good.namelist()} | changes).items():
            bad.writestr(name, data)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(BACKUP.read_bytes()[:5000]), "not a whole Tablesight backup"),
        (lambda path: repacked(path, **{"backup.json": json.dumps({"version": 2})}), "of version 1"),
        (lambda path: repacked(path, **{"tablesight.sqlite3": "Dear diary" * 500}), "is damaged"),
        (lambda path: repacked(path, **{"tablesight.sqlite3": ""}), "not a whole"),
    ],
)
def test_a_bad_backup_is_named_and_changes_nothing(tmp_path, make, cause):
    (data := tmp_path / "data").mkdir()
    (data / "table.toml").write_text(TABLE)
    make(bad := tmp_path / "bad.zip")
    done = run("restore", bad, "--data", data)
    assert (done.returncode, cause in done.stderr, [path.name for path in data.iterdir()]) == (1, True, ["table.toml"])


def test_a_backup_puts_nothing_outside_the_folder_and_no_pin_in_it(tmp_path):
    repacked(odd := tmp_path / "odd.zip", **{"../outside.toml": "", "owner.json": "{}", "armies/../../x.toml": ""})
    assert run("restore", odd, "--data", tmp_path / "data").returncode == 0
    assert {"outside.toml", "owner.json", "x.toml"}.isdisjoint(path.name for path in tmp_path.rglob("*"))


def test_the_backup_command_never_writes_over_a_file(tmp_path):
    run("restore", BACKUP, "--data", tmp_path)
    before = (games := tmp_path / "tablesight.sqlite3").read_bytes()
    codes = [run("backup", file, "--data", tmp_path).returncode for file in (games, tmp_path / "new.zip")]
    assert (codes, games.read_bytes() == before, zipfile.is_zipfile(tmp_path / "new.zip")) == ([1, 0], True, True)
