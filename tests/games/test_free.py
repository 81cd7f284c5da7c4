import pytest

from rules.games.free.game import Free
from rules.play.match import Match
from rules.table.description import ControlRule
from tests.support.tables import Layout


def counted(layout, play=None):
    match = Match(Free(), layout.table)
    play, _ = match.look(play or match.start({})[0], layout.positions)
    return match.game.control(match.at(play, layout.positions))[0], play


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
    _, play = counted(layout)
    left, play = counted(layout.move("A", (5, 5)), play)
    taken, _ = counted(layout.move("B", (25, 26)), play)
    assert (left.held_by, taken.held_by) == ("red", "blue")


def test_a_close_call_puts_the_holder_in_doubt_only_if_it_could_change_it():
    layout = around_the_well(error=0.08).unit("A", "red", (30.45, 24))
    control, _ = counted(layout)
    assert (control.unsure, control.in_doubt) == (("red",), True)
    control, _ = counted(layout.unit("B", "red", (22, 24)))
    assert (control.unsure, control.in_doubt) == (("red",), False)


def test_a_missing_model_does_not_count():
    assert counted(around_the_well().unit("A", "red", (22, 24)).lift("A"))[0].counts == {"red": 0}
