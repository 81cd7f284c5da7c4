"""In the Simple Wargame, a correction takes effect on whatever is being asked."""

import pytest

from tests.games.simple.tables import aiming, duel, fighting, moving


def touching():
    return duel(b=[(24, 11)])


def test_overruling_contact_frees_a_unit_to_move():
    battle = moving(touching()).overrule("in contact", False)
    assert battle.row("A") == '0 of 3 hits, may move 6"'
    assert not battle.move("A", (24, 6)).warnings
    assert battle.pick("done").logged("unit-moved", "distance") == [4]


def test_contact_can_be_overruled_after_the_unit_has_moved_off():
    battle = moving(touching()).move("A", (24, 6))
    assert "locked and cannot move" in battle.warnings
    assert not battle.overrule("Before the move, A and B are in contact", False).warnings


def test_a_freed_unit_stays_free_through_other_corrections():
    battle = moving(touching()).overrule("in contact", False).move("A", (24, 6))
    assert not battle.set("hits:B", 1).warnings


@pytest.mark.parametrize("answers", [[False, None], [False, True]])
def test_a_freed_unit_can_be_locked_again(answers):
    battle = moving(touching())
    for answer in answers:
        battle.overrule("in contact", answer)
    assert "locked and cannot move" in battle.move("A", (24, 6)).warnings


def test_overruling_contact_to_yes_locks_a_unit():
    battle = moving(duel(b=[(24, 11.6)])).overrule("in contact", True)
    assert "locked and cannot move" in battle.move("A", (24, 6)).warnings


def test_contact_granted_at_the_end_of_an_assault_does_not_lock_its_start():
    battle = moving(duel(b=[(24, 11.9)])).play_until("assaults").move("A", (24, 10.5))
    assert "must end its assault in contact" in battle.warnings
    assert not battle.overrule("in contact", True).warnings


def test_removing_the_enemy_frees_the_unit_that_it_locked():
    battle = moving(touching()).set("removed:B", 1).lift("B")
    assert not battle.move("A", (24, 6)).warnings


def test_a_unit_that_is_no_longer_broken_has_its_full_move():
    battle = moving(duel(), hits={"A": 3}).roll((1, 2))
    assert battle.row("A") == 'broken, may move 1"'
    assert battle.set("hits:A", 4).row("A") == 'broken, may move 1"'
    assert battle.set("hits:A", 2).row("A") == '2 of 3 hits, may move 6"'


def test_a_unit_rolls_to_move_only_while_it_is_broken():
    battle = moving(duel())
    assert battle.set("hits:A", 3).question.type == "roll-broken-move"
    assert battle.set("hits:A", 2).question.type == "movement"
    assert battle.set("hits:A", 3).roll((2, 5)).row("A") == 'broken, may move 2"'
    assert battle.question.type == "movement"


def test_the_assaults_on_offer_follow_a_correction():
    battle = moving(duel(b=[(24, 15)]), hits={"A": 3}).play_until("assaults", face=1)
    assert "No unit can reach" in battle.question.detail
    assert "A can reach B" in battle.set("hits:A", 0).question.detail


@pytest.mark.parametrize("correction", [("removed:B", 1), ("hits:B", 2), ("hits:B", 3)])
def test_a_survival_roll_that_is_no_longer_due_is_not_made(correction):
    battle = aiming(duel(), hits={"B": 3}).pick("B").roll(6, 1)
    assert battle.question.type == "survive"
    assert battle.set(*correction).question.type in ("movement", "roll-broken-move")
    assert not battle.logged("unit-survived")


@pytest.mark.parametrize("question", ["saves", "resolve", "roll-fall-back", "fall-back"])
def test_a_removed_unit_finishes_no_clash(question):
    battle = fighting().roll(3, 1).play_until(question, face=1)
    assert battle.set("removed:B", 1).question.type == "movement"


def test_back_keeps_the_allow_of_a_locked_shooter():
    battle = aiming(touching().unit("C", "blue", (40, 30)).unit("D", "red", (5, 5)))
    battle.pick("C", "back", "C")
    assert battle.question.type == "roll-to-hit"
    assert len(battle.logged("choice-allowed")) == 1
    assert not battle.logged("shot-refused")


@pytest.mark.parametrize("picks", [["A"], ["A", "C"]])
def test_a_shooter_found_to_be_locked_does_not_shoot(picks):
    layout = duel(b=[(24, 11.6)]).unit("C", "blue", (40, 30)).unit("D", "red", (5, 5))
    battle = moving(layout).pick("done", *picks).overrule("A and B are in contact", True)
    assert battle.question.type == "choose-shooter"
    assert "locked" in battle.choice("A").why_not


def test_a_target_found_to_be_locked_is_not_shot():
    layout = duel().unit("D", "red", (24, 28.4))
    battle = moving(layout).pick("done", "A", "B").overrule("D and B are in contact", True)
    assert battle.question.type == "choose-target"
    assert "locked" in battle.choice("B").why_not


@pytest.mark.parametrize("correct", [lambda b: b.set("removed:A", 1), lambda b: b.overrule("in contact", False)])
def test_a_clash_can_be_called_off_between_its_two_dice(correct):
    battle = correct(fighting().roll(6))
    assert battle.question.type == "movement"
    assert not battle.logged("hits-scored")
