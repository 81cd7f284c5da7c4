import itertools
import random

import pytest
import shapely

from rules.play.engine.replay import ReplayFrame
from tests.support.tables import Layout
from web.reports.maps import labels_of, map_units


@pytest.mark.parametrize(("count", "are_named"), [(4, True), (36, False)])
def test_every_unit_is_labelled_on_the_table_and_clear_of_the_other_labels(count, are_named):
    chance, layout = random.Random(count), Layout(size=(60.0, 44.0))
    zone = [(0.6 + 2.5 * column, 0.6 + 1.2 * row) for column in range(24) for row in range(10)]
    for number, (x, y) in enumerate(chance.sample(zone, count)):
        layout.unit(f"Squad {number}", "red", *((x + 1.2 * n, y) for n in range(chance.choice((1, 1, 2)))))
    table, places = layout.table, {piece: (at.x, at.y, 0.0) for piece, at in layout.places.items()}
    units = list(map_units(table, ReplayFrame("", "", {}, places, (), ())))
    labels = labels_of(table, units, {unit.name: number for number, unit in enumerate(units, 1)})
    assert len(labels) == count
    assert any(label.number is None for label in labels) == are_named
    assert all(
        shapely.box(0, 0, 60, 44).covers(each.box) and each.box.distance(each.unit.outline) < 3 for each in labels
    )
    assert not any(one.box.intersects(other.box) for one, other in itertools.combinations(labels, 2))
