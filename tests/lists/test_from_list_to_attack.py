"""A list's stats reach the shipped attack steps, with nothing asked. Every list here is invented."""

import json
from dataclasses import replace

import pytest

from pi_app.importers.reading import read_roster
from rules.table.rule_set.stats import Weapon
from tests.rule_sets.attacking import aimed, facing, ticked

FORGE_TEXT = """Moths [5] Q4+ D5+ | 100pts | Tough(3), 5x Cloak(Stealth)
5x Dart (24", A2, AP(1), Reliable, Blast(3))"""
RULES = [{"name": "AP", "rating": 1}, {"name": "Reliable"}, {"name": "Blast", "rating": 3, "label": "Blast(3)"}]
LOADOUT = [
    {"type": "ArmyBookWeapon", "name": "Dart", "count": 5, "range": 24, "attacks": 2, "specialRules": RULES},
    {"type": "ArmyBookItem", "name": "Cloak", "count": 5, "content": [{"type": "ArmyBookRule", "name": "Stealth"}]},
]
MOTHS = {"name": "Moths", "size": 5, "quality": 4, "defense": 5, "rules": [{"name": "Tough", "rating": "3"}]}
FORGE_JSON = json.dumps({"units": [MOTHS | {"loadout": LOADOUT}]})
SHEET = """Unit,Models,Quality,Defence,Tough,Special
Moths,5,4,5,3,Stealth
Weapon,Unit,Range,A,AP,Special
Dart,Moths,24,2,1,"Reliable, Blast(3)"
"""


def against_itself(text, rule_set, name="pasted"):
    """The list's first unit, aiming at its twin from 15 inches."""
    squad = read_roster(name, text.encode(), "free").squads[0]
    kind = squad.usual
    layout = facing(rule_set, {}, kind.stats, own=kind.stats, models=squad.models, wounds=kind.profile.get("wounds", 0))
    weapons = tuple(Weapon(name=each.name, count=each.count, stats=each.stats) for each in squad.weapons)
    layout.units[0] = replace(layout.units[0], weapons=weapons)
    return kind, aimed(layout)


def summary(battle):
    return " ".join(battle.choice("roll").detail.split())


@pytest.mark.parametrize(
    ("name", "text"), [("text", FORGE_TEXT), ("json", FORGE_JSON), ("moths.csv", SHEET)], ids=range(3)
)
def test_one_page(name, text):
    kind, battle = against_itself(text, "one-page", name)
    assert summary(battle).startswith("10 attacks, Hit 3+ (each makes 3), Block 6+, damage 1.")
    assert (kind.profile["wounds"], ticked(battle)) == (3, ["Stealth", "Hits on 2+", "Hits times 3"])
    assert not battle.question.notes


def test_a_rule_that_no_modifier_follows_is_named():
    battle = against_itself(FORGE_TEXT.replace("Blast(3)", "Poison"), "one-page")[1]
    assert battle.question.notes == ("Apply these yourself: Poison.",)


def test_an_item_that_only_some_models_have_gives_the_unit_no_rule():
    battle = against_itself(FORGE_TEXT.replace("5x Cloak", "1x Cloak"), "one-page")[1]
    assert ticked(battle) == ["Hits on 2+", "Hits times 3"]


def test_kill_squad_takes_action_points_for_control_and_shoots_with_no_knife():
    def profile(name, kind, **values):
        return {"name": name, "typeName": kind, "characteristics": [{"name": k, "$text": v} for k, v in values.items()]}

    profiles = [
        profile("Scout", "Operative", APL="3", Move='6"', Save="4+", Wounds="9"),
        profile("⚔ Knife", "Weapons", ATK="3", HIT="4+", DMG="2/3", WR="-"),
        profile("⌖ Pistol", "Weapons", ATK="4", HIT="3+", DMG="3/4", WR='Range 16", Piercing 1'),
    ]
    scout = {"name": "Scout", "type": "model", "number": 1, "profiles": profiles}
    kind, battle = against_itself(json.dumps({"roster": {"forces": [{"selections": [scout]}]}}), "kill-squad")
    assert (kind.profile["control"], battle.asks) == (3, "1 × Pistol at Horde #1")
    assert summary(battle) == "4 attacks, Hit 3+, Save 4+, damage 3/4. Ticked: Fewer saves 1."


@pytest.mark.parametrize("column", ["Damage value", "Quality", "Experience"])
def test_order_dice(column):
    sheet = f"Unit,Models,{column},Morale\nRifles,5,Veteran,10\nWeapon,Unit,Range,Shots,Pen\nRifle,Rifles,24,1,-"
    assert summary(against_itself(sheet, "order-dice", "rifles.csv")[1]).startswith("5 attacks, Hit 4+, Damage 5+")


def test_tough_beside_wounds_is_not_the_wounds():
    assert read_roster("a.csv", b"Unit,Tough,W\nOgre,6,4", "free").squads[0].usual.profile["wounds"] == 4
