import cv2
import numpy as np
import pytest

from pi_app.storage.damage import Damages
from pi_app.storage.owner import OwnerFile
from tests.support.routes import station_routes
from tests.support.server import Client, wait_until
from web.views.pictures import shared_picture
from web.views.pictures.shared_picture import SharedPicture

VIEW, KEY = "/api/camera-view", "/api/streaming/camera-key"


def bearing(station, key):
    return Client(station.url, {"Authorization": f"Bearer {key}", "X-Forwarded-For": "another device"})


@pytest.mark.slow
def test_only_the_owner_and_the_latest_key_see_the_view_and_the_key_opens_nothing_else(station):
    owner = station.owner
    others = [station, station.tv, station.seated_by(station.tv), bearing(station, ""), bearing(station, "é")]
    assert owner.ask("/api/streaming")["camera_key"] == ""
    assert [who.status(VIEW) for who in (owner, *others)] == [200] + [401] * 5

    old, new = (bearing(station, owner.ask(KEY, {"wanted": True})["camera_key"]) for _ in range(2))
    assert [who.status(VIEW) for who in (new, old, *others)] == [200] + [401] * 6
    closed = [
        path for method, path, access in station_routes() if method == "GET" and access.in_station_mode != "watch"
    ]
    assert [path for path in closed if new.status(path) != 401] == [VIEW]
    assert new.status(KEY, {"wanted": True}) == 401

    owner.ask("/api/station", {"station_mode": False})
    assert [who.status(VIEW) for who in (new, old)] == [200, 401]
    owner.ask(KEY, {"wanted": False})
    assert new.status(VIEW) == 401


def test_the_key_outlasts_a_restart_and_a_new_pin_but_not_signing_the_owner_out(tmp_path):
    def key_after(change):
        change(OwnerFile(tmp_path, Damages()))
        return OwnerFile(tmp_path, Damages()).owner.camera_key

    assert len(key := key_after(lambda file: file.replace_camera_key(True))) == 32
    assert key_after(lambda file: file.replace_pin()) == key
    assert key_after(lambda file: file.replace_pin(sign_out=True)) == ""


@pytest.mark.slow
def test_the_view_is_the_table_alone_with_each_base_ringed_in_its_side_s_colour(station):
    picture = cv2.imdecode(np.frombuffer(station.owner.open(VIEW).read(), np.uint8), cv2.IMREAD_COLOR).astype(int)
    layout, live = (station.screen[topic] for topic in ("layout", "live"))
    (width, depth), (rows, columns) = layout["size"], picture.shape[:2]
    assert columns / rows == pytest.approx(width / depth, abs=0.01)

    def is_ringed(piece, radius, colour):
        turn, reach = np.meshgrid(np.linspace(0, 2 * np.pi, 40), radius + np.linspace(-0.06, 0.06, 5))
        x, y = piece["x"] + reach * np.cos(turn), depth - piece["y"] - reach * np.sin(turn)
        pixels = picture[np.rint(y * rows / depth - 0.5).astype(int), np.rint(x * columns / width - 0.5).astype(int)]
        return np.mean(np.abs(pixels - list(bytes.fromhex(colour[1:]))[::-1]).max(axis=2).min(axis=0) < 60) > 0.9

    pieces, colours = {each["id"]: each for each in live["pieces"]}, {s["name"]: s["colour"] for s in layout["sides"]}
    bases = {each["id"]: each["base"] for each in layout["pieces"]}
    for side, enemy in (("red", "blue"), ("blue", "red")):
        model = next(unit for unit in layout["units"] if unit["side"] == side)["models"][0]
        assert [is_ringed(pieces[model], bases[model]["width"] / 2, colours[s]) for s in (side, enemy)] == [True, False]
    objective = live["objectives"][0]
    assert [is_ringed(pieces[objective["id"]], objective["reach"] + out, "#f0f0eb") for out in (0, 1)] == [True, False]


@pytest.mark.slow
def test_a_new_game_never_gets_the_last_game_s_picture(station, monkeypatch):
    monkeypatch.setattr(shared_picture, "_SHORTEST_WAIT", 600.0)
    old, old_ground = (station.owner.open(path).read() for path in (VIEW, "/api/overhead"))
    station.owner.ask("/api/games", {"game": "free", "table": "example"})
    wait_until(lambda: station.owner.status(VIEW) == 200)
    reply = station.owner.open(VIEW)
    assert (reply.read() == old, reply.headers["Tablesight-Game"]) == (False, str(station.owner.game["id"]))
    assert station.owner.open("/api/overhead").read() != old_ground


def test_however_often_it_is_asked_a_slow_station_spends_a_small_share_of_its_time_on_pictures():
    making, waiting = [], []

    def make_slowly():
        making.append(0.3)
        return b"picture"

    shared = SharedPicture(lambda: sum(making + waiting))
    while sum(making + waiting) < 60:
        assert shared.jpeg(make_slowly) == b"picture"
        waiting.append(0.05)
    assert sum(making) / 60 == pytest.approx(0.15, abs=0.01)
