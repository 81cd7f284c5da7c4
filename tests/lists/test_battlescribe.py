"""Counting a BattleScribe roster's models, and keeping its stats, in any edition."""

import pytest

from pi_app.importers.army_importer import ArmyImporter, ImportRequest
from pi_app.importers.reading import read_roster
from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import LARGEST, TableSource
from tests.app.test_importing import enlisted, table_with
from tests.support.shared import SHARED, needs_shared

SIGMAR, TENTH = "Age of Sigmar", "Warhammer 40,000 10th Edition"


def profile(kind, name, **values):
    cells = "".join(f"<characteristic name='{key}'>{value}</characteristic>" for key, value in values.items())
    return f"<profile typeName='{kind}' name='{name}'><characteristics>{cells}</characteristics></profile>"


def selection(name, kind, *children, number=1, profiles="", costs=None, category=""):
    prices = "".join(f"<cost name='{key}' value='{value}'/>" for key, value in (costs or {}).items())
    return (
        f"<selection name='{name}' type='{kind}' number='{number}'><profiles>{profiles}</profiles>"
        f"<selections>{''.join(children)}</selections><costs>{prices}</costs>"
        f"<categories><category name='{category}'/></categories></selection>"
    )


def roster(edition, *selections, force="Army"):
    forces = f"<forces><force name='{force}'><selections>{''.join(selections)}</selections></force></forces>"
    return f"<roster name='Mine' gameSystemName='{edition}'>{forces}</roster>".encode()


def band(*children, **more):
    body = profile("Unit", "Bone Guard", Move='4"', Wounds=1, Bravery=10, Save="4+")
    return selection("Bone Guard", "unit", *children, profiles=body, **more)


def tenth_edition_squad(move='6"'):
    bodies = profile("Unit", "Rifleman", M=move, T=3, SV="4+", W=1, OC=2)
    bodies += profile("Unit", "Rifle Sergeant", M='7"', T=3, SV="4+", W=2, OC=0)
    bodies += profile("Abilities", "Invulnerable Save", Description="Models in this unit have a 5+ invulnerable save.")
    rifle = profile("Ranged Weapons", "Rifle", Range='24"', A=2, BS="4+")
    drones = selection("2x Gun Drone", "upgrade", profiles=profile("Ranged Weapons", "Carbine", Range='20"', A=2))
    return selection(
        "Rifles",
        "unit",
        selection("Rifle Sergeant", "model", selection("Rifle", "upgrade", profiles=rifle), drones),
        selection("Rifleman", "model", selection("Rifle", "upgrade", number=4, profiles=rifle), number=4),
        profiles=bodies,
    )


def test_a_tenth_edition_list_keeps_its_values_and_its_drones_are_wargear(tmp_path):
    [unit] = table_with("free", enlisted(tmp_path, "a.ros", roster(TENTH, tenth_edition_squad()), "free")).units
    values = [tuple(model.profile[key] for key in ("move", "wounds", "control")) for model in unit.models]
    assert values == [(7, 2, 0)] + [(6, 1, 2)] * 4
    assert unit.models[1].stats == {"M": '6"', "T": "3", "SV": "4+", "W": "1", "OC": "2", "Invulnerable Save": "5+"}
    assert [(weapon.name, weapon.count) for weapon in unit.weapons] == [("Rifle", 5), ("Carbine", 2)]
    assert unit.weapons[0].stats == {"Range": '24"', "A": "2", "BS": "4+"}


@pytest.mark.parametrize("game", ["simple", "crossover"])
def test_a_game_with_rules_takes_its_models_and_says_that_the_rest_is_left_out(game, tmp_path):
    data = roster(TENTH, tenth_edition_squad())
    assert len(table_with(game, enlisted(tmp_path, "a.ros", data, game)).unit_of) == 5
    assert "left out" in read_roster("a.ros", data, game).to_check[0]


@pytest.mark.parametrize("move", ['2D6"', '20+"', "*"])
def test_a_move_that_is_no_number_is_not_invented(move, tmp_path):
    data = roster(TENTH, tenth_edition_squad(move))
    [unit] = table_with("free", enlisted(tmp_path, "a.ros", data, "free")).units
    assert [model.profile["move"] for model in unit.models] == [7, None, None, None, None]
    assert f'Rifleman: Move is "{move}"' in read_roster("a.ros", data, "free").to_check[0]


@pytest.mark.parametrize("edition", [SIGMAR, "Age of Sigmar 4.0", "The Old World"])
@pytest.mark.parametrize("kind", ["upgrade", "unit", "model"])
def test_a_counted_name_is_so_many_models_whatever_its_type(edition, kind):
    gear = selection("2 Bone Blades", "upgrade", profiles=profile("Weapon", "Blade", Type="Melee", Attacks=1))
    others = gear, selection("1 Standard Bearer", "upgrade"), selection("6. Bone Charm", "upgrade")
    data = roster(edition, band(selection("10 Bone Guards", kind, number=2), *others))
    assert [(squad.models, squad.count_unknown) for squad in read_roster("a", data, None).squads] == [(20, False)]


def test_a_number_that_is_part_of_a_name_is_no_count():
    gun = selection("88 mm Gun", "model", profiles=profile("Unit", "88 mm Gun", M="-", W=4))
    assert read_roster("a", roster("Bolt Action", gun), None).squads[0].models == 1


def test_an_operative_has_its_stats_and_a_key_to_symbols_is_no_model():
    boss = selection("Boss", "model", profiles=profile("Operative", "Boss", APL=3, Move='6"', Save="4+", Wounds=12))
    key = selection("Key", "upgrade", profiles=profile("Operative", "Key", APL="⌖", Move="⚔", Save="▶", Wounds="◆"))
    [squad] = read_roster("a", roster("Kill Team", key, boss), None).squads
    assert (squad.usual.profile, squad.usual.stats["APL"]) == ({"move": "6in", "wounds": 12, "control": 3}, "3")


def test_a_sigmar_band_with_no_count_is_asked_for_and_a_hero_is_not():
    read = read_roster("a", roster(SIGMAR, band(category="Battleline"), band(category="HERO")), "free")
    assert [squad.count_unknown for squad in read.squads] == [True, False]


@pytest.mark.parametrize(
    ("force", "option", "game"),
    [
        ("Pitched Battle", "Allegiance", "crossover"),
        ("Pitched Battle GHB 2021", "Allegiance", "free"),
        ("Pitched Battle", "Grand Strategy", "free"),
    ],
)
def test_sigmars_third_edition_is_told_from_its_second(force, option, game):
    assert read_roster("a", roster(SIGMAR, selection(option, "upgrade"), band(), force=force), None).game == game


@pytest.mark.parametrize(
    ("costs", "points"),
    [
        ({"Point(s)": 90, "Asset Point(s)": 5}, 90),
        ({" Pts.": 90, "CP": 1}, 90),
        ({"Credits": 90}, 90),
        ({"PL": 4, "CP": 1}, 0),
    ],
)
def test_points_are_found_under_any_name(costs, points):
    assert read_roster("a", roster("Any game", band(costs=costs)), None).points == points


def real(name, game):
    return read_roster(name, (SHARED / "rosters" / name).read_bytes(), game)


@needs_shared
@pytest.mark.parametrize(
    ("name", "unit"),
    [("Khorne Test.rosz", "Mighty Skullcrushers"), ("Tau Test.rosz", "TX7 Hammerhead Gunship")],
)
def test_real_units_with_a_count_in_a_name_have_three_models(name, unit):
    assert [squad.models for squad in real(name, None).squads if squad.name == unit] == [3]


@needs_shared
@pytest.mark.parametrize("game", ["free", "crossover"])
@pytest.mark.parametrize(
    ("name", "flyer", "move"),
    [("Necron Test.ros", "Doom Scythe", "60in"), ("Space Wolves Test.rosz", "Stormfang Gunship", "50in")],
)
def test_a_flyer_has_the_move_of_its_damage_table_and_the_page_has_the_note(name, flyer, move, game, tmp_path):
    read = real(name, game)
    assert [squad.usual.profile["move"] for squad in read.squads if squad.name == flyer] == [move]
    importer = ArmyImporter(tmp_path / "sizes.json", TableSource.example(game).table)
    shown = importer.read(name, (SHARED / "rosters" / name).read_bytes(), game).to_check
    assert shown == read.to_check
    assert any(note.startswith(f"{flyer}: Move is 20-") for note in shown)


@needs_shared
@pytest.mark.slow
def test_two_large_lists_fill_a_small_part_of_a_table_file(tmp_path):
    data, source = (SHARED / "rosters" / "Tau Test.rosz").read_bytes(), TableSource.example("free")
    importer = ArmyImporter(tmp_path / "sizes.json", source.table)
    sizes = {model["name"]: {"base": "32mm", "height": "35mm"} for model in importer.read("", data, "free").models}
    army = importer.import_army("", data, ImportRequest(game="free", sizes=sizes, tagging="none"))
    units = [unit | {"side": side, "name": f"{side} {unit['name']}"} for side in ("red", "blue") for unit in army.units]
    assert len(edited(source, form_of(source) | {"units": units}).text) < LARGEST / 10


def wound_track(*rows):
    return "".join(
        f"<profile typeName='Wound Track' name='{name}'><characteristics>"
        + "".join(f"<characteristic name='{key}'>{value}</characteristic>" for key, value in cells.items())
        + "</characteristics></profile>"
        for name, cells in rows
    )


GIANT = profile("Unit", "Giant", M="*", W=12, Save="3+")


@pytest.mark.parametrize(
    "profiles",
    [
        GIANT + wound_track(("Hurt", {"Remaining W": "1-6", "M": '4"'}), ("Hale", {"Remaining W": "7-12+", "M": '9"'})),
        GIANT + wound_track(("07+", {"Move": '4"'}), ("00-06", {"Move": '9"'})),
        GIANT
        + wound_track(
            ("Giant2", {"Remaining W": "1-6", "Characteristic 1": '4"'}),
            ("Giant", {"Remaining W": "-", "Characteristic 1": "M"}),
            ("Giant1", {"Remaining W": "7-12", "Characteristic 1": '9"'}),
        ),
        GIANT
        + wound_track(
            ("Table", {"Variable 1": "Wounds Suffered", "Variable 2": "Move"}),
            ("Table", {"Variable 1": "7+", "Variable 2": '4"'}),
            ("Table", {"Variable 1": "0-6", "Variable 2": '9"'}),
        ),
        profile("Unit", "Giant 2", M='4"', W="N/A") + profile("Unit", "Giant 1", M='9"', W=12),
        profile("Unit", "Giant (1-6 Wounds)", M='4"', W=12) + profile("Unit", "Giant (7-12+ Wounds)", M='9"', W=12),
    ],
    ids=["worst first", "named rows", "numbered columns", "wounds suffered", "a profile a stage", "named stages"],
)
def test_a_model_that_weakens_starts_at_its_best_however_its_table_is_written(profiles):
    data = roster("Warhammer 40,000 9th Edition", selection("Giant", "model", profiles=profiles))
    assert read_roster("a.ros", data, "free").squads[0].kinds[0].profile == {"move": "9in", "wounds": 12}


TROOPER, DRONE = (profile("Unit", name, M='6"', W=1) for name in ("Storm Trooper", "Spy Drone"))


@pytest.mark.parametrize(
    ("name", "child", "models", "is_asked"),
    [
        ("Storm Troopers", selection("Trooper w/ Rifle", "upgrade", number=9), 9, False),
        ("Storm Troopers", selection("Recruit", "upgrade", number=9), 1, True),
        ("Storm Trooper", selection("Spy Drone", "model", number=2, profiles=DRONE), 3, False),
        ("Storm Trooper", selection("Veteran Trooper", "upgrade"), 1, False),
    ],
)
def test_models_are_counted_or_asked_about_whatever_their_selections_type(name, child, models, is_asked):
    (unit,) = read_roster("a.ros", roster(TENTH, selection(name, "unit", child, profiles=TROOPER)), None).squads
    assert (unit.models, unit.count_unknown) == (models, is_asked)


@pytest.mark.parametrize(("number", "is_asked"), [(1, True), (2, False)])
def test_a_reinforced_unit_whose_models_are_not_doubled_is_asked_about(number, is_asked):
    unit = band(selection("10 Bone Guard", "upgrade", number=number), selection("Reinforced", "upgrade"))
    assert read_roster("a.ros", roster(SIGMAR, unit), None).squads[0].count_unknown == is_asked
