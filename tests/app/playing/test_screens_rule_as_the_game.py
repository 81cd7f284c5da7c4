"""Measure and the table report give the open game's own rulings, with the players' overrides."""

import math
import random
from dataclasses import replace

import pytest
import shapely

from rules.games.ancients.combat.shooting import can_hit
from rules.games.crossover.combat.targeting import Targeting
from rules.games.registry import GAMES
from rules.games.simple.combat.shots import shots_by
from rules.games.skirmish.combat.shots import sight_between
from rules.play.engine.match import Match
from rules.play.engine.view import ids_of
from tests.games.ancients import tables as ancients
from tests.games.crossover import tables as crossover
from tests.games.simple import tables as simple
from tests.games.skirmish import tables as skirmish
from tests.support.battles import Battle
from tests.support.tables import Layout, block
from web.views.measuring.measurements import ruler_view, unit_view
from web.views.measuring.questions import MeasuringQuery, answer, queries_of

TERRAIN = (
    block("wall", 4, 17, 16, 17.5, height=0.9),
    block("wood", 20, 14, 27, 21),
    block("building", 8, 23, 14, 28, height=3),
    block("ruin", 24, 5, 30, 10, height=4),
    block("hill", 22, 26, 31, 31, height=1.5),
)


def scattered(game, seed, **options):
    """A battle with four units a side, anywhere among the terrain."""
    rng = random.Random(seed)
    layout = Layout(*TERRAIN, size=(36.0, 36.0), error=0.05, lists={"weapons": (), "goals": (), "powers": ()})
    for n, name in enumerate("ABCDEFGH"):
        side, x, y = ("red", "blue")[n % 2], rng.uniform(4, 30), rng.uniform(4, 30)
        if game == "ancients":
            layout.unit(name, side, (x, y), base="4x2in rect", heading=rng.uniform(0, 360), type="ballista")
        else:
            layout.unit(name, side, (x, y), (x + 1.5, y), (x, y + 1.5))
    return Battle(layout, game, **options)


def ruled_by_the_game(battle, unit, enemy):
    """How many of a unit see an enemy, by the calls that its shooting rests on. `None` is for no ruling."""
    view = battle.view
    match battle.game.name:
        case "simple":
            return sum(
                line.sees.measured for shot in shots_by(view, unit) if shot.target == enemy for line in shot.lines
            )
        case "skirmish":
            sights = [[sight_between(view, ours, theirs) for theirs in ids_of(enemy)] for ours in ids_of(unit)]
            return sum(any(view.finds(each.sees).measured for each in row) for row in sights)
        case "crossover":
            return sum(view.finds(Targeting(view, unit).sight(model, enemy)).measured for model in unit.models)
        case "ancients":
            call = can_hit(view, unit, enemy)
            return 1 if view.finds(call).measured else 0 if "blocks the view" in call.evidence else None
    return None


def measured(battle, unit="A", enemy="B"):
    """The Measure row for a pair, once it is known to agree with the table report."""
    sight, table = battle.game.sight, replace(battle.match.table, game=battle.game.name)
    view = Match(battle.game, table).view(battle.state, battle.seen)
    row = next(row for row in unit_view(sight, view, unit)["enemies"] if row["name"] == enemy)
    pair = next(pair for pair in sight.survey(battle.view).pairs if (pair.unit, pair.enemy) == (unit, enemy))
    assert row["can_see"] == pair.can_see
    return row


def said(battle, what, about="model:A:1"):
    found = answer(battle.game, battle.view, MeasuringQuery(what=what, about=about))
    return {reply.unit: [claim.says for claim in reply.claims] for reply in found.replies} or found.note


@pytest.mark.parametrize(
    ("game", "options"),
    [*((name, {}) for name in GAMES), ("simple", {"models_block": True}), ("ancients", {"units_block": True})],
)
def test_the_screens_and_the_game_agree_on_every_pair(game, options, full):
    answers = set()
    for seed in range(20 if full else 2):
        battle = scattered(game, seed, **options)
        view, sight = battle.view, battle.game.sight
        report = {(pair.unit, pair.enemy): pair.can_see for pair in sight.survey(view).pairs}
        for unit in view.board.units:
            for row in unit_view(sight, view, unit.name)["enemies"]:
                enemy = view.table.unit[row["name"]]
                assert report[unit.name, enemy.name] == row["can_see"]
                assert ruled_by_the_game(battle, unit, enemy) in (row["can_see"], None)
                answers.add(bool(row["can_see"]))
    assert answers == {False, True}


@pytest.mark.parametrize("game", GAMES)
def test_the_shaded_view_agrees_with_the_ruler(game):
    battle, rng, agreed = scattered(game, 1), random.Random(1), []
    view, sight = battle.view, battle.game.sight
    looker, target = (view.board.standing[f"model:{name}:1"] for name in "AB")
    area = sight.area(view, looker)
    for _ in range(60):
        x, y = rng.uniform(1, 35), rng.uniform(1, 35)
        if (
            area.boundary.distance(shapely.Point(x, y)) > 2.5
            and math.dist((x, y), (looker.place.x, looker.place.y)) > 4
        ):
            there = replace(target.place, x=x, y=y, z=view.table.ground_at(x, y))
            ruler = ruler_view(sight, view.supposing({target.piece.id: there}), target.piece.id, looker.piece.id)
            if ruler["seen"]["model"] != "close":
                agreed.append((ruler["seen"]["model"] == "yes") == area.contains(shapely.Point(x, y)))
    assert len(agreed) > 10
    assert all(agreed)


def test_a_low_wall_blocks_sight_only_in_card_skirmish():
    layout = skirmish.patrol(block("wall", 10, 11, 26, 11.5, height=0.9, name="Fence"))
    row = measured(Battle(layout, "skirmish"))
    assert (row["can_see"], row["sees"], row["blocked_by"]) == (0, "no", ("Fence",))
    assert measured(Battle(layout, "simple"))["can_see"] == 1


def test_a_wood_blocks_sight_in_ancients_and_an_arc_only_blocks_the_shot():
    units = {"a": ("archers", (18, 6)), "b": ("warband", (18, 16))}
    row = measured(Battle(ancients.field(block("wood", 10, 10, 26, 12), **units), "ancients"))
    assert (row["can_see"], row["blocked_by"]) == (0, ("wood",))
    row = measured(Battle(ancients.field(**units).move("A", (18, 6), heading=0), "ancients"))
    assert (row["can_see"], row["note"]) == (1, "No shot. It is outside the arc.")


def test_in_the_simple_wargame_most_of_a_unit_must_see():
    layout = simple.duel(block("wall", 20, 12, 28, 13, height=5), a=[(23, 10), (25, 10), (40, 10)])
    row = measured(Battle(layout))
    assert (row["can_see"], row["sees"], row["note"]) == (1, "no", "Most must see them to shoot.")


@pytest.mark.parametrize("key", ["yes", "no"])
def test_a_close_call_that_players_settle_is_settled_on_every_screen(key):
    layout = simple.duel(block("wall", 10, 20, 24.25, 20.1, height=5), error=0.08)
    battle = simple.aiming(layout).pick("B")
    assert measured(battle)["sees"] == "close"
    row = measured(battle.pick(key))
    assert (row["sees"], row["can_see"], row["close_calls"]) == (key, key == "yes", 0)


def test_an_overruled_sight_shows_on_every_screen():
    battle = crossover.aimed("red", crossover.apart(10, gun={"strength": "4"}))
    assert measured(battle)["can_see"] == 1
    assert measured(battle.overrule("sees B", False))["can_see"] == 0
    assert ruler_view(battle.game.sight, battle.view, "model:B:1", "model:A:1")["seen"]["model"] == "no"


def test_each_game_offers_its_own_questions():
    assert {name: [query.label for query in queries_of(game)] for name, game in GAMES.items()} == {
        "free": ["Within", "Charge", "Coherency", "View", "Deep strike"],
        "simple": ["Within", "Assault", "Contact", "View"],
        "ancients": ["Within", "Charge", "Contact", "View"],
        "skirmish": ["Within", "Reach", "Contact", "View"],
        "crossover": ["Within", "Charge", "Coherency", "View", "Deep strike"],
    }


def test_a_simple_assault_needs_no_roll():
    assert said(simple.moving(simple.duel(b=[(24, 20)])), "charge") == {"B": ["Out of reach"]}
    battle = simple.moving(simple.duel(b=[(24, 15.25)]))
    assert said(battle, "charge") == {"B": ['Can reach in 4"']}
    assert 'A can reach B (4")' in battle.play_until("assaults").question.detail


def test_simple_contact_follows_the_players():
    battle = simple.moving(simple.duel(b=[(24, 11)]))
    assert said(battle, "coherency") == {"A": ["Locked with B"]}
    assert "locked" in said(battle, "charge")
    assert said(battle.overrule("in contact", False), "coherency") == {"A": ["Not locked with B, as the players say"]}


def test_an_ancients_charge_is_the_one_that_movement_offers():
    battle = ancients.moving(ancients.field(a=("legionaries", (18, 10)), b=("warband", (18, 16))))
    assert 'A can charge the front of B (3.6").' in battle.play_until("movement", "red").question.notes
    assert said(battle, "charge")["B"] == ['Can charge its front, in 3.6"']
    assert said(battle, "coherency") == {"A": ["Not engaged"]}


@pytest.mark.parametrize(
    ("y", "says"), [(12.25, 'A Move of 5" reaches them'), (16.25, 'A Run of 9" reaches them'), (20, "Out of reach")]
)
def test_a_skirmisher_reaches_by_a_move_or_a_run(y, says):
    assert said(skirmish.moving(skirmish.patrol(b=[(18, y)])), "charge") == {"B": [says]}


def test_each_crossover_army_charges_and_holds_together_by_its_own_rule():
    field = crossover.Field().red("A", (20, 10), (22.5, 10)).blue("B", (20, 19), (22.5, 19))
    battle = crossover.moved("red", field)
    assert "needs 7" in battle.choice("A").detail
    assert said(battle, "charge") == {"B": ["Needs 7: 58%"]}
    assert said(battle, "charge", "model:B:1") == {"A": ["Needs 8: 42%"]}
    assert said(battle, "coherency") == {"A": ["In coherency", "Not engaged"]}
    assert said(battle, "coherency", "model:B:1") == {"B": ["Out of coherency at B #2", "Not engaged"]}
