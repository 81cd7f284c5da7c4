import random

import pytest

from pi_app.importers.army_importer import ArmyImporter, ImportRequest
from pi_app.tables.mounts import TypedModel, hull_plan
from pi_app.tables.source import TableSource
from rules.table.bases import turned
from rules.table.errors import TablesightError
from rules.table.lengths import MM
from rules.table.positions import Place, Sighting
from rules.table.standing import mount_warnings, place_on

TAPPED = '{ size = "12mm", height = "48mm", offset = ["-30mm", "0mm"], error = "3mm" }'


def tank_table(mount):
    unit = 'name = "Tank"\nside = "red"\ntags = [20]\nbase = "75x115mm rect"\nheight = "48mm"'
    return TableSource(f'[table]\nsize = "4x4ft"\n[[units]]\n{unit}\nmount = {mount}', "table").table()


def placed(table, offset, height, heading, shift):
    """Where a tank at (20, 20) is taken to be, when its tag really lies here."""
    at = turned(offset, heading) + 20 - (height * shift[0], height * shift[1])
    return place_on(Sighting(tuple(at), shift, heading, 0.01, 0.0, height, 1.0), table.tagged[20], 0.0)


def test_until_its_tag_s_place_is_given_a_vehicle_s_error_covers_anywhere_on_its_hull():
    table, chance = tank_table('"hull"'), random.Random(1)
    for _ in range(200):
        offset = (chance.choice([-50, 50]) * MM, chance.choice([-30, 30]) * MM)
        shift = tuple(turned((0.5, 0), chance.uniform(0, 360)))
        place = placed(table, offset, chance.uniform(24, 48) * MM, chance.uniform(0, 360), shift)
        assert place.distance(Place(20, 20)) < place.error
    assert "Tank may be a few inches out" in mount_warnings(table)[0]


def test_once_it_is_tapped_the_error_is_that_of_a_tap():
    place = placed(table := tank_table(TAPPED), (-32.5 * MM, 0), 48 * MM, 30, (0.3, 0.1))
    assert 2 * MM < place.distance(Place(20, 20)) < place.error < 0.15
    assert mount_warnings(table) == ()


def test_the_page_is_told_of_a_tag_on_the_hull_but_not_of_a_tab_or_a_bad_base():
    def plan(mount, base="75x115 rect"):
        return hull_plan(TypedModel(base=base, height="48", mount=mount))

    assert plan({"size": "14mm", "height": "40mm", "offset": ["-30mm", "5mm"]}).offset == pytest.approx((-30, 5))
    tab = plan({"size": "14mm", "height": "1mm", "offset": ["-67mm", "0mm"]})
    assert (tab.offset, tab.tag_size, tab.tag_height) == (None, pytest.approx(14), pytest.approx(48))
    with pytest.raises(TablesightError, match="which shape"):
        plan("hull", "75x115mm")


def test_an_imported_vehicle_gets_a_flat_tag_and_a_rider_a_topper(tmp_path):
    sizes = {"Tank": {"base": "75x115mm rect", "height": "48mm"}, "Rider": {"base": "90x52mm oval", "height": "60mm"}}
    importer = ArmyImporter(tmp_path / "sizes.json", TableSource.example("free").table)
    army = importer.import_army("list.csv", b"Unit,Models\nTank,1\nRider,1\n", ImportRequest(game="free", sizes=sizes))
    assert [unit["mount"] for unit in army.units] == ["hull", "topper"]


@pytest.mark.parametrize("game", ["free", "simple"])
def test_a_ready_made_tank_that_still_wears_its_topper_is_within_its_error_at_the_table_s_corner(game):
    tank, height, slope = TableSource.example(game).table().tagged[31], 63 * MM, 0.65
    place = place_on(Sighting((20 - height * slope, 20), (slope, 0), 0, 0.01, 0.0, height, 1.0), tank, 0.0)
    assert place.distance(Place(20, 20)) < place.error < 0.25
