"""The automatic player on small tables, with every die a 1."""

from dataclasses import replace

import pytest

from rules.games.ancients.state import nations_of
from tests.games.ancients.tables import Field, moving
from tests.support.tables import block

STRENGTHS = pytest.mark.parametrize("gentle", [(), ("red", "blue")], ids=["strong", "gentle"])
RIVER = block("river", 0, 16.5, 36, 19.5), block("bridge", 27, 16, 29, 20)


def duel(*terrain, a=("warband", (18, 12)), b=("warband", (18, 24))):
    return Field(*terrain, size=(36.0, 36.0)).tray("A", "red", a[1], a[0]).tray("B", "blue", b[1], b[0])


def battle_on(layout, gentle=(), **options):
    layout.units = [replace(unit, profile=unit.profile | {"general": unit.name in "AB"}) for unit in layout.units]
    battle = moving(layout, first="romans" if nations_of(layout.table)[0] == "red" else "britons", **options)
    battle.state = replace(battle.state, gentle=gentle)
    return battle


def make_its_moves(battle):
    battle.layout.places.update(battle.game.suggest_moves(battle.view))
    assert battle.look().warnings == ""
    return battle.pick("done")


def march_until_a_charge(battle, sides=("red",), turns=7):
    while " charges " not in battle.log:
        assert battle.play_until("movement", face=1).rules_state.turn <= turns
        battle = make_its_moves(battle) if battle.question.side in sides else battle.pick("done")
    return battle


@STRENGTHS
@pytest.mark.parametrize("sides", [("red",), ("red", "blue")])
def test_it_crosses_a_bridge_ten_inches_aside_and_charges(gentle, sides):
    march_until_a_charge(battle_on(duel(*RIVER), gentle), sides)


@STRENGTHS
def test_it_crosses_with_limited_pivots_and_slow_troops(gentle):
    march_until_a_charge(battle_on(duel(*RIVER, a=("legionaries", (18, 12))), gentle, pivot_limit="45"), turns=10)


@STRENGTHS
@pytest.mark.parametrize("kind", ["lake", "wood"])
def test_it_goes_round_what_it_cannot_enter(gentle, kind):
    march_until_a_charge(battle_on(duel(block(kind, 7, 15, 29, 21)), gentle))


@STRENGTHS
@pytest.mark.parametrize(
    ("terrain", "a", "b"),
    [(RIVER, (28, 13), (28, 20.6)), ((block("hill", 10, 17, 26, 24, 0.8),), (18, 12), (18, 19))],
    ids=["from a bridge", "up a hill"],
)
def test_it_charges_on_awkward_ground(gentle, terrain, a, b):
    battle = battle_on(duel(*terrain, a=("legionaries", a), b=("archers", b)), gentle)
    assert "into the front of B" in make_its_moves(battle).log


@STRENGTHS
def test_it_charges_the_middle_of_a_close_line(gentle):
    layout = duel(a=("legionaries", (18, 12)), b=("archers", (18, 18)))
    layout.tray("C", "blue", (13.7, 18), "archers").tray("D", "blue", (22.3, 18), "archers")
    assert " charges " in make_its_moves(battle_on(layout, gentle)).log


def test_the_strong_player_charges_the_weaker_enemy_and_the_gentle_one_the_nearer():
    def moves_made(gentle):
        layout = duel(b=("legionaries", (15, 17))).tray("C", "blue", (24, 20), "archers")
        return make_its_moves(battle_on(layout, gentle)).log

    assert ("front of C" in moves_made(()), "front of B" in moves_made(("red",))) == (True, True)


def test_the_strong_player_works_round_to_the_flank_of_a_pinned_enemy():
    layout = duel(a=("warband", (18, 16)), b=("legionaries", (18, 18.05))).tray("C", "red", (22, 10), "warband")
    assert "flank of B" in march_until_a_charge(battle_on(layout), turns=2).log


@STRENGTHS
def test_archers_with_a_target_stand_and_shoot(gentle):
    battle = make_its_moves(battle_on(duel(a=("archers", (18, 12)), b=("legionaries", (18, 24))), gentle))
    assert battle.asked == ("choose-shooter", "red")


def test_it_turns_to_face_and_keeps_to_the_scenario_s_activations():
    layout = duel(b=("warband", (21.05, 12))).move("B", (21.05, 12), heading=180.0).tray("C", "red", (8, 8), "warband")
    battle = make_its_moves(battle_on(layout, briton_activations=1))
    assert (battle.logged("unit-moved", "unit"), battle.asks) == (["A"], "A strikes B")
