"""In Card Skirmish, a correction takes effect on whatever is being asked."""

import pytest

from rules.play.chance.cards import JOKER
from tests.games.skirmish.tables import aiming, firing, moving, patrol, states


def two_each():
    return patrol(a=[(18, 6), (10, 6)], b=[(18, 16), (10, 16)])


@pytest.mark.parametrize("reach", [aiming, firing])
def test_a_model_found_to_have_attacked_does_not_fire(reach):
    battle = reach(two_each()).set("done:model:A:1", 1)
    assert battle.question.type == "choose-attack"
    assert "has attacked" in battle.choice("A #1").why_not


def test_back_keeps_the_allow_of_a_shooter():
    battle = moving(two_each()).pick("done").set("done:model:A:1", 1).pick("A #1", override=True)
    assert battle.pick("B #1", "back", "B #2").asks == "A #1 fires at B #2"


def test_a_shot_is_no_longer_aimed_without_the_points():
    battle = firing(two_each()).pick("aim")
    assert battle.question.draw.count == 2
    assert battle.set("points:red", 2).question.draw.count == 1


def test_a_target_marked_dead_is_swapped_for_another():
    battle = firing(two_each()).set("dead:model:B:1", 1)
    assert [choice.label for choice in battle.question.choices] == ["B #2", "Back"]


def test_a_model_marked_dead_kills_nobody_hand_to_hand():
    battle = moving(patrol(a=[(18, 6), (10, 6)], b=[(18, 7), (10, 16)])).pick("done", "A #1 fights").draw("K♠ Q♠")
    assert battle.set("dead:model:A:1", 1).question.type == "choose-attack"
    assert states(battle, "B #1") == ["up"]


def test_a_medic_out_of_contact_gives_no_second_card():
    layout = patrol(b=[(18, 16), (19, 16)]).profile("B #2", medic=True)
    battle = aiming(layout).set("down:model:B:1", 1).pick("B #2").draw(JOKER)
    assert battle.question.draw.count == 2
    assert battle.overrule("B #1 and B #2", False).question.draw.count == 1


def test_moves_already_made_are_recorded_when_the_points_are_set_to_none():
    battle = moving(two_each()).move("A", (18, 9)).set("points:red", 0)
    assert "These moves cost 1" in battle.warnings
    assert battle.pick("done").logged("unpaid-move", "cost") == [1]
