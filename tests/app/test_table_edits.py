import pytest

from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.table.errors import TablesightError

TEXT = """# The kitchen table
Game = "Simple"

[Table]
Size = ["3 FT", "2ft"]  # with the flap up

# Mine
[[Units]]
Name = "Rifles"  # painted
side = "red"
tags = [20, 21]
base = "1in"
height = "30mm"
mount = { size = "10mm", height = "38mm" }
"Hit Limit" = 5

# Hers
[[units]]
name = "Scouts"
side = "blue"
tags = [23]
base = "1in"
height = "30mm"
mount = "topper"

[[units.models]]
tag = 24
height = "40mm"  # the tall one
speed = "Swift"

# The scenery
[[terrain]]
kind = "wood"
outline = [["1in", "1in"], ["5in", "1in"], ["3in", "4in"]]
"""
SOURCE = TableSource(TEXT, "kitchen.toml")


def test_an_untouched_form_leaves_the_file_as_it_is():
    assert edited(SOURCE, form_of(SOURCE)).text == TEXT


def test_a_change_keeps_every_comment_and_spelling():
    form = form_of(SOURCE)
    assert form["units"][0]["hit_limit"] == "vehicle"
    form["units"][0] |= {"name": 'The "Few" \\ <b>', "speed": "slow"}
    form["units"][1]["tags"] = [23, 30]
    form["units"].append({"name": "New", "side": "red", "tags": [40], "base": "32mm", "height": "1in", "mount": "tab"})
    result = edited(SOURCE, form)
    assert [(unit.name, len(unit.models)) for unit in result.table().units] == [
        ('The "Few" \\ <b>', 2),
        ("Scouts", 3),
        ("New", 1),
    ]
    assert all(line.partition("#")[2] in result.text for line in TEXT.splitlines())
    assert '"Hit Limit" = 5' in result.text


@pytest.mark.parametrize(("gone", "comment"), [(0, "# Hers"), (1, "# The scenery")])
def test_removing_a_unit_keeps_the_comment_that_heads_what_follows(gone, comment):
    form = form_of(SOURCE)
    del form["units"][gone]
    result = edited(SOURCE, form)
    assert (len(result.table().units), comment in result.text) == (1, True)


def test_another_game_drops_the_profile_that_it_does_not_know():
    table = edited(SOURCE, form_of(SOURCE, "free")).table()
    defaults = {"control": 1, "move": None, "flies": False, "wounds": 0}
    assert (table.game, dict(table.units[1].models[1].profile)) == ("free", defaults)


def test_a_bad_value_is_named():
    form = form_of(SOURCE)
    form["units"][1]["base"] = "big"
    with pytest.raises(TablesightError, match='Unit "Scouts", base'):
        edited(SOURCE, form)
