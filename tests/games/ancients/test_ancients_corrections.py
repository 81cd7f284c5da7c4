"""In Ancients, a correction takes effect on whatever is being asked."""

import pytest

from tests.games.ancients.tables import field, moving, striking


def test_overruling_contact_frees_a_unit_to_move():
    battle = moving(field(a=("warband", (18, 10)), b=("legionaries", (18, 12))), first="romans")
    battle.play_until("movement", "red", face=1)
    assert "engaged" in battle.move("A", (18, 6)).warnings
    assert not battle.overrule("Before the move", False).warnings


def test_overruling_contact_to_yes_engages_a_unit():
    battle = moving(field(a=("legionaries", (18, 10)), b=("warband", (18, 12.6)))).play_until("movement", "red")
    assert "it is engaged" in battle.overrule("in contact", True).move("A", (18, 6)).warnings


def archers():
    layout = field(a=("archers", (18, 10)), b=("warband", (18, 18))).tray("C", "blue", (22.6, 10), "warband")
    return moving(layout.tray("D", "red", (12, 12), "archers")).play_until("choose-shooter", "red")


@pytest.mark.parametrize("picks", [["A"], ["A", "B"]])
def test_a_shooter_found_to_be_engaged_does_not_shoot(picks):
    battle = archers().pick(*picks).overrule("A and C", True)
    assert battle.question.type == "choose-shooter"
    assert "engaged" in battle.choice("A").why_not


def test_back_keeps_the_allow_of_an_engaged_shooter():
    battle = archers().overrule("A and C", True).pick("A", override=True).pick("B", "back", "B")
    assert battle.question.type == "shoot"


def test_an_eliminated_unit_rolls_no_saves():
    battle = striking().roll(6)
    assert battle.question.type == "saves"
    assert battle.set("removed:B", 1).question.type != "saves"
    assert not battle.logged("hits-taken")
