import pytest

from tests.games.simple.tables import duel, moving
from tests.support.tables import block


def test_s8_a_move_shows_its_start_and_what_is_left_without_a_tap():
    battle = moving(duel()).move("A", (27, 14))
    assert battle.row("A") == '0 of 3 hits, moved 5", 1" left'
    assert [(m.place.x, m.place.y) for m in battle.scene.marks if m.shape == "ghost"] == [(24, 10)]
    assert 'A moves 5" of 6".' in battle.pick("done").log


def test_s8_a_move_too_long_draws_a_warning_that_putting_it_back_clears():
    battle = moving(duel(a=[(24, 10), (26, 10)])).move("A", (24, 12), (26, 16.2))
    assert 'A has moved 6.2", and may move 6" (S8)' in battle.warnings
    assert battle.move("A", (24, 10), (26, 10)).warnings == ""


def test_s8_an_illegal_move_never_locks_the_players_out():
    battle = moving(duel()).move("A", (24, 20)).pick("done")
    assert (battle.asked, battle.events[-1].kind, battle.warnings) == (("choose-shooter", "red"), "warning", "")


def test_s8_a_move_within_error_of_its_limit_is_legal_and_asks_nothing():
    battle = moving(duel(error=0.08)).move("A", (24, 16.1))
    assert (battle.warnings, battle.pick("done").asked) == ("", ("choose-shooter", "red"))


@pytest.mark.parametrize(
    ("kind", "height", "legal"), [("lake", 0, False), ("wall", 2.1, False), ("wall", 2, True), ("marsh", 0, True)]
)
def test_s8_paths_cannot_cross_lakes_or_high_walls(kind, height, legal):
    battle = moving(duel(block(kind, 18, 12, 30, 13, height))).move("A", (24, 16))
    assert (battle.warnings == "") == legal


def test_s8_the_way_round_is_what_is_measured():
    battle = moving(duel(block("lake", 23, 11.5, 25, 12.5))).move("A", (24, 14))
    assert (battle.warnings, "moved 5." in battle.row("A")) == ("", True)


def test_s8_paths_cannot_cross_enemies_or_the_edge_or_end_in_contact():
    wall = [(x, 13) for x in range(18, 31)]
    assert "cannot get round enemies" in moving(duel(b=wall)).move("A", (24, 15.5)).warnings
    assert "may not end its move in contact" in moving(duel(b=wall)).move("A", (24, 11.9)).warnings
    assert "over the table's edge" in moving(duel(a=[(24, 3)])).move("A", (24, 0.2)).warnings


def test_s8_locked_units_cannot_move_nor_can_the_other_side():
    assert "A is locked and cannot move" in moving(duel(b=[(24, 11)])).move("A", (24, 8)).warnings
    assert "it is not their move" in moving(duel()).move("B", (24, 28)).warnings


@pytest.mark.parametrize(
    ("option", "speed", "faces", "allowed"),
    [("lower", "swift", (5, 2), 2), ("lower", "slow", (6, 5), 4), ("scaled", "swift", (5, 2), 4)],
)
def test_s9_a_broken_unit_moves_by_the_lower_of_two_dice(option, speed, faces, allowed):
    battle = moving(duel(ours={"speed": speed}), {"A": 3}, broken_move=option).roll(faces)
    assert battle.row("A") == f'broken, may move {allowed}"'


def test_s9_or_at_its_full_speed():
    assert moving(duel(), {"A": 3}, broken_move="full").row("A") == 'broken, may move 6"'


def test_s17_an_assault_is_a_fresh_move_with_no_need_for_sight():
    battle = moving(duel(block("building", 20, 18, 28, 19, 5), b=[(24, 23)])).move("A", (24, 16))
    assert 'A can reach B (5.8")' in battle.play_until("assaults").question.detail
    assert "must end its assault in contact" in battle.move("A", (24, 17)).warnings
    assert battle.move("A", (24, 22)).pick("done").asked == ("roll-clash", "red")


def test_s17_a_shared_assault_has_only_what_is_left_of_the_move():
    battle = moving(duel(b=[(24, 18)]), assault="shared").move("A", (24, 14)).play_until("assaults")
    assert battle.question.detail == "No unit can reach an enemy."
    assert 'has moved 3", and may move 2" (S17)' in battle.move("A", (24, 17)).warnings


def test_s17_a_broken_unit_rolls_again_and_may_fall_short():
    battle = moving(duel(b=[(24, 15)]), {"A": 3}).roll((6, 6)).play_until("roll-broken-move").roll((2, 6))
    assert battle.question.detail == "No unit can reach an enemy."
