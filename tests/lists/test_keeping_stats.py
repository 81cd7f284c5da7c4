"""A unit's stats and weapons, from a list to a table file, its form and a saved army."""

import itertools

import pytest

from pi_app.importers.roster import ModelGroup, Roster, RosterUnit, RosterWeapon
from pi_app.storage.files import TomlFolder
from pi_app.tables.armies import Army, read_army, save_army
from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.table.errors import TablesightError

TROOPER = {"Sv": "4+", "Base": "25", "Inv. save": "6+"}
RIFLE = {"Range": "24", "AP": "-1"}
BLANK = 'version = 1\ngame = "free"\n[table]\nsize = "6x4ft"\n'


def units(game: str = "free") -> list[dict]:
    kinds = [ModelGroup("Sergeant", 1, stats={"Sv": "3+", "Base": "25"}), ModelGroup("Trooper", 2, stats=TROOPER)]
    squad = RosterUnit("Rifles", kinds, weapons=[RosterWeapon("Rifle", 2, RIFLE), RosterWeapon("Knife")])
    for kind in kinds:
        kind.profile = {"base": "25mm", "height": "30mm"}
    made = Roster("Mine", "free", 0, [squad]).checked().units(itertools.count(20), game)
    return [unit | {"side": "red"} for unit in made]


def table() -> TableSource:
    return edited(TableSource(BLANK, "table"), {"units": units()})


def test_a_saved_army_keeps_stats_and_weapons_as_they_were_written(tmp_path):
    folder = TomlFolder(tmp_path, "army")
    save_army(folder, Army(name="Mine", game="free", units=units()))
    saved = read_army(folder.files()["Mine"])
    [unit] = edited(TableSource(BLANK, "table"), {"units": form_of(saved)["units"]}).table().units
    assert [model.stats for model in unit.models] == [{"Sv": "3+", "Base": "25"}, TROOPER, TROOPER]
    assert [(w.name, w.count, w.stats) for w in unit.weapons] == [("Rifle", 2, RIFLE), ("Knife", None, {})]


def test_a_stat_can_be_respelt_in_a_form():
    form = form_of(source := table())
    form["units"][0]["stats"] = {"SV": "2+"}
    form["units"][0]["weapons"][0]["stats"]["AP"] = "-2"
    [unit] = edited(source, form).table().units
    assert (unit.models[1].stats, unit.weapons[0].stats["AP"]) == ({"SV": "2+", "Inv. save": "6+"}, "-2")


@pytest.mark.parametrize("game", ["simple", "crossover"])
def test_a_game_with_rules_drops_stats_and_weapons(game):
    for form in (form_of(table(), game), {"game": game, "units": units(game)}):
        [unit] = edited(table(), form).table().units
        assert not unit.weapons
        assert [model.stats for model in unit.models] == [{}] * 3


def test_a_file_for_a_game_with_rules_is_refused_its_stats():
    with pytest.raises(TablesightError, match='"Rifles", weapons: "simple" has profiles of its own'):
        TableSource(table().text.replace('"free"', '"simple"'), "table").table()
    with pytest.raises(TablesightError, match='"Rifles": weapons: in this game it is text'):
        TableSource(table().text.replace('"free"', '"crossover"'), "table").table()


def test_what_a_table_file_cannot_hold_is_left_out_with_a_note():
    kind = ModelGroup("Tank", 1, stats={"Lore": "x" * 81, "Blank": " ", "T": "9\n"})
    squad = RosterUnit("Tank", [kind], weapons=[RosterWeapon(f"Gun {n}") for n in range(41)])
    roster = Roster("Mine", "free", 0, [squad]).checked()
    assert (kind.stats, len(squad.weapons)) == ({"T": "9"}, 40)
    assert roster.to_check == ["Tank has over 40 weapons, so the rest are left out."]
    assert roster.stat_notes == ["A stat holds 80 characters, so these are cut short or left out: Tank (Lore)."]


def test_long_keywords_keep_the_whole_ones_that_fit():
    gun = RosterWeapon("Gun", stats={"Keywords": ", ".join(f"Keyword number {n}" for n in range(6))})
    roster = Roster("Mine", "free", 0, [RosterUnit("Tank", [ModelGroup("Tank", 1)], weapons=[gun])]).checked()
    assert gun.stats["Keywords"].endswith("number 2, Keyword number 3")
    assert roster.stat_notes[0].endswith("Gun (Keywords).")
