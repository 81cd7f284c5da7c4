"""Repeated and stale requests from the set-up pages, and saving under a name that is in use."""

import json

import pytest

from tests.support.stations import POND, change_set_up, games, station_in, terrain


@pytest.fixture
def station(table):
    with station_in(table.parent) as station:
        yield station


@pytest.mark.parametrize(("path", "body"), [("/api/games", {"game": "simple"}), ("/api/games/guided", {})])
def test_a_second_tap_starts_no_second_game(station, path, body):
    body = body | {"open_game": station.ask("/api/setup")["now"]["id"]}
    assert [station.status(path, body) for _ in range(2)] == [200, 409]
    assert len(games(station)) == 2


def test_a_repeated_save_in_set_up_adds_or_removes_nothing_more(station):
    draft = station.ask("/api/wizard")
    draft["form"]["terrain"] = [POND]
    assert [station.status("/api/wizard", draft) for _ in range(2)] == [200, 409]
    assert terrain(station) == ["Pond"]


def test_a_mission_is_played_once_and_a_stale_page_undoes_no_later_change(station):
    page = station.ask("/api/mission")
    page["form"]["objectives"].insert(0, {"name": "Gate", "at": ["9in", "9in"]})
    station.ask("/api/mission", page)
    station.ask("/api/mission", {"form": page["form"]})
    assert len(station.game["log"]) == 1
    page = station.ask("/api/mission")
    change_set_up(station, lambda form: form["terrain"].append(POND))
    assert (station.status("/api/mission", page), terrain(station)) == (409, ["Hill 1", "Pond"])


@pytest.mark.parametrize(
    ("path", "folder", "kind"),
    [
        ("/api/wizard/layouts", "tables", "layout"),
        ("/api/armies", "armies", "army"),
        ("/api/missions", "missions", "mission"),
    ],
)
def test_a_name_in_use_is_saved_over_only_when_asked(station, tmp_path, path, folder, kind):
    def request(name, replace=False):
        form = station.ask("/api/wizard")["form"]
        return {
            "name": name,
            "replace": replace,
            "game": "free",
            "units": form["units"],
            "form": {"objectives": form["objectives"]},
        }

    assert [station.status(path, request("Ford/1")) for _ in range(2)] == [200, 200]
    first = (file := tmp_path / folder / "Ford_1.toml").read_text()
    change_set_up(station, lambda form: (form["units"].pop(), form["objectives"].pop()))
    with station.open(path, request(" Ford:1")) as refusal:
        assert (refusal.status, json.load(refusal)["error"]) == (
            409,
            f'There is already a saved {kind} called "Ford_1".',
        )
    assert file.read_text() == first
    station.ask(path, request("Ford/1", replace=True))
    assert file.read_text() != first
