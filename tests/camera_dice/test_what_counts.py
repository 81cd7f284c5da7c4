"""Which of the dice on the table count towards a roll."""

from dataclasses import replace

import pytest

from rules.play.engine.commands import FixDie, Pick, Roll, TakeDice
from rules.play.overrides.corrections import RefusedError
from rules.table.dice import SeenDice
from tests.support.lying_dice import DiceTable, pushed, row

(MARKER,) = row(3, y=19.0)
RED = (200, 30, 30)


def after_hits():
    """A table on which five dice have been rolled, and its three hits and two misses."""
    dice = row(6, 2, 4, 1, 5)
    table = DiceTable().ask(5, 4).change(dice)
    table.take()
    return table, dice[::2], dice[1::2]


def test_thrown_dice_are_sorted_and_counted_and_only_a_press_takes_them():
    table = DiceTable(lying=[MARKER]).ask(4, 4)
    assert (table.says, table.thrown.dice[0].counts) == ("Throw 4 dice", False)
    table.change(row(2, 6, 4, 1))
    assert [(die.face, die.counts) for die in table.thrown.dice] == [(6, 1), (4, 1), (2, 1), (1, 1), (3, 0)]
    assert (table.says, table.ringed("good"), table.battle.logged("roll")) == ("2 of 4 on 4+", {(11, 20), (12, 20)}, [])
    assert table.take() == (6, 4, 2, 1)
    assert table.last_roll.text == "Plain roll: 6, 4, 2 and 1 (2 of 4 on 4+). Read by the camera."
    assert table.ask(4, 4).says == "Throw 4 dice"


def test_too_few_are_refused_and_a_second_handful_completes_them():
    table = DiceTable().ask(5, 4).change(row(6, 5, 1))
    assert (table.says, len(table.ringed("warn"))) == ("Throw 2 more", 3)
    with pytest.raises(RefusedError, match="sees 3 of the 5 dice"):
        table.take()
    assert table.change(row(2, 4, y=22)).take() == (6, 5, 4, 2, 1)


@pytest.mark.parametrize("by_word", [True, False])
def test_a_die_too_many_is_pointed_out_and_can_be_lifted_or_discounted(by_word):
    table = DiceTable().ask(3, 4).change([MARKER]).change(row(6, 5, 1, y=25))
    assert (table.says, table.ringed("bad")) == ("1 too many", {MARKER.at})
    assert (table.fix(MARKER, counts=False) if by_word else table.change(lift=[MARKER])).take() == (6, 5, 1)


def test_a_die_that_the_camera_left_out_can_be_made_to_count():
    assert DiceTable(lying=[MARKER]).ask(2).change(row(6, y=25)).fix(MARKER, counts=True).take() == (3, 6)


@pytest.mark.parametrize("moved", [pushed(MARKER), pushed(MARKER, 9), pushed(MARKER, 0.1, face=4)], ids=str)
def test_a_marker_that_is_pushed_carried_or_turned_does_not_count(moved):
    table = DiceTable(lying=[MARKER]).ask(3, 4).change([moved], [MARKER])
    assert (table.says, table.doubted) == ("Throw 3 dice", set())
    assert table.change(row(6, 5, 1, y=25)).take() == (6, 5, 1)


def test_a_marker_that_a_throw_knocks_does_not_count():
    table = DiceTable(lying=[MARKER]).ask(3, 4).change([pushed(MARKER, -1), *row(6, 5, 1)], [MARKER])
    assert table.take() == (6, 5, 1)


@pytest.mark.parametrize(("counts", "says"), [(True, "2 of 3 on 4+"), (False, "Throw 1 more")])
def test_where_a_nudge_would_complete_the_roll_it_asks(counts, says):
    table = DiceTable(lying=[MARKER]).ask(3, 4).change([moved := pushed(MARKER, -1), *row(6, 5)], [MARKER])
    assert (table.shown(moved).doubt, table.says) == ("nudge", "Thrown, or only nudged?")
    with pytest.raises(RefusedError, match="nudged"):
        table.take()
    assert table.fix(moved, counts=counts).says == says


def test_a_die_of_another_colour_is_never_taken_for_a_nudged_one():
    assert DiceTable(lying=[MARKER]).ask(1).change([pushed(MARKER, colour=RED)], [MARKER]).take() == (3,)


@pytest.mark.parametrize("is_seen_between", [True, False])
def test_the_hits_are_picked_up_and_thrown_on_into_the_same_tray(is_seen_between):
    table, hits, _ = after_hits()
    table.ask(3, 3)
    if is_seen_between:
        table.change(lift=hits)
    # One lands beside its old place with its old face, and one just where another lay.
    assert table.change([pushed(hits[0]), replace(hits[1], face=1), *row(2, y=23)], hits).take() == (6, 2, 1)


def test_a_miss_that_is_knocked_as_the_hits_are_thrown_on_does_not_count():
    table, hits, misses = after_hits()
    assert table.ask(3, 3).change([pushed(misses[0]), *row(3, 3, 1, y=24)], [*hits, misses[0]]).take() == (3, 3, 1)


def test_an_old_die_that_is_knocked_onto_another_face_is_asked_about():
    table, _, misses = after_hits()
    table.ask(2).change([tumbled := pushed(misses[0], 1, face=6), *row(3, 3, y=24)], misses[:1])
    assert table.doubted == {tumbled.at}
    assert table.fix(tumbled, counts=False).take() == (3, 3)


def test_a_thrown_die_that_takes_the_place_of_the_one_it_knocked_is_asked_about():
    table = DiceTable(lying=[MARKER]).ask(1).change([pushed(MARKER, 1), landed := replace(MARKER, face=5)], [MARKER])
    assert len(table.doubted) == 2
    assert table.fix(landed, counts=True).take() == (5,)


def test_a_whole_roll_that_is_swept_aside_is_not_rolled_again():
    table, hits, misses = after_hits()
    table.ask(5, 4).change([pushed(die, 6) for die in hits + misses], hits + misses)
    assert table.thrown.why_not
    assert table.change(row(1, 1, 2, 2, 3, y=10)).take() == (3, 2, 2, 1, 1)


def test_a_second_handful_may_knock_the_first():
    first = row(6, 5)
    table = DiceTable().ask(4, 4).change(first)
    assert table.change([pushed(first[0]), pushed(first[1], face=2), *row(1, 4, y=23)], first).take() == (6, 4, 2, 1)


def test_a_cocked_die_is_thrown_again():
    dice = row(6, None, 2)
    table = DiceTable().ask(3, 4).change(dice)
    assert (table.says, table.shown(dice[1]).doubt) == ("1 die unsure", "face")
    assert table.change([pushed(dice[1], face=5, sure=True)], [dice[1]]).take() == (6, 5, 2)


def test_the_log_says_which_dice_the_players_gave_or_corrected():
    dice = row(6, None, 2)
    assert DiceTable().ask(3).change(dice).fix(dice[1], face=4).fix(dice[2], face=3).take() == (6, 4, 3)
    table = DiceTable().ask(3, 4).change(dice).fix(dice[1], face=4).fix(dice[2], face=3)
    table.take()
    assert table.last_roll.text.endswith("The players corrected 2 to 3. Where it was unsure, the players gave 4.")
    assert (table.last_roll.data["corrected"], table.last_roll.data["given"]) == (("2 to 3",), ("4",))


def test_dice_that_a_resting_hand_covers_come_back_as_they_were():
    dice = row(6, None)
    table = DiceTable(lying=[MARKER]).ask(2).change(dice).fix(dice[1], face=4)
    assert table.change(lift=[MARKER, *dice]).change([MARKER, *dice]).take() == (6, 4)


def test_dice_thrown_before_the_question_are_offered_without_markers_set_down_meanwhile():
    table = DiceTable().change([MARKER]).change(row(6, 5, 1, y=25)).change(row(2, y=5)).ask(3, 4)
    assert (table.thrown.early, table.take()) == (True, (6, 5, 1))


def test_a_fresh_throw_takes_the_place_of_the_early_dice():
    table = DiceTable().change(row(6, 6)).ask(2).change(row(1, 2, y=25))
    assert (table.thrown.early, table.take()) == (False, (1, 2))


@pytest.mark.parametrize(("counts", "says"), [(True, "3 of 4 on 4+"), (False, "Throw 2 more")])
def test_one_answer_says_whether_an_early_handful_joins_a_later_one(counts, says):
    table = DiceTable().change(early := row(6, 6)).ask(4, 4).change(row(1, 4, y=25))
    assert table.says == "Add the 2 dice from before?"
    assert table.fix(early[0], counts=counts).says == says


def test_dice_from_a_typed_roll_are_old_even_if_the_camera_had_not_yet_seen_them():
    table = DiceTable().ask(3).see(SeenDice()).tell(Roll((1, 2, 3))).ask(1).change(row(1, 2, 3))
    assert table.says == "Throw 1 die"


def test_a_cancelled_rolls_dice_are_offered_for_the_next():
    table = DiceTable().ask(3).change(row(4, 2)).tell(Pick("cancel")).ask(2)
    assert (table.thrown.early, table.take()) == (True, (4, 2))


def test_a_symbol_is_asked_about_once_and_can_be_changed():
    dice = row("skull", 2, "skull")
    table = DiceTable().ask(3, 4).change(dice)
    assert [table.shown(die).doubt for die in dice] == ["symbol", None, "symbol"]
    assert table.fix(dice[0], symbol=6).take() == (6, 6, 2)
    assert table.ask(1).change(again := row("skull", y=30)).says == "6"
    assert table.fix(again[0], face=4).battle.state.table_dice.symbols == {"skull": 6}
    assert table.fix(again[0], symbol=1).take() == (1,)


@pytest.mark.parametrize("face", [1, 3, 6])
def test_a_glint_that_passes_for_a_symbol_is_given_its_face_and_is_not_remembered(face):
    table = DiceTable().ask(1).change(dice := row("glint"))
    assert table.fix(dice[0], face=face).take() == (face,)
    assert table.battle.state.table_dice.symbols == {}


def test_a_steady_table_changes_nothing_though_its_readings_waver():
    dice = row(6, None, 2)
    table = DiceTable(lying=[MARKER]).ask(3).change(dice)
    before = table.battle.state
    wavering = [pushed(MARKER, 0.05, heading=88), pushed(dice[0], -0.05, sure=False), replace(dice[1], face=3), dice[2]]
    table.see(SeenDice(tuple(wavering[::-1]), still=True)).see(SeenDice((), still=False))
    assert table.battle.state == before


def test_a_press_never_takes_other_dice_than_those_on_show():
    table = DiceTable().ask(1).change(row(2))
    number = table.battle.state.number
    table.battle.dice = SeenDice(tuple(row(6, y=30)), still=True)
    with pytest.raises(RefusedError, match="dice changed"):
        table.take()
    assert table.battle.look().state.number > number


@pytest.mark.parametrize(("dice", "says"), [(None, "cannot see"), (SeenDice(too_coarse=True), "too small")])
def test_a_camera_that_cannot_read_says_so_and_the_dice_can_be_typed(dice, says):
    table = DiceTable().ask(1).change(row(2)).see(dice)
    assert says in table.says
    with pytest.raises(RefusedError, match="Type"):
        table.take()
    assert table.tell(Roll((5,))).battle.events[-1].text == "Plain roll: 5."


@pytest.mark.parametrize("word", [{"key": "none", "face": 1}, {}, {"symbol": 6}])
def test_a_word_that_fits_no_die_is_refused(word):
    table = DiceTable().ask(1).change(row(2))
    with pytest.raises(RefusedError):
        table.tell(FixDie(**{"key": table.thrown.dice[0].key, **word}))


def test_nothing_can_be_taken_while_no_roll_is_read():
    with pytest.raises(RefusedError, match="not reading"):
        DiceTable().change(row(2)).tell(TakeDice())
