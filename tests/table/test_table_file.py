import re

import pytest

from rules.games.registry import SCHEMAS
from rules.table.errors import TablesightError
from rules.table.lengths import MM
from rules.table.table_file import parse_table

CLEAN = """
[table]
size = ["6ft", "4ft"]

[[objectives]]
name = "Well"
at = ["36in", "24in"]

[[units]]
name = "Riders"
side = "red"
tags = [20, 21]
base = "60x35mm oval"
height = "45mm"
mount = "topper"

[[terrain]]
name = "Barn"
kind = "building"
height = "2.5in"
outline = [["1in", "1in"], ["5in", "1in"], ["5in", "4in"], ["1in", "4in"]]
"""


def parse(*changes):
    text = CLEAN
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return parse_table(text, SCHEMAS)


def test_defaults():
    table = parse()
    assert (table.game, table.dictionary, table.control.range) == ("free", "DICT_4X4_250", 6)
    assert [anchor.tag for anchor in table.anchors] == list(range(8))
    assert table.anchors[7].at == pytest.approx((72 - 50 * MM, 48 - 50 * MM))


@pytest.mark.parametrize(
    "changes",
    [
        ("\n", "\r\n"),
        ("[[units]]", "[[ Units ]]", "base =", "BASE=", '"red"', '" Red "', "topper", "TOPPER", "building", "Building"),
        ("60x35mm oval", "60 × 35 MM Oval"),
        ("2.5in", "2,5 in"),
        ('["6ft", "4ft"]', """["6'", '48"']"""),
        ('["6ft", "4ft"]', '"6×4 ft"'),
    ],
)
def test_other_spellings_give_the_same_table(changes):
    assert parse(*changes) == parse()


def test_names_may_be_in_any_script():
    table = parse("Riders", "騎兵 Всадники", '"red"', '"أحمر"')
    assert (table.units[0].name, table.sides) == ("騎兵 Всадники", ("أحمر",))


@pytest.mark.parametrize(
    ("mount", "size", "height", "offset"),
    [("topper", 12, 53, (0, 0)), ("tab", 12, 0.6, (-39, 0)), ("tray", 18, 4, (-17, 4.5))],
)
def test_preset_mounts(mount, size, height, offset):
    found = parse("topper", mount).units[0].models[0].mount
    assert [length / MM for length in (found.size, found.height, *found.offset)] == pytest.approx(
        [size, height, *offset]
    )


def test_one_model_may_differ_from_its_unit():
    own = '[[units.models]]\ntag = 21\nname = "Captain"\nbase = "50mm"\ncontrol = 3\n\n[[terrain]]'
    trooper, captain = parse("[[terrain]]", own).units[0].models
    assert (captain.name, str(captain.base), captain.profile["control"]) == ("Captain", "50mm", 3)
    assert (str(trooper.base), trooper.profile["control"], trooper.height) == ("60x35mm oval", 1, captain.height)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (('"45mm"', "45"), 'units "Riders", height: 45 has no unit'),
        (('height = "45mm"', 'hieght = "45mm"'), '"hieght" is not a known key. Did you mean "height"?'),
        (("[[terrain]]", "[[terain]]"), 'Did you mean "terrain"?'),
        (("building", "bilding"), 'Did you mean "building"?'),
        (("[20, 21]", "[20, 20]"), "tag 20 is used twice"),
        (("[20, 21]", "[20, 3]"), "tag 3 is used twice, by an anchor"),
        (("[20, 21]", "[20, 250]"), "outside the dictionary: DICT_4X4_250 holds tags 0 to 249"),
        (
            ('["5in", "1in"], ["5in", "4in"]', '["5in", "4in"], ["5in", "1in"]'),
            'terrain "Barn", outline: it crosses itself',
        ),
        (("[20, 21]", str(list(range(8, 1200)))), "the limit is 1,000"),
        (('"6ft"', '"6"ft"'), "not valid TOML"),
        (("[table]", "version = 2\n[table]"), "Upgrade"),
        (('"36in"', '"36ft"'), 'objectives "Well": it is off the table'),
        (("[20, 21]", "[" * 5000), "brackets"),
    ],
)
def test_a_fault_is_named(changes, message):
    with pytest.raises(TablesightError, match=re.escape(message)):
        parse(*changes)
