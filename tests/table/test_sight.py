import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from rules.table.measures import Call
from rules.table.pairs import survey
from rules.table.sight import sees, sight_lines
from rules.table.terrain import Terrain
from tests.support.tables import Layout, block, model


def line(looker, target, *terrain):
    return sight_lines([looker], [[target]], terrain)[0][0]


def test_a_model_sees_over_a_lower_wall_but_not_a_higher():
    assert line(model(0, 0), model(10, 0), block("wall", 5, -3, 5.5, 3, 1.0)).sees.call == Call.YES
    blocked = line(model(0, 0), model(10, 0), block("wall", 5, -3, 5.5, 3, 1.5, "Dyke"))
    assert (blocked.sees.call, blocked.blocked_by) == (Call.NO, ("Dyke",))


def test_a_model_sees_further_from_a_hill():
    terrain = block("hill", -2, -2, 2, 2, 2.0), block("wall", 5, -3, 5.5, 3, 1.5)
    assert line(model(0, 0, z=2), model(10, 0), *terrain).sees.measured


def test_a_sliver_of_the_target_is_enough():
    assert line(model(0, 0), model(10, 0), block("building", 8, -3, 9, 0.3, 4)).sees.measured
    assert not line(model(0, 0), model(10, 0), block("building", 8, -3, 9, 0.6, 4)).sees.measured


def test_a_wood_does_not_block():
    assert line(model(0, 0), model(10, 0), block("wood", 3, -3, 7, 3, 5)).sees.measured


def test_models_see_into_a_ruin_and_out_of_it_but_not_through_it():
    ruin = block("ruin", 3, -3, 7, 3, 4)
    assert sees([model(0, 0), model(5, 0)], [[model(5, 1)], [model(10, 0)]], [ruin]).tolist() == [
        [True, False],
        [True, True],
    ]


def test_a_view_that_the_error_could_flip_is_a_close_call():
    corner = block("building", 8, -3, 9, 0.45, 4)
    assert line(model(0, 0, error=0.1), model(10, 0, error=0.1), corner).sees.call == Call.CLOSE


@st.composite
def terrains(draw):
    """Star-shaped, so often concave."""
    x, y, count = draw(st.floats(4, 10)), draw(st.floats(2, 6)), draw(st.integers(4, 7))
    angles = draw(st.floats(0, 6)) + 2 * np.pi * np.arange(count) / count
    radii = np.array(draw(st.lists(st.floats(0.4, 2.2), min_size=count, max_size=count)))
    outline = tuple(zip(x + radii * np.cos(angles), y + radii * np.sin(angles), strict=True))
    return Terrain(
        "it", draw(st.sampled_from(["wall", "building", "hill", "ruin", "wood"])), outline, draw(st.floats(0.5, 4))
    )


def standing_between(left, right):
    bases = st.sampled_from(["25mm", "60x35mm oval", "50x25mm rect"])
    return st.builds(
        model, st.floats(left, right), st.floats(0, 8), bases, st.floats(0.8, 3), st.floats(0, 360), st.floats(0, 1.5)
    )


def slow_sees(looker, target, terrain, grown):
    """Walk in small steps along lines to points all over the target's body."""
    eye, centre = np.array([looker.place.x, looker.place.y, looker.top]), np.array([target.place.x, target.place.y])
    rim = shapely.get_coordinates(shapely.LinearRing(target.outline).segmentize(0.1))
    body = [
        (*(centre + (xy - centre) * share), z) for xy in rim for share in (0.5, 1) for z in (target.place.z, target.top)
    ]
    x, y, z = np.moveaxis(eye + np.linspace(0, 1, 500)[:, None, None] * (np.array(body) - eye), -1, 0)
    blocked = np.zeros(len(body), bool)
    for each in terrain:
        inside = each.holds(*eye[:2]) or each.holds(*centre)
        if each.kind != "wood" and not (each.kind == "ruin" and inside):
            blocked |= (shapely.contains_xy(each.shape.buffer(grown), x, y) & (z < each.height + grown)).any(axis=0)
    return not blocked.all()


@given(standing_between(0, 5), standing_between(9, 14), st.lists(terrains(), min_size=1, max_size=3))
def test_sight_agrees_with_walking_along_every_line(looker, target, terrain):
    found = sees([looker], [[target]], terrain)[0, 0]
    assert slow_sees(looker, target, terrain, 0.05) <= found <= slow_sees(looker, target, terrain, -0.05)


def test_a_survey_carried_over_equals_a_fresh_one():
    layout = Layout(block("building", 20, 20, 28, 28, 4))
    layout.unit("A", "red", (10, 24), (10, 30)).unit("B", "red", (24, 5)).unit("C", "blue", (40, 24)).unit(
        "D", "blue", (24, 40)
    )
    before = survey(layout.board)
    board = type(before.board)(before.board.table, layout.move("C", (30, 10)).lift("B").positions)
    assert survey(board, before).pairs == survey(board).pairs != before.pairs
    assert [(pair.unit, pair.enemy) for pair in survey(board).pairs] == [("A", "C"), ("A", "D"), ("C", "A"), ("D", "A")]
