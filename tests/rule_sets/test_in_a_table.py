"""A table's own copy of its rule set."""

import pytest

from pi_app.rule_sets.copying import rule_set_of, with_rule_set
from pi_app.storage.files import TomlFolder
from pi_app.tables.carrying_over import carried_over, for_game
from pi_app.tables.forms import edited, form_of
from pi_app.tables.missions.missions import mission_page, save_mission, with_mission
from pi_app.tables.source import TableSource
from rules.table.rule_set.rule_set import RuleSet
from tests.rule_sets.tables import SHIPPED, table_with
from web.views.profiles import profiles_of

PLAIN = TableSource.example("free")
OURS = with_rule_set(PLAIN, 'name = "Ours"\n[control]\nrange = "2in"')


def parts(table):
    return table.rules, table.control, table.measuring, table.mission


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED)
def test_a_rule_set_replaces_the_last_one_whole_and_can_be_copied_out_again(name):
    source = with_rule_set(with_rule_set(PLAIN, SHIPPED["kill-squad"]), SHIPPED[name])
    assert parts(source.table()) == parts(table_with(name)) == parts(table_with(rule_set_of(source)))
    assert edited(source, form_of(source)).text == source.text
    assert source.table().units == PLAIN.table().units


def test_a_table_keeps_what_its_first_rule_set_lacks_and_its_mission_if_asked():
    assert (OURS.table().control.range, OURS.table().mission) == (2, PLAIN.table().mission)
    assert with_rule_set(OURS, SHIPPED["one-page"], keep_mission=True).table().mission == PLAIN.table().mission


def test_a_rule_set_brings_its_deck_and_takes_it_away_again():
    def deck(source):
        return [card.name for card in source.table().side_goals.cards]

    dealt = with_rule_set(OURS, 'name = "Raid"\n[["Side Goals".Cards]]\nName = "Slay"\nTiers = [{ Points = 2 }]')
    assert deck(dealt) == deck(with_rule_set(OURS, rule_set_of(dealt))) == ["Slay"]
    assert [deck(with_rule_set(dealt, 'name = "Other"', keep)) for keep in (False, True)] == [[], ["Slay"]]


def test_a_form_that_knows_nothing_of_rules_keeps_them():
    form = {key: value for key, value in form_of(OURS).items() if key != "rules"}
    assert edited(OURS, form).table().rules.name == "Ours"


def test_they_are_dropped_on_request_and_for_another_game():
    assert with_rule_set(OURS, "").table().rules == for_game(OURS, "simple").table().rules == RuleSet()


def test_a_saved_mission_neither_keeps_nor_wipes_them(tmp_path):
    save_mission(folder := TomlFolder(tmp_path, "mission"), "Raid", OURS, replace=True)
    other = with_rule_set(PLAIN, 'name = "Theirs"')
    played = with_mission(other, mission_page(1, other, folder).saved[0].form).table()
    assert "Ours" not in (tmp_path / "Raid.toml").read_text()
    assert (played.rules.name, played.control.range) == ("Theirs", 2)


@pytest.mark.slow
def test_an_unplayed_game_follows_the_table_files_rules():
    def renamed(source):
        form = form_of(source)
        form["units"][0]["name"] = "Ours alone"
        return edited(source, form)

    assert carried_over(PLAIN, OURS, renamed(PLAIN), "unplayed").source.table().rules.name == "Ours"
    assert carried_over(OURS, PLAIN, renamed(OURS), "unplayed").source.table().rules == RuleSet()


def test_players_see_stats_by_the_rules_names_for_each_kind_of_model():
    unit = {"name": "Rifles", "side": "red", "count": 3, "base": "25mm", "height": "30mm", "move": "6in"}
    unit |= {"stats": {"Luck": "2", "Def": "5+"}, "models": [{"name": "Chief", "stats": {"Def": "3+"}}]}
    table = table_with("one-page", units=[unit | {"weapons": [{"name": "Rifle", "count": 2, "stats": {"A": "1"}}]}])
    assert [(each.name, each.stats) for each in profiles_of(table, table.units[0])] == [
        ("Chief", [("Move", '6"'), ("Defense", "3+"), ("Luck", "2")]),
        ("Rifles #2 and 1 more", [("Move", '6"'), ("Defense", "5+"), ("Luck", "2")]),
        ("2 × Rifle", [("Attacks", "1")]),
    ]
