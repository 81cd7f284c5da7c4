"""X13 and X23: split fire and shared attacks."""

from rules.play.automatic.player import answer
from rules.play.engine.commands import Roll
from tests.games.crossover.tables import Field, aimed, moved, row


def attacks(battle):
    return [note.partition(":")[0] for note in battle.question.notes]


def riflemen():
    field = Field().red("A", *row(10, 10), weapons="Rifle")
    return field.blue("B", *row(3, 30, x=18)).blue("C", *row(3, 30, x=30))


def test_x13_ten_riflemen_split_five_and_five():
    battle = aimed("red", riflemen()).pick("split:Rifle", "some:C")
    assert (battle.asked, battle.choice("5 weapons").detail) == (("share-attacks", "red"), "Leaves 5 at B.")
    assert attacks(battle.pick("5 weapons")) == ["5 × Rifle at B", "5 × Rifle at C"]
    assert battle.question.about == tuple(f"model:A:{n}" for n in range(1, 6))
    battle.roll((6,) * 5, (6, 1, 1, 1, 1), (6,) * 5, (6, 6, 1, 1, 1)).pick("outlined", "outlined")
    assert battle.logged("unsaved-wounds", "target", "wounds") == [("B", 1), ("C", 2)]


def test_x13_a_split_can_be_split_again_or_taken_back():
    battle = aimed("red", riflemen().blue("D", (25, 30))).pick("split:Rifle", "some:C", "4 weapons")
    battle.pick("split:Rifle", "some:D", "3 weapons")
    assert sorted(attacks(battle)) == ["3 × Rifle at B", "3 × Rifle at D", "4 × Rifle at C"]
    assert attacks(battle.pick("split:Rifle", "some:D", "back")) == attacks(battle.pick("split:Rifle", "back"))
    assert attacks(battle.pick("split:Rifle", "at:B")) == ["10 × Rifle at B"]


def test_x13_only_models_in_range_can_be_split_off_and_each_keeps_its_own_half_range():
    field = Field().red("A", (20, 10), (22, 10), (24, 10), weapons="Rifle").blue("B", (20, 22.9)).blue("C", (46.5, 10))
    battle = aimed("red", field).pick("split:Rifle", "some:C")
    assert [choice.label for choice in battle.question.choices] == ["1 weapon", "2 weapons", "Back"]
    assert attacks(battle.pick("2 weapons")) == ["2 × Rifle at B", "2 × Rifle at C"]


def test_the_automatic_player_wastes_no_shots_on_a_split_and_then_rolls():
    field = Field().red("A", *row(10, 10), weapons="Rifle").blue("B", (20, 30), wounds=20, save=2).blue("C", (30, 30))
    battle = aimed("red", field).pick("split:Rifle", "some:C")
    battle.tell(answer(battle.question))
    assert (attacks(battle), answer(battle.question)) == (["7 × Rifle at B", "3 × Rifle at C"], Roll())


def between_two(system, **fighter):
    field = Field().red("A", (20, 10), system=system, **fighter).blue("B", (20, 11.5)).blue("C", (20, 8.5))
    return moved("red", field).pick("B")


def test_x23_a_40k_model_shares_its_attacks_among_weapons_and_targets():
    battle = between_two("40k", weapons="Knife, Fist", attacks=5).pick("share:Knife", "3 attacks")
    assert attacks(battle) == ["3 × Knife at B", "2 × Fist at B"]
    battle.pick("split:Knife", "some:C", "1 attack")
    assert attacks(battle) == ["2 × Knife at B", "2 × Fist at B", "1 × Knife at C"]
    assert attacks(battle.pick("using:Fist")) == ["5 × Fist at B"]


def test_x23_a_sigmar_model_shares_a_weapons_attacks_and_still_uses_every_weapon():
    battle = between_two("aos", weapons="Spear, Sword")
    assert not [choice for choice in battle.question.choices if choice.key.startswith("share:")]
    battle.pick("split:Spear", "some:C", "1 attack")
    assert attacks(battle) == ["1 × Spear at B", "1 × Sword at B", "1 × Spear at C"]


def test_x23_an_extra_attack_is_not_gained_again_by_sharing():
    battle = between_two("40k", weapons="Knife, Fist", attacks=2).pick("ability", "A", "attacks", "+1", "phase")
    assert attacks(battle.pick("share:Knife", "1 attack")) == ["1 × Knife at B", "2 × Fist at B"]


def test_a_fighter_that_is_removed_while_sharing_makes_no_attacks():
    battle = between_two("40k", weapons="Knife, Fist", attacks=3).pick("share:Knife").set("wounds:model:A:1", 0)
    assert battle.rules_state.phase != "fight"


def test_x13_split_fire_says_and_draws_who_shoots_at_whom():
    battle = aimed("red", riflemen())
    assert (battle.asks, battle.question.marks) == ("A shoots B. Rifle hits on 3+", ())
    battle.pick("split:Rifle", "some:C", "4 weapons")
    assert battle.asks == "A shoots B and C. Rifle hits B on 3+"
    assert [mark.points[1][0] >= 30 for mark in battle.question.marks] == [False] * 6 + [True] * 4
    assert battle.roll((1,) * 6).asks == "Rifle hits C on 3+"
    assert battle.roll((6,) * 4).asks == "Rifle wounds C on 3+"
    assert aimed("red", riflemen()).pick("split:Rifle", "at:C").asks == "A shoots C. Rifle hits on 3+"
