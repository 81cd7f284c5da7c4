"""The odds of each shipped attack, against the same rules written afresh for icepool."""

from collections import Counter
from dataclasses import replace
from functools import cache

import icepool
import pytest
from icepool import Die, d, d3, d6

from rules.games.free.attacks.odds import odds_of
from rules.play.chance.dice import seeded
from rules.play.engine.commands import Pick
from rules.table.rule_set.rule_set import RuleSet
from tests.rule_sets.attacking import ARMOURED, RIFLE, aimed, facing, tick


def odds(battle):
    return odds_of(battle.pick("roll").state.stack[-1].volley.plan)


def assert_same(spread, die):
    outcomes = range(max(len(spread), die.max_outcome() + 1))
    ours = [spread[n] if n < len(spread) else 0 for n in outcomes]
    assert ours == pytest.approx([float(die.probability(n)) for n in outcomes], abs=1e-12)


def lost(unsaved, damage, wounds, models):
    """The wounds that a unit loses to so many blows, none of which spills over to the next model."""

    def strike(so_far, blow):
        return min(so_far + min(blow, wounds - so_far % wounds), wounds * models)

    @cache
    def after(blows):
        return icepool.map(strike, after(blows - 1), damage) if blows else Die([0])

    return unsaved.map(after, star=False)


def passes(needs, die=d6):
    return die.map(lambda face: int(face >= needs))


ONES = d6.reroll([1], depth=1)
UNSAVED = 1 - passes(4)  # a 3+ save, worsened by 1
DEVASTATING = Die([0, 0, 0, UNSAVED, UNSAVED, 1])  # what each face of a roll to wound comes to
FAR_FUTURE = {
    "plain": ({}, {}, (), (10 @ passes(3)) @ passes(4) @ UNSAVED, d(1)),
    "rolled attacks and damage, a double strength and an invulnerable save": (
        {"A": "D6+1", "S": "8", "AP": "-3", "D": "D3"},
        {"Invulnerable save": "5+"},
        (),
        (5 @ (d6 + 1)) @ passes(3) @ passes(2) @ (1 - passes(5)),
        d3,
    ),
    "ignored wounds, and half the strength": (
        {"S": "2", "D": "D6+1"},
        {"Ignores wounds": "5+"},
        (),
        10 @ passes(3) @ passes(6) @ UNSAVED,
        (d6 + 1) @ (1 - passes(5)),
    ),
    "re-rolls, modifiers and cover": (
        {"S": "3"},
        {},
        ("Re-roll hit 1s", "−1 to hit", "Re-roll wounds", "+1 to wound", "Cover"),
        10 @ passes(4, ONES) @ passes(4, d6.reroll([1, 2, 3], depth=1)) @ (1 - passes(3)),
        d(1),
    ),
    "no cover for a good save, and a 1 still misses": (
        {"AP": "0", "BS": "2+", "S": "5"},
        {},
        ("Cover", "+1 to hit"),
        10 @ passes(2) @ passes(3) @ (1 - passes(3)),
        d(1),
    ),
    "every critical at once": (
        {"Keywords": "Lethal Hits, Sustained Hits 2, Devastating Wounds", "D": "2"},
        {},
        (),
        10 @ Die([0, 0, DEVASTATING, DEVASTATING, DEVASTATING, UNSAVED + 2 @ DEVASTATING]),
        Die([2]),
    ),
    "a roll for each critical's extra hits": (
        {"Keywords": "Sustained Hits D3"},
        {},
        (),
        (10 @ Die([0, 0, 1, 1, 1, 1 + d3])) @ passes(4) @ UNSAVED,
        d(1),
    ),
    "a shot more for every five models, and no cover": (
        {"A": "D3", "Keywords": "Blast, Ignores Cover"},
        {},
        (),
        (5 @ (d3 + 1)) @ passes(3) @ passes(4) @ UNSAVED,
        d(1),
    ),
    "critical wounds on a lower face, against the target's kind": (
        {"S": "2", "Keywords": "Anti-Vehicle 2+, ANTI-INFANTRY 4+, Devastating Wounds"},
        {"Keywords": "Infantry, Grenades"},
        (),
        10 @ passes(3) @ passes(4),
        d(1),
    ),
    "critical wounds on a lower face, by a tick": (
        {"S": "2"},
        {},
        ("Critical wounds on 3+",),
        10 @ passes(3) @ passes(3) @ UNSAVED,
        d(1),
    ),
    "no roll to hit": ({"BS": "N/A", "A": "D6", "Keywords": "Torrent"}, {}, (), 5 @ d6 @ passes(4) @ UNSAVED, d(1)),
}


@pytest.mark.parametrize("case", FAR_FUTURE)
def test_far_future(case):
    weapon, target, ticks, unsaved, damage = FAR_FUTURE[case]
    found = odds(tick(aimed(facing("far-future", RIFLE | weapon, ARMOURED | target, wounds=3)), *ticks))
    wounds = lost(unsaved, damage, 3, 5)
    assert_same(found.wounds, wounds)
    assert_same(found.slain, wounds // 3)


def test_two_hundred_dice():
    battle = aimed(facing("far-future", RIFLE | {"A": "10", "D": "D3"}, ARMOURED, models=20, targets=20, wounds=3))
    assert_same(odds(battle).wounds, lost(200 @ (passes(3) @ passes(4) @ UNSAVED), d3, 3, 20))


@pytest.mark.parametrize(
    ("weapon", "ticks", "apart", "hit", "block", "damage"),
    [
        ({}, (), 15, 4, 5, 1),
        ({"AP": "AP(4)"}, (), 15, 4, 6, 1),
        ({"Special": "AP(1), Deadly(2)"}, ("Cover", "Stealth"), 15, 5, 5, 2),
        ({"Range": "Melee"}, ("Fatigued", "+1 to hit"), 0, 6, 5, 1),
    ],
)
def test_one_page(weapon, ticks, apart, hit, block, damage):
    weapon = {"Range": '24"', "Attacks": "A3"} | weapon
    layout = facing("one-page", weapon, {"Defense": "5+"}, own={"Quality": "4+"}, wounds=3, apart=apart)
    unblocked = 15 @ passes(hit) @ (1 - passes(block))
    assert_same(odds(tick(aimed(layout), *ticks)).wounds, lost(unblocked, Die([damage]), 3, 5))


BLOCKED_ON_3, BLOCKED_ON_6 = 1 - passes(3), 1 - passes(6)


@pytest.mark.parametrize(
    ("special", "own", "targets", "one_die"),
    [
        ("Blast(3)", "-", 5, (3 * passes(4)) @ BLOCKED_ON_3),
        ("Blast(6)", "-", 2, (2 * passes(4)) @ BLOCKED_ON_3),
        ("Rending", "Regeneration", 5, Die([0, 0, 0, BLOCKED_ON_3, BLOCKED_ON_3, BLOCKED_ON_6])),
        ("Rending, Blast(2)", "-", 5, Die([0, 0, 0, 2 @ BLOCKED_ON_3, 2 @ BLOCKED_ON_3, 2 @ BLOCKED_ON_6])),
        ("-", "Fearless, Regeneration", 5, passes(4) @ BLOCKED_ON_3 @ (1 - passes(5))),
    ],
)
def test_one_pages_special_rules(special, own, targets, one_die):
    weapon, target = {"Range": '24"', "Attacks": "A1", "Special": special}, {"Defense": "3+", "Special": own}
    battle = aimed(facing("one-page", weapon, target, own={"Quality": "4+"}, targets=targets, wounds=3))
    assert_same(odds(battle).wounds, (5 @ one_die).clip(0, 3 * targets))


@cache
def least_damage(hits, criticals, saves, critical_saves):
    """Of 3 for a hit and 5 for a critical, by trying every way to spend the next save."""
    ways = [
        (hits - 1, criticals, saves - 1, critical_saves),
        (hits - 1, criticals, saves, critical_saves - 1),
        (hits, criticals - 1, saves, critical_saves - 1),
        (hits, criticals - 1, saves - 2, critical_saves),
    ]
    return min([3 * hits + 5 * criticals, *(least_damage(*way) for way in ways if min(way) >= 0)])


@pytest.mark.parametrize(
    ("rules", "ticks", "hit", "critical", "saves"),
    [("-", (), 3, 6, 3), ("Piercing 1, Lethal 5+", ("Cover",), 3, 5, 1), ("-", ("Obscured", "Injured"), 4, 6, 3)],
)
def test_kill_squad(rules, ticks, hit, critical, saves):
    def damage(attack, defence):
        criticals = sum(face >= critical for face in attack)
        hits = sum(face >= hit for face in attack) - criticals
        if "Obscured" in ticks:
            hits, criticals = max(hits + criticals - 1, 0), 0
        plain_saves = sum(4 <= face < 6 for face in defence) + ("Cover" in ticks)
        return min(least_damage(hits, criticals, plain_saves, defence.count(6)), 14)

    weapon = {"ATK": "5", "HIT": "3+", "DMG": "3/5", "WR": rules}
    battle = tick(aimed(facing("kill-squad", weapon, {"Save": "4+"}, models=1, targets=1, wounds=14)), *ticks)
    assert_same(odds(battle).wounds, icepool.map(damage, d6.pool(5).expand(), d6.pool(saves).expand()))


@pytest.mark.parametrize(
    ("quality", "penetration", "ticks", "apart", "hit", "damage", "save"),
    [
        ("Regular", "-", (), 15, 4, 4, 7),
        ("Veteran", "+1", ("Soft cover",), 2, 2, 4, 5),
        ("3+", "-", ("Gone to ground", "Moved", "Pinned"), 15, 6, 3, 5),
        ("7+", "+2", ("Gone to ground", "Hard cover"), 15, 4, 5, 2),
    ],
)
def test_order_dice(quality, penetration, ticks, apart, hit, damage, save):
    weapon = {"Range": "24", "Shots": "2", "Pen": penetration}
    battle = tick(aimed(facing("order-dice", weapon, {"Damage value": quality}, wounds=1, apart=apart)), *ticks)
    assert_same(odds(battle).slain, (10 @ passes(hit) @ passes(damage) @ (1 - passes(save))).clip(0, 5))


@pytest.mark.parametrize("sides", [3, 10, 20])
def test_other_dice_with_the_excess_carried(sides):
    steps = [{"name": "Hit", "needs": "3+"}, {"name": "Dodge", "by": "target", "needs": sides}]
    attack = {"die": f"D{sides}", "damage": "2D3", "excess": "carried", "steps": steps}
    battle = aimed(facing(RuleSet.model_validate({"attack": attack}), {}, {}))
    assert_same(odds(battle).wounds, (5 @ passes(3, d(sides)) @ (1 - passes(sides, d(sides))) @ (2 @ d3)).clip(0, 10))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule_set", "weapon", "target", "ticks"),
    [
        (
            "far-future",
            RIFLE | {"A": "D3", "D": "D3", "Keywords": "Lethal Hits, Sustained Hits D3, Devastating Wounds"},
            ARMOURED | {"Ignores wounds": "5+"},
            ("Re-roll hits",),
        ),
        ("one-page", {"Range": "24", "A": "1", "Special": "Rending, Blast(3)"}, {"Defense": "2+"}, ()),
        ("kill-squad", {"ATK": "2", "HIT": "3+", "DMG": "1/3", "WR": "Lethal 5+"}, {"Save": "5+"}, ("Cover",)),
    ],
)
def test_the_dice_fall_as_the_odds_say(rule_set, weapon, target, ticks):
    battle = tick(aimed(facing(rule_set, weapon, target, own={"Q": "4+"}, models=2, targets=2, wounds=3)), *ticks)
    state, tries = replace(battle.state, real_dice=()), 600
    results = (battle.match.apply(state, Pick("roll"), battle.seen, seeded(seed))[0] for seed in range(tries))
    found = Counter(int(first) if (first := each.question.prompt.split()[1]).isdecimal() else 0 for each in results)
    for wounds, chance in enumerate(odds(battle).wounds):
        assert abs(found[wounds] - tries * chance) <= 4 * (tries * chance * (1 - chance)) ** 0.5 + 1, wounds
