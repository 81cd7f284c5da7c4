"""Texts that are not one whole list as its app wrote it: each is read rightly, or says what to check."""

import re

import pytest

from rules.table.errors import TablesightError
from tests.lists.test_army_forge import TEXT as FORGE
from tests.lists.test_pasted_text import APP, GW, NR, RUNS, SIGMAR, UNITS, WTC, read, units

FORMS = {"app": APP, "unsigned app": APP.partition("Exported")[0], "wtc": WTC, "sigmar": SIGMAR, "forge": FORGE}


@pytest.mark.parametrize("second", FORMS)
@pytest.mark.parametrize("first", FORMS)
def test_of_two_lists_in_one_paste_the_first_is_read(first, second):
    alone, both = read(FORMS[first]), read(f"{FORMS[first]}\n{FORMS[second]}")
    assert (both.points, units(both)) == (alone.points, units(alone))
    assert "more than one list" in both.to_check[-1]


def test_a_tournaments_header_above_the_apps_text_is_one_list():
    roster = read(f"+ FACTION KEYWORD: Lantern Host\n+ TOTAL ARMY POINTS: 1015pts\n{APP}")
    assert (units(roster), roster.to_check) == (UNITS, [])


@pytest.mark.parametrize(("text", "start"), [(APP, "Lamplighter Sq"), (GW, "10x"), (SIGMAR, "Aux"), (FORGE, "2x Wind")])
def test_a_list_that_has_lost_its_top_says_so(text, start):
    assert "The list gives no total. Check that all of it was copied." in read(text[text.index(start) :]).to_check


def test_a_sigmar_list_cut_short_says_so_and_a_whole_one_does_not():
    assert "Is a part missing?" in read(SIGMAR.partition("Regiments of Renown")[0]).to_check[-1]
    assert not any("add up" in note for note in read(SIGMAR).to_check)


def test_a_squad_cut_off_after_its_sergeant_is_asked_about():
    assert read(APP.partition("  • 9x")[0]).squads[-1].count_unknown


@pytest.mark.parametrize("text", [APP, RUNS, NR], ids=["app", "runs", "nr"])
@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_bullets_that_a_program_could_not_keep_make_no_difference(text, encoding):
    damaged = text.encode("ascii", "replace").decode() if encoding == "ascii" else text.encode().decode(encoding)
    assert units(read(damaged)) == UNITS


@pytest.mark.parametrize("text", [APP, RUNS], ids=["app", "runs"])
def test_a_units_lines_may_be_run_into_a_paragraph_but_not_the_whole_list(text):
    assert units(read(re.sub(r"\n +", " ", text))) == UNITS
    with pytest.raises(TablesightError, match="run together"):
        read("Lamplighters (120 Points) 9x Lamplighter with a long pole and a flare pistol " * 5)


def test_a_title_that_begins_with_a_count_and_a_free_reminder_are_no_units():
    text = APP.replace("Night watch", "3x Moths").replace("OTHER DATASHEETS", "Lamp Lore Reference (0 Points)")
    assert units(read(text)) == UNITS
