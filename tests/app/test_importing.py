import io
import json
import zipfile

import pytest

from pi_app.importers.army_importer import ArmyImporter, ImportRequest
from pi_app.importers.reading import read_roster
from pi_app.importers.spreadsheet import template
from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.automatic.player import play_out
from rules.play.chance.dice import seeded
from rules.play.engine.match import Match
from rules.table.errors import TablesightError
from tests.support.server import run
from tests.support.shared import SHARED, needs_shared

LISTS = sorted((SHARED / "rosters").glob("*.ros*"))
CLEAN = "Unit,Models,Base,Height,Points,Control\nSpears,10,25mm,3.5 cm,100.5,2\nLord,1,40mm,50mm,80,1\n"


def enlisted(folder, name, data, game, taken=()):
    importing = ArmyImporter(folder / "sizes.json", TableSource.example(game).table)
    usual = {"base": "32mm", "height": "35mm"}
    sizes = {model["name"]: usual | model for model in importing.read(name, data, game).models}
    return importing.import_army(name, data, ImportRequest(game=game, sizes=sizes, taken=taken))


def table_with(game, *armies):
    source, lists = TableSource.example(game), {each.name: [] for each in GAMES[game].lists}
    units = [unit | {"side": side} for side, army in zip(("red", "blue"), armies, strict=False) for unit in army.units]
    for army in armies:
        lists |= {key: lists[key] + entries for key, entries in army.lists.items()}
    return edited(source, form_of(source) | lists | {"units": units}).table()


@needs_shared
@pytest.mark.parametrize(
    ("name", "game", "figures"),
    [
        ("Necron Test.ros", "crossover", (785, 7, 29)),
        ("Grey Knights.rosz", "crossover", (1132, 10, 34)),
        ("Stormcast Eternal Sample.ros", "crossover", (2000, 10, 35)),
        ("Warcry - Stormcast Sacrosanct.rosz", "free", (1000, 5, 5)),
    ],
)
def test_real_lists_have_their_known_points_units_and_models(name, game, figures):
    done = run("import", SHARED / "rosters" / name, "--json")
    report = json.loads(done.stdout)
    assert (report["points"], len(report["units"]), sum(unit["models"] for unit in report["units"])) == figures
    assert report["game"] == game
    assert done.stderr.splitlines() == [f"To check: {note}" for note in report["to_check"]]


@needs_shared
@pytest.mark.parametrize("path", LISTS, ids=lambda path: path.name)
def test_every_real_list_becomes_a_table_with_a_tag_for_each_model(path, tmp_path):
    roster = read_roster(path.name, data := path.read_bytes(), None)
    table = table_with(roster.game, enlisted(tmp_path, path.name, data, roster.game))
    assert [len({model.tag for model in unit.models}) for unit in table.units] == [s.models for s in roster.squads]


@needs_shared
@pytest.mark.slow
def test_a_list_of_each_system_plays_an_automatic_game_to_its_end(tmp_path):
    ours, theirs = (SHARED / "rosters" / name for name in ("Necron Test.ros", "Stormcast Eternal Sample.ros"))
    first = enlisted(tmp_path, "", ours.read_bytes(), "crossover")
    table = table_with("crossover", first, enlisted(tmp_path, "", theirs.read_bytes(), "crossover", [20]))
    steps = list(play_out(Match(GAMES["crossover"], table), {}, seeded(1)))
    assert not steps[0][0].missing()
    assert steps[-1][0].state.outcome
    assert len({table.unit_of[model].side for model in steps[-1][0].state.overrides.removed}) == 2


@pytest.mark.parametrize(
    "typed",
    [
        "Unit;Models;Base;Height;Points;Control\r\nSpears;10;25mm;3,5 cm;100,5;2\r\nLord;1;40mm;50mm;80;1\r\n",
        "\ufeffMy army, 2026\n\n" + CLEAN.replace("\n", "\n,,,,,\n"),
        CLEAN.replace("Unit,Models,Base", "UNIT , models,BASE").replace("mm", " MM") + "Total,11,,,180.5,\n",
        CLEAN.replace(",", "\t"),
    ],
)
def test_a_spreadsheet_as_people_save_it_gives_the_same_army(typed, tmp_path):
    clean, other = (table_with("free", enlisted(tmp_path, "a.csv", text.encode(), "free")) for text in (CLEAN, typed))
    assert (clean == other, len(clean.unit_of), read_roster("a.csv", typed.encode(), None).points) == (True, 11, 180.5)


@pytest.mark.parametrize("game", GAMES)
def test_every_games_template_imports(game, tmp_path):
    assert table_with(game, enlisted(tmp_path, "a.csv", template(game).encode(), game)).units[0].name == "Spearmen"


def test_sizes_are_remembered_by_the_models_name(tmp_path):
    enlisted(tmp_path, "a.csv", CLEAN.encode(), "free")
    (unit,) = enlisted(tmp_path, "b.csv", b"Unit,Model,Models\nGuard,LORD,2\n", "free").units
    assert (unit["base"], unit["height"]) == ("40mm", "50mm")


def test_what_is_not_understood_is_listed():
    (doubt,) = read_roster("a.csv", b"Unit,Modles\nSpears,3\n", None).to_check
    assert 'Did you mean "models"' in doubt


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.ros", data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped(b"<roster>" + b" " * 20_000_000), "20 MB"),
        (lambda: b"<roster>" + b"<a>" * 50, "50 deep"),
        (lambda: b'<!DOCTYPE r [<!ENTITY a "b">]><roster>&a;</roster>', "entities"),
        (lambda: zipped(b"<roster/>")[:40], "zip is damaged"),
        (lambda: b"<html></html>", "not a BattleScribe roster"),
        (lambda: b"", "header"),
        (lambda: b"Unit,Models\nSpears,lots\n", "row 2"),
        (lambda: b"Unit,Models\nSpears,1001\n", "1,000 models"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(make, cause):
    with pytest.raises(TablesightError, match=f"^list: .*{cause}"):
        read_roster("list", make(), None)


def test_an_endless_spell_counts_in_its_armys_points(tmp_path):
    selections = "".join(
        f'<selection name="{name}" type="{kind}"><costs><cost name="pts" value="{points}"/></costs></selection>'
        for name, kind, points in (("Comet", "upgrade", 100), ("Seer", "model", 140), ("Guard", "model", 60))
    )
    forces = f"<forces><force><selections>{selections}</selections></force></forces>"
    data = f'<roster name="Host" gameSystemName="Age of Sigmar">{forces}</roster>'.encode()
    summary = read_roster("host.ros", data, "crossover").summary()
    assert (summary.points, [unit.points for unit in summary.units]) == (300, [140, 60])
    table = table_with("crossover", enlisted(tmp_path, "host.ros", data, "crossover"))
    assert GAMES["crossover"].describe_army(table, "red") == "300 points, which count as 150."


@needs_shared
def test_a_flyer_still_flies_in_free_play(tmp_path):
    army = enlisted(tmp_path, "a.ros", (SHARED / "rosters" / "Necron Test.ros").read_bytes(), "free")
    flyers = [unit.name for unit in table_with("free", army).units if unit.models[0].profile["flies"]]
    assert flyers == ["C'tan Shard of the Deceiver", "Doom Scythe"]


@needs_shared
def test_a_drone_does_not_make_its_team_fly():
    roster = read_roster("a.rosz", (SHARED / "rosters" / "Tau Test.rosz").read_bytes(), "crossover")
    flies = {
        (squad.name, "Drone" in kind.name, "Fly" in kind.profile["keywords"])
        for squad in roster.squads
        for kind in squad.kinds
        if squad.name in ("Breacher Team", "Strike Team", "XV25 Stealth Battlesuits")
    }
    assert flies == {
        *((team, is_drone, is_drone) for team in ("Breacher Team", "Strike Team") for is_drone in (False, True)),
        *(("XV25 Stealth Battlesuits", is_drone, True) for is_drone in (False, True)),
    }
