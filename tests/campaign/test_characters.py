import itertools
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from icepool import d6

from rules.campaign.battles import as_it_ended, fallen, fate_offers
from rules.campaign.events import after, dice_for
from rules.campaign.records import LIMITS, STATS, CampaignEvent, Options
from rules.games.crossover.state import Ability
from rules.play.engine.commands import Reroll, Roll
from rules.play.overrides.corrections import RefusedError
from tests.games.crossover.tables import Field, aimed, apart, row
from tests.support.battles import Battle

TROOPER = {"WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}


class Hero:
    def __init__(self, fate_die=5, norm=None, stats=None, limits=None, **options):
        self.options = Options(**options)
        fields = {"norm": TROOPER | (norm or {}), "stats": stats or {}, "limits": limits or {}}
        self.who = after(
            None, CampaignEvent("create", "x", "Ash", "A #1", faces=(fate_die,), options=self.options, **fields)
        )

    def do(self, action, text="", *faces, number=0):
        self.who = after(self.who, CampaignEvent(action, "x", text, number=number, faces=faces, options=self.options))
        return self

    def refuses(self, action, text="", *faces):
        with pytest.raises(RefusedError) as refusal:
            self.do(action, text, *faces)
        return str(refusal.value)

    def swears(self, *faces):
        return self.do("swear", "Hold the gate").do("advance", "", *faces)

    def falls(self):
        return self.do("fall", "Shot", number=1)

    @property
    def fate(self):
        return self.who.fate, self.who.most_fate


def spread(who, action, result, **fields):
    """Each result's chance, over every way that the event's dice can fall."""
    ways = list(itertools.product(range(1, 7), repeat=dice_for(who, CampaignEvent(action, **fields))))
    counts = Counter(result(after(who, CampaignEvent(action, "x", faces=faces, **fields))) for faces in ways)
    return {outcome: Fraction(count, len(ways)) for outcome, count in counts.items()}


def passed(who):
    return who.history[-1].startswith("Passes")


def with_a_reroll(who, action, again, succeeded, **fields):
    def chance(first):
        return 1 if succeeded(first) else spread(first, again, succeeded)[True]

    return sum(outcome * weight for outcome, weight in spread(who, action, chance, **fields).items())


def test_c1_a_record_keeps_its_norm_apart_from_a_veterans_characteristics():
    who = Hero(stats={"WS": 5}).who
    assert (who.name, who.model, who.norm["WS"], who.stats["WS"], who.condition) == ("Ash", "A #1", 3, 5, "fit")


def test_c2_an_advance_improves_the_roll_in_a_battle_to_a_best_of_2():
    battle = aimed("red", apart(20, red={"weapons": "Rifle", "bs": 4}))
    for gained, needs in ((1, 3), (3, 2)):
        battle.state = replace(battle.state, gains={"model:A:1": Hero(stats={"BS": 3 + gained}).who.gains})
        assert battle.look().question.dice.needs == needs


def test_c3_a_3_up_chance_with_a_reroll():
    assert with_a_reroll(Hero().who, "test", "reroll", passed, text="chance", number=3) == Fraction(8, 9)


@pytest.mark.parametrize(
    ("value", "modifier", "chance"),
    [(3, 0, "1/2"), (4, 0, "2/3"), (7, 0, "5/6"), (3, 1, "2/3"), (1, -3, "1/6"), (0, 3, "0")],
)
def test_c4_a_characteristic_test(value, modifier, chance):
    who = Hero(norm={"S": value}).who
    assert spread(who, "test", passed, text="S", number=modifier).get(True, 0) == Fraction(chance)


def test_c4_a_wounds_test_uses_the_wounds_left():
    assert spread(Hero(norm={"W": 3}).do("linger", "A curse").who, "test", passed, text="W")[True] == Fraction(1, 3)


@pytest.mark.parametrize(("value", "chance"), [(7, "7/12"), (8, "13/18"), (10, "11/12")])
def test_c5_a_leadership_test(value, chance):
    found = spread(Hero(norm={"Ld": value}).who, "test", passed, text="Ld")[True]
    assert found == Fraction(chance) == (2 @ d6).probability("<=", value)


def test_c5_with_a_reroll_and_a_double_1():
    assert with_a_reroll(Hero().who, "test", "reroll", passed, text="Ld") == Fraction(119, 144)
    assert passed(Hero().do("test", "Ld", 1, 1, number=-9).who)


@pytest.mark.parametrize(("toughness", "chance"), [(3, "3/4"), (4, "8/9")])
def test_c6_recovery_with_support(toughness, chance):
    who = Hero(norm={"T": toughness}).falls().who
    assert with_a_reroll(who, "recover", "support", lambda who: who.condition == "recuperating") == Fraction(chance)


def test_c6_a_flat_recovery_roll():
    assert [Hero(recovery=5).falls().do("recover", "", n).who.condition for n in (4, 5)] == ["dying", "recuperating"]


@pytest.mark.parametrize(("winner", "gap", "home"), [("red", 9, 1), ("blue", 1, 1), (None, 1.1, 0)])
def test_c7_a_casualty_is_brought_home_by_a_win_or_a_friend_within_1(winner, gap, home):
    field = Field().red("A", (20, 10)).red("Friend", (21 + gap, 10)).blue("B", (20, 30), weapons="Bow")
    battle = aimed("blue", field).roll(6, 6).lift("A")
    (fall,) = fallen(battle.view, [Hero().who], winner)
    assert (fall.number, fall.text[:11]) == (home, 'At 20", 10"')


@pytest.mark.parametrize(("game", "away"), [("crossover", "reserve"), ("free", "reserve"), ("free", "embarked")])
def test_c7_a_character_in_reserve_or_embarked_is_no_casualty(game, away):
    battle = Battle(Field().red("A", (20, 10)).red("Friend", (30, 10)).blue("B", (20, 30)), game)
    battle.set(f"{away}:A", 1)
    assert fallen(battle.view, [Hero().who], "blue") == []
    battle.vanished = {"model:A:1": battle.layout.places["model:A:1"]}
    battle.lift("A")
    assert fallen(battle.view, [Hero().who], "blue") == []
    assert fallen(as_it_ended(battle.match.table, battle.state, battle.state), [Hero().who], "blue") == []


def test_c7_the_lost_get_no_roll_until_they_are_rescued():
    hero = Hero().do("fall", "Left behind")
    assert "not a casualty" in hero.refuses("recover", "", 1)
    assert not hero.do("session").who.can_play
    assert hero.do("rescue").do("recover", "", 1).who.condition == "recuperating"


def test_c8_recuperation_restores_all_but_lingering_wounds():
    hero = Hero(norm={"W": 2}).do("linger", "Venom").falls().do("recover", "", 1)
    assert (hero.who.can_play, hero.do("session").who.wounds) == (False, 1)
    assert not hero.do("linger", "A curse").do("session").who.can_play
    assert hero.do("cure", "Venom").who.can_play


def test_c2_c8_three_wounds_with_two_lingering_start_a_battle_on_one():
    hero = Hero(norm={"W": 3}).do("linger", "Venom").do("linger", "A curse").do("session")
    battle = aimed("blue", Field().red("A", (20, 10), wounds=3).red("C", (40, 5)).blue("B", (20, 30), weapons="Bow"))
    battle.state = replace(battle.state, gains={"model:A:1": hero.who.gains_in_battle})
    assert [mark.text for mark in battle.look().scene.marks if mark.piece == "model:A:1"] == ["1 W"]
    assert len(fallen(battle.roll(6, 6).lift("A").view, [hero.who], None)) == 1
    assert hero.do("cure", "Venom").who.gains_in_battle == {"W": -1}


def test_c9_starting_fate():
    fates = [Hero(face).fate for face in range(1, 7)]
    assert fates == [(1, 1), (2, 2), (2, 2), (3, 3), (3, 3), (4, 4)]
    assert Fraction(sum(fate for fate, _ in fates), 6) == Fraction(5, 2)


def test_c10_a_reroll_stands_and_an_advance_is_excluded_unless_the_options_say():
    hero = Hero().do("test", "S", 6).do("reroll", "", 5)
    assert (hero.fate, hero.who.last_roll) == ((2, 3), None)
    assert Hero(fate_chain=True).do("test", "S", 6).do("reroll", "", 5).do("reroll", "", 1).fate == (1, 3)
    assert "stands" in Hero().swears(3, 4, 4).refuses("reroll")
    assert Hero(fate_rerolls_advances=True).swears(3, 4, 4).do("reroll", "", 3, 4, 1).who.gains == {"I": 1}
    assert "no Fate" in Hero(1).do("spend").do("test", "S", 6).refuses("reroll", "", 1)


def test_c10_fate_is_offered_for_the_characters_own_rolls_in_a_battle():
    field = Field().red("A", *row(2, 10), weapons="Rifle").blue("B", (20, 30), save=4)
    battle = aimed("red", field).roll((6, 6))
    assert [offer.roll[:11] for offer in fate_offers(battle.view, [Hero().who], False)] == ["A shoots B."]
    assert fate_offers(battle.roll((6, 6), (6, 6)).view, [Hero().who], False) == ()


def rerolling_failures(models=2):
    """A battle at A's roll to hit on 3+, which an ability re-rolls."""
    battle = aimed("red", Field().red("A", *row(models, 10), weapons="Rifle").blue("B", (20, 30), save=4))
    abilities = (Ability("A", "hit", reroll="failures", until="turn"),)
    battle.state = replace(battle.state, rules_state=replace(battle.rules_state, abilities=abilities))
    return battle.look()


def with_app_dice(battle, command, *rolls):
    """The battle after this command, with the app's dice falling as given and then showing sixes."""
    waiting = list(rolls)
    battle.state, _ = battle.match.apply(
        battle.state, command, battle.seen, lambda _, count: waiting.pop(0) if waiting else (6,) * count
    )
    return battle


def offered(battle, chain=False):
    """Whether Fate is offered on the first roll of the last command."""
    return any(offer.which == 0 for offer in fate_offers(battle.view, [Hero().who], False, chain))


def test_c10_fate_is_not_offered_on_a_die_that_an_ability_has_rerolled():
    assert offered(with_app_dice(rerolling_failures(), Roll(), (4, 5)))
    rerolled = with_app_dice(rerolling_failures(), Roll(), (1, 5), (6,))
    assert (offered(rerolled), offered(rerolled, chain=True)) == (False, True)


def test_c10_a_real_die_that_still_fails_has_had_its_abilitys_reroll():
    assert [offered(rerolling_failures().roll(faces)) for faces in ((4, 5), (2, 5))] == [True, False]
    assert [offered(rerolling_failures(3).tell(Roll(tally=hits))) for hits in (3, 2)] == [True, False]


def test_c10_an_ability_does_not_reroll_what_fate_has_rerolled():
    battle = with_app_dice(rerolling_failures(), Roll(), (4, 5))
    battle.state = replace(battle.state, real_dice=())
    _, events = battle.match.apply(battle.state, Reroll(0), battle.seen, lambda _, count: (1,) * count)
    assert [event.data["dice_rerolled"] for event in events if event.type == "roll"] == [0]


def test_c11_c12_spend_burn_and_a_new_night():
    hero = Hero(5)
    assert [hero.do(action).fate for action in ("spend", "burn", "burn", "session")] == [(2, 3), (2, 2), (1, 1), (1, 1)]
    assert hero.do("award").fate == (2, 2)


def test_c11_burning_follows_a_failed_recovery_and_may_need_an_unspent_point():
    assert Hero(1).do("spend").falls().do("recover", "", 6).do("burn").who.condition == "recuperating"
    assert "no Fate to burn" in Hero(1, burn_needs_unspent=True).do("spend").refuses("burn")
    assert Hero(5, burn_needs_unspent=True).do("spend").do("burn").fate == (1, 2)


def test_c12_fate_can_be_off():
    assert "no Fate" in Hero(fate=False).refuses("spend")


def test_c13_c15_an_oath_brings_an_advance_at_once_and_only_one_is_pending():
    hero = Hero().swears(3, 4, 4)
    assert (hero.who.gains, "pending" in hero.refuses("swear", "More")) == ({"Ld": 1}, True)


def test_c14_a_failed_or_shirked_oath_takes_back_exactly_its_own_advance():
    hero = Hero().swears(3, 3, 4).do("oath", "fulfilled").swears(4, 4, 6)
    assert (hero.who.gains, hero.do("oath", "failed").who.gains) == ({"BS": 2}, {"BS": 1})
    assert hero.swears(3, 3, 4).do("oath", "shirked").who.gains == {"BS": 1}
    assert "never swear" in hero.refuses("swear", "Again")


def test_c14_wounds_move_with_the_advance_and_a_retry_may_give_the_same():
    hero = Hero(retry_same_advance=True).swears(4, 5, 1)
    assert (hero.who.wounds, hero.do("oath", "failed").who.wounds) == (2, 1)
    assert hero.do("swear", "Again").who.gains == {"W": 1}


def test_c15_the_chance_of_each_advance():
    who = Hero().do("swear", "Hold the gate").who
    wanted = {"rule": "1/3", "WS": "5/36", "BS": "5/36", "I": "1/12", "Ld": "1/12"} | dict.fromkeys("SAWT", "1/18")
    found = spread(who, "advance", lambda who: who.owed or next(iter(who.gains)))
    assert found == {advance: Fraction(chance) for advance, chance in wanted.items()}


def test_c16_at_a_limit_take_the_other_then_any_then_a_special_rule():
    assert Hero(stats={"S": 4}).swears(2, 3, 2).who.gains == {"S": 1, "A": 1}
    hero = Hero(stats={"S": 4}, limits={"A": 0}).swears(2, 3, 2)
    assert "below its limit" in hero.refuses("choose", "S")
    assert hero.do("choose", "T").who.stats["T"] == 4
    assert Hero(stats={stat: TROOPER[stat] + LIMITS[stat] for stat in STATS}).swears(2, 3, 2).who.owed == "rule"
    assert Hero(norm={"Ld": 10}).swears(3, 4, 4).who.gains == {"I": 1}


def test_c17_a_special_rule_is_not_taken_twice():
    hero = Hero().swears(1, 1, 1).do("choose", "Fleet foot").do("oath", "fulfilled").swears(6, 6, 1)
    assert "already has" in hero.refuses("choose", "fleet  FOOT")
