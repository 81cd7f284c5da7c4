"""Choosing an attack, rolling it and taking its wounds."""

import random
from dataclasses import replace

import pytest
from pydantic import ValidationError

from rules.play.chance.luck import luck_of
from rules.play.engine.commands import Reroll, Roll
from rules.table.rule_set.amounts import Amount, read_amount
from rules.table.rule_set.conditions import Condition
from rules.table.rule_set.rule_set import RuleSet
from rules.table.rule_set.stats import Weapon
from tests.rule_sets.attacking import ARMOURED, RIFLE, aimed, facing, tick, ticked
from tests.rule_sets.tables import SHIPPED, table_with
from tests.support.battles import Battle
from tests.support.lying_dice import DiceTable, row
from tests.support.tables import Layout, block

KNIFE = {"Range": "Melee", "A": "3", "WS": "4+", "S": "4", "AP": "0", "D": "1"}


def squads(weapon=None, target=None, *terrain, **more):
    return facing("far-future", RIFLE | (weapon or {}), ARMOURED | (target or {}), *terrain, **more)


def tally(battle, *tallies):
    for each in tallies:
        battle.tell(Roll(tally=each))
    return battle


def summary(battle):
    return battle.choice("roll").detail.replace("\N{NO-BREAK SPACE}", " ")


def test_successes_run_on_and_the_wounds_go_on_the_target():
    battle = aimed(squads())
    assert (battle.asks, summary(battle)) == ("5 × Gun at Horde", "10 attacks, Hit 3+, Wound 4+, Save 4+, damage 1.")
    assert battle.question.detail.startswith("Expect 1.7 wounds")
    assert tally(battle.pick("roll"), 7, 5).asked == ("roll-stage", "blue")
    assert tally(battle, 2).asks == "Horde: 3 wounds, 1 slain"
    battle.pick("apply")
    assert battle.rules_state.wounds == {"model:Horde:5": 2, "model:Horde:4": 1}
    assert (battle.state.overrides.removed, battle.question.type) == (("model:Horde:5",), "prepare")
    red, blue = (luck_of(side, battle.events) for side in ("red", "blue"))
    assert (red.made, red.expected, blue.made, blue.expected) == (12, pytest.approx(20 / 3 + 3.5), 2, 2.5)


def test_the_apps_dice_take_one_tap_in_a_turn_and_can_be_rolled_again():
    battle = Battle(squads({"A": "6"}), "free", real_dice=False).pick("first:blue", "attack", "Squad", "Horde", "roll")
    assert battle.question.type == "take-wounds"
    assert battle.tell(Reroll(1)).question.type == "take-wounds"
    assert battle.pick("leave").asked == ("take-turn", "blue")
    assert not battle.rules_state.wounds


def test_the_camera_reads_each_step_and_its_criticals():
    table = DiceTable(aimed(squads({"Keywords": "Sustained Hits 1"}, models=2)))
    table.battle.pick("roll")
    table.change(add=row(6, 6, 3, 1, y=40)).take()
    assert table.battle.question.dice.count == 5


def test_a_tally_is_followed_by_its_criticals_only_if_they_matter():
    battle = tally(aimed(squads({"Keywords": "Lethal Hits"})).pick("roll"), 7)
    assert battle.asks == "How many of the 7 show 6?"
    assert battle.pick("criticals:3").question.dice.count == 4
    assert tally(battle, 1).question.dice.count == 4


def test_each_critical_rolls_for_its_extra_hits():
    battle = tally(aimed(squads({"Keywords": "Sustained Hits D3, Lethal Hits"})).pick("roll"), 7).pick("criticals:2")
    assert (battle.question.dice.count, battle.question.dice.sides) == (2, 3)
    assert battle.roll((3, 2)).question.dice.count == 5 + 5
    assert tally(battle, 4).question.dice.count == 4 + 2


def test_a_unit_that_hits_pins_once_however_many_weapons_it_fires():
    gun = {"Range": "24", "Shots": "1"}
    battle = aimed(facing("order-dice", gun, {"Damage value": "Regular"}, Mortar=gun))
    assert tally(battle.pick("roll"), 3, 0).asks == "Horde: no damage, and Pinned"
    tally(battle.pick("next", "roll"), 3, 0).pick("apply")
    assert battle.rules_state.marked.conditions == {"Horde": {"Pinned": 1}}
    tally(battle.pick("attack", "Squad", "Horde", "roll"), 0).pick("apply")
    tally(battle.pick("attack", "Squad", "Horde", "roll"), 4, 0).pick("leave")
    assert battle.rules_state.marked.conditions == {"Horde": {"Pinned": 1}}
    tally(battle.pick("attack", "Squad", "Horde", "roll"), 0).pick("next", "roll")
    assert tally(battle, 4, 0).pick("apply").rules_state.marked.conditions == {"Horde": {"Pinned": 2}}


def test_excess_damage_is_lost_and_a_hurt_model_is_hit_first():
    battle = Battle(squads({"D": "D6+1"}, wounds=3, models=2), "free").set("wounds:model:Horde:2", 2)
    tally(battle.pick("attack", "Squad", "Horde", "roll"), 4, 3, 0).roll((6, 1, 1)).pick("apply")
    assert battle.rules_state.wounds == {"model:Horde:2": 3, "model:Horde:5": 3}


def test_the_target_chooses_its_casualties_by_a_tap_or_by_lifting_them():
    battle = tally(aimed(squads(wounds=1)).pick("roll"), 5, 4, 2).pick("first:model:Horde:2")
    del battle.layout.places["model:Horde:1"]
    battle.look().pick("apply")
    assert set(battle.state.overrides.removed) == {"model:Horde:1", "model:Horde:2"}


def test_a_model_marked_dead_while_the_dice_roll_is_one_of_the_slain():
    battle = tally(aimed(squads(wounds=1)).pick("roll"), 5, 4, 3).set("slain:model:Horde:1", 1).pick("apply")
    assert battle.state.overrides.removed == ("model:Horde:1",)


def test_only_models_in_range_and_sight_attack_and_the_number_can_be_changed():
    layout = squads(None, None, block("wall", 0, 6, 5, 7, height=5), targets=1)
    battle = aimed(layout.move("Squad", (2, 5), (4, 5), (8, 5), (10, 5), (40, 5)))
    assert battle.asks == "2 × Gun at Horde"
    assert battle.pick("number:more", "number:more", "number:fewer").asks == "3 × Gun at Horde"


def test_a_close_call_on_range_is_said():
    assert "Close call: from 0 to 5 models" in aimed(squads(apart=24, error=0.1)).question.warnings[0]


def test_with_nobody_in_range_there_is_nothing_to_roll():
    battle = aimed(squads(apart=30))
    assert "roll" not in [choice.key for choice in battle.question.choices]
    assert summary(battle.pick("number:more")).startswith("2 attacks")


def test_half_range_gives_its_shots_only_to_the_models_within_it():
    layout = squads({"Keywords": "Rapid Fire 2"}, apart=11).move("Squad", (2, 5), (4, 5), (6, 5), (8, 5), (20, 5))
    assert summary(aimed(layout)).startswith("18 attacks")


def test_a_missing_stat_is_asked_for_once():
    battle = aimed(facing("far-future", RIFLE, {"SV": "3+"}, wounds=0))
    assert battle.asks == "Horde: Toughness?"
    assert battle.pick("give:8").asks == "Horde: Wounds?"
    assert "Wound 6+" in summary(battle.pick("give:1", "back", "Horde"))
    assert "Invulnerable save" in battle.question.notes[0]
    assert "Save 2+" in summary(battle.pick("more", "Invulnerable save", "give:2+"))


def test_a_unit_with_no_weapon_is_asked_for_one():
    battle = aimed(facing("one-page", {}, {"Defense": "5+"}, own={"Quality": "4+"}, wounds=0))
    battle.pick('give:24"', "give:3")
    assert summary(battle) == "15 attacks, Hit 4+, Block 5+, damage 1."


def test_an_older_list_leaves_some_stats_to_the_wielder():
    own, gun = {"BS": "3+", "WS": "2+", "S": "4", "A": "3"}, {"Range": '24"', "Type": "Assault 2", "S": "5"}
    fist = {"Range": "Melee", "Type": "Melee", "S": "x2", "AP": "-3", "D": "D3"}
    battle = aimed(facing("far-future", gun | {"AP": "0", "D": "1"}, ARMOURED, own=own, apart=0.5, Fist=fist))
    assert summary(battle) == "10 attacks, Hit 3+, Wound 3+, Save 3+, damage 1."
    assert summary(battle.pick("weapon:Fist")) == "15 attacks, Hit 2+, Wound 2+, Save 6+, damage D3."


def test_the_next_weapon_in_range_follows_and_the_last_choices_are_remembered():
    battle = aimed(squads(Knife=KNIFE, Cannon=RIFLE)).pick("weapon:Cannon")
    tally(tick(battle, "Cover", "Re-roll hits").pick("roll"), 0).pick("next")
    assert (battle.asks, ticked(battle)) == ("5 × Gun at Horde", ["Cover"])
    assert [choice.key for choice in tally(battle.pick("roll"), 0).question.choices] == ["apply"]
    battle.pick("apply", "attack", "Squad", "Horde")
    assert (battle.asks, ticked(battle)) == ("5 × Cannon at Horde", ["Cover", "Re-roll hits"])
    assert battle.pick("roll", "stop").question.type == "prepare"


def test_distance_a_move_and_a_condition_tick_their_modifiers():
    rules = table_with("order-dice").rules.model_copy(update={"conditions": [Condition(name="Pinned")]})
    layout = facing(rules, {"Range": "24", "Shots": "1"}, {"Damage value": "4+"}, models=1, apart=9)
    battle = Battle(layout, "free").move("Squad", (2, 9)).set("condition:Pinned:Squad", 1)
    assert ticked(battle.pick("attack", "Squad", "Horde")) == ["Point-blank", "Pinned", "Moved"]
    assert "Hit 4+" in summary(battle)


def test_a_units_order_ticks_a_modifier_too():
    layout = facing("order-dice", {"Range": "24", "Shots": "1"}, {"Damage value": "4+"})
    battle = Battle(layout, "free", real_dice=False).pick("first:red").set("order:Down:Horde", 1)
    assert "Cover 5+" in summary(battle.pick("attack", "Squad", "Horde"))


def test_an_attack_too_big_to_work_out_is_not_offered():
    battle = aimed(squads({"A": "50", "D": "20D10"}))
    assert "Attack with fewer" in battle.question.warnings[0]
    assert battle.pick(*["number:fewer"] * 4).choice("roll")


def test_with_no_attack_steps_none_is_offered():
    battle = Battle(Layout().unit("A", "red", (12, 10)).unit("B", "blue", (20, 40)), "free")
    assert "attack" not in [choice.key for choice in battle.question.choices]


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        ("D6+1", Amount(1, 1)),
        ("2d3 + 3", Amount(3, 2, 3)),
        ("A3", Amount(3)),
        ("Heavy D6", Amount(0, 1)),
        ("Rapid Fire 2D6", Amount(0, 2)),
        ("Assault 20", Amount(20)),
        ("D8", None),
        ("*", None),
        ("999", None),
    ],
)
def test_amounts_as_lists_write_them(written, amount):
    assert read_amount(written) == amount


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"dice": "weapon Shots"}, '"Shots" is not among the "weapon_stats"'),
        ({"dice": "2*D6"}, "neither an amount"),
        ({"die": "D8"}, "not a known die"),
        ({"steps": [{"name": "Hit"}]}, '"needs" is missing'),
        ({"steps": [{"name": "Hit", "needs": 4, "against": 4}]}, 'five "scores"'),
        ({"steps": [{"name": "Save", "by": "target", "dice": 3}]}, "must come last"),
        ({"modifiers": [{"name": "Aim", "step": "Hti", "add": 1}]}, 'Did you mean "Hit"'),
        ({"modifiers": [{"name": "Aim", "add": 1}]}, '"add" does nothing without a "step"'),
        ({"steps": [{"name": "Hit", "needs": 4, "inflicts": "Pined"}]}, '"Pined", which is not among the "conditions"'),
        ({"modifiers": [{"name": "Aim", "dice": 1, "condition": "Calm"}]}, '"Calm", which is not among'),
        ({"modifiers": [{"name": "Aim", "per_models": 5}]}, '"per_models" counts "dice"'),
        ({"modifiers": [{"name": "Aim", "step": "Hit", "worsens_next": 1}]}, '"worsens_next" does nothing'),
        ({"modifiers": [{"name": "Aim"}, {"name": "aim"}]}, "named twice"),
    ],
)
def test_a_faulty_attack_is_refused_by_name(changes, error):
    with pytest.raises(ValidationError, match=error):
        RuleSet.model_validate({"Attack": {"steps": [{"NAME": "Hit", "Needs": "4+"}]} | changes})


@pytest.mark.slow
@pytest.mark.parametrize("rule_set", SHIPPED)
def test_any_answers_keep_the_way_back_to_the_game_and_wound_nobody_beyond_death(rule_set):
    chance = random.Random(rule_set)
    for trial in range(6):
        weapon = RIFLE | {"A": "D3", "D": chance.choice(["D3", "2/D6"]), "Keywords": "Sustained Hits D3, Lethal 4+"}
        layout = facing(rule_set, weapon, {"FNP": "5+"}, models=3, targets=3, apart=0.5, Knife=KNIFE)
        battle = Battle(layout, "free", real_dice=trial % 2)
        for _ in range(60):
            question = battle.question
            if chance.random() < 0.03:
                battle.set(f"slain:model:{chance.choice(['Squad', 'Horde'])}:{chance.randint(1, 3)}", 1)
            elif question.type == "prepare":
                battle.pick("attack")
            elif (dice := question.dice) and dice.tallies:
                tally(battle, chance.choice(dice.tallies))
            elif dice:
                battle.roll(tuple(chance.randint(1, dice.sides) for _ in range(dice.count)))
            else:
                battle.pick(chance.choice([question.choices[0], chance.choice(question.choices)]).key)
            assert battle.state.stack[0].tag == "prepare"
            assert sum(task.tag == "aim-attack" for task in battle.state.stack) <= 1
        assert all(taken <= 2 for model, taken in battle.rules_state.wounds.items() if "Horde" in model)


def test_a_unit_with_one_tag_loses_its_models_one_by_one():
    layout = squads(targets=1)
    layout.units[1] = replace(layout.units[1], approximate=True, strength=3)
    battle = tally(aimed(layout).pick("roll"), 5, 4, 1)
    assert battle.asks == "Horde: 3 wounds, 1 slain"
    assert not battle.pick("apply").state.overrides.removed
    assert tally(battle.pick("attack", "Squad", "Horde", "roll"), 5, 4, 0).asks == "Horde: 3 wounds, 2 slain"
    assert battle.pick("apply").state.overrides.removed == ("model:Horde:1",)


def one_page(special, target=None, **more):
    weapon = {"Range": '24"', "A": "2", "Special": special}
    return facing("one-page", weapon, {"Defense": "3+"} | (target or {}), own={"Quality": "4+"}, **more)


def test_hits_are_multiplied_and_criticals_are_blocked_apart():
    battle = aimed(one_page("Rending, Blast(3)", targets=2, wounds=9))
    assert summary(battle).startswith("10 attacks, Hit 4+ (each makes 2), Block 3+ (6+ against criticals)")
    tally(battle.pick("roll"), 5).pick("criticals:2")
    assert (battle.asks, battle.question.dice.count) == ("Horde: Block criticals on 6+", 4)
    assert (tally(battle, 1).asks, battle.question.dice.count) == ("Horde: Block on 3+", 6)
    assert tally(battle, 4).asks == "Horde: 5 wounds, none slain"


def test_a_weapons_keyword_bars_a_tick_that_holds_for_the_other_weapons():
    battle = tick(aimed(one_page("-", Mortar={"Range": '24"', "A": "1", "Special": "Blast(3)"})), "Cover")
    assert ticked(battle.pick("weapon:Mortar")) == ["Hits times 3"]
    assert ticked(tick(battle, "Cover", "Cover").pick("weapon:Gun")) == ["Cover"]


def test_the_players_say_once_what_kind_of_target_it_is():
    battle = aimed(squads({"Keywords": "Anti-Vehicle 2+"}, Bomb=RIFLE | {"Keywords": "Anti-vehicle 3+"}))
    assert "Wound 4+" in summary(battle)
    assert not any("Anti" in note for note in battle.question.notes)
    assert "Wound 2+" in summary(battle.pick("Critical wounds on 2+ against Vehicle"))
    assert "Wound 3+" in summary(battle.pick("weapon:Bomb"))


def pasted():
    """Two units a side, as a list in text leaves them: wargear by name, and no stats."""
    layout = facing("far-future", {}, {}, wounds=0).unit("Squad 2", "red", (20, 5)).unit("Horde 2", "blue", (20, 21))
    for n in (0, 2):
        layout.units[n] = replace(layout.units[n], weapons=(Weapon(name="Shield Drone"), Weapon(name="Rifle")))
    return aimed(layout)


def test_wargear_is_dismissed_for_every_unit_and_can_be_brought_back():
    battle = pasted()
    assert (battle.asks, battle.pick("dismiss").asks) == ("Shield Drone: Range?", "Rifle: Range?")
    assert battle.pick("back", "back", "unit:Squad 2", "target:Horde").asks == "Rifle: Range?"
    battle.pick('give:24"', "give:2", "give:3+", "give:4", "give:1", "give:1", "give:4", "give:3+", "give:2")
    assert battle.pick("more", "recall:Shield Drone").asks == "Shield Drone: Range?"


def test_stats_are_asked_for_card_by_card_and_one_tap_copies_another_units():
    battle = pasted().pick("dismiss", 'give:24"')
    assert battle.question.notes[0].endswith(": Skill, Strength, Penetration, Damage, Toughness, Save and Wounds.")
    battle.pick("give:2", "give:3+", "give:4", "give:1", "give:1", "give:4", "give:3+", "give:2")
    battle.pick("back", "back", "unit:Squad 2", "target:Horde 2")
    assert battle.pick("same:Squad").choice("same:Horde").detail == "Toughness 4, Save 3+, Wounds 2"
    assert summary(battle.pick("same:Horde")) == "2 attacks, Hit 3+, Wound 4+, Save 4+, damage 1."


def test_a_rare_value_is_on_a_second_pad():
    battle = pasted().pick("dismiss", "pad", 'give:16"')
    assert battle.asks == "Rifle: Attacks?"
    assert "dismiss" not in [choice.key for choice in battle.question.choices]
    battle.pick("pad", "give:2D6+3", "give:3+", "give:4", "give:1", "give:1", "give:4", "give:3+", "give:2")
    assert summary(battle).startswith("10D6+15 attacks")


def test_where_models_act_singly_one_shoots_at_one_and_that_is_its_go():
    layout = facing("kill-squad", {"ATK": "4", "HIT": "3+", "DMG": "3/4"}, {"Save": "4+"}, wounds=8)
    layout.units[0] = replace(layout.units[0], weapons=(layout.units[0].weapons[0].model_copy(update={"count": 5}),))
    battle = Battle(layout, "free").pick("first:red").set("condition:Injured:model:Squad:1", 1)
    battle.pick("attack", "unit:model:Squad:2")
    assert battle.question.choices[0].piece == "model:Horde:2"
    assert summary(battle.pick("target:model:Horde:4")) == "4 attacks, Hit 3+, Save 4+, damage 3/4."
    battle.pick("roll").roll((6, 6, 6, 6), (1, 1, 1)).pick("apply")
    assert battle.rules_state.wounds == {"model:Horde:4": 8}
    assert [each.models for each in battle.rules_state.progress.acted] == [("model:Squad:2",)]
    assert ticked(battle.pick("attack", "unit:model:Squad:1", "target:model:Horde:1")) == ["Injured"]


def test_shooting_ends_an_enemys_go_that_nobody_closed():
    layout = one_page("-", {"Quality": "4+"})
    layout.units[1] = replace(layout.units[1], weapons=layout.units[0].weapons)
    battle = Battle(layout, "free").pick("first:red", "attack", "Squad", "Horde", "roll", "stop")
    battle.pick("attack", "Horde", "Squad", "give:4+", "roll", "stop")
    assert battle.asks == "Round 1: Horde is acting"
    assert not any(each.is_out_of_turn for each in battle.rules_state.progress.acted)


def test_damage_is_not_rolled_when_its_least_would_slay():
    assert tally(aimed(squads({"D": "D6+1"})).pick("roll"), 5, 4, 1).asks == "Horde: 6 wounds, 3 slain"
    assert tally(aimed(squads({"D": "D6"})).pick("roll"), 5, 4, 1).asks == "Squad: D6 damage"


def test_no_next_weapon_is_offered_against_a_target_that_dies():
    battle = tally(aimed(squads(Cannon=RIFLE, targets=1)).pick("roll"), 5, 4, 0)
    assert [choice.key for choice in battle.question.choices] == ["apply", "leave"]
    assert battle.pick("apply").question.type == "prepare"
