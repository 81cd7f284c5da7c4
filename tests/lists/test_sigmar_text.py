"""The Sigmar app's text, which gives no model counts, and its older forms. Every list here is invented."""

import json

import pytest

from pi_app.cli.import_list import Saving, run
from pi_app.storage.folder import DataFolder
from rules.table.errors import TablesightError
from tests.lists.pasting import PASTINGS, SIGMAR, read, units


@pytest.mark.parametrize("pasting", PASTINGS)
def test_the_sigmar_app_gives_units_and_points_and_asks_for_counts(pasting):
    roster = read(PASTINGS[pasting](SIGMAR))
    assert (roster.name, roster.points, roster.spare_points) == ("Marsh muster", 990, 70)
    assert [(unit.name, unit.points, None if unit.count_unknown else unit.models) for unit in roster.squads] == [
        ("Reeve of the Fen: Old Maud", 150, None),
        ("Maud's Hounds", 0, None),
        ("Eel Spears", 240, None),
        ("Ferry Master", 300, None),
        ("Polers", 0, None),
        ("Heron Riders (2 models)", 230, 2),
    ]
    assert "Eel Spears (1)" in roster.to_check[0]


@pytest.mark.parametrize(
    "text",
    [
        "- Army Faction: Fen Folk\nLEADER\nReeve (150)*\n  - General\nBATTLELINE\n10 x Eel Spears (240)**\n"
        "ENDLESS SPELLS & INVOCATIONS\n1 x Wisp (30)\nTOTAL POINTS: (420/1000)",
        "Fen Folk\n[Lore of Mud]\nReeve (150)\n[General]\n- 10 x Eel Spears (240)\n\n420/1000pts\n1 drops",
    ],
)
def test_older_sigmar_lists_and_other_builders_keep_the_counts_that_they_give(text):
    roster = read(text)
    assert (roster.points, units(roster)) == (420, [("Reeve", 1, 150), ("Eel Spears", 10, 240)])
    assert [unit.count_unknown for unit in roster.squads] == [True, False]


FIRST_SIGMAR = """Army Name: Marsh muster
Army Faction: Fen Folk
Points Limit: 1000 pts

Core Battalions
    Reed Band
        Reeve (General)
            Battalion Slot Filled: Commander
            Battlefield Role: Leader
            Enhancements
                Spells: Mire
            Points Cost: 150 pts
Units
    Eel Spears
        Battlefield Role: Battleline
        Reinforced: Once
        Points Cost: 240 pts

Endless Spells/Invocations
    Wisp
        Points Cost: 30 pts

Total Points: 420 pts
Valid: Created with Warhammer Age of Sigmar: The App
"""


@pytest.mark.parametrize("pasting", PASTINGS)
def test_the_first_sigmar_app_has_each_units_cost_on_a_line_of_its_own(pasting):
    roster = read(PASTINGS[pasting](FIRST_SIGMAR))
    assert (roster.name, roster.points, roster.spare_points) == ("Marsh muster", 420, 30)
    assert [(unit.name, unit.points, unit.count_unknown) for unit in roster.squads] == [
        ("Reeve", 150, True),
        ("Eel Spears", 240, True),
    ]


def test_a_sigmar_count_that_may_not_be_the_units_size_is_asked_about():
    roster = read("Regiment 1\n1 x Reeve (150)\n1 x Eel Spears (240)\nHerons (2 models) (460)\n• Reinforced")
    assert [unit.count_unknown for unit in roster.squads] == [False, True, True]


def test_saving_takes_the_counts_that_a_list_lacks(tmp_path, capsys):
    (path := tmp_path / "marsh.txt").write_text(SIGMAR)
    saving = Saving(DataFolder(tmp_path / "data"), "Marsh", "25mm", "30mm", "none")
    for counts in ("", "1,3", "1,3,lots,1,5"):
        with pytest.raises(TablesightError, match=r"of 5 units\. Give --counts .* Maud's Hounds; Eel Spears"):
            run(path, None, True, saving, counts)
    run(path, None, True, saving, "1,3,20, 1,5")
    printed = json.loads(capsys.readouterr().out)
    assert [unit["models"] for unit in printed["units"]] == [1, 3, 20, 1, 5, 2]
    assert not any("give each count" in note for note in printed["to_check"])
    (saved,) = (tmp_path / "data" / "armies").glob("*.toml")
    assert "count = 20" in saved.read_text()
