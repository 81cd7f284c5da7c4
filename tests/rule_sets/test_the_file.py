"""Reading a rule-set file, and keeping it in the data folder."""

import re
from pathlib import Path

import pytest

from pi_app.rule_sets.files import rule_set_choices, rule_set_text, save_rule_set, text_from
from pi_app.storage.broken_files import broken_files
from pi_app.storage.folder import DataFolder
from rules.table.errors import TablesightError
from tests.rule_sets.tables import SHIPPED, table_with
from tests.support.server import Server, run

VERSION_1 = (Path(__file__).parents[1] / "fixtures/rule-set-1.toml").read_text("utf-8")


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_rule_set_is_marked_unofficial(name):
    assert table_with(name).rules.name.endswith("(unofficial)")


def test_a_file_of_version_1_keeps_its_meaning():
    rules = (table := table_with(VERSION_1)).rules
    assert (rules.order.by, rules.moves[0].allowance(rules.movement.default), rules.attack.sides) == ("units", 8, 10)
    assert (rules.conditions[0].holds, rules.questions.charge.distance) == (False, 8)
    assert (table.control.contested, table.mission.rounds, rules.stats[1].value_in({"armor": "7+"})) == (True, 2, "7+")


@pytest.mark.parametrize("name", SHIPPED)
def test_keys_are_read_in_any_letter_case(name):
    shouted = re.sub(r"^\[+[a-z_.]+\]+|\b[a-z_]+ = ", lambda key: key[0].upper(), SHIPPED[name], flags=re.MULTILINE)
    assert shouted != SHIPPED[name] and table_with(shouted) == table_with(name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_windows_is_read(encoding):
    assert text_from(VERSION_1.replace("\n", "\r\n").encode(encoding)) == VERSION_1


def test_text_copied_from_a_chat_loses_its_fence():
    assert text_from(f"```toml\n{VERSION_1}```\n".encode()) == VERSION_1


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("version = 2", "reads version 1 only"),
        ("name = Raid", "not valid TOML.*line 1"),
        ("[ordr]", 'Did you mean "order"'),
        ('[table]\nsize = "6x4ft"', "it is a table file or a mission"),
        ('[[stats]]\nalso = ["Q"]', 'stats no. 1: "name" is missing'),
        ('[[stats]]\nname = "A"\n' * 25, "stats: the limit is 24"),
        ("questions.charge.dice = 5", "questions, charge, dice: write a number from 0 to 4"),
        ('mission = { scored = "phase", phase = "Magic" }\norder.phases = ["Move"]', '"Magic" is not a known phase'),
        ("#" * 100_001, "the limit is 100,000"),
    ],
    ids=range(9),
)
def test_a_fault_is_named(text, says):
    with pytest.raises(TablesightError, match=says):
        table_with(text)


def test_a_faulty_text_replaces_nothing_and_a_damaged_file_says_why(tmp_path):
    save_rule_set(folder := DataFolder(tmp_path).rule_sets, "Raid", VERSION_1, replace=True)
    for faulty in ("[ordr]", "# nothing"):
        with pytest.raises(TablesightError):
            save_rule_set(folder, "Raid", faulty, replace=True)
    assert rule_set_text(folder, "saved:Raid") == VERSION_1
    (folder.path / "Cut.toml").write_text("name =")
    assert [each.label for each in rule_set_choices(folder) if "not valid TOML" in each.trouble] == ["Cut"]
    assert list(broken_files(tmp_path, ["rule-sets/Cut.toml", "rule-sets/Raid.toml"])) == ["rule-sets/Cut.toml"]


@pytest.mark.slow
def test_a_saved_rule_set_is_backed_up_played_and_repaired(tmp_path):
    def serving(data):
        return Server("serve", "--camera", "usb:63", "--data", tmp_path / data, "--pins", "none")

    with serving("first") as station:
        station.ask("/api/rule-sets", {"name": "Raid", "text": VERSION_1})
        assert station.status("/api/rule-sets", {"name": "Raid", "text": 'name = "Other"', "replace": False}) == 409
        (backup := tmp_path / "backup.zip").write_bytes(station.open("/api/station/backup.zip").read())
        assert station.status("/api/rule-sets/delete", {"name": "../rule-sets/Raid"}) == 400
        assert len(station.ask("/api/rule-sets/delete", {"name": "Raid"})["choices"]) == len(SHIPPED)
    assert run("restore", backup, "--data", tmp_path / "second").returncode == 0
    with serving("second") as station:
        stale = station.ask("/api/rule-sets")["revision"]
        station.ask("/api/games", {"game": "free", "table": "example", "rule_set": "saved:Raid"})
        assert station.status("/api/rules", {"text": "", "revision": stale}) == 409
        (tmp_path / "second/rule-sets/Raid.toml").write_bytes(b"")
        assert [fault["thing"] for fault in station.ask("/api/repair?look")["faults"]] == ["rule-sets/Raid.toml"]
        station.ask("/api/repair", {"thing": "rule-sets/Raid.toml", "repair": "set-aside"})
        assert len(station.ask("/api/rule-sets")["choices"]) == len(SHIPPED)
        assert "Well Raid" in station.ask("/api/rule-sets")["open_game"]
