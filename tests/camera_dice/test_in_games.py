"""The camera's dice in the games' own rolls."""

import random
from dataclasses import replace

import pytest

from pi_app.tables.carrying_over import with_spare_units
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.automatic.player import answer
from rules.play.chance.counting import handful_for, shown
from rules.play.chance.dice import seeded
from rules.play.chance.following import follow
from rules.play.chance.lying import TableDice
from rules.play.display.questions import Dice
from rules.play.engine.commands import ChooseDice, Pick, Reroll, Roll, TakeDice
from rules.play.engine.match import Match
from rules.table.dice import SeenDice
from rules.table.positions import standing_at
from tests.games.simple.tables import aiming, duel, fighting, moving
from tests.support.battles import Battle
from tests.support.lying_dice import DiceTable, pushed, row
from tests.support.tables import block


@pytest.mark.parametrize(
    "game", ["simple", *(pytest.param(game, marks=pytest.mark.slow) for game in ("ancients", "crossover"))]
)
def test_a_game_goes_the_same_way_with_its_dice_read_as_typed(game):
    match = Match(GAMES[game], with_spare_units(TableSource.example(game)).table())
    seen, chance, rolls = standing_at(match.game.lay_out(match.table)), random.Random(1), 0
    sides, empty = match.table.sides, SeenDice(still=True)
    typed, _ = match.observe(replace(match.start({})[0], real_dice=sides), seen)
    read, _ = match.observe(replace(typed, camera_dice=sides), seen, dice=empty)
    while rolls < 8 and not typed.outcome:
        command = by_camera = answer(typed.question)
        dice = empty
        if command == Roll():
            faces = sorted((chance.randint(1, 6) for _ in range(typed.question.dice.count)), reverse=True)
            command, by_camera, rolls = Roll(tuple(faces)), TakeDice(), rolls + 1
            dice = SeenDice(tuple(row(*faces, y=rolls)), still=True)
            read, _ = match.observe(read, seen, dice=dice)
        typed, _ = match.apply(typed, command, seen, seeded(1))
        read, _ = match.observe(match.apply(read, by_camera, seen, seeded(1), dice=dice)[0], seen, dice=empty)
        assert (read.rules_state, read.stack, read.camera_dice) == (typed.rules_state, typed.stack, sides)
    assert rolls >= 2


def test_the_dice_may_be_switched_in_mid_question():
    battle = aiming(duel()).pick("B")
    assert battle.question.thrown is None
    table = DiceTable(battle, lying=row(5))
    assert (table.thrown.early, table.says) == (True, "1 of 1 on 3+")
    assert table.tell(ChooseDice("red", True)).thrown is None
    assert table.tell(ChooseDice("red", True, camera=True)).take() == (5,)


def test_typing_keeps_the_camera_and_letting_the_app_roll_drops_it():
    table = DiceTable(fighting()).tell(Roll((3,)))
    assert table.battle.state.camera_dice == ("blue", "red")
    side = table.battle.question.side
    assert side not in (*table.tell(Roll()).battle.state.camera_dice, *table.battle.state.real_dice)


def test_one_sides_die_is_not_offered_to_the_other_in_a_roll_off():
    table = DiceTable(Battle(duel())).tell(Pick("start")).change(row(6))
    table.take()
    assert table.says == "Throw 1 die"
    assert table.change(row(2, y=21)).take() == (2,)


def test_both_sides_may_throw_at_once_in_a_roll_off():
    table = DiceTable(Battle(duel())).tell(Pick("start")).change(dice := row(6, 2))
    assert (table.fix(dice[1], counts=False).take(), table.take()) == ((6,), (2,))


def test_a_reroll_needs_a_new_throw_though_a_die_was_corrected_since():
    table = DiceTable(fighting()).change(first := row(2))
    table.take()
    table.change(other := row(3, y=5)).fix(other[0], face=4).change(lift=other).tell(Reroll(0))
    assert table.says == "Throw 1 die"
    assert (table.change(row(6, y=30), first).take(), table.last_roll.data["rerolled"]) == ((6,), True)


def test_a_reroll_of_one_die_may_keep_the_others():
    dice = row(6, 5, 1)
    table = follow(TableDice(followed=True, asked="hits"), dice)
    table = table.after_roll({die.key: die.seen.face >= 4 for die in table.lying}).asking("hits")
    table = follow(table, [*dice[:2], *row(4, y=25)])
    assert [die.seen for die in handful_for(Dice(3, 4), table, is_reroll=True).before] == dice[:2]
    assert not handful_for(Dice(3, 4), table).before


def test_a_plain_roll_leaves_the_games_question_as_it_was():
    table = DiceTable(aiming(duel()).pick("B"))
    before = table.battle.state
    assert table.ask(2).change(row(1, 6)).take() == (1, 6)
    assert (table.battle.state.stack, table.says) == (before.stack, "Throw 1 die")


def test_a_roll_keeps_its_dice_while_a_close_call_holds_it_up():
    at_the_edge_of_a_wood = duel(block("wood", 30.55, 28, 40, 32), error=0.1)
    table = DiceTable(aiming(at_the_edge_of_a_wood).pick("B", "No")).change(row(5))
    assert table.battle.move("B", (24, 30.3)).question.kind == "call"
    table.battle.pick("No")
    assert (table.thrown.early, table.take()) == (False, (5,))


def test_dice_that_an_ability_may_reroll_are_counted_until_they_have_been():
    wanted, dice = Dice(3, 3, reroll_below=2), row(1, 1, 5)
    table = replace(follow(TableDice(followed=True, asked="hits"), dice), full_at=1)
    assert shown(wanted, table, handful_for(wanted, table)).says == "1 of 3 on 3+, with 2 to re-roll"
    table = follow(table, [pushed(dice[0], 4), pushed(dice[1], 4, face=6), dice[2]])
    assert shown(wanted, table, handful_for(wanted, table)).says == "2 of 3 on 3+"


@pytest.mark.parametrize(
    ("wanted", "says"),
    [
        (Dice(2, None, "sum"), "2 and 5, total 7"),
        (Dice(2, 4, "worst"), "2 and 5, keeping 2"),
        (Dice(2), "2 and 5, from left to right"),
    ],
)
def test_each_kind_of_roll_says_what_it_comes_to(wanted, says):
    table = follow(TableDice(followed=True, asked="roll"), row(2, 5))
    assert shown(wanted, table, handful_for(wanted, table)).says == says


def test_a_draw_says_that_cards_are_typed():
    table = DiceTable(Battle(duel(), "skirmish")).tell(Pick("start"))
    assert (table.thrown, "not cards" in table.battle.question.notes[-1]) == (None, True)


def test_a_plain_roll_after_the_end_asks_for_no_model_back_on_reopening():
    table = DiceTable(moving(duel()).play_out())
    assert not table.battle.state.reads_dice
    table.ask(1)
    table.battle.state = table.battle.game.reopened(table.battle.state)
    table.battle.lift("A")
    assert (table.change().change(row(3)).take(), table.battle.question) == ((3,), None)
