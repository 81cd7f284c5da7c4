"""Trays in contact, as players really leave them: a little apart, askew or overlapping."""

import random
from dataclasses import replace

import pytest

from rules.games.ancients.combat.engagement import face_struck, front_touches
from tests.games.ancients.tables import field, moving
from tests.support.tables import model


def as_a_camera_sees(layout):
    """The layout with the errors of the demo's camera."""
    layout.places = {piece: replace(at, error=0.1, heading_error=4.0) for piece, at in layout.places.items()}
    return layout


def on_the_flank():
    """A battle in which A may charge the flank of B, which is the edge from (20, 12) to (20, 14)."""
    return moving(field(b=("warband", (18, 13))).move("A", (25, 13), heading=180.0))


ASKEW = [((20.8, 12.4), 144.0), ((20.3, 12.2), 144.0), ((20.8, 13.6), 216.0), ((21.4, 12.4), 144.0)]


@pytest.mark.parametrize(("at", "heading"), ASKEW)
def test_a9_a_charger_left_askew_is_warned_and_shown_where_to_square_up(at, heading):
    battle = on_the_flank().move("A", at, heading=heading)
    assert "A should square up to the left flank of B (A9). Set it on the green outline" in battle.warnings
    ghost = next(mark.place for mark in battle.scene.marks if mark.shape == "ghost" and mark.tone == "good")
    assert battle.move("A", (ghost.x, ghost.y), heading=ghost.heading + 5).warnings == ""


def test_a9_a_charge_straight_ahead_is_not_said_to_pivot():
    battle = moving(field(a=("warband", (18, 6)), b=("warband", (18, 14)))).move("A", (18, 12)).pick("done")
    assert "A charges" in battle.log
    assert "pivots" not in battle.log


@pytest.mark.parametrize(("at", "heading"), ASKEW)
def test_a13_a_unit_flanked_askew_cannot_strike_until_it_turns(at, heading):
    battle = on_the_flank().move("A", at, heading=heading).pick("done")
    assert "× 2 flank" in battle.question.detail
    battle.roll(1, (6,) * 8)
    assert battle.question.notes[0] == "B may turn to face (A10)."
    assert battle.pick("done").asked == ("roll-for-event", "red")


def test_a10_a_unit_that_turns_to_an_askew_attacker_strikes_it_normally():
    battle = on_the_flank().move("A", (20.8, 12.4), heading=144.0).pick("done").roll(1, (6,) * 8)
    assert battle.move("B", (19.15, 13.6), heading=324.0).warnings == ""
    assert (battle.pick("done").asks, "×" in battle.question.detail) == ("B strikes A", False)


def test_a14_two_units_are_never_each_in_the_other_s_flank():
    chance, ours, flanked = random.Random(1), model(0, 0, "4x2in rect"), 0
    for _ in range(400):
        theirs = model(chance.uniform(-4, 4), chance.uniform(-3, 3), "4x2in rect", heading=chance.uniform(0, 360))
        for one, other in ((ours, theirs), (theirs, ours)):
            if face_struck(one, other) != "front":
                flanked += 1
                assert (face_struck(other, one), front_touches(other, one).possibly) == ("front", False)
    assert flanked > 100


@pytest.mark.parametrize(("b", "facing"), [((18, 12.05), 270.0), ((19.5, 12.05), 270.0), ((18, 13.05), 0.0)])
def test_plain_contact_is_no_close_call(b, facing):
    battle = moving(as_a_camera_sees(field(a=("warband", (18, 10)), b=("legionaries", b), facing=facing)))
    battle.play_until("fight", "red", face=1).play_until("roll-for-event", face=1)
    assert battle.logged("hits-scored")
    assert not battle.logged("close-call-settled")


def test_a_doubtful_gap_is_asked_about_once_in_a_melee():
    battle = moving(as_a_camera_sees(field(a=("warband", (18, 10)), b=("legionaries", (18, 12.22)))))
    battle.pick("yes").play_until("fight", "blue", face=1).play_until("fight", "red", face=1)
    assert battle.logged("close-call-settled", "call") == ["contact:A:B"]


def test_a9_a_touching_corner_neither_strikes_nor_takes_the_face():
    layout = field(a=("warband", (18, 6)), b=("warband", (18, 13))).tray("C", "red", (22.05, 10.95), "warband")
    battle = moving(layout)
    assert battle.question.notes[0].startswith("A can charge the front of B")
    assert battle.pick("done").asked != ("fight", "red")
