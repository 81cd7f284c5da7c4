"""X16 and X19: dice in batches, and wounds that are allocated before they are saved."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from rules.games.registry import GAMES
from rules.play.automatic.player import answer
from rules.play.engine.commands import Roll
from rules.table.errors import TablesightError
from tests.games.crossover.tables import Field, aimed, apart, dead, moved, row
from tests.support.odds import chances, is_asking

CAPTAIN = "model:B:1"


def guarded(shots, troopers=4, damage="1", system="40k", **captain):
    """A fires at B, whose first model saves on 2+ and whose others save on 6+. Every shot has wounded."""
    field = Field(gun={"strength": "4", "shots": f"{shots}", "damage": damage})
    field.red("A", (20, 10), weapons="Gun", system=system).blue("B", *row(troopers + 1, 25), save=6)
    return aimed("red", field.profile("B #1", save=2, **captain)).roll((6,) * shots, (6,) * shots)


def asked_dice(battle):
    return battle.question.dice.count, battle.question.dice.needs


def test_x19_a_2_up_model_among_6_up_troopers_saves_until_it_falls():
    battle = guarded(4)
    assert battle.asked == ("allocate", "blue")
    assert (asked_dice(battle.pick("B #1")), battle.question.about) == ((1, 2), (CAPTAIN,))
    assert asked_dice(battle.roll(2, 1)) == (2, 6)
    battle.roll((6, 5))
    assert len(goals := dict(battle.question.goals)) == 2 and CAPTAIN in goals


def test_x19_the_odds_are_those_of_saving_one_wound_at_a_time():
    odds = chances(guarded(2).pick("B #1"), lambda state: len(state.question.goals), until=is_asking("roll-off"))
    assert odds[0] == Fraction(25, 36)


def test_x19_troopers_may_take_the_wounds_and_the_rest_reach_the_captain():
    battle = guarded(5, troopers=3).pick("B #2")
    assert asked_dice(battle) == (3, 6)
    assert asked_dice(battle.roll((1, 1, 1))) == (2, 2)
    assert CAPTAIN not in dict(battle.roll((2, 2)).question.goals)


def test_x19_the_defender_may_choose_again_after_one_wound_unless_it_has_left_a_model_wounded():
    one = "B #1, for one"
    assert guarded(3, wounds=2).pick(one).roll(6).asked == ("allocate", "blue")
    battle = guarded(3, wounds=2).pick(one).roll(1)
    assert asked_dice(battle) == (1, 2)
    assert battle.roll(6, 6).rules_state.lost == {CAPTAIN: 1}


@pytest.mark.parametrize(("system", "slain"), [("40k", 1), ("aos", 3)])
def test_x19_only_sigmars_damage_carries_over_from_the_model_that_failed(system, slain):
    battle = guarded(1, damage="4", system=system, wounds=2).pick("B #1").roll(1)
    assert len(goals := dict(battle.question.goals)) == slain and CAPTAIN in goals


def test_x19_a_trooper_cannot_be_lifted_in_place_of_the_model_that_failed():
    battle = guarded(1).pick("B #1").roll(1)
    del battle.layout.places["model:B:3"]
    assert "Put B #3 back" in battle.look().warnings
    assert battle.pick("outlined").state.overrides.removed == (CAPTAIN,)


def test_x19_the_automatic_player_takes_the_better_save():
    battle = guarded(3)
    assert asked_dice(battle.tell(answer(battle.question))) == (1, 2)


def horde(shots, damage="1", wounds=999):
    field = Field(gun={"strength": "4", "shots": shots, "damage": damage}).red("A", *row(4, 10), weapons="Gun")
    return aimed("red", field.blue("B", (20, 25), wounds=wounds, save=4))


def test_x16_240_attacks_with_real_dice_are_all_rolled_by_tally_or_by_face():
    battle = horde("60")
    assert (asked_dice(battle), "40 more to come" in battle.asks) == ((200, 3), True)
    assert asked_dice(battle.tell(Roll(tally=190))) == (40, 3)
    assert asked_dice(battle.roll((6,) * 39 + (1,))) == (200, 3)
    assert asked_dice(battle.tell(Roll(tally=200))) == (29, 3)
    assert asked_dice(battle.tell(Roll(tally=20))) == (200, 4)
    assert asked_dice(battle.tell(Roll(tally=50))) == (20, 4)
    assert battle.tell(Roll(tally=5)).rules_state.lost == {CAPTAIN: 165}


def test_x16_one_tap_rolls_every_die_for_attacks_hits_wounds_saves_and_damage():
    battle = horde("60D6", damage="2D3", wounds=9999)
    battle.state = replace(battle.state, real_dice=())
    rolls = [event for event in battle.tell(Roll()).events if event.type == "roll"]

    def faces(words):
        return [face for event in rolls if words in event.data["what"] for face in event.faces]

    counts, hits, wounds, saves, damage = map(faces, ("makes", "hits on", "wounds on", "saves", "damage each"))
    assert (len(counts), len(hits)) == (240, sum(counts))
    assert (len(wounds), len(saves)) == (sum(face >= 3 for face in hits), sum(face >= 3 for face in wounds))
    assert len(damage) == 2 * sum(face < 4 for face in saves) > 200
    assert battle.rules_state.lost == {CAPTAIN: sum((face + 1) // 2 for face in damage)}
    assert max(len(event.faces) for event in rolls) == 200


def test_an_ordinary_shot_takes_a_unit_a_target_and_a_roll():
    battle = aimed("red", apart(10, gun={"strength": "9", "shots": "20"}, blue={"save": 6}))
    battle.state = replace(battle.state, real_dice=())
    assert dead(battle.tell(Roll()).state) == 1


@pytest.mark.parametrize("seed", range(12))
def test_x19_however_the_defender_allocates_each_model_falls_only_to_its_own_failed_saves(seed):
    chance = random.Random(seed)
    battle = guarded(8, damage=chance.choice(["1", "2", "D3"]), wounds=chance.randint(1, 4))
    wounds, failed = battle.match.table.pieces[CAPTAIN].profile["wounds"], Counter()
    while battle.question.type in ("allocate", "volley"):
        if not (dice := battle.question.dice):
            battle.pick(chance.choice(battle.question.legal).key)
            continue
        faces = tuple(chance.choice((1, 6)) for _ in range(dice.count))
        if dice.needs:
            failed[dice.needs] += faces.count(1)
        battle.roll(faces)
    if battle.question.type == "lift":
        battle.pick("outlined")
    removed = battle.state.overrides.removed
    assert len(set(removed) - {CAPTAIN}) == min(failed[6], 4)
    assert (CAPTAIN in removed or CAPTAIN in battle.rules_state.lost) == bool(failed[2])
    assert CAPTAIN in removed or failed[2] < wounds


def test_x16_more_attacks_than_can_be_rolled_are_refused():
    with pytest.raises(TablesightError, match="at most 999 Attacks"):
        GAMES["crossover"].check(apart(5, red={"attacks": 1000}).table)


def test_x19_the_odds_against_mixed_saves_run_from_the_best_to_the_worst_until_a_model_is_wounded():
    field = Field().red("A", *row(9, 10), weapons="Rifle").blue("B", *row(4, 30), save=6, wounds=2)
    battle = moved("red", field.profile("B #1", save=2)).pick("A")
    assert battle.choice("B").detail == "9 models, about 0.7 to 3.3 damage."
    assert battle.pick("B").question.notes[0].endswith("7% to 37% get through.")
    assert battle.set(f"wounds:{CAPTAIN}", 1).question.detail == "About 0.7 damage."


def test_x19_the_damage_shown_is_limited_by_the_wounds_of_the_model_that_saves():
    field = Field(gun={"strength": "4", "shots": "9", "damage": "6"}).red("A", (20, 10), weapons="Gun")
    field.blue("B", *row(4, 25), save=6).profile("B #1", save=2, wounds=6)
    assert aimed("red", field).question.detail == "About 3.3 to 4.0 damage."
