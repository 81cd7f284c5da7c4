from fractions import Fraction as F  # noqa: N817

import pytest
from icepool import d6

from rules.games.ancients.combat.attacks import HitFormula
from rules.play.engine.commands import Roll
from tests.games.ancients.tables import field, moving, started, striking
from tests.support.odds import chances, is_asking
from tests.support.tables import block

HILL, WOOD = block("hill", 10, 11.2, 26, 16, 0.5), block("wood", 14, 14, 22, 18)


def aiming(*terrain, a="archers", b="skirmishers", at=(18, 16), **options):
    layout = field(*terrain, a=(a, (18, 6)), b=(b, at)).tray("C", "red", (30, 25), "archers")
    return moving(layout, **options).pick("done").pick("A", override=True)


def inflicted(battle, face):
    return battle.roll(face).logged("hits-scored", "hits")[0]


def hits_on_b(battle):
    def attack_is_over(state):
        return is_asking("roll-for-event")(state) or is_asking("fight", "blue")(state)

    return chances(battle, lambda state: state.rules_state.hits.get("B", 0), attack_is_over)


@pytest.mark.parametrize(
    ("terrain", "at", "why_not"),
    [
        ((), (18, 20), None),
        ((), (18, 20.1), "range is 12"),
        ((), (25, 11), None),
        ((), (26, 11), "outside the arc"),
        ((block("town", 15, 4, 21, 8),), (26, 6), None),
        ((block("wood", 10, 10, 26, 12),), (18, 16), "wood blocks"),
        ((block("hill", 10, 4, 26, 12, 0.5),), (18, 16), None),
        ((WOOD,), (18, 16), None),
    ],
)
def test_a11_arc_range_and_sight(terrain, at, why_not):
    reason = aiming(*terrain, at=at).choice("B").why_not
    assert why_not in reason if why_not else reason is None


@pytest.mark.parametrize(
    ("kind", "options", "may"),
    [
        ("skirmishers", {}, True),
        ("archers", {}, False),
        ("ballista", {}, False),
        ("ballista", {"ballista_move_shoot": True}, True),
    ],
)
def test_a11_who_may_move_and_shoot(kind, options, may):
    battle = moving(field(a=(kind, (18, 6)), b=("warband", (18, 18))), **options).move("A", (18, 7)).pick("done")
    assert (battle.asked == ("choose-shooter", "red")) == may


def test_a11_options_for_units_in_the_way_and_for_melee():
    def why_not(friend_at, **options):
        layout = field(a=("archers", (18, 6)), b=("warband", (18, 16))).tray("D", "red", friend_at, "legionaries")
        return (
            moving(layout.tray("C", "red", (30, 25), "archers"), **options)
            .pick("done")
            .pick("A", override=True)
            .choice("B")
            .why_not
        )

    assert (why_not((18, 9)), why_not((18, 9), units_block=True)) == (None, "D blocks the view (A11).")
    assert (why_not((18, 14)), why_not((18, 14), shoot_into_melee=True)) == ("It is engaged (A11).", None)


def test_a12_and_a15_archers_roll_5_into_woods_in_rain():
    battle = aiming(WOOD).set("rain", 1).pick("B")
    assert (inflicted(battle, 5), "Die 5, ÷ 2 cover, ÷ 2 rain: 2 hits." in battle.log) == (2, True)


def test_a13_only_the_active_side_strikes_and_only_with_its_front():
    battle = striking(facing=0.0).roll(1, (6,) * 6)
    assert battle.asked == ("movement", "blue")
    assert battle.play_until("fight", "red", face=1).logged("hits-scored", "unit") == ["A"]
    assert moving(field(a=("ballista", (18, 10)), b=("warband", (18, 12)))).pick("done").asked == ("movement", "blue")


@pytest.mark.parametrize(("order", "hits"), [("first", 14), ("last", 13)])
def test_a14_and_a15_a_warband_with_its_general_rolls_4_against_a_flank(order, hits):
    assert inflicted(striking(facing=0.0, general_bonus=order).set("generals:A", 1), 4) == hits


@pytest.mark.parametrize(
    ("terrain", "hits"),
    [
        ((HILL,), 4),
        ((block("hill", 10, 5, 26, 16, 0.5),), 7),
        ((HILL, block("town", 10, 11.2, 26, 16)), 4),
        ((block("ford", 16, 8, 20, 10.9),), 4),
        ((block("marsh", 10, 11.2, 26, 16),), 7),
    ],
)
def test_a14_a_warband_rolls_5_against_the_ground(terrain, hits):
    assert inflicted(striking(*terrain), 5) == hits


def test_a15_the_die_and_its_modifier_never_go_below_nothing():
    assert inflicted(striking(a="skirmishers").set("generals:A", 1), 1) == 1


@pytest.mark.parametrize(
    ("battle", "mean"),
    [
        (lambda: striking(a="legionaries", b="warband"), F(65, 12)),
        (lambda: striking(), F(11, 4)),
        (lambda: striking(HILL), F(3, 2)),
        (lambda: aiming(WOOD).pick("B"), F(2)),
        (lambda: aiming(a="skirmishers", b="archers").pick("B"), F(5, 3)),
    ],
)
def test_mean_unsaved_hits(battle, mean):
    assert f"{float(mean):.1f} hits on average" in (battle := battle()).question.detail
    assert sum(hits * chance for hits, chance in hits_on_b(battle).items()) == mean


def test_the_odds_shown_for_a_flank_attack_equal_icepool_s():
    unsaved, total = ((d6 + 3) * 2) @ (d6 < 4), HitFormula(2, 1, "flank")
    assert total.mean(4) == unsaved.mean() == F(13, 2)
    assert total.chance_of(9, 4) == unsaved.probability(">=", 9)
    assert "6.5 hits on average" in striking(facing=0.0).set("generals:A", 1).question.detail


def test_the_chances_of_no_hits_and_of_elimination():
    assert hits_on_b(aiming(b="legionaries").pick("B"))[0] == F(21, 128)
    assert "33% to eliminate" in (battle := striking(a="legionaries", b="archers", facing=0.0)).question.detail
    assert hits_on_b(battle)[15] == F(1, 3)


def test_a16_a_unit_with_15_hits_is_eliminated_after_the_melee():
    battle = striking(b="archers").set("hits:B", 13).roll(6)
    assert (battle.row("B"), battle.rules_state.hits["B"], battle.score) == ("eliminated", 15, {"red": 1, "blue": 0})


def test_a17_the_general_dies_on_two_ones_and_is_tested_only_after_a_hit():
    battle = striking().set("generals:B", 1).roll(1)
    assert chances(battle.roll((1, 6, 6)), lambda state: "blue" in state.rules_state.generals)[False] == F(1, 36)
    assert striking().set("generals:B", 1).roll(1).tell(Roll(tally=3)).asked == ("movement", "blue")
    assert striking(general_test="per_hit").set("generals:B", 1).roll(1, (1, 1, 6)).question.dice.count == 2


def test_a17_a_general_who_survives_his_unit_leaves_the_table():
    assert striking(b="archers").set("generals:B", 1).set("hits:B", 14).roll(6, 2).logged(
        "general-escaped", "unit"
    ) == ["B"]


def test_a18_a_hero_re_rolls_once_and_the_roll_stands():
    layout = field(a=("warband", (18, 10)), b=("archers", (18, 12)))
    battle = started(layout, heroes=True).pick("A", "B").roll(1, 1).pick("done").roll(2).pick("again").roll(1)
    assert (battle.rules_state.hits["B"], "red" in battle.rules_state.heroes, battle.state.checkpoints) == (
        3,
        False,
        (),
    )
