import itertools
import json
from dataclasses import replace

import pytest
import shapely

from pi_app.cli.measure_frames import measure_frames
from pi_app.tables.source import TableSource
from rules.games.free.game import Free
from rules.play.engine.match import Match
from rules.table.description import ControlRule, Measuring, Zone
from tests.support.battles import Battle
from tests.support.shared import SHARED, needs_shared
from tests.support.tables import Layout, block
from vision.sources.files import open_file


def counted(layout, state=None):
    match = Match(Free(), layout.table)
    state, _ = match.observe(state or match.start({})[0], layout.positions)
    return match.game.control(match.view(state, layout.positions))[0], state


def around_the_well(error=0.0, **rule):
    return Layout(control=ControlRule(**rule), error=error).objective("Well", 24, 24)


@pytest.mark.parametrize(("x", "holder"), [(30.5, "red"), (30.51, None)])
def test_a_base_s_edge_must_be_within_six_inches_of_the_centre(x, holder):
    assert counted(around_the_well().unit("A", "red", (x, 24)))[0].held_by == holder


def test_range_may_be_from_the_marker_s_edge():
    assert counted(around_the_well(range=3, measured_from="edge").unit("A", "red", (28.2, 24)))[0].held_by == "red"


@pytest.mark.parametrize(
    ("count", "counts", "holder"),
    [("units", [1, 1], None), ("models", [2, 1], "red"), ("value", [2, 5], "blue")],
)
def test_ways_of_counting(count, counts, holder):
    layout = around_the_well(count=count).unit("A", "red", (22, 24), (22, 26), (5, 5), control=1)
    control, _ = counted(layout.unit("B", "blue", (27, 24), control=5))
    assert (list(control.counts.values()), control.held_by) == (counts, holder)


def test_sticky_control_lasts_until_another_side_takes_it():
    layout = around_the_well(sticky=True).unit("A", "red", (22, 24)).unit("B", "blue", (40, 40))
    _, state = counted(layout)
    left, state = counted(layout.move("A", (5, 5)), state)
    taken, _ = counted(layout.move("B", (25, 26)), state)
    assert (left.held_by, taken.held_by) == ("red", "blue")


def test_a_close_call_puts_the_holder_in_doubt_only_if_it_could_change_it():
    layout = around_the_well(error=0.08).unit("A", "red", (30.45, 24))
    control, _ = counted(layout)
    assert (control.unsure, control.in_doubt) == (("red",), True)
    control, _ = counted(layout.unit("B", "red", (22, 24)))
    assert (control.unsure, control.in_doubt) == (("red",), False)


def test_a_missing_model_does_not_count():
    assert counted(around_the_well().unit("A", "red", (22, 24)).lift("A"))[0].counts == {"red": 0}


def test_a_unit_can_be_marked_as_not_counting():
    battle = Battle(around_the_well().unit("A", "red", (22, 24)), "free")
    assert battle.set("counts:A", 0).holders == [None]
    assert battle.set("counts:A", 1).holders == ["red"]


@pytest.mark.parametrize(("straight", "holder"), [(False, "red"), (True, None)])
def test_height_counts_only_when_measuring_straight(straight, holder):
    layout = Layout(block("building", 28, 20, 32, 28, height=4), measuring=Measuring(straight)).objective(
        "Well", 24, 24
    )
    assert counted(layout.unit("A", "red", (29.5, 24)))[0].held_by == holder


@pytest.mark.parametrize(
    ("wholly", "count", "counts"), [(False, "models", 3), (True, "models", 2), (False, "units", 1), (True, "units", 0)]
)
def test_a_zone_is_held_like_an_objective_and_the_table_s_edge_is_no_border(wholly, count, counts):
    quarter = Zone("Quarter", ((0, 0), (24, 0), (24, 24), (0, 24)), "held", wholly)
    layout = Layout(zones=(quarter,), control=ControlRule(count=count), error=0.08)
    control, _ = counted(layout.unit("A", "red", (0.5, 5), (10, 10), (24.3, 10), (30, 30)))
    assert (control.counts, control.unsure) == ({"red": counts}, ())


@needs_shared
def test_every_way_of_counting_agrees_with_the_true_positions_in_a_big_game():
    folder = SHARED / "tables/big-game"
    table = (source := TableSource.read(folder / "table.toml")).table()
    photo = next(path for path in sorted(folder.rglob("*.jpg")))
    seen = next(measure_frames(table, source.optics(table), open_file(photo))).tracked.positions
    truth = {each["tag"]: each for each in json.loads((folder / "truth.json").read_text())["frames"][0]["pieces"]}
    units = [
        replace(unit, models=tuple(replace(model, profile={"control": n % 4}) for model in unit.models))
        for n, unit in enumerate(table.units)
    ]

    def base(piece):
        return shapely.Polygon(piece.base.outline(*(truth[piece.tag][key] for key in ("x", "y", "heading"))))

    sure = []
    for rule in itertools.product((3, 6), ("centre", "edge"), ("units", "models", "value"), (False, True)):
        reach, measured_from, count, _ = rule
        match = Match(Free(), replace(table, game="free", units=tuple(units), control=ControlRule(*rule)))
        for control in match.game.control(match.view(match.observe(match.start({})[0], seen)[0], seen)):
            marker = base(control.objective) if measured_from == "edge" else base(control.objective).centroid
            true = dict.fromkeys(table.sides, 0)
            for unit in units:
                near = [model for model in unit.models if base(model).distance(marker) <= reach]
                values = sum(model.profile["control"] for model in near)
                true[unit.side] += {"units": bool(near), "models": len(near), "value": values}[count]
            assert all(control.counts[side] == true[side] for side in true if side not in control.unsure), rule
            ahead = max(true, key=true.get) if len(set(true.values())) > 1 else None
            assert control.in_doubt or control.held_by == ahead, rule
            sure.append(not control.in_doubt)
    print(f"{sum(sure)} of {len(sure)} holders were sure")
    assert len(sure) == 120
    assert sum(sure) > 100
