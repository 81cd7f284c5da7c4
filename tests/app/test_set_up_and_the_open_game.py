"""What a change in Set-up, or in the table file, does to the game that is open."""

from contextlib import contextmanager

import pytest

from calibration.lens import CALIBRATED, Lens
from calibration.lens_file import lens_text
from pi_app.tables.carrying_over import carried_over, on_station, with_spare_units
from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from tests.app.conftest import TABLE
from tests.support.stations import POND, change_set_up, games, station_in, terrain, units

PIKES = {"name": "Pikes", "side": "red", "tags": [200], "base": "25mm", "height": "30mm", "mount": "topper"}


def changed(source, change):
    change(form := form_of(source))
    return edited(source, form)


@pytest.fixture
def station(table):
    with station_in(table.parent) as station:
        yield station


def test_a_game_set_up_in_new_game_outlasts_a_look_at_set_up_and_any_change_there(station):
    form = station.ask("/api/setup/form?table=now&game=simple")["form"]
    form["units"][0] |= {"name": "Veterans", "tags": [*range(40, 47)]}
    station.ask("/api/games", {"game": "simple", "form": form, "automatic": [], "seed": 4})
    before = games(station), station.game["token"]
    change_set_up(station, lambda form: None)
    assert (games(station), station.game["token"]) == before
    reply = change_set_up(station, lambda form: (form["units"].pop(0), form["terrain"].append(POND)))
    assert reply["notice"] == "The open game keeps its own units."
    assert (games(station), units(station)["Veterans"], terrain(station)) == (before[0], 7, ["Hill 1", "Pond"])


def test_a_pond_joins_the_terrain_of_a_game_on_the_ready_made_table_and_leaves_it_again(station):
    station.ask("/api/games", {"game": "simple", "table": "example"})
    station.tell("roll-freely", count=1)
    five = terrain(station)
    change_set_up(station, lambda form: form["terrain"].append(POND))
    assert (len(five), terrain(station), station.screen["layout"]["size"]) == (5, [*five, "Pond"], [48, 48])
    change_set_up(station, lambda form: form["terrain"].clear())
    assert terrain(station) == five


def test_a_game_takes_set_up_s_units_until_it_begins_and_then_goes_on_with_its_own(station):
    station.ask("/api/games", {"game": "simple", "options": {"close_calls": "favour"}})
    before = games(station)
    assert change_set_up(station, lambda form: form["units"].append(PIKES))["open_game"]["takes_units"]
    assert list(units(station)) == ["Rifles", "Scouts", "Pikes"]
    now = station.ask("/api/setup")["now"]
    assert (now["game"], now["options"]["close_calls"]) == ("simple", "favour")
    station.tell("roll-freely", count=1)
    reply = change_set_up(station, lambda form: form["units"].pop(0))
    assert reply["open_game"] == {"stage": "under way", "takes_units": False}
    assert (games(station), list(units(station))) == (before, ["Rifles", "Scouts", "Pikes"])


@contextmanager
def restarted_after(table, text):
    """A station that was stopped in mid-game, had its table file rewritten, and was started again."""
    with station_in(table.parent) as station:
        station.tell("roll-freely", count=1)
        before = games(station)
    table.write_text(text)
    with station_in(table.parent) as station:
        assert games(station) == before
        yield station


@pytest.mark.slow
def test_a_game_goes_on_after_the_file_is_edited_by_hand_and_takes_its_new_terrain(table):
    pond = '[[terrain]]\nname = "Pond"\nkind = "lake"\noutline = [["1in", "1in"], ["5in", "1in"], ["3in", "4in"]]\n'
    with restarted_after(table, TABLE.replace("Rifles", "Pikes") + pond) as station:
        assert (list(units(station)), terrain(station)) == (["Rifles", "Scouts"], ["Hill 1", "Pond"])
    for text in ("[[not a table", TABLE):
        with restarted_after(table, text) as station:
            assert terrain(station) == (["Hill 1"] if text == TABLE else ["Hill 1", "Pond"])


def test_a_game_goes_on_after_its_lens_file_is_renamed(table):
    (lens := table.with_name("old.yml")).write_text(lens_text(Lens.ideal((1280, 960), 1100, CALIBRATED), 0.3))
    table.write_text(TABLE.replace('height = "36in"', 'lens = "old.yml"'))
    with station_in(table.parent) as station:
        station.tell("roll-freely", count=1)
    lens.rename(table.with_name("new.yml"))
    table.write_text(table.read_text().replace("old.yml", "new.yml"))
    with station_in(table.parent) as station:
        assert (len(games(station)), len(station.game["log"])) == (1, 1)


def test_an_edit_by_hand_reaches_a_game_that_has_not_begun(table):
    with station_in(table.parent) as station:
        before = games(station)
    table.write_text(TABLE.replace("Rifles", "Pikes"))
    with station_in(table.parent) as station:
        assert (games(station), list(units(station))) == (before, ["Pikes", "Scouts"])


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("stage", "left_out"),
    [("unplayed", ()), ("under way", ("units", "objectives")), ("over", ("terrain", "units", "objectives"))],
)
def test_what_a_game_takes_of_a_change_depends_on_how_far_it_has_got(game, stage, left_out):
    def change(form):
        form["camera"] = {"height": "50in"}
        form["terrain"].append(POND)
        form["units"][0]["name"] = "Veterans"
        form["objectives"].append({"name": "Gate", "at": ["9in", "9in"]})

    before = TableSource.example(game)
    own = with_spare_units(
        changed(before, lambda form: form["terrain"].append(POND | {"kind": "marsh", "name": "Bog"}))
    )
    carried = carried_over(before, changed(before, change), own, stage)
    table = carried.source.table()
    assert (carried.left_out, table.camera.height) == (left_out, 50)
    assert ("Veterans" in table.unit, "objective:Gate" in table.pieces) == (stage == "unplayed",) * 2
    assert [piece.name for piece in table.terrain if piece.name in ("Bog", "Pond")] == ["Bog", "Pond"][
        : 2 - (stage == "over")
    ]


def test_terrain_that_is_off_a_game_s_smaller_table_is_left_out_and_named():
    before, own = TableSource.example("free"), TableSource.example("skirmish")
    far = POND | {"outline": [["40in", "40in"], ["45in", "40in"], ["43in", "44in"]]}
    carried = carried_over(before, changed(before, lambda form: form["terrain"].append(far)), own, "under way")
    assert (carried.source, carried.left_out) == (own, ("terrain",))


def test_any_table_is_seen_through_the_station_s_camera_and_by_its_anchors_if_it_is_of_that_size():
    corners = [{"tag": tag, "at": [f"{4 + 40 * (tag % 2)}in", f"{4 + 40 * (tag // 2)}in"]} for tag in range(4)]
    station = changed(TableSource.example("free"), lambda form: form.update(camera={"height": "50in"}, anchors=corners))
    same, smaller = (on_station(station, TableSource.example(game)).table() for game in ("simple", "skirmish"))
    assert [(table.camera.height, len(table.anchors)) for table in (same, smaller)] == [(50, 4), (50, 8)]
