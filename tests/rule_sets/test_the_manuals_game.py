"""The game that the manual makes, from the manual's own text."""

import re
from pathlib import Path

from tests.rule_sets.tables import table_with
from tests.support.battles import Battle
from tests.support.tables import Layout

PAGE = (Path(__file__).parents[2] / "docs/your-own-game.md").read_text("utf-8")
WELL_RAID = "\n".join(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))
BODY = {"base": "1in", "height": "30mm", "mount": "topper", "wounds": 1}
BOW = {"name": "Bow", "stats": {"Range": '18"', "Shots": "1"}}


def warbands():
    table = table_with(
        WELL_RAID,
        units=[
            {"name": "Raiders", "side": "red", "tags": [20, 21, 22], "stats": {"Aim": "6+"}, "weapons": [BOW], **BODY},
            {"name": "Guards", "side": "blue", "tags": [23, 24], "stats": {"Armor": "7+"}, **BODY},
        ],
    )
    layout = Layout(rules=table.rules, control=table.control, mission=table.mission)
    layout.units = list(table.units)
    layout.move("Raiders", (22, 14), (24, 14), (26, 14), heading=90).move("Guards", (23, 31), (25, 31), heading=270)
    return layout.objective("Well", 24, 24)


def test_well_raid_goes_as_the_manual_tells_it():
    battle = Battle(warbands(), "free").pick("first:red")
    assert battle.move("Raiders", (22, 21.5), (24, 21.5), (26, 21.5)).asks == "Round 1: Blue to act"
    assert not battle.warnings.strip()
    assert battle.move("Guards", (23, 26.5), (25, 26.5)).holders == [None]
    assert battle.pick("Shoot", "Raiders", "Guards", "roll").asks == "Raiders: Hit on 4+"
    assert battle.roll((2, 4, 9)).asks == "Guards: Save on 7+"
    battle.roll((7, 3)).pick("Apply the wounds")
    assert "1 wound, 1 slain" in battle.log
    battle.set("condition:Rattled:Guards", 1)
    assert battle.pick("end").score == {"red": 2, "blue": 0}
    assert battle.holders == [None]
    outcome = battle.pick("end").state.outcome
    assert (outcome.winner, outcome.score) == ("red", {"red": 2, "blue": 0})
