from fractions import Fraction

import pytest
from icepool import d6

from rules.play.engine.commands import Roll
from tests.games.crossover.tables import Field, aimed, apart, dead, moved, row, turn_of
from tests.support.odds import chances, is_asking
from tests.support.tables import block

WOOD = block("wood", 15, 25, 21, 35)


def test_x13_range_and_sight_are_for_each_model_and_the_rest_fire_elsewhere():
    field = Field(block("wall", 23.2, 12, 40, 13, height=4)).red("A", (20, 10), (20, 7), (26, 10), weapons="Rifle")
    battle = moved("red", field.blue("B", (20, 34)).blue("C", (40, 8))).pick("A")
    assert battle.choice("B").detail.startswith("1 model")
    assert "The rest attack C" in battle.choice("B").detail


def test_x13_a_weapon_can_be_aimed_elsewhere_before_any_roll():
    battle = aimed("red", apart(20, red={"weapons": "Rifle, Lascannon"}).blue("C", (40, 20)))
    battle.pick("split:Lascannon", "C")
    assert [note.partition(":")[0] for note in battle.question.notes] == ["1 × Rifle at B", "1 × Lascannon at C"]


def test_x13_shooting_out_of_and_into_a_combat():
    field = Field().red("A", (20, 10), weapons="Rifle").red("Pinned", (30, 20), weapons="Rifle")
    field.blue("B", (30, 21.5), weapons="Bow").blue("C", (40, 10), weapons="Bow")
    battle = moved("red", field)
    assert battle.choice("Pinned").why_not
    assert "of a friend" in battle.pick("A").choice("B").why_not
    battle = moved("blue", field).pick("B")
    assert ("only at units within 3" in battle.choice("A").why_not, battle.choice("Pinned").why_not) == (True, None)
    assert not battle.pick("back", "C").choice("Pinned").why_not


def test_x14_heavy_rapid_fire_and_assault():
    def first_roll(battle):
        return battle.question.dice.count, battle.question.dice.needs

    assert [first_roll(aimed("red", apart(gap, red={"weapons": "Rifle"}))) for gap in (12, 12.1)] == [(2, 3), (1, 3)]
    battle = turn_of("red", apart(20, red={"weapons": "Lascannon"})).move("A", (21, 10))
    assert first_roll(battle.pick("done", "A", "B")) == (1, 4)
    battle = turn_of("red", apart(15, red={"weapons": "Carbine, Rifle"})).pick("advance:A").roll(1)
    assert (first_roll(battle.pick("done", "A", "B")), len(battle.question.notes)) == ((2, 4), 1)


def test_x14_pistols_or_other_weapons_and_one_grenade_a_unit():
    field = Field().red("A", *row(3, 10), weapons="Rifle, Pistol, Frag").blue("B", (21, 15))
    battle = aimed("red", field)

    def firing():
        return [note.partition(" at ")[0] for note in battle.question.notes]

    assert firing() == ["6 × Rifle"]
    battle.pick("using:grenade")
    assert firing() == ["D6 × Frag", "4 × Rifle"]
    battle = aimed("red", field.move("B", (21, 11.5)))
    assert firing() == ["3 × Pistol"]


@pytest.mark.parametrize(("wounds", "screen", "legal"), [(9, 9.9, False), (9, 10, True), (10, 5, True)])
def test_x15_a_small_character_must_be_the_closest_visible_unit(wounds, screen, legal):
    field = apart(10, red={"weapons": "Rifle"}, blue={"keywords": "Hero", "wounds": wounds})
    battle = moved("red", field.blue("C", (21 + screen, 10))).set("wounds:model:B:1", 1).pick("A")
    assert (battle.choice("B").why_not is None) == legal


def test_x15_a_screen_that_cannot_be_seen_does_not_protect():
    field = apart(10, block("wall", 22, 5, 23, 12, height=5), red={"weapons": "Rifle"}, blue={"keywords": "Hero"})
    assert not moved("red", field.blue("C", (26, 10))).pick("A").choice("B").why_not


@pytest.mark.parametrize(
    ("side", "red", "gun", "save", "options", "chance"),
    [
        ("red", {"weapons": "Lascannon"}, None, 4, {}, Fraction(5, 9)),
        ("red", {"weapons": "Lascannon"}, None, 2, {}, Fraction(25, 54)),
        ("red", {"weapons": "Lascannon"}, None, 2, {"ap_bonus": "example"}, Fraction(5, 9)),
        ("red", {"weapons": "Rifle"}, None, 4, {}, Fraction(2, 9)),
        ("red", {"bs": 4}, {"strength": "10", "ap": "-1"}, 3, {}, Fraction(175, 432)),
        ("blue", {"save": 3, "toughness": 9}, None, 0, {}, Fraction(1, 6)),
    ],
)
def test_x16_x17_x18_getting_through(side, red, gun, save, options, chance):
    battle = aimed(side, apart(20, gun=gun, red=red, blue={"save": save, "weapons": "Bow"}), **options)
    assert f"{round(100 * chance)}% get through" in battle.question.notes[0]
    assert chances(battle, dead, until=is_asking("roll-off"))[1] == chance


def test_x16_the_damage_shown_for_a_volley_is_icepools_and_real_dice_need_only_a_tally():
    field = Field().red("A", *row(10, 10), weapons="Rifle").blue("B", *row(20, 16, x=14), save=5)
    battle = aimed("red", field)
    assert battle.question.detail == f"About {float((20 @ ((d6 >= 3) & (d6 >= 3) & (d6 < 5))).mean()):.1f} damage."
    for tally in (13, 9, 4):
        battle.tell(Roll(tally=tally))
    assert (battle.asked, len(battle.question.goals)) == (("lift", "blue"), 5)


@pytest.mark.parametrize(
    ("strength", "chance"),
    [(1, "1/6"), (2, "1/3"), (3, "1/2"), (4, "2/3"), (5, "5/6"), (9, "5/6"), (10, "35/36")],
)
def test_x17_wounding_sigmar_by_strength_alone(strength, chance):
    battle = aimed("red", apart(20, gun={"strength": f"{strength}"}, blue={"toughness": 9})).roll(6)
    assert chances(battle, dead)[1] == Fraction(chance)


@pytest.mark.parametrize(("strength", "needs"), [(8, 2), (7, 3), (4, 4), (3, 5), (2, 6)])
def test_x17_between_two_40k_units_strength_meets_toughness_with_no_extra_ap(strength, needs):
    field = apart(20, gun={"strength": f"{strength}"}, blue={"system": "40k", "toughness": 4, "save": 3})
    battle = aimed("red", field).roll(6)
    assert (battle.question.dice.needs, battle.roll(6).question.dice.needs) == (needs, 3)


@pytest.mark.parametrize(
    ("blue", "models", "needs"),
    [
        ({}, 1, 4),
        ({}, 2, 5),
        ({"invulnerable": 3}, 1, 3),
        ({"keywords": "Monster", "wounds": 8}, 1, 5),
        ({"keywords": "Monster", "wounds": 7}, 1, 4),
    ],
)
def test_x18_cover_needs_every_model_and_an_invulnerable_save_ignores_ap(blue, models, needs):
    field = apart(20, WOOD, gun={"strength": "4", "ap": "-1"}, blue={"save": 4} | blue, models=models)
    assert aimed("red", field).roll(6, 6).question.dice.needs == needs


@pytest.mark.parametrize(("system", "needs"), [("aos", 3), ("40k", 4)])
def test_x18_only_sigmar_has_cover_in_melee(system, needs):
    field = apart(0.5, block("wood", 0, 0, 40, 40), blue={"save": 4, "system": system})
    assert moved("red", field).pick("B").roll(6, 6).question.dice.needs == needs


def test_x19_a_lascannon_kills_one_model_and_a_steam_cannon_four():
    battle = aimed("red", apart(20, red={"weapons": "Lascannon"}, blue={"wounds": 2}, models=5)).roll(6, 2, 6)
    assert battle.asks == "B: lift 1 model"
    field = Field().red("A", *row(5, 10)).blue("B", (20, 30), weapons="Cannon")
    assert aimed("blue", field).roll(6, 6, 4).asks == "A: lift 4 models"


def test_x19_the_defender_picks_by_lifting_and_finishes_the_wounded_first():
    field = Field().red("A", *row(4, 10), wounds=2).blue("B", (20, 30), weapons="Cannon")
    battle = aimed("blue", field).set("wounds:model:A:2", 1).roll(6, 6, 4)
    assert (battle.asked, len(battle.question.goals)) == (("lift", "red"), 2)
    del field.places["model:A:1"], field.places["model:A:4"]
    assert "back: too many" in battle.look().warnings
    battle.move("A", (20, 10), heading=90)
    assert set(battle.state.overrides.removed) == {"model:A:2", "model:A:4"}
    assert "1 of 2 wounds left" in battle.log


def just_out_of_range():
    return Field(error=0.1).red("A", (20, 10), weapons="Rifle").blue("B", (20, 35.05))


def test_x13_a_unit_whose_only_shot_is_a_close_call_is_asked_about_it():
    battle = moved("red", just_out_of_range()).pick("A")
    assert battle.choice("B").detail.endswith("Range or sight is a close call.")
    assert battle.pick("B").question.kind == "call"
    assert battle.pick("Yes").asks == "A shoots B. Rifle hits on 3+"


def test_x13_a_close_call_that_is_lost_does_not_send_the_shots_elsewhere():
    battle = aimed("red", just_out_of_range().blue("C", (30, 10))).pick("No")
    assert (battle.asks, bool(battle.choice("B").why_not)) == ("A: pick a target", True)


@pytest.mark.parametrize("edge", [10.15, 10.25])
@pytest.mark.parametrize(("sees", "asks"), [("Yes", "A: pick a target"), ("No", "A shoots B. Rifle hits on 3+")])
def test_x15_a_screen_that_is_barely_in_or_out_of_sight_is_a_close_call(edge, sees, asks):
    field = Field(block("wall", 22, 5, 23, edge, height=5), error=0.1).red("A", (20, 10), weapons="Rifle")
    battle = aimed("red", field.blue("B", (20, 21), keywords="Hero").blue("C", (26, 10)))
    assert "sees C" in battle.asks
    assert battle.pick(sees).asks == asks


def test_x13_shooting_is_not_skipped_when_the_only_sight_line_is_barely_blocked():
    field = Field(block("wall", 22, 5, 23, 10.25, height=5), error=0.1).red("A", (20, 10), weapons="Rifle")
    battle = aimed("red", field.blue("B", (26, 10)))
    assert (battle.question.kind, "sees B" in battle.asks) == ("call", True)
