"""Army Forge's text and JSON, and New Recruit's JSON. Every list here is invented."""

import json

import pytest

from pi_app.importers.reading import read_roster
from rules.table.errors import TablesightError

TEXT = """++ Tin Legion (v3.4.1) [GF 515pts] [3 Units] ++

Marshal [1] Q3+ D4+ | 115pts | Hero, Tough(3), 1x Kite(Flying, Tough(3))
Sabre (A3, AP(1), Rending)
| Joined to:
Tin Soldiers [10] Q4+ D5+ | 200pts | Slow
10x Cork Gun (24", A1), 10x Fist (A1)

2x Wind-up Dogs [3] Q5+ D5+ | 100pts | Tough(3)
3x Bite (A2, Blast(3))
"""


def rule(name, rating=None):
    return {"name": name, "rating": rating}


def arm(name, count, attacks, reach=0, rules=()):
    return {"name": name, "count": count, "attacks": attacks, "range": reach, "specialRules": list(rules)}


SOLDIERS = {"name": "Tin Soldiers", "size": 5, "quality": 4, "defense": 5, "cost": 100, "combined": True} | {
    "rules": [rule("Slow")],
    "loadout": [arm("Cork Gun", 5, 1, 24), arm("Fist", 5, 1, None)],
    "bases": {"round": "25", "square": "20"},
}
DOGS = {"name": "Wind-up Dogs", "size": 3, "quality": 5, "defense": 5, "cost": 100, "joinToUnit": None} | {
    "rules": [rule("Tough", "3")],
    "loadout": [arm("Bite", 3, 2, rules=[rule("Blast", 3)])],
    "bases": {"round": "60x35"},
}
KITE = {"name": "Kite", "count": 1, "content": [rule("Flying"), rule("Tough", 3)]}
MARSHAL = {"id": "m", "name": "Marshal", "size": 1, "quality": 3, "defense": 4, "cost": 65, "joinToUnit": "a"} | {
    "rules": [rule("Hero"), rule("Tough", 3)],
    "weapons": [arm("Stick that the sabre replaced", 1, 1)],
    "loadout": [arm("Sabre", 1, 3, rules=[rule("AP", 1), rule("Rending")]), KITE],
    "selectedUpgrades": [
        {"option": {"cost": 5, "costs": [{"unitId": "x", "cost": 9}, {"unitId": "m", "cost": 50}], "gains": [KITE]}}
    ],
    "bases": {"round": "none"},
}
UNITS = [MARSHAL, SOLDIERS | {"selectionId": "b", "joinToUnit": "a"}, SOLDIERS | {"selectionId": "a"}, DOGS, DOGS]
JSON = json.dumps({"name": "Tin Legion (v3.4.1)", "listPoints": 515, "units": UNITS})


def read(text):
    return read_roster("pasted", text.encode(), None)


@pytest.mark.parametrize(
    "text",
    [TEXT, TEXT.replace('"', "”").replace("| Joined", "# Joined"), JSON, f"```json\n{JSON}\n```"],
    ids=["text", "curly quotes", "json", "fenced json"],
)
def test_army_forge_gives_stats_weapons_combined_units_and_heroes(text):
    roster = read(text)
    assert (roster.name, roster.points) == ("Tin Legion (v3.4.1)", 515)
    assert [(unit.name, unit.models, unit.points) for unit in roster.squads] == [
        ("Marshal", 1, 115),
        ("Tin Soldiers", 10, 200),
        *[("Wind-up Dogs", 3, 100)] * 2,
    ]
    marshal, soldiers, dogs, _ = roster.squads
    assert marshal.kinds[0].stats == {"Quality": "3+", "Defense": "4+", "Tough": "6", "Special": "Hero, Flying"}
    assert marshal.kinds[0].profile == {"wounds": 6, "flies": True}
    assert (dogs.kinds[0].profile["wounds"], "wounds" in soldiers.kinds[0].profile) == (3, False)
    assert [(each.name, each.count, each.stats) for each in marshal.weapons + soldiers.weapons] == [
        ("Sabre", 1, {"Range": "Melee", "Attacks": "3", "AP": "1", "Special": "Rending"}),
        ("Cork Gun", 10, {"Range": '24"', "Attacks": "1"}),
        ("Fist", 10, {"Range": "Melee", "Attacks": "1"}),
    ]
    assert [note.split()[:3] for note in roster.to_check] == [
        ["Marshal", "joins", "Tin"],
        ["Marshal", "is", "Tough(6),"],
        ["Tin", "Soldiers", "is"],
    ]


def test_army_forges_json_brings_its_bases():
    assert [unit.kinds[0].profile.get("base") for unit in read(JSON).squads[:3]] == [None, "25mm", "60x35mm oval"]


def test_armour_improves_defense_and_the_largest_items_base_is_taken():
    plate = {"name": "Plate", "count": 1, "bases": {"round": "32"}, "content": [rule("Defense", 1) | {"count": 1}]}
    loadout = [plate, KITE | {"bases": {"round": "60x35"}}, {"name": "Pet", "bases": None, "content": [rule("Bark")]}]
    roster = read(json.dumps({"units": [MARSHAL | {"loadout": loadout}, DOGS | {"loadout": [plate]}]}))
    found = [(unit.usual.stats["Defense"], unit.usual.profile["base"]) for unit in roster.squads]
    assert found == [("3+", "60x35mm oval"), ("5+", "60x35mm oval")]
    assert "An upgrade improves Defense in Wind-up Dogs. It is 5+ until you edit the unit." in roster.to_check
    assert "It is 4+ until" in read("Marshal [1] Q3+ D4+ | 5pts | 1x Plate(Defense(1))").to_check[0]


def test_each_of_several_items_brings_its_weapon():
    (gunners,) = read('Gunners [5] Q4+ D4+ | 90pts | 2x Gun Team(Mortar (30", A1))').squads
    assert [(each.name, each.count) for each in gunners.weapons] == [("Mortar", 2)]


def test_an_upgrade_for_one_of_a_squad_toughens_none_of_them_unasked():
    roster = read('Gunners [5] Q4+ D4+ | 90pts | 1x Gun Team(Tough(3), Mortar (30", A1))\n4x Fist (A1)')
    (gunners,) = roster.squads
    assert (gunners.kinds[0].profile, [each.name for each in gunners.weapons]) == ({}, ["Mortar", "Fist"])
    assert "tougher" in roster.to_check[0]


def test_new_recruits_json_reads_as_its_xml_does():
    stats = {"name": "Moth", "typeName": "Unit", "characteristics": [{"name": "M", "$text": '12"'}]}
    moth = {"name": "Moth", "type": "model", "number": 3, "profiles": [stats]}
    moths = {"name": "Moths", "type": "unit", "costs": [{"name": "pts", "value": 60}], "selections": [moth]}
    xml = """<roster name="Dusk"><forces><force><selections><selection name="Moths" type="unit">
        <costs><cost name="pts" value="60"/></costs><selections><selection name="Moth" type="model" number="3">
        <profiles><profile name="Moth" typeName="Unit"><characteristics><characteristic name="M">12"</characteristic>
        </characteristics></profile></profiles></selection></selections></selection></selections></force></forces>
        </roster>"""
    roster = read(json.dumps({"roster": {"name": "Dusk", "forces": [{"selections": [moths]}]}}))
    assert (roster, roster.points, roster.squads[0].models) == (read(xml), 60, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (JSON[:200], "cut short"),
        ('{"a":' * 51 + "1" + "}" * 51, "50 deep"),
        ('{"a":' * 100_000, "50 deep"),
        ('{"cats": 3}', "Army Forge's text and JSON"),
        ('{"list": {"units": [{"id": "x"}]}}', "Share as Text"),
        (JSON.replace('"size": 3', '"size": "some"'), "units 3 size"),
        (JSON.replace('"cost": 65', '"cost": NaN'), "units 0 cost"),
        ("999999x Ants [9] Q6+ D6+ | 5pts", "1,000 models"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(TablesightError, match=f"^pasted: .*{cause}"):
        read(text)


def test_army_forges_first_text_gives_a_lone_model_no_size():
    roster = read("++ Tins [150pts] ++\nMarshal | Qua 3+ Def 4+ | 50pts\nSabre (A3)\nDogs [3] | Qua 5+ Def 5+ | 100pts")
    assert [(unit.name, unit.models) for unit in roster.squads] == [("Marshal", 1), ("Dogs", 3)]
    assert (roster.name, roster.points, roster.to_check) == ("Tins", 150, [])


def test_an_upgrade_that_adds_a_model_is_asked_about():
    dogs = DOGS | {"selectedUpgrades": [{"upgrade": {"isModel": True}, "option": {"cost": 30}}]}
    assert [unit.count_unknown for unit in read(json.dumps({"units": [dogs, DOGS]})).squads] == [True, False]
