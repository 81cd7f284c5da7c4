"""Side goals and the ways of control, as a table file and the mission page give them."""

from pathlib import Path

import pytest

from pi_app.storage.files import TomlFolder
from pi_app.tables.missions.missions import mission_page, save_mission, with_mission
from pi_app.tables.source import TableSource
from rules.games.registry import SCHEMAS
from rules.table.errors import TablesightError
from rules.table.table_file import FREE_ONLY

TABLE = '[table]\nsize = ["60in", "44in"]\n'
WOOD = '[[terrain]]\nname = "Copse"\nkind = "wood"\noutline = [["1in", "1in"], ["9in", "1in"], ["5in", "9in"]]\n'
SHOUTED = """
[CONTROL]
Contested = "Yes"
Vertical = "127 MM"

["Side Goals"]
Deal = "Each-Turn"

[["Side Goals".Cards]]  # ours
Name = "Middle"
From-Round = 2
Tiers = [{ Points = 2 }, { POINTS = 5, Needs = [{ Check = "No Enemy", Where = "Center", Within = '3"' }] }]
"""


def source(text=""):
    return TableSource(TABLE + text, "table.toml")


def needing(keys):
    return f'[[side_goals.cards]]\nname = "A"\ntiers = [{{ points = 1, needs = [{{ {keys} }}] }}]\n'


def test_keys_and_words_may_be_in_any_letter_case():
    table = source(SHOUTED).table()
    (card,) = table.side_goals.cards
    (need,) = card.tiers[0].needs
    assert (table.side_goals.deal, card.from_round, [tier.points for tier in card.tiers]) == ("each turn", 2, [5, 2])
    assert (need.check, need.where, need.within) == ("no enemy", "centre", 3)
    assert (table.control.contested, table.control.vertical) == (True, pytest.approx(5))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (needing('check = "unit"'), r'cards "A", tiers no. 1, needs no. 1, check: .*Did you mean "units"'),
        (needing('check = "units"'), 'say "where"'),
        (needing('check = "units", where = "edge", names = "Yard"'), "not both"),
        (needing('check = "units", where = "own zone", within = "3in"'), '"within" is for the centre or an edge'),
        (needing('check = "no enemy", where = "edge", count = 2'), 'takes no "count"'),
        (needing('check = "no enemy", where = "edge", away = true'), 'takes no "away"'),
        (needing('check = "quarters", count = "all"'), '"all" is not a whole number from 1 to 99\\.'),
        (needing('check = "quarters", count = 5'), "four quarters"),
        (needing('check = "objectives", where = "edge"'), '"where" an objective lies'),
        (needing('check = "objectives", names = ["A"], count = 2'), "names only 1"),
        (needing('check = "quarters"') * 2, 'two are named "A"'),
        ('[[side_goals.cards]]\nname = "A"\ntiers = []\n', "give at least one"),
        ('[[side_goals.cards]]\nname = "A"\ntiers = [{ points = 1 }]\n' * 41, "the limit is 40"),
        ((WOOD + "objective = true\n") * 2, 'terrain "Copse": an objective needs a name'),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(TablesightError, match=message):
        source(text).table()


def test_a_tick_that_was_taken_off_again_is_no_mistake():
    assert source(needing('check = "no enemy", where = "edge", away = false')).table().side_goals.cards


def test_the_page_edits_goals_and_a_saved_mission_brings_them_to_another_table(tmp_path):
    folder = TomlFolder(tmp_path, "mission")
    form = mission_page(1, source(SHOUTED), folder).form
    assert with_mission(source(SHOUTED), form).text == source(SHOUTED).text
    form["side_goals"]["cards"][0]["tiers"][1]["needs"][0]["within"] = "9"
    changed = with_mission(source(SHOUTED), form)
    assert changed.table().side_goals.cards[0].tiers[0].needs[0].within == 9
    save_mission(folder, "Ours", changed, replace=False)
    (saved,) = mission_page(1, source(), folder).saved
    other = with_mission(source(), saved.form).table()
    assert (other.side_goals, other.control) == (changed.table().side_goals, changed.table().control)


def test_no_section_of_free_play_has_the_name_of_another_game_s_list():
    assert {listing.name for schema in SCHEMAS.values() for listing in schema.lists}.isdisjoint(FREE_ONLY)


def test_the_manual_s_example_is_a_deck():
    manual = (Path(__file__).parents[2] / "docs" / "side-goals.md").read_text()
    cards = source(manual.split("```toml")[1].split("```")[0]).table().side_goals.cards
    assert [[len(tier.needs) for tier in card.tiers] for card in cards] == [[1, 1], [0]]
