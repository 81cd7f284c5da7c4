import math
import random
from dataclasses import replace

import icepool
import numpy as np
import pytest
import shapely

from rules.games.registry import GAMES
from rules.play.engine.match import Match
from rules.table.blockers import as_blocker, bystanders, terrain_blockers
from rules.table.description import Measuring, Zone
from rules.table.pairs import survey
from rules.table.ranges import spans
from rules.table.sight import passes_through
from rules.table.terrain import Terrain
from rules.table.viewshed import viewshed
from tests.support.tables import Layout, block, model
from web.views.measuring.measurements import ruler_view, unit_view
from web.views.measuring.questions import MeasuringQuery, answer

FREE = GAMES["free"]


def free_play(layout):
    match = Match(FREE, layout.table)
    return match.view(match.start({})[0], layout.positions)


def said(layout, what, about="model:A:1", **distances):
    replies = answer(FREE, free_play(layout), MeasuringQuery(what=what, about=about, **distances)).replies
    return {reply.unit: [(claim.says, round(claim.margin, 2)) for claim in reply.claims] for reply in replies}


def facing(*spots, **settings):
    return Layout(**settings).unit("A", "red", (10, 10)).unit("B", "blue", *spots)


def test_within_and_wholly_within_a_unit_with_their_margins():
    assert said(facing((10, 15), (10, 15.5)), "within") == {"B": [("Within", 2), ("Wholly within", 0.5)]}
    assert said(facing((10, 15), (10, 18)), "within") == {
        "B": [("Within (1 of 2)", 2), ("Not wholly within (1 of 2 are)", 2)]
    }
    assert said(facing((10, 18)), "within") == {"B": [("Not within", 1)]}
    assert said(facing((10, 17.05), error=0.08), "within")["B"][0] == ("Not within, a close call", 0.05)


def test_within_a_zone_the_margin_is_how_far_inside():
    layout = facing((10, 22), zones=(Zone("Home", ((0, 0), (48, 0), (48, 12), (0, 12))),))
    assert said(layout, "within", "zone:Home", within=0) == {"A": [("Within", 10.5 - 8), ("Wholly within", 1.5)]}


def test_within_an_objective_is_from_its_edge():
    assert said(facing((40, 40)).objective("Well", 10, 15), "within", "objective:Well", within=3) == {
        "A": [("Not within", 0.71)]
    }


@pytest.mark.parametrize("seed", range(20))
def test_the_furthest_point_of_a_base_agrees_with_plain_geometry(seed):
    rng = random.Random(seed)
    bases = ["25mm", "60x35mm oval", "100x60mm rect", "80mm"]
    ours, *theirs = (
        model(rng.uniform(0, 9), rng.uniform(0, 9), rng.choice(bases), heading=rng.uniform(0, 360)) for _ in range(5)
    )
    them = shapely.union_all([shapely.Polygon(each.outline) for each in theirs])
    edge = shapely.points(shapely.LinearRing(ours.outline).segmentize(0.01).coords)
    assert spans([ours], theirs)[0].furthest.value == pytest.approx(shapely.distance(edge, them).max(), abs=0.06)


@pytest.mark.parametrize("needs", range(3, 13))
def test_the_odds_of_a_charge(needs):
    chance = round(100 * (2 @ icepool.d6 >= needs).probability(True))
    assert said(facing((10, 11.7 + needs)), "charge") == {"B": [(f"Needs {needs}: {chance}%", 0.3)]}


def test_a_charge_that_the_error_could_change_gives_both_scores():
    assert said(facing((10, 20.03), error=0.08), "charge") == {"B": [("Needs 8 or 9: 42% or 28%, a close call", 0.03)]}
    assert said(facing((10, 24.5)), "charge") == {"B": [("Out of reach", 0.5)]}
    assert said(facing((10, 11.5)), "charge") == {"B": [("Engaged already", 0.5)]}


@pytest.mark.parametrize(
    ("xs", "neighbours", "claim"),
    [
        ((10, 12, 14.5), 1, ("In coherency", 0.5)),
        ((10, 12, 16), 1, ("Out of coherency at B #3", 1)),
        ((10, 11, 20, 21), 1, ("Out of coherency at B #3", 6)),
        ((10, 12, 14.5), 2, ("Out of coherency at B #1", 1.5)),
    ],
)
def test_coherency_needs_one_group_and_enough_neighbours(xs, neighbours, claim):
    layout = facing(*((x, 11.8) for x in xs))
    assert said(layout, "coherency", "model:B:1", neighbours=neighbours) == {"B": [claim, ("Engaged with A", 0.2)]}


def test_all_of_the_arrival_area_is_far_enough_from_every_enemy_and_little_is_left_out():
    layout = facing((30, 30), (34, 30), error=0.08)
    shade = answer(FREE, free_play(layout), MeasuringQuery(what="arrive", about="red")).shade
    rings = [shapely.Polygon(ring) for ring in shade]
    clear = rings[0].difference(shapely.union_all(rings[1:]))
    assert 9.58 < clear.distance(shapely.MultiPoint([(30, 30), (34, 30)])) < 9.65
    assert said(layout.move("A", (30, 21)), "arrive") == {"A": [("Too near B", 1)]}


def sees(layout):
    return unit_view(FREE.sight, free_play(layout), "A")["enemies"][0]["can_see"], survey(layout.board).pairs[0].can_see


@pytest.mark.parametrize(
    ("kind", "opaque", "seen"), [("wood", None, 1), ("wood", True, 0), ("wall", None, 0), ("wall", False, 1)]
)
def test_players_choose_which_terrain_blocks_sight(kind, opaque, seen):
    terrain = replace(block(kind, 5, 14, 15, 16, height=3 * (kind == "wall")), opaque=opaque)
    assert sees(Layout(terrain).unit("A", "red", (10, 10)).unit("B", "blue", (10, 20))) == (seen, seen)


@pytest.mark.parametrize("base", ["3in", "3x2in rect"])
@pytest.mark.parametrize(("blocks", "height", "seen"), [(False, 3, 1), (True, 3, 0), (True, 1, 1)])
def test_players_choose_whether_models_do(blocks, height, seen, base):
    layout = facing((10, 20), measuring=Measuring(models_block_sight=blocks))
    assert sees(layout.unit("C", "red", (10, 15), base=base, height=height)) == (seen, seen)


def test_a_ruler_gives_the_vertical_gap_and_whether_the_model_could_be_seen_from_there():
    layout = Layout(
        block("wall", 5, 14, 15, 14.5, height=2), block("hill", 5, 18, 15, 25, height=6), measuring=Measuring(True)
    )
    view = free_play(layout.unit("A", "red", (10, 10)))
    low, high = (ruler_view(FREE.sight, view, "model:A:1", f"point:10,{y}") for y in (16, 18.5))
    assert (low["seen"]["model"], low["seen"]["blocked_by"], high["seen"]["model"]) == ("no", ("wall",), "yes")
    assert (high["level"], high["rise"], high["distance"]) == (8, 6, 10)
    assert ruler_view(FREE.sight, view, "model:A:1", "terrain:1", "point:10,19")["seen"]["model"] == "yes"


@pytest.mark.parametrize("seed", range(8))
def test_the_shaded_view_agrees_with_tracing_lines(seed):
    rng = random.Random(seed)
    corner = Terrain("Corner", "wall", ((30, 5), (40, 5), (40, 15), (39, 15), (39, 6), (30, 6)), 1.5)
    terrain = block("hill", 5, 5, 15, 15, height=1), block("ruin", 20, 20, 28, 28, height=4), corner
    layout = Layout(*terrain, block("wall", 10, 30, 25, 31, height=0.9), measuring=Measuring(models_block_sight=True))
    for name in "ABCD":
        layout.unit(name, "red", (rng.uniform(1, 47), rng.uniform(1, 47)), height=rng.uniform(0.5, 3), base="2in")
    board, looker = layout.board, layout.board.standing["model:A:1"]
    seen, eye = viewshed(board, looker, 1.2), (looker.place.x, looker.place.y)
    blockers = [*terrain_blockers(board.table), *(as_blocker(each, "") for each in bystanders(board, [looker]))]
    for x, y in ((rng.uniform(0, 48), rng.uniform(0, 48)) for _ in range(150)):
        ends = np.array([(*eye, looker.top)]), np.array([(x, y, board.table.ground_at(x, y) + 1.2)])
        solid = [each for each in blockers if not (each.kind == "ruin" and (each.holds(x, y) or each.holds(*eye)))]
        clear = not any(passes_through(*ends, each)[0] for each in solid)
        point = shapely.Point(x, y)
        assert clear == seen.intersects(point) or seen.boundary.distance(point) < 0.02 * math.dist(eye, (x, y))
