import math

import pytest

from rules.play.engine.step import CLOSE_CALLS
from rules.play.overrides.corrections import RefusedError
from tests.games.simple.tables import aiming, duel, moving, needs
from tests.support.tables import block

NEARBY = block("wood", 27, 29, 30, 32)  # close enough that B is not exposed
AROUND = block("wood", 22, 28, 26, 32)
RANK = [(x, 10) for x in (14, 18, 22, 26, 30, 34)]


def test_s10_three_of_six_see_the_target_so_there_is_no_shot():
    battle = aiming(duel(block("wall", 10, 12, 24, 13, 5), a=RANK))
    assert battle.choice("B").why_not == "3 of 6 see them (S10). Blocked by wall (S11)."
    with pytest.raises(RefusedError, match="3 of 6"):
        battle.pick("B")


def test_s10_four_of_six_roll_one_die():
    question = aiming(duel(block("wall", 10, 12, 20, 13, 5), a=RANK)).pick("B").question
    assert (question.dice.count, question.detail[:22]) == (1, "4 of 6 see them (S10).")


@pytest.mark.parametrize("close_calls", CLOSE_CALLS.choices)
def test_s10_a_close_call_that_is_given_as_seen_is_never_said_to_be_unseen(close_calls):
    battle = aiming(duel(block("wall", 10, 19, 24.28, 21, 5), error=0.1), close_calls=close_calls).pick("B")
    if close_calls == "ask":
        assert battle.question.detail == "It seems not to see them. Check it at the table."
        battle.pick("yes")
    assert battle.question.detail.startswith("They are given as seen (S10).")
    assert "Miss. They are given as seen (S10)." in " ".join(event.text for event in battle.roll(1).events)


def test_s10_each_unit_shoots_once_a_turn():
    battle = aiming(duel().unit("C", "red", (5, 5)).unit("D", "red", (9, 5), shoots=False)).pick("B").roll(1)
    assert [c.why_not for c in battle.question.choices[:3]] == [
        "It has shot this turn (S10).",
        None,
        "It cannot shoot (S3).",
    ]


def test_s10_locked_units_neither_shoot_nor_are_shot():
    layout = duel().unit("C", "red", (25, 30))
    assert "locked" in moving(layout).play_until("choose-shooter").choice("C").why_not
    assert "locked" in aiming(layout).choice("B").why_not
    assert aiming(layout, shoot_into_melee=True).choice("B").why_not is None


@pytest.mark.parametrize(("limit", "legal"), [("19in", True), ("18.9in", False)])
def test_s10_range_may_be_limited(limit, legal):
    assert (aiming(duel(), max_range=limit).choice("B").why_not is None) == legal


@pytest.mark.parametrize(
    ("terrain", "sees"),
    [
        ([block("wall", 0, 20, 48, 21, 1)], True),
        ([block("wall", 0, 20, 48, 21, 2)], False),
        ([block("wall", 0, 20, 48, 21, 2), block("hill", 20, 6, 28, 11, 3)], True),
        ([block("wood", 0, 18, 48, 22, 6)], True),
        ([block("ruin", 0, 18, 48, 22, 4)], False),
        ([block("ruin", 0, 18, 48, 31, 4)], True),
    ],
)
def test_s11_what_blocks_sight(terrain, sees):
    assert (aiming(duel(*terrain)).choice("B").why_not is None) == sees


def test_s11_models_block_only_by_option():
    layout = duel().unit("C", "blue", (24, 20), base="4in", height=3)
    assert aiming(layout).choice("B").why_not is None
    assert "Blocked by C" in aiming(layout, models_block=True).choice("B").why_not


def test_s12_the_score_to_hit():
    assert [needs(duel(NEARBY)), needs(duel(AROUND)), needs(duel())] == [4, 5, 3]
    assert needs(duel(NEARBY), {"B": 3}) == 3
    assert needs(duel(heading=90.0), {"B": 3}) == 3


@pytest.mark.parametrize(("option", "score"), [("cancel", 4), ("cover", 5), ("advantage", 3)])
def test_s12_cover_with_an_advantage(option, score):
    assert needs(duel(AROUND), {"B": 3}, cover_conflict=option) == score


@pytest.mark.parametrize(
    ("terrain", "cover"),
    [
        (block("town", 20, 18, 28, 22), True),
        (block("ruin", 22, 28, 26, 32, 3), True),
        (block("wood", 20, 8, 28, 14), False),
        (block("wall", 20, 28.2, 28, 28.5, 0.1), True),
        (block("wall", 20, 28.1, 28, 28.4, 0.1), False),
        (block("wall", 20, 31, 28, 31.5, 0.5), False),
        (block("wall", 20, 20, 28, 21, 1), True),
        (block("wall", 20, 10.6, 28, 11.5, 1.19), False),
    ],
)
def test_s13_what_shelters_a_model(terrain, cover):
    assert ("In cover" in aiming(duel(terrain)).choice("B").detail) == cover


@pytest.mark.parametrize(("third", "score"), [((25, 31), 5), ((30, 31), 4)])
def test_s13_a_majority_must_be_sheltered(third, score):
    assert needs(duel(AROUND, b=[(23, 30), (25, 29), third, (32, 30)])) == score


@pytest.mark.parametrize(("left", "score"), [(30.5, 4), (30.6, 3)])
def test_s14_exposed_is_more_than_six_inches_from_cover(left, score):
    assert needs(duel(block("wood", left, 28, 40, 32))) == score


def test_s14_options():
    assert needs(duel(NEARBY), exposed_distance="2in") == 3
    battle = aiming(duel(), exposed="declared").pick("B")
    assert (battle.question.dice.needs, battle.overrule("in the open", True).question.dice.needs) == (4, 3)


@pytest.mark.parametrize(("off", "arc", "score"), [(60, 180, 5), (90, 180, 5), (120, 180, 4), (60, 90, 4)])
def test_s15_a_target_in_cover_shot_from_off_its_facing(off, arc, score):
    assert needs(duel(AROUND, heading=270.0 + off), front_arc=arc) == score


@pytest.mark.parametrize(("agreement", "score"), [(0.71, 3), (0.69, 4)])
def test_s15_and_s1_there_is_no_flank_unless_facings_broadly_agree(agreement, score):
    spread = math.degrees(math.acos(agreement))
    layout = duel(NEARBY, b=[(23, 30), (25, 30)], heading=90 + spread).move("B", (23, 30), heading=90 - spread)
    assert needs(layout) == score


def test_s15_a_flank_may_be_left_to_the_players():
    battle = aiming(duel(NEARBY, heading=90.0), flank="declared").pick("B")
    assert (battle.question.dice.needs, battle.overrule("flank", True).question.dice.needs) == (4, 3)


@pytest.mark.parametrize(("save", "face", "hits"), [("basic", 5, 0), ("basic", 4, 1), ("heaviest", 3, 0)])
def test_s16_meeting_the_save_cancels_the_hit(save, face, hits):
    battle = aiming(duel(save=save)).pick("B").roll(3)
    assert battle.question.side == "blue"
    assert battle.roll(face).rules_state.hits.get("B", 0) == hits


def test_s23_a_broken_unit_shoots_with_the_worse_of_two_dice():
    assert aiming(duel(), {"A": 3}).pick("B").roll((6, 2)).logged("shot", "hit") == [False]
