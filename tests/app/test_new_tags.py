"""A lost tag's spare reaches every place that the piece is kept in."""

import pytest

from pi_app.tables.armies import read_army
from pi_app.tables.source import TableSource
from tests.support.stations import games, station_in

SIZES = {"side": "red", "base": "1in", "height": "1in", "mount": "topper"}


@pytest.fixture
def station(table):
    with station_in(table.parent) as station:
        yield station


def save_army(station, name, **tags):
    units = [{"name": unit, "tags": each, **SIZES} for unit, each in tags.items()]
    station.ask("/api/armies", {"name": name, "game": "free", "units": units})


def test_a_new_tag_reaches_set_up_and_the_saved_army_and_layout_but_no_other_army(station, table, tmp_path):
    save_army(station, "Mine", Rifles=[20, 21, 22], Cooks=[30])
    save_army(station, "Hers", Orcs=[20, 21, 22])
    save_army(station, "Full", Rifles=[20, 21, 22], Cooks=[69])
    (mine := tmp_path / "armies/Mine.toml").write_text(f"# Painted\n{mine.read_text()}")
    station.ask("/api/wizard/layouts", {"name": "Ford"})
    form = station.ask("/api/setup/form?table=now&game=simple")["form"]
    form["units"][0] |= {"name": "Veterans", "speed": "swift"}
    station.ask("/api/games", {"game": "simple", "form": form})

    retag = {"piece": "model:Rifles:2", "tag": 69}
    assert station.ask("/api/retag", retag)["notice"] == (
        'Set-up has the new tag too. The saved army "Full" could not take tag 69, and keeps the old one. '
        'The saved army "Mine" has the new tag too. The saved layout "Ford" has the new tag too.'
    )
    assert (station.ask("/api/retag", retag)["notice"], len(station.game["log"])) == ("", 1)
    kept = [TableSource.read(table), TableSource.read(tmp_path / "tables/Ford.toml"), read_army(mine)]
    kept += [read_army(mine.with_stem(name)) for name in ("Hers", "Full")]
    assert [source.table().units[0].models[1].tag for source in kept] == [69, 69, 69, 21, 21]
    assert (mine.read_text().startswith("# Painted\n"), "[table]" in mine.read_text()) == (True, False)


def test_an_objective_s_new_tag_reaches_the_saved_mission_and_the_game_outlasts_a_restart(table, tmp_path):
    with station_in(tmp_path) as station:
        station.ask("/api/missions", {"name": "Wells", "form": {}})
        station.ask("/api/retag", {"piece": "objective:Well", "tag": 19})
        before = games(station)
    with station_in(tmp_path) as station:
        assert games(station) == before
        assert station.ask("/api/mission")["saved"][0]["form"]["objectives"][0]["tag"] == 19
