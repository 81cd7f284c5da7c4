from dataclasses import replace
from fractions import Fraction

import pytest
from icepool import d, d6

from tests.games.crossover.tables import Field, apart, dead, moved, row, turn_of
from tests.support.odds import chances


def cast(unit, power):
    """The key of the choice by which a unit's first model casts a power."""
    return f"cast:model:{unit}:1\t{power}"


def smiting(field):
    return moved("red", field).pick(cast("A", "Smite"))


def duel(gap=10, dispels=0, wounds=9):
    caster = {"casts": 2, "denials": dispels, "wounds": wounds}
    return apart(gap, red=caster, blue=caster)


def lost(state, name):
    return state.rules_state.lost.get(f"model:{name}:1", 0)


@pytest.mark.parametrize(
    ("spell", "value", "dispels", "chance"),
    [
        ("Arcane Bolt", 5, 0, Fraction(5, 6)),
        ("Mystic Shield", 6, 0, Fraction(13, 18)),
        ("Arcane Bolt", 5, 1, Fraction(29, 54)),
        ("Mystic Shield", 6, 1, Fraction(41, 81)),
    ],
)
def test_x9_x10_casting_meets_the_value_and_a_dispel_must_exceed_the_total(spell, value, dispels, chance):
    battle = turn_of("blue", duel(dispels=dispels))
    assert f"{round(100 * (2 @ d6).probability('>=', value))}%" in battle.choice(cast("B", spell)).detail
    assert (
        chances(battle.pick(cast("B", spell)), lambda p: bool(lost(p, "A") or p.rules_state.abilities))[True] == chance
    )


def test_x9_a_psyker_tries_each_power_once_and_a_sigmar_army_each_spell_once():
    battle = turn_of("blue", duel().blue("C", (25, 21), casts=1)).pick(cast("B", "Arcane Bolt")).roll((1, 2))
    assert "attempted" in battle.choice(cast("C", "Arcane Bolt")).why_not
    battle = smiting(duel().red("C", (25, 10), casts=1)).roll((1, 2))
    assert battle.question.legal[0].key == cast("C", "Smite")


def test_x10_a_dispeller_is_within_30_needs_no_sight_and_has_an_allowance():
    for y, dispels in ((41, True), (41.1, False)):
        battle = smiting(duel().blue("C", (20, y), denials=1)).roll((3, 4))
        assert ("C #1 dispels Smite, needing 8" in battle.asks) == dispels
    battle = turn_of("blue", duel(dispels=1)).pick(cast("B", "Arcane Bolt")).roll((3, 4), (4, 4))
    assert battle.logged("power-dispelled", "power") == ["Arcane Bolt"]
    assert battle.pick(cast("B", "Mystic Shield")).roll((3, 4)).logged("ability-added", "stat", "reroll") == [
        ("save", "ones")
    ]


def test_x11_perils_come_once_in_18_and_never_to_a_wizard():
    assert chances(smiting(duel()), lambda state: bool(lost(state, "A")))[True] == Fraction(1, 18)
    assert not turn_of("blue", duel()).pick(cast("B", "Arcane Bolt")).roll((6, 6)).logged("perils")


def test_x11_a_psyker_slain_by_perils_fails_and_hurts_every_unit_within_6():
    field = duel(gap=6, dispels=1, wounds=2).red("Near", (27, 10), wounds=9).red("Far", (12.9, 10), wounds=9)
    battle = smiting(field).roll((6, 6), 4, 1, 6)
    assert (dead(battle.state), [lost(battle.state, name) for name in ("B", "Near", "Far")]) == (1, [1, 3, 0])


def test_x12_mean_mortal_wounds():
    def mean(battle, name):
        return sum(n * chance for n, chance in chances(battle, lambda state: lost(state, name)).items())

    smite = (2 @ d6).map(lambda total: 0 if total < 5 else d(3) if total < 11 else d6)
    assert mean(smiting(duel()), "B") == Fraction(43, 24) == smite.mean()
    assert mean(turn_of("blue", duel()).pick(cast("B", "Arcane Bolt")), "A") == 1


def test_x12_smite_strikes_the_closest_visible_unit_within_18_and_may_escalate():
    assert "Smite on C" in smiting(duel().blue("C", (30, 10))).asks
    assert moved("red", duel(gap=18.1)).asked != ("choose-power", "red")
    battle = (
        moved("red", duel().red("C", (25, 10), casts=1), smite_escalates=True).pick(cast("A", "Smite")).roll((1, 2))
    )
    assert battle.choice(cast("C", "Smite")).detail.startswith("6+")


def test_x12_mystic_shield_makes_a_4_up_save_7_in_12_until_the_next_hero_phase():
    field = Field().red("A", (20, 10), weapons="Rifle").blue("B", *row(1, 30), casts=1, save=4)
    battle = turn_of("blue", field).pick(cast("B", "Mystic Shield")).roll((3, 3)).pick("done", "done", "A", "B")
    assert chances(battle.roll(6, 6), dead)[0] == Fraction(7, 12)
    assert not battle.roll(6).roll(1, 6).pick("first").rules_state.abilities


def test_casters_of_the_same_name_have_different_buttons():
    field = Field().red("A", *row(2, 10), casts=1).red("C", (30, 10), casts=1).blue("B", (20, 20))
    field.units[:2] = [replace(u, models=tuple(replace(m, name="Seer") for m in u.models)) for u in field.units[:2]]
    labels = [choice.label for choice in moved("red", field).question.choices[:3]]
    assert labels == ["Seer (A #1): Smite", "Seer (A #2): Smite", "Seer (C): Smite"]
