"""Before the start of a free game: the standard deployments, each side's zone, and building the table."""

from dataclasses import replace

import pytest
import shapely

from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.standard_deployments import standard_deployments
from rules.table.description import Zone
from tests.support.battles import Battle
from tests.support.tables import Layout

NEAR = Zone("Near", ((0, 0), (48, 0), (48, 12), (0, 12)), side="first")
FAR = Zone("Far", ((0, 36), (48, 36), (48, 48), (0, 48)), side="second")


@pytest.mark.parametrize(
    ("name", "area", "home", "middle"),
    [
        ("Long edges", 720, (30, 6), (10, 22)),
        ("Short edges", 792, (10, 22), (30, 6)),
        ("Stepped short edges", 704, (14, 34), (22, 8)),
        ("Stepped long edges", 660, (42, 6), (10, 18)),
        ("Triangles", 660, (14, 34), (20, 8)),
        ("Quarters", 596.4, (14, 34), (14, 10)),
    ],
)
def test_the_figures_on_the_usual_table(name, area, home, middle):
    (found,) = (each for each in standard_deployments((60, 44)) if each.name == name)
    assert [shapely.Polygon(zone).area for zone in found.zones.values()] == pytest.approx([area, area], abs=0.3)
    assert found.markers == {
        "Centre": (30, 22),
        "Middle A": middle,
        "Middle B": (60 - middle[0], 44 - middle[1]),
        "Home A": home,
        "Home B": (60 - home[0], 44 - home[1]),
    }


@pytest.mark.parametrize("size", [(72, 48), (48, 48), (44, 60), (30, 22.4), (6, 240), (47.244, 70.866)])
def test_on_any_table_each_zone_holds_its_home_objective_and_no_other(size):
    for deployment in standard_deployments(size):
        for side in "AB":
            zone = shapely.Polygon(deployment.zones[f"Deployment {side}"])
            assert zone.is_valid
            assert shapely.box(0, 0, *size).covers(zone)
            assert [name for name, at in deployment.markers.items() if zone.covers(shapely.Point(at))] == [
                f"Home {side}"
            ]


def armies(*zones, error=0.0):
    return Layout(zones=zones, error=error).unit("A", "red", (10, 5), (12, 11.5)).unit("B", "blue", (20, 40))


def test_each_side_s_zone_shows_and_a_base_over_its_line_is_named():
    battle = Battle(armies(NEAR, FAR), "free")
    assert [(mark.side, mark.text) for mark in battle.question.marks] == [
        ("red", "Red's zone"),
        ("blue", "Blue's zone"),
    ]
    assert battle.question.warnings == ()
    battle.move("A", (10, 5), (12, 11.7)).move("B", (20, 5))
    assert battle.question.warnings == ("Outside Red's zone: A. Outside Blue's zone: B.",)
    assert [mark.piece for mark in battle.question.marks if mark.tone == "bad"] == ["model:A:2", "model:B:1"]
    assert battle.pick("first:red").asks == "Round 1: Red's turn"


def test_nobody_is_named_within_the_error_in_reserve_or_astride_two_of_their_own_zones():
    more = Zone("More", ((0, 12), (5, 12), (5, 20), (0, 20)), side="first")
    pile = Zone("Pile", ((40, 20), (48, 20), (48, 28), (40, 28)), "casualties")
    layout = armies(NEAR, FAR, more, pile, error=0.1).move("A", (2, 12), (12, 11.55)).move("B", (44, 24))
    assert Battle(layout, "free").question.warnings == ()


@pytest.mark.parametrize("deployment", standard_deployments((48, 48)), ids=lambda each: each.name)
def test_the_demo_sets_each_army_down_in_its_zone(deployment):
    outlines = zip(deployment.zones.items(), ("second", "first"), strict=True)
    table = replace(TableSource.example("free").table(), zones=tuple(Zone(*zone, side=side) for zone, side in outlines))
    places = GAMES["free"].lay_out(table)
    for model, unit in table.unit_of.items():
        at = places[model]
        base = shapely.Polygon(table.pieces[model].base.outline(at.x, at.y, at.heading))
        assert table.zones_of(unit.side)[0].shape.covers(base)


def test_a_unit_too_deep_for_its_zone_is_set_down_in_a_line():
    table = TableSource.example("free").table()
    unit = max(table.units, key=lambda each: len(each.models))
    strip = Zone("Strip", ((8, 0), (40, 0), (40, 3), (8, 3)), side="first")
    places = GAMES["free"].lay_out(replace(table, units=(unit,), zones=(strip,)))
    assert all(strip.shape.covers(shapely.Point(places[model.id].x, places[model.id].y)) for model in unit.models)
