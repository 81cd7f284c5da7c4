from fractions import Fraction

import pytest

from tests.games.crossover.tables import Field, apart, dead, moved, row, turn_of
from tests.support.odds import chances, is_asking


@pytest.mark.parametrize(("side", "chance"), [("red", Fraction(5, 12)), ("blue", Fraction(5, 18))])
def test_x20_a_charge_across_9_inches(side, chance):
    battle, (unit, foe) = moved(side, apart(9)), "AB" if side == "red" else "BA"
    assert f"{round(100 * chance)}%" in battle.choice(unit).detail
    assert chances(battle.pick(unit, foe), is_asking("short-move"))[True] == chance


def test_x20_a_charger_reaches_its_target_and_keeps_off_the_undeclared():
    assert moved("red", apart(12.1)).question.type != "choose-charger"
    battle = moved("red", apart(5).blue("C", (23, 16))).pick("A", "B").roll((4, 4))
    assert 'within 1" of a target' in battle.move("A", (20, 13.9)).warnings
    assert "did not declare" in battle.move("A", (21.5, 15)).warnings
    assert not battle.move("A", (20, 14)).warnings


def test_x21_overwatch_hits_on_a_6_and_the_charge_is_measured_after_it():
    field = Field().red("A", (20, 10), weapons="Rifle", bs=2).blue("B", (20, 23), (20, 24.5), save=4)
    battle = moved("blue", field.profile("A #1", weapons="Pistol")).pick("B", "A")
    assert (battle.asked, battle.question.rules) == (("declare", "red"), ("X21",))
    odds = chances(battle, is_asking("lift"), is_asking("roll-charge"))
    assert odds[True] == Fraction(1, 18)
    battle.roll(6, 6, 1)
    del field.places["model:B:1"]
    assert (dead(battle.look().state), battle.asks) == (1, "B charges, needing 13")


def test_x21_no_overwatch_with_an_enemy_within_1_and_only_40k_characters_intervene():
    field = apart(6, red={"weapons": "Rifle"}).blue("C", (21.5, 10)).red("Lord", (24, 12), keywords="Character")
    battle = moved("blue", field).pick("B", "A")
    assert battle.roll((1, 1)).asks == "Lord may intervene"
    assert "closer to" in battle.move("Lord", (26, 12)).warnings
    assert moved("red", apart(0.5, blue={"keywords": "Hero, Character"})).rules_state.moving != "intervene"


def test_x22_three_chargers_all_fight_before_any_reply_and_then_sides_alternate():
    field = Field()
    for n in (1, 2, 3):
        field.red(f"R{n}", (15 * n, 10)).blue(f"B{n}", (15 * n, 15), weapons="Sword")
    field.red("R4", (10, 40)).blue("B4", (10, 41.5), weapons="Sword")
    battle = moved("blue", field)
    for n in (1, 2, 3):
        battle.pick(f"B{n}", f"R{n}").roll((6, 6)).move(f"B{n}", (15 * n, 11.2)).pick("done")
    while battle.rules_state.phase == "fight":
        if dice := battle.question.dice:
            battle.roll((1,) * dice.count)
        else:
            battle.pick(battle.question.choices[0].key)
    order = battle.logged("no-damage", "unit")
    assert order == ["B1", "B2", "B3", "B4", "R1", "R2", "R3", "R4"]


def test_x22_a_pile_in_is_3_inches_and_ends_closer_but_sigmars_only_no_further():
    battle = turn_of("red", apart(4)).move("A", (20, 11.5)).pick("done", "done")
    assert "No model can reach" in battle.choice("B").why_not
    assert "closer to" in battle.move("A", (22, 11.5)).warnings
    assert "further than its 3" in battle.move("A", (22, 14)).warnings
    assert not battle.move("A", (20, 11.5)).move("A", (20, 13.5)).warnings
    assert battle.pick("B").roll(1).rules_state.moving == "consolidate"
    assert not battle.pick("done").move("B", (21.5, 13.5)).warnings


def test_x23_40k_fights_in_two_ranks_with_its_attacks_and_sigmar_by_each_weapons_range():
    field = Field().red("A", (20, 10), (20, 8.2), (20, 6.4), weapons="Knife, Fist", attacks=2)
    battle = moved("red", field.blue("B", (20, 11.5), (20, 13), weapons="Spear, Sword", wounds=9)).pick("B")
    assert battle.question.notes[0].startswith("4 × Fist at B: hits on 4+, wounds on 2+")
    assert battle.pick("using:Knife").question.notes[0].startswith("4 × Knife")
    battle.roll((1, 1, 1, 1)).pick("done", "A")
    assert [note.partition(" at ")[0] for note in battle.question.notes] == ["4 × Spear", "1 × Sword"]


def test_x23_a_40k_charger_attacks_only_its_declared_targets():
    battle = moved("red", apart(4).blue("C", *row(1, 14, x=22.5))).pick("A", "B").roll((6, 6))
    battle.move("A", (20, 13.5)).pick("done").move("A", (20.8, 14.2))
    assert (battle.choice("B").why_not, bool(battle.choice("C").why_not)) == (None, True)


def test_x20_a_charge_that_is_rolled_and_not_moved_is_logged():
    def rolled():
        return moved("red", apart(5)).pick("A", "B").roll((4, 4))

    assert "A does not make its charge move. It has not charged." in rolled().pick("done").log
    assert not rolled().move("A", (20, 14.5)).pick("done").logged("charge-not-moved")


def test_x24_no_more_flee_than_are_left():
    field = Field(gun={"strength": "4", "shots": "5"}).red("A", (20, 10), weapons="Gun")
    battle = moved("red", field.blue("B", *row(6, 30), leadership=5)).pick("A", "B").roll((6,) * 5, (6,) * 5)
    assert "1 flees from B." in battle.pick("outlined").roll(6).log
    assert battle.logged("morale-tested", "fled") == [1]
