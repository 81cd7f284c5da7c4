import base64
import io
import re
import zipfile

import pytest

from tests.support.players import settle
from tests.support.server import Server, wait_until

pytestmark = pytest.mark.slow


def demo_in(data):
    return Server("demo", "--game", "free", "--pins", "none", "--data", data)


def photos_in_report(client, game):
    report = client.open(f"/games/{game}/report.html").read().decode()
    return [base64.b64decode(each) for each in re.findall('href="data:image/jpeg;base64,(.*?)"', report)]


def kept(owner, count):
    wait_until(lambda: owner.ask("/api/station")["photos"] == count)


def test_photos_follow_their_game_from_the_owner_s_leave_to_its_deletion(tmp_path):
    with demo_in(tmp_path) as demo:
        settle(demo)
        game = demo.game["id"]
        demo.tell("pick", key="first:red")
        assert demo.ask("/api/station")["turn_photos"] is False
        demo.ask("/api/station", {"turn_photos": True})
        for count in (1, 2):
            demo.tell("pick", key="end")
            kept(demo, count)
        demo.tell("undo")
        assert len(photos_in_report(demo, game)) == 1
        kept(demo, 1)
        demo.tell("pick", key="finish")
        demo.tell("pick", key=demo.game["question"]["choices"][-1]["key"])
        kept(demo, 2)
        photos = photos_in_report(demo, game)
        assert (len(photos), demo.open(last := demo.ask(f"/api/games/{game}/result")["photo"]).read()) == (2, photos[1])
        for name in ("backup", "report"):
            with zipfile.ZipFile(io.BytesIO(demo.open(f"/api/station/{name}.zip").read())) as archive:
                assert not {archive.read(each) for each in archive.namelist()} & set(photos)

    with demo_in(tmp_path) as demo:
        settle(demo)
        owner, screen = demo.in_station_mode()
        assert photos_in_report(demo, game) == photos
        for who in (demo, screen, demo.seated_by(screen)):
            assert who.status("/api/station", {"turn_photos": False}) == 401
            assert who.status("/api/station/photos/remove", {}) == 401

        assert owner.ask("/api/station", {"turn_photos": False})["photos"] == 2
        assert (photos_in_report(demo, game), demo.status(last)) == ([], 404)
        assert demo.ask(f"/api/games/{game}/result")["photo"] is None
        assert "turn_photos" not in (tmp_path / "station.toml").read_text()

        owner.ask("/api/station", {"turn_photos": True})
        owner.ask("/api/games", {"game": "free"})
        settle(owner)
        owner.tell("pick", key="first:red")
        kept(owner, 3)
        owner.ask(f"/api/games/{game}/delete", {})
        assert len(photos_in_report(demo, game + 1)) == owner.ask("/api/station")["photos"] == 1
        owner.ask("/api/station/photos/remove", {})
        assert list((tmp_path / "photos").iterdir()) == []
