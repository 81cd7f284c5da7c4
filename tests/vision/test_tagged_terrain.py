import pytest

from calibration.pose import Optics
from pi_app.tables.source import TableSource
from rules.table.positions import Place
from tests.support.scenes import LENS, overhead_camera
from vision.simulated.camera import SimulatedCamera, World
from vision.tracker import Tracker

TABLE = TableSource(
    """
    table = { size = "3x2ft" }
    units = [{ name = "Lookout", side = "red", tags = [20], base = "1in", height = "1.2in", mount = "topper" }]

    [[terrain]]
    kind = "hill"
    height = "2in"
    outline = [["4in", "4in"], ["12in", "4in"], ["12in", "8in"], ["4in", "8in"]]
    tag = 220
    at = ["5in", "5in"]
    """,
    "hill.toml",
).table()


def seen(places):
    return Tracker(TABLE, Optics(LENS)).track(SimulatedCamera(World(TABLE, overhead_camera(), places)).read()).positions


def test_a_hill_is_found_wherever_it_is_put_down_with_the_model_on_it():
    positions = seen({"landmark:220": Place(30, 12, heading=180), "model:Lookout:1": Place(29, 17, z=2)})
    assert TABLE.arranged(positions).terrain[0].shape.bounds == pytest.approx((27, 11, 31, 19), abs=0.1)
    place = positions["model:Lookout:1"].place
    assert (place.x, place.y, place.z) == pytest.approx((29, 17, 2), abs=0.05)


def test_a_hill_left_in_its_box_is_not_on_the_table():
    positions = seen({"model:Lookout:1": Place(8, 6)})
    assert (TABLE.arranged(positions).terrain, positions["model:Lookout:1"].place.z) == ((), 0)
