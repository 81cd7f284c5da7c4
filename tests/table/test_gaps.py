import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.table.gaps import gap, near_pairs, tape
from rules.table.measures import Call, Finding, Measure, majority
from tests.support.tables import model

BASES = ["25mm", "80mm", "60x35mm oval", "170x105mm oval", "100x60mm rect", "25x50mm rect"]
models = st.builds(model, st.floats(0, 9), st.floats(0, 9), st.sampled_from(BASES), heading=st.floats(0, 360))


def edge(standing):
    """Many points around a base, as complex numbers, from its definition alone."""
    base, place = standing.piece.base, standing.place
    unit = np.exp(2j * np.pi * np.arange(1200) / 1200)
    if base.shape == "rect":
        unit /= np.maximum(abs(unit.real), abs(unit.imag))
    local = unit.real * base.depth / 2 + 1j * unit.imag * base.width / 2
    return complex(place.x, place.y) + local * np.exp(1j * np.radians(place.heading))


def covers(standing, points):
    base, place = standing.piece.base, standing.place
    local = (points - complex(place.x, place.y)) * np.exp(-1j * np.radians(place.heading))
    along, across = 2 * local.real / base.depth, 2 * local.imag / base.width
    return ((np.maximum(abs(along), abs(across)) if base.shape == "rect" else np.hypot(along, across)) <= 1).any()


def slow_gap(a, b):
    return 0.0 if covers(a, edge(b)) or covers(b, edge(a)) else abs(edge(a)[:, None] - edge(b)).min()


@given(st.lists(models, min_size=1, max_size=2), st.lists(models, min_size=1, max_size=2))
def test_a_gap_is_the_least_distance_between_any_two_edge_points(ours, theirs):
    slow = min(slow_gap(a, b) for a in ours for b in theirs)
    assert gap(ours, theirs).value == pytest.approx(slow, abs=0.01)
    assert gap(theirs, ours).value == pytest.approx(gap(ours, theirs).value)


@given(models, models)
def test_the_tape_is_as_long_as_the_gap_and_ends_on_both_bases(a, b):
    start, end = (complex(*point) for point in tape([a], [b]))
    assert abs(start - end) == pytest.approx(gap([a], [b]).value, abs=1e-6)
    if abs(start - end) > 1e-6:
        assert max(abs(edge(a) - start).min(), abs(edge(b) - end).min()) < 0.02


def test_a_gap_is_level():
    assert gap([model(0, 0)], [model(3, 4, z=5)]).value == pytest.approx(4)


def test_a_less_certain_model_just_behind_the_nearest_widens_the_error():
    assert gap([model(0, 0)], [model(5, 0, error=0.05), model(0, 5.1, error=1)]).error == pytest.approx(0.9)


@pytest.mark.parametrize(("length", "call"), [(5.8, Call.YES), (5.95, Call.CLOSE), (6.05, Call.CLOSE), (6.2, Call.NO)])
def test_a_threshold_inside_the_error_is_a_close_call(length, call):
    assert Measure(length, 0.1).within(6).call == call


def test_an_exact_length_at_the_limit_is_within():
    assert Measure(0.1 + 0.2).within(0.3).call == Call.YES


def test_a_majority_is_close_only_if_a_close_call_could_tip_it():
    yes, no, close = Finding(True), Finding(False), Finding(True, sure=False)
    assert majority([yes, yes, close]).call == Call.YES
    assert majority([yes, no, close]).call == Call.CLOSE
    assert majority([yes, close, no, no]).call == Call.NO


@pytest.mark.parametrize("limit", [0.0, 0.5, 4.0, 1e3, float("inf")])
def test_near_pairs_are_those_found_by_measuring_every_two_groups(limit):
    chance = random.Random(limit)

    def group():
        bases, errors = ["25mm", "50mm", "60x35mm oval", "100x60mm rect"], [0, 0.05, 0.1, 1.5]
        x, y = chance.uniform(0, 30), chance.uniform(0, 30)
        spots = [(x + chance.uniform(0, 5), y + chance.uniform(0, 5)) for _ in range(chance.randint(0, 4))]
        return [
            model(*spot, chance.choice(bases), heading=chance.uniform(0, 360), error=chance.choice(errors))
            for spot in spots
        ]

    ours, theirs = ([group() for _ in range(15)] for _ in range(2))
    every = {(i, j): gap(a, b) for i, a in enumerate(ours) for j, b in enumerate(theirs) if a and b}
    near = [(pair, between) for pair, between in every.items() if between.value - between.error <= limit]
    assert near and list(near_pairs(ours, theirs, limit).items()) == near
