import itertools
from dataclasses import replace
from fractions import Fraction as F  # noqa: N817

import pytest
from icepool import Deck

from rules.games.skirmish.combat.odds import contest_odds
from rules.games.skirmish.weapons import STANDARD
from rules.play.chance.cards import JOKER, PACK, RANKS, Draw, is_black, rank, strength
from tests.games.skirmish.tables import aiming, firing, moving, patrol, states
from tests.support.battles import Battle
from tests.support.tables import block

SPARE = (34, 34)


def test_k10_ten_of_diamonds_downs_a_model_that_draws_4_of_spades_and_10_of_clubs():
    battle = firing(patrol(block("wood", 16, 14, 20, 18))).draw("10♦", "4♠ 10♣")
    assert states(battle, "A #1", "B #1") == ["up", "down"]


@pytest.mark.parametrize(
    ("terrain", "cards"),
    [
        (block("wall", 10, 11, 26, 11.5, 0.6), None),
        (block("wall", 10, 11, 26, 11.5, 0.5), 1),
        (block("wall", 10, 15, 26, 15.4, 1.0), 3),
        (block("wall", 10, 15, 26, 15.4, 1.3), None),
        (block("wall", 10, 6.6, 26, 7, 1.0), 1),
        (block("wall", 10, 16.6, 26, 17, 1.0), 1),
        (block("wood", 10, 9, 26, 12), 1),
        (block("ruin", 10, 14, 26, 18, 3), 3),
        (block("hill", 10, 14, 26, 18, 1), 2),
        (block("building", 10, 14, 26, 18, 3), 3),
        (replace(block("hill", 10, 14, 26, 18, 1), cover="none"), 1),
        (block("hill", 10, 4, 26, 8, 1), 1),
    ],
)
def test_k11_what_blocks_sight_and_what_gives_cover(terrain, cards):
    choice = aiming(patrol(terrain, a=((18, 6), (3, 18)), weapons="Las rifle")).choice("B #1")
    assert f"against {cards} card" in choice.detail if cards else "Out of sight" in choice.why_not


def test_k11_models_in_hand_to_hand_neither_shoot_nor_are_shot():
    battle = aiming(patrol(a=((18, 6), (19, 16))))
    assert "touching a standing enemy" in battle.choice("B #1").why_not
    assert [choice.label for choice in battle.pick("back").question.choices if "#2" in choice.label] == [
        "A #2 fights B #1"
    ]


def test_k12_each_shot_is_a_contest_until_the_target_falls_and_aiming_adds_a_card_to_each():
    battle = firing(patrol(weapons="Heavy bolter")).pick("aim").draw("2♦ 3♦", "K♠", "4♦ Q♦", "5♠")
    assert (states(battle, "B #1"), "has 9" in battle.log, battle.asked) == (["down"], True, ("draw-initiative", "red"))


def test_k12_shots_may_be_pooled():
    assert firing(patrol(weapons="Heavy bolter"), shots="pool").question.draw.count == 3


def test_k13_each_member_fires_one_card_at_a_target_chosen_as_it_fires():
    layout = patrol(a=((18, 6), (20, 6)), b=((18, 16), (20, 16)), weapons="Heavy bolter")
    battle = moving(layout).pick("done", "concentrate:A", "B", "at:model:B:2").draw("K♠", "2♠")
    assert (states(battle, "B #2"), battle.asks, battle.question.draw.count) == (["down"], "A #2 fires at B #1", 1)
    assert moving(layout, concentrate="pool").pick("done", "concentrate:A", "B #2").question.draw.count == 2


@pytest.mark.parametrize(("gap", "shots"), [(6, "2 shots"), (6.1, "1 shot,"), (18.1, None)])
def test_k14_an_ork_pistol(gap, shots):
    choice = aiming(patrol(a=((18, 6), (18, 30)), b=((18, 7 + gap),), weapons="Ork pistol")).choice("B #1")
    assert choice.detail.startswith(shots) if shots else "Out of range" in choice.why_not


def test_k14_eighteen_weapons_and_their_options():
    assert (len(STANDARD), [name for name, w in STANDARD.items() if w.range is None]) == (
        18,
        ["Las rifle", "Las cannon", "Heavy bolter", "Shuriken cannon"],
    )
    assert aiming(patrol(a=((18, 6), (18, 20)), weapons="SMG"), sidearm_range=6).choice("B #1").why_not
    assert aiming(patrol(), swap_bolt_profiles=True).choice("B #1").detail.startswith("2 shots")


@pytest.mark.parametrize(("weapon", "armour", "chance"), [("Bolter", 2, F(6, 13)), ("Las cannon", 4, F(133, 169))])
def test_k15_rank_and_ap_must_exceed_rank_and_armour(weapon, armour, chance):
    battle = firing(patrol(weapons=weapon, armour=armour)).draw("K♠", "2♣")
    before, wins = battle.state, 0
    for ours, theirs in itertools.product(RANKS, repeat=2):
        battle.state = before
        wins += states(battle.draw(f"{ours}♦", f"{theirs}♠"), "B #1") == ["down"]
    assert F(wins, 169) == chance


def test_k15_armour_may_be_a_contest_of_cards():
    battle = firing(patrol(armour=3), armour="cards").draw("K♠", "2♣", "3♦ 9♦", "2♠ 3♠ 8♠")
    assert states(battle, "B #1") == ["down"]


def test_k16_a_blast_shows_who_is_caught_and_fires_every_shot_at_friend_and_foe():
    layout = patrol(a=((18, 6), (20.5, 16)), b=((18, 16), (16.5, 16), (18, 18.6)), weapons="Grenade launcher")
    battle = aiming(layout)
    assert battle.choice("B #1").detail.endswith("It also catches B #2 and A #2 (a friend).")
    assert [mark.piece for mark in battle.pick("B #1").question.marks if mark.shape == "ghost"] == [
        "model:B:2",
        "model:A:2",
    ]
    battle.draw("K♠", "2♠", "2♦", "9♠", "3♦", "8♠", "4♦", "7♠")
    assert (battle.asks, battle.draw("Q♠").question.side) == ("A #1 fires at A #2", "blue")
    assert states(battle.draw("3♠"), "B #1", "B #2", "B #3", "A #2") == ["down", "up", "up", "down"]


def test_k17_a_flamer_downs_its_target_and_splashes_past_cover_but_spares_its_firer():
    layout = patrol(block("ruin", 10, 7.5, 26, 14, 0.3), b=((18, 8.5), (20, 9)), weapons="Flamer").profile(
        "B #1", armour=9
    )
    battle = firing(layout).pick("flame").draw("9♠", "8♠")
    assert (states(battle, "A #1", "B #1", "B #2"), battle.question.draw.runs_on) == (["up", "down", "down"], False)


def test_k17_a_melta_kills_on_a_winning_five():
    def fate(ours, theirs, **options):
        battle = firing(patrol(b=((18, 16), SPARE), weapons="Melta gun"), **options).draw(ours)
        return states(battle.draw(theirs) if battle.asked == ("contest", "blue") else battle, "B #1")[0]

    assert [fate("5♦", "2♠"), fate("4♦", "2♠"), fate("5♦", "6♠"), fate("5♦", "6♠", melta="automatic")] == [
        "dead",
        "down",
        "up",
        "dead",
    ]
    wins = [rank(a) >= 5 for a, b in itertools.product(PACK, repeat=2) if strength(a) > strength(b)]
    assert (F(sum(wins), 52**2), F(len(wins) - sum(wins), 52**2)) == (F(603, 1352), F(15, 338))


@pytest.mark.parametrize(
    ("attack", "defence", "row"),
    [
        (1, 1, (F(51, 104), F(1, 52), F(51, 104))),
        (1, 2, (F(25, 78), F(1, 52), F(103, 156))),
        (1, 3, (F(49, 208), F(1, 52), F(155, 208))),
        (2, 1, (F(103, 156), F(1, 52), F(25, 78))),
        (2, 2, (F(3875, 7956), F(103, 3978), F(3875, 7956))),
        (2, 3, (F(3381, 8840), F(155, 5304), F(7801, 13260))),
    ],
)
def test_the_first_draw_from_full_decks_given_no_joker(attack, defence, row):
    odds = contest_odds(deck := Draw(1, 2).left(()), attack, deck, defence)
    assert tuple(chance / (1 - odds.joker) for chance in (odds.win, odds.redraw, odds.lose)) == row


def test_the_odds_come_from_the_cards_that_are_left_and_equal_icepool_s():
    ours, theirs = (*PACK[30:], JOKER), (*PACK[:45], JOKER, JOKER)
    mine, yours = (
        Deck([99 if c == JOKER else strength(c) for c in deck]).deal(n).highest(1).sum()
        for deck, n in ((ours, 2), (theirs, 3))
    )
    assert contest_odds(ours, 2, theirs, 3).win == mine.map(lambda a: yours.map(lambda b: 99 > a > b)).probability(True)
    fresh = aiming(patrol(a=((18, 6), (20, 6))))
    before = fresh.choice("B #1").detail
    assert fresh.pick("B #1").draw("2♦", "K♠").pick("A #2").choice("B #1").detail != before


def test_the_other_chances_of_a_deck():
    pairs = list(itertools.combinations(PACK, 2))
    assert sum(map(rank, PACK)) == 7 * 52
    assert (F(sum(map(is_black, PACK)), 52), F(sum(any(map(is_black, hand)) for hand in pairs), len(pairs))) == (
        F(1, 2),
        F(77, 102),
    )
    assert (F(sum(rank(c) > 4 for c in PACK), 52), F(sum(max(map(rank, h)) > 4 for h in pairs), len(pairs))) == (
        F(9, 13),
        F(201, 221),
    )
    assert contest_odds(deck := Draw(1, 2).left(()), 1, deck, 1).joker == F(53, 729)


def test_k5_an_empty_deck_takes_its_discards_back():
    out = (*PACK[1:], JOKER)
    assert (Draw(2, 1).left(out), len(Draw(2, 1).left(out, PACK[:1]))) == (PACK[:1], 52)


def test_k12_every_shot_is_fired_and_a_figure_too_large_for_a_hand_is_warned_of():
    layout = patrol(weapons="Gatling", own=[{"name": "Gatling", "shots": 30}])
    assert "30 shots" in firing(layout).question.detail
    assert not Battle(layout, "skirmish").warnings
    assert Battle(layout, "skirmish", shots="pool").warnings == "Gatling's Shots of 30 will count as 20."
