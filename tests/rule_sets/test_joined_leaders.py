"""A leader that has joined a unit, in charges, attacks and reserves."""

from dataclasses import replace

from rules.play.engine.commands import Roll
from rules.table.rule_set.stats import Weapon
from tests.rule_sets.attacking import ARMOURED, RIFLE, facing
from tests.support.battles import Battle
from web.views.measuring.questions import MeasuringQuery, answer


def led(captain=(12, 5), chief=(12, 21), apart=15):
    """Red's Captain has joined the Squad, whose row is at y = 5, and Blue's Chief the Horde. Bases are 1" across."""
    layout = facing("far-future", RIFLE, ARMOURED, apart=apart)
    for name, side, at in (("Captain", "red", captain), ("Chief", "blue", chief)):
        unit = layout.unit(name, side, at, wounds=4).units[-1]
        models = (replace(unit.models[0], stats=ARMOURED),)
        layout.units[-1] = replace(unit, models=models, weapons=(Weapon(name="Gun", stats=RIFLE),))
    return Battle(layout, "free").pick("first:red").set("join:Captain:Squad", 1).set("join:Chief:Horde", 1)


def said(battle, what, about):
    found = answer(battle.game, battle.view, MeasuringQuery(what=what, about=f"model:{about}:1"))
    return [(reply.unit, reply.claims[-1].says) for reply in found.replies]


def test_a_charge_runs_between_the_nearest_models_leaders_included():
    battle = led(captain=(10, 7.5), chief=(10, 19))  # 10.5" apart, and 1" short will do
    assert said(battle, "charge", "Squad") == said(battle, "charge", "Captain") == [("Horde", "Needs 10: 17%")]


def test_a_unit_is_engaged_through_its_leader():
    battle = led(captain=(10, 7), chief=(10, 8.5), apart=5)
    assert said(battle, "coherency", "Squad") == [("Squad", "Engaged with Horde")]
    assert said(battle.set("dead:Horde", 1), "coherency", "Squad") == [("Squad", "Engaged with Chief")]


def test_a_leader_s_weapons_are_offered_with_its_unit_s():
    battle = led().pick("attack", "Squad")
    assert [(each.label, each.detail) for each in battle.question.choices[:2]] == [
        ("Horde", '15"'),
        ("Chief", "with Horde"),
    ]
    assert battle.pick("Horde").asks == "5 × Gun at Horde"
    assert battle.pick("weapon:Gun (Captain)").asks == "1 × Gun (Captain) at Horde"
    battle.pick("roll").roll((1, 1))
    assert battle.pick("next").asks == "5 × Gun at Horde"


def test_a_unit_is_in_range_if_only_its_leader_is():
    battle = led(chief=(6, 29), apart=25).pick("attack", "Squad", "Horde")
    assert battle.asks == "5 × Gun at Horde"
    assert "With Chief, wounded last. The unit's stats are used." in battle.question.notes


def test_a_leader_goes_into_reserve_with_its_unit():
    battle = led().set("reserve:Squad", 1)
    assert battle.rules_state.away["model:Captain:1"].why == "in reserve"
    assert not battle.set("reserve:Captain", 0).rules_state.away


def overwhelmed():
    """Seven wounds get through to the Horde's last two models, which have four between them."""
    battle = led()
    for number in (1, 2, 3):
        battle.set(f"slain:model:Horde:{number}", 1)
    battle.pick("attack", "Squad", "Horde", "roll")
    for tally in (9, 8, 1):
        battle.tell(Roll(tally=tally))
    return battle


def test_wounds_pass_on_to_the_leader_who_is_then_the_next_weapon_s_target():
    battle = overwhelmed()
    assert battle.asks == "Horde: 7 wounds, 2 slain"
    assert battle.question.notes[0].startswith("Chief: 3 wounds of these, on the unit's save.")
    assert battle.pick("next").asks == "1 × Gun (Captain) at Chief"
    assert battle.rules_state.wounds["model:Chief:1"] == 3


def test_the_players_may_keep_the_wounds_off_the_leader():
    battle = overwhelmed().pick("spare")
    assert battle.rules_state.wounds == {"model:Horde:4": 2, "model:Horde:5": 2}
    assert battle.question.type == "take-turn"


def test_a_leader_that_is_picked_out_passes_nothing_to_its_unit():
    plan = led().pick("attack", "Squad", "Chief", "roll").state.stack[-1].volley.plan
    assert [each.model for each in plan.victims] == ["model:Chief:1"]
