import pytest

from pi_app.tables.forms import edited, form_of
from pi_app.tables.retagging import retagged
from pi_app.tables.source import TableSource
from rules.table.errors import TablesightError

BODY = 'side = "red"\nbase = "25mm"\nheight = "30mm"\nmount = "topper"\n'
TEXT = f"""[table]
size = "4x4ft"

[[units]]
name = "Rifles"
tags = [20, 21]
{BODY}
# The quick ones
[[units]]
name = "Scouts"
tags = [22]
{BODY}
[[units.models]]
tag = 23
height = "40mm"
"""
SOURCE = TableSource(TEXT, "table.toml")
IDS = {20: "model:Rifles:1", 21: "model:Rifles:2", 22: "model:Scouts:1", 23: "model:Scouts:2"}
NEW = {"side": "blue", "tags": [30], "base": "25mm", "height": "30mm", "mount": "tab"}


def ids(source):
    return {tag: piece.id for tag, piece in source.table().tagged.items()}


def renamed(source, *names, adding=()):
    form = form_of(source)
    units = [unit | {"name": name} for unit, name in zip(form["units"], names, strict=True)]
    return edited(source, form | {"units": [*adding, *units]})


def test_a_unit_with_no_id_goes_by_its_name_and_is_given_none():
    assert ids(SOURCE) == IDS
    assert renamed(SOURCE, "Rifles", "Scouts").text == TEXT
    assert "id" not in form_of(renamed(SOURCE, "Rifles", "Scouts", adding=[NEW | {"name": "Tank"}]))["units"][0]


@pytest.mark.parametrize("names", [("Veterans", "Spies"), ("Scouts", "Rifles"), ("RIFLES", "Scouts")])
def test_models_keep_their_ids_through_one_rename_and_another(names):
    once = renamed(SOURCE, *names)
    assert tuple(once.table().unit) == names
    assert ids(once) == ids(renamed(once, "Old Guard", "Eyes")) == ids(renamed(once, "Rifles", "Scouts")) == IDS


def test_a_rename_leaves_each_comment_above_its_own_unit():
    assert "# The quick ones\n[[units]]\n" in renamed(SOURCE, "Veterans", "Scouts").text


def test_a_renamed_unit_s_model_is_retagged_by_its_old_id():
    assert ids(retagged(renamed(SOURCE, "Veterans", "Spies"), "model:Scouts:2", 99))[99] == "model:Scouts:2"


@pytest.mark.parametrize("new", [{"name": "Rifles"}, {"name": "From a saved army", "id": "Rifles"}])
def test_a_new_unit_does_not_take_the_id_of_a_renamed_one(new):
    assert ids(renamed(SOURCE, "Veterans", "Scouts", adding=[NEW | new])) == IDS | {30: "model:Rifles 2:1"}


def test_an_id_may_be_written_by_hand_but_not_shared():
    assert ids(TableSource(TEXT.replace('name = "Rifles"', 'name = "Veterans"\nID = "Rifles"'), "")) == IDS
    with pytest.raises(TablesightError, match='"Rifles" and "Scouts" have the same id'):
        TableSource(TEXT.replace('name = "Rifles"', 'name = "Rifles"\nid = "Scouts"'), "").table()


@pytest.mark.parametrize("units", [5, [5], [NEW], [NEW | {"name": ["A"], "was": [0]}], [NEW | {"name": "A", "id": {}}]])
def test_malformed_units_in_a_form_get_a_message(units):
    with pytest.raises(TablesightError, match=r"^Unit"):
        edited(SOURCE, {"units": units})
