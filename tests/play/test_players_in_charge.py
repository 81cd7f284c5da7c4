import pytest

from rules.play.engine.commands import ChooseDice, Overrule, Pick, PlaceByHand, Reroll, Roll, RollFreely, TrustCamera
from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError
from tests.games.simple.tables import aiming, duel, fighting, moving
from tests.support.battles import Battle
from tests.support.tables import block

JUST_EXPOSED = block("wood", 30.55, 28, 40, 32)


def test_a_close_call_is_asked_once_and_stands_until_the_pieces_move():
    battle = aiming(duel(JUST_EXPOSED, error=0.1)).pick("B")
    assert battle.asks == "Close call. B is in the open?"
    assert battle.pick("No").question.dice.needs == 4
    assert battle.pick("Back", "B").question.dice.needs == 4
    assert battle.move("B", (24, 30.3)).question.kind == "call"


def test_a_close_call_may_favour_the_acting_player():
    battle = aiming(duel(block("wood", 30.45, 28, 40, 32), error=0.1), close_calls="favour").pick("B")
    assert (battle.question.dice.needs, "given to the acting player" in battle.log) == (3, True)


def test_a_close_call_that_changes_nothing_is_not_asked():
    assert aiming(duel(JUST_EXPOSED, error=0.1), {"B": 3}).pick("B").question.dice.needs == 3


def test_a_ruling_waits_only_for_its_own_pieces():
    battle = aiming(duel().unit("C", "blue", (5, 40)))
    battle.moving = (":B:", ":C:")
    assert battle.pick("B").asks == "Waiting for B to be still"
    battle.moving = (":C:",)
    assert battle.look().question.kind == "roll"


def test_the_players_need_not_wait_for_a_camera_that_is_lost():
    battle = aiming(duel())
    battle.moving = ("model",)
    assert battle.pick("B", "Don't wait").question.kind == "roll"


def test_an_illegal_choice_may_be_overridden_and_the_log_marks_it():
    battle = aiming(duel(block("wall", 0, 20, 48, 21, 5))).pick("B", override=True)
    assert (battle.question.kind, battle.events[-1].kind) == ("roll", "override")


def test_a_call_may_be_overruled_and_handed_back():
    battle = aiming(duel()).pick("B").overrule("has cover", True)
    assert (battle.question.dice.needs, battle.events[-1].kind) == (5, "override")
    assert battle.overrule("has cover", None).question.dice.needs == 3


def test_a_place_given_by_hand_has_no_error_and_stands_until_the_tag_is_seen_again():
    battle = Battle(duel(error=0.1).objective("O", 10, 20)).lift("A").tell(PlaceByHand("model:A:1", (10, 15)))
    assert (battle.holders, battle.view.places["model:A:1"].error) == (["red"], 0)
    assert battle.move("A", (40, 5), heading=90.0).holders == [None]


def test_a_place_given_by_hand_may_be_taken_back():
    battle = Battle(duel().objective("O", 10, 20)).tell(PlaceByHand("model:A:1", (10, 15)))
    assert (battle.look().holders, battle.tell(TrustCamera("model:A:1")).holders) == (["red"], [None])


def test_the_app_s_dice_run_on_until_a_side_that_rolls_its_own():
    battle = fighting().tell(ChooseDice("red", False)).tell(Roll())
    assert battle.asks.startswith("B fights back")
    assert (battle.tell(Roll()).state.real_dice, "fights" in battle.asks) == ((), False)


def test_a_re_roll_voids_what_followed_and_cannot_be_made_twice():
    battle = aiming(duel(), {"B": 3}).pick("B").roll(6, 1, 1)
    assert battle.row("B") == "removed"
    assert battle.tell(Reroll(0)).roll(5).row("B") == "broken"
    with pytest.raises(RefusedError, match="no longer"):
        battle.tell(Reroll(0))


def test_the_plain_roller_works_in_free_play():
    event = Battle(duel(), "free").tell(RollFreely(60, 4)).events[-1]
    assert (len(event.faces), set(event.faces)) == (60, {1, 2, 3, 4, 5, 6})
    assert event.text.endswith(f"({sum(face >= 4 for face in event.faces)} of 60 on 4+).")


@pytest.mark.parametrize(
    "command",
    [
        Pick("nothing"),
        Roll((1, 2)),
        Overrule("nothing", True),
        PlaceByHand("model:A:1", (99, 1)),
        ChooseDice("x", True),
    ],
)
def test_a_senseless_command_is_refused(command):
    with pytest.raises(RefusedError):
        fighting().tell(command)


def test_the_turn_is_a_counter_too():
    battle = moving(duel()).set("round", 4).play_out()
    assert [event.text for event in battle.events if event.kind == "stage"][1:] == ["Turn 4 of 4: Blue."]


def test_a_misspelt_option_is_named():
    with pytest.raises(TablesightError, match='Did you mean "melee_tie"'):
        Battle(duel(), mele_tie="reroll")
