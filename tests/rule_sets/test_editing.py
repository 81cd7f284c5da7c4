"""The editor's changes to a rule set's text."""

import random
import re

import pytest

from pi_app.rule_sets.boxes import draft_of
from pi_app.rule_sets.editing import Change, changed
from rules.table.errors import TablesightError
from tests.rule_sets.tables import SHIPPED, table_with

OURS = """# Our game
NAME = "Raid #1"  # for now

# Worst first
[[Conditions]]
name = "Shaken"  # after a failed test

# Then this
[[Conditions]]
name = "Pinned"

[Questions]
charge.dice = 3  # we like long ones
"""


def every_box(boxes):
    for box in boxes:
        yield box
        yield from every_box(box.boxes)


def after(text, do, *path, value=""):
    return changed(text, Change(do=do, path=path, value=value))


def test_a_change_touches_only_its_own_value_in_any_letter_case():
    assert after(OURS, "set", "conditions", 0, "name", value="Wavering") == OURS.replace("Shaken", "Wavering")
    assert after(OURS, "set", "questions", "charge", "dice", value="1") == OURS.replace("= 3", "= 1")


def test_a_rule_set_is_built_from_nothing_a_box_at_a_time():
    text = after("", "add", "conditions")
    assert draft_of(text).form_trouble.endswith("fill in its name.")
    text = after(text, "set", "conditions", 0, "name", value="[Hidden]")
    text = after(text, "set", "conditions", 0, "holds", value="false")
    text = after(text, "set", "order", "phases", value="Move, Fight")
    text = after(text, "set", "control", "range", value="4")
    table = table_with(after(text, "set", "name", value="Ours"))
    assert (table.rules.name, table.rules.order.phases, table.control.range) == ("Ours", ("Move", "Fight"), 4)
    assert [(each.name, each.holds) for each in table.rules.conditions] == [("[Hidden]", False)]


def test_a_card_is_built_a_box_at_a_time():
    card = ("side_goals", "cards", 0)
    need = (*card, "tiers", 0, "needs", 0)
    text = after(after(after("", "add", *card[:-1]), "add", *card, "tiers"), "add", *need[:-1])
    typed = {(*card, "name"): "Raid", (*card, "text"): "[1]", (*need[:-2], "points"): "4", (*need, "check"): "units"}
    for path, value in (typed | {(*need, "where"): "enemy zone", (*need, "wholly"): "no"}).items():
        text = after(text, "set", *path, value=value)
    (made,) = table_with(text).side_goals.cards
    assert (made.text, made.tiers[0].points, made.tiers[0].needs[0].is_wholly) == ("[1]", 4, False)


def test_entries_are_raised_and_removed():
    def names(text):
        return [each.name for each in table_with(text).rules.conditions]

    assert names(after(OURS, "raise", "conditions", 1)) == ["Pinned", "Shaken"]
    assert names(after(OURS, "remove", "conditions", 0)) == ["Pinned"]
    assert table_with(after(OURS, "remove", "questions")).rules.questions.charge.dice is None


@pytest.mark.parametrize("path", [["nonsense"], ["conditions", 7, "name"], ["name", "name"], [0], ["conditions"]])
def test_a_change_to_no_box_is_refused(path):
    with pytest.raises(TablesightError, match="cannot be changed here"):
        after(OURS, "set", *path, value="x")


def test_text_that_is_no_toml_has_no_form_and_says_why():
    draft = draft_of("name = Raid")
    assert (draft.boxes, "It reads: 'name = Raid'" in draft.trouble) == (None, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", SHIPPED)
def test_typing_what_a_box_shows_changes_nothing(name):
    text, table = SHIPPED[name], table_with(name)
    for box in every_box(draft_of(text).boxes):
        if box.value and box.kind not in ("switch", "section"):
            text = after(text, "set", *box.path, value=box.value)
    assert table_with(text) == table


@pytest.mark.slow
@pytest.mark.parametrize("text", [OURS, *SHIPPED.values()], ids=["ours", *SHIPPED])
def test_any_run_of_changes_shows_in_the_boxes_and_keeps_every_comment(text):
    chance, comments = random.Random(1), re.findall(r"(?:^| )(# .*)", text, re.MULTILINE)
    for _ in range(25):
        boxes = [box for box in every_box(draft_of(text).boxes) if box.kind != "section"]
        kind = chance.choice(sorted({box.kind for box in boxes}))
        box = chance.choice([box for box in boxes if box.kind == kind])
        if kind in ("list", "entry"):
            do = "add" if kind == "list" else chance.choice(["remove", "raise"]) if box.path[-1] else "remove"
            text = after(text, do, *box.path)
        else:
            value = chance.choice(["true", "false"] if kind == "switch" else box.choices or ["", "7in", 'a "b" #c'])
            text = after(text, "set", *box.path, value=value)
            assert next(each.value for each in every_box(draft_of(text).boxes) if each.path == box.path) == value
        assert all(comment in text for comment in comments)
