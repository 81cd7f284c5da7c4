"""The apps' text forms. Every list here is invented, in the shape that its app writes."""

import json
import random
import re

import pytest

from pi_app.importers.reading import read_roster
from rules.table.errors import TablesightError
from tests.lists.pasting import PASTINGS, SIGMAR, read, unindented, units
from tests.support.shared import SHARED, needs_shared

APP = """Night watch (1,015 Points)

Lantern Host
Dusk Patrol (3 Detachment Points)
Incursion (1,000 Points)

ATTACHED UNITS

Attached unit 1

Warden with Long Gun (95 Points)
  • Attached as: Leader (Character)
  • Warlord
  • 1x Long Gun
  • 2x Spark drone
  • Enhancements: Old Lamp

Lamplighter Squad (120 Points)
  • Attached as: Bodyguard
  • 1x Wick Sergeant
     ◦ 1x Pole
     ◦ 1x Flare pistol
  • 9x Lamplighter
     ◦ 9x Pole
     ◦ 2x Oil thrower

OTHER DATASHEETS

Moths (300 Points)
  • 3x Moth

Beacon Wagon (500 Points)
  • 1x Iron wheels
  • 2x Beacon lance

Exported with App Version: v2.3.0 (1), Data Version: v900
"""
# Other versions of the app put a bullet only on the first line of a model's gear.
RUNS = (
    APP.replace("     ◦ 1x Pole\n     ◦", "    • 1x Pole\n     ")
    .replace("     ◦ 9x Pole\n     ◦", "    • 9x Pole\n     ")
    .replace("  • 2x", "    2x")
)
HEADER = """+++++++++++++++++++++++++
+ FACTION KEYWORD: Night watch
+ TOTAL ARMY POINTS: 1015pts
+ ENHANCEMENT: Old Lamp (on Char1: Warden with Long Gun)
+++++++++++++++++++++++++
"""
GW = f"""{HEADER}
1x Warden with Long Gun (95 pts)
• 1x Long Gun
• 2x Spark drone
• Old Lamp (+10 pts)

10x Lamplighter Squad (120 pts)
• 1x Wick Sergeant
    • 1x Pole
    • 1x Flare pistol
  • Whistle
• 9x Lamplighter
    • 9x Pole
    • 2x Oil thrower

3x Moths (300 pts)
• 3x Moth

1x Beacon Wagon (500 pts)
• 1x Iron wheels
• 2x Beacon lance
"""
WTC = f"""{HEADER}
Char1: 1x Warden with Long Gun (95 pts)
1 with Long Gun, 2x Spark drone
Enhancement: Old Lamp (+10 pts)

10x Lamplighter Squad (120 pts)
• 1x Wick Sergeant
    1 with Pole, Flare pistol
• 9x Lamplighter
    7 with Pole
    2 with Pole, Oil thrower

3x Moths (300 pts)

1x Beacon Wagon (500 pts)
1 with Iron wheels, 2x Beacon lance
"""
COMPACT = f"""{HEADER}
Char1: 1x Warden with Long Gun (95 pts): Warlord, Long Gun, 2x Spark drone
Leading Lamplighter Squad
10x Lamplighter Squad (120 pts)
• 1x Wick Sergeant: Pole, Flare pistol
• 9x Lamplighter: 7 with Pole, 2 with Pole, Oil thrower
  Attached to Warden with Long Gun
3x Moths (300 pts)
1x Beacon Wagon (500 pts): Iron wheels, 2x Beacon lance
"""
NR = """Night watch - [1015 pts]

# ++ Army Roster ++ [1015 pts]
## Configuration
Battle Size: Incursion (1000 Point limit)

## Character [95 pts]
Warden with Long Gun [95 pts]: Warlord, Long Gun, 2x Spark drone

## Infantry [420 pts]
Lamplighter Squad [120 pts, 2 Omen Points]: Warlord
• 1x Wick Sergeant: Pole, Flare pistol
• 7x Lamplighter: Pole
• 2x Lamplighter w/ oil thrower [10 pts]: Pole, Oil thrower
Moths [300 pts]:
• 3x Moth
Beacon Wagon [500 pts]: Iron wheels, 2x Beacon lance
"""
UNITS = [("Warden with Long Gun", 1, 95), ("Lamplighter Squad", 10, 120), ("Moths", 3, 300), ("Beacon Wagon", 1, 500)]


@pytest.mark.parametrize("pasting", PASTINGS)
@pytest.mark.parametrize("text", [APP, RUNS, GW, WTC, COMPACT, NR], ids=["app", "runs", "gw", "wtc", "compact", "nr"])
def test_one_army_reads_the_same_in_every_form_however_it_was_pasted(text, pasting):
    roster = read(PASTINGS[pasting](text))
    assert (roster.name, roster.points, units(roster), roster.to_check) == ("Night watch", 1015, UNITS, [])
    warden, squad, *_ = roster.squads
    assert [(kind.name, kind.count) for kind in squad.kinds] == [("Wick Sergeant", 1), ("Lamplighter", 9)]
    assert {each.name: each.count for each in squad.weapons} == {"Pole": 10, "Flare pistol": 1, "Oil thrower": 2}
    assert {each.name: each.count for each in warden.weapons} == {"Long Gun": 1, "Spark drone": 2}


def test_the_short_form_counts_only_squads_and_has_no_total():
    roster = read("Warden (500pts): Long Gun\nBeacon Wagon (90pts)\n\n10x Lamplighters (120pts)")
    assert units(roster) == [("Warden", 1, 500), ("Beacon Wagon", 1, 90), ("Lamplighters", 10, 120)]
    assert (roster.name, roster.points, roster.to_check) == ("pasted", 710, [])


@pytest.mark.parametrize(
    ("points", "thousand", "size"),
    [("Punkte", ".", "Einfall"), ("Points", "\u202f", "Patrouille"), ("puntos", "", "Incursión"), ("pts", "’", "Raid")],
)
def test_the_app_is_read_in_the_phones_language(points, thousand, size):
    text = APP.replace("Points", points).replace("(1,", f"(1{thousand}").replace("Incursion", size)
    roster = read(text.replace("ATTACHED UNITS", "ERREURS\n• Choisissez 1 figurine."))
    assert (roster.points, units(roster)) == (1015, UNITS)


def test_a_list_with_no_title_adds_up_its_units():
    roster = read(APP.partition("\n")[2])
    assert (roster.name, roster.points, units(roster)) == ("pasted", 1015, UNITS)


def test_a_list_cut_short_says_so():
    assert read(APP.partition("Beacon Wagon")[0]).to_check == [
        "The list says 1015 points, but its units add up to 515. Is a part missing?"
    ]


@pytest.mark.parametrize("bullet", ["• ", ""])
def test_with_no_nesting_left_a_squads_count_is_a_guess_to_confirm(bullet):
    roster = read(re.sub(r"(?m)^ *[•◦] ", bullet, APP))
    assert units(roster) == UNITS
    assert [unit.name for unit in roster.squads if unit.count_unknown] == ["Lamplighter Squad"]
    assert "Lamplighter Squad (10)" in roster.to_check[0]


def test_with_no_nesting_left_models_may_share_only_their_units_first_word():
    (walkers,) = read("Siege Walkers (90 Points)\n• 1x Siege Ace\n• 1x Ram\n• 1x Siege Pilot\n• 1x Ram").squads
    assert (walkers.models, walkers.count_unknown) == (2, True)


def test_a_squad_that_lists_only_weapons_or_nothing_is_asked_about():
    (swarm,) = read("Gnats (40 points)\n• 3x Tiny teeth").squads
    (bare, _) = read("Lamplighters (120 points)\nWarden (95 points)").squads
    assert (swarm.models, swarm.count_unknown, bare.count_unknown) == (3, True, True)


def test_wargear_beside_a_squads_models_is_no_model():
    text = "Clerks (60 Points)\n  • 1x Ledger\n  • 5x Scribe\n    • 5x Quill\n      5x Knife\n"
    assert units(read(text)) == units(read(unindented(text))) == [("Clerks", 5, 60)]


@pytest.mark.parametrize(
    ("text", "models", "is_asked"),
    [
        ("Pilot (90 pts)\n• 1x Fists\n• 2x Gun drone\n    • 2x Carbine", 1, False),
        ("Hounds (70 pts)\n  • Old Dog\n    • Teeth\n  • 4x Hound\n    • 4x Teeth", 5, False),
        ("Porters (50 pts)\n• 1x Porter Sergeant\n• 4x Porter (Pole)", 5, False),
        ("Clerks (60 pts)\n  • 2x Ledger\n  • 5x Scribe\n    • 5x Quill", 5, True),
        ("Iron Giant (400 pts) - Warlord\n  • 4x Rocket\n  • 1x Feet", 1, False),
    ],
)
def test_models_are_told_from_gear_or_else_asked_about(text, models, is_asked):
    (unit,) = read(text).squads
    assert (unit.models, unit.count_unknown) == (models, is_asked)


def test_another_builders_text_is_refused_rather_than_miscounted():
    with pytest.raises(TablesightError, match="Sigmar app; New Recruit's text"):
        read("++ Army Roster [90pts] ++\nPorters [90pts]\n. Porter Sergeant: Pole\n. 4x Porter: 4x Pole")


def test_an_unknown_form_is_told_which_forms_work():
    with pytest.raises(TablesightError, match=r"40,000 app.*Sigmar app.*New Recruit.*Army Forge.*BattleScribe.*spread"):
        read("Ten spears and a big horse")


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(TablesightError, match="200,000 characters"):
        read(APP * 300)


@pytest.mark.parametrize("separator", ",\t")
def test_a_spreadsheet_whose_names_have_brackets_is_still_a_spreadsheet(separator):
    assert units(read("Unit,Models\nSpears (90 pts),9\nRegiment of Foot (2),20".replace(",", separator))) == [
        ("Spears (90 pts)", 9, 0),
        ("Regiment of Foot (2)", 20, 0),
    ]


def test_a_mangled_list_is_read_or_refused_and_never_crashes():
    chance, outcomes = random.Random(19), set()
    for _ in range(150):
        lines = chance.choice([APP, RUNS, GW, WTC, COMPACT, NR, SIGMAR]).splitlines()
        kept = chance.choices(lines, k=chance.randrange(1, 20))
        try:
            roster = read("\n".join(line[chance.choice([0, 0, 0, 2, 5]) :] for line in kept))
        except TablesightError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert all(unit.name and unit.models > 0 for unit in roster.squads)
    assert outcomes == {"read", "refused"}


REAL = SHARED / "rosters" / "pasted"


@needs_shared
def test_real_lists_get_their_units_points_and_counts():
    for name, expected in json.loads((REAL / "EXPECTED.json").read_text())["files"].items():
        roster = read_roster(name, (REAL / name).read_bytes(), None)
        asks = expected["form"] == "Age of Sigmar app text"
        found = [(unit.name, None if unit.count_unknown else unit.models) for unit in roster.squads]
        assert found == [(unit["name"], None if asks else unit["models"]) for unit in expected["units"]], name
        assert roster.points == expected["points"], name
