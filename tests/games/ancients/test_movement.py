import math

import pytest

from tests.games.ancients.tables import field, moving
from tests.support.tables import block


def towards(heading, distance, start=(18, 6)):
    return start[0] + distance * math.cos(math.radians(heading)), start[1] + distance * math.sin(math.radians(heading))


def test_a1_the_map_shows_each_front_its_flanks_and_a_shooter_s_arc():
    shapes = [mark.shape for mark in moving(field(a=("archers", (18, 6)))).scene.marks]
    assert [shapes.count(shape) for shape in ("front", "line", "zone")] == [4, 16, 1]


@pytest.mark.parametrize(("kind", "move"), [("legionaries", 6), ("auxiliaries", 9), ("chariots", 12), ("ballista", 6)])
def test_a2_each_type_has_its_move(kind, move):
    battle = moving(field(a=(kind, (18, 6))))
    assert battle.move("A", (18, 6 + move)).warnings == ""
    assert f'may move {move}"' in battle.move("A", (18, 6.1 + move)).warnings


def test_a6_the_pivots_and_distance_come_from_the_start_and_the_end():
    battle = moving(field()).move("A", towards(30, 5), heading=100.0).pick("done")
    assert 'A pivots 60° right, moves 5" of 6", pivots 70° left.' in battle.log


def test_a6_pivots_may_be_limited():
    battle = moving(field(), pivot_limit="45")
    assert battle.move("A", towards(45, 5), heading=0.0).warnings == ""
    assert "pivoted 180°" in battle.move("A", (18, 6)).move("A", (18, 3), heading=90.0).warnings


@pytest.mark.parametrize(("is_move", "asked"), [(True, ("movement", "blue")), (False, ("choose-shooter", "red"))])
def test_a6_and_a11_archers_that_pivot_have_moved(is_move, asked):
    battle = moving(field(a=("archers", (18, 6)), b=("warband", (18, 18))), pivot_is_move=is_move)
    assert battle.move("A", (18, 6), heading=110.0).pick("done").asked == asked


@pytest.mark.parametrize(
    ("kind", "terrain", "legal"),
    [
        ("auxiliaries", "wood", False),
        ("auxiliaries", "marsh", False),
        ("skirmishers", "wood", True),
        ("skirmishers", "lake", False),
        ("auxiliaries", "town", True),
    ],
)
def test_a7_any_overlap_on_the_way_enters_terrain(kind, terrain, legal):
    assert (
        moving(field(block(terrain, 19.7, 9, 25, 10), a=(kind, (18, 6)))).move("A", (18, 14)).warnings == ""
    ) == legal


@pytest.mark.parametrize(("x", "legal"), [(18, True), (24, False)])
def test_a7_rivers_are_crossed_only_at_bridges_and_fords(x, legal):
    layout = field(block("river", 0, 9, 36, 11), block("ford", 17, 8.5, 19, 11.5), a=("auxiliaries", (x, 6)))
    assert (moving(layout).move("A", (x, 14)).warnings == "") == legal


def test_a7_a_move_wholly_by_road_gains_three_inches_but_a_charge_does_not():
    road = block("road", 17, 0, 19, 36)
    assert moving(field(road)).move("A", (18, 15)).warnings == ""
    assert 'may move 6"' in moving(field(road)).move("A", (19.5, 14)).warnings
    assert "cannot charge B" in moving(field(road, b=("warband", (18, 16)))).move("A", (18, 14)).warnings


@pytest.mark.parametrize(
    ("friend", "end", "fault"),
    [("archers", 12, "pass through C"), ("skirmishers", 12, ""), ("skirmishers", 10, "overlapping C")],
)
def test_a8_only_light_troops_interpenetrate(friend, end, fault):
    warnings = moving(field().tray("C", "red", (18, 9), friend)).move("A", (18, end)).warnings
    assert fault in warnings if fault else not warnings


def test_a8_a_friend_that_has_moved_out_of_the_way_is_no_obstacle():
    assert moving(field().tray("C", "red", (18, 9), "archers")).move("C", (18, 15)).move("A", (18, 12)).warnings == ""


@pytest.mark.parametrize(
    ("at", "facing", "note"),
    [
        ((18, 13), 270.0, 'A can charge the front of B (5").'),
        ((18, 13), 0.0, 'A can charge the right flank of B (4").'),
        ((18, 13), 90.0, 'A can charge the rear of B (5").'),
        ((18, 15.5), 270.0, "A cannot charge B: it is 7"),
        ((25, 3), 270.0, "A cannot charge B: it is not within a pivot of 45°"),
    ],
)
def test_a9_before_a_charge_it_shows_the_reach_and_the_face(at, facing, note):
    said = moving(field(b=("warband", at), facing=facing)).question.notes[0]
    assert said.startswith(note[:-6])


def test_a9_on_a_corner_s_line_the_face_nearer_the_front_is_struck():
    assert "the front of B" in moving(field(b=("warband", (23, 11)))).question.notes[0]
    assert "the right flank of B" in moving(field(b=("warband", (23.1, 11)))).question.notes[0]


def test_a9_a_charger_squares_up_and_each_face_admits_one():
    battle = moving(field(b=("warband", (20, 13))).tray("C", "red", (24, 6), "auxiliaries"))
    assert battle.move("A", (20, 11)).warnings == ""
    assert any("C cannot charge B: its front already has an attacker" in note for note in battle.question.notes)
    assert "into the front of B" in battle.pick("done").log


def test_a9_ballistas_cannot_charge_and_nobody_charges_into_a_wood():
    assert (
        "ballistas cannot"
        in moving(field(a=("ballista", (18, 6)), b=("warband", (18, 12)))).move("A", (18, 10)).warnings
    )
    assert (
        "cannot enter wood"
        in moving(field(block("wood", 10, 10, 26, 16), b=("skirmishers", (18, 13)))).question.notes[0]
    )


def test_a10_an_engaged_unit_makes_no_move_but_to_turn_to_face():
    assert "it is engaged (A10)" in moving(field(b=("warband", (18, 8)))).move("A", (18, 3)).warnings
    battle = moving(field(b=("warband", (21, 6)), facing=180.0))
    assert "A may turn to face (A10)." in battle.question.notes
    assert "may only turn to face" in battle.move("A", (14, 6)).warnings
    assert battle.move("A", (19, 6), heading=0.0).pick("done").asked == ("fight", "red")


def test_a4_a_scenario_may_limit_activations():
    battle = moving(field(), roman_activations=1).move("A", (18, 9))
    assert (battle.warnings, "allows 1 a turn" in battle.move("Y", (2.5, 4)).warnings) == ("", True)
