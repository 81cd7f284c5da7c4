import json

import cv2
import numpy as np
import pytest

from tests.support.server import Server, run, wait_until

MOVE = {"places": {"model:Red Tank:1": [24, 8, 45]}}


@pytest.fixture(scope="module")
def demo():
    with Server("demo") as server:
        yield server


def test_a_photo_as_the_camera_gives_the_same_report_as_measure(table, photo, tmp_path):
    measured = json.loads(run("measure", table, photo, "--json").stdout)
    with Server("serve", "--table", table, "--camera", photo, "--data", tmp_path / "data") as server:
        served = wait_until(lambda: (report := server.ask("/api/table"))["settled"] and report)
        assert served | {"ms": 0} == measured | {"ms": 0}
        assert server.open("/api/demo/move", MOVE).status == 404


def test_a_missing_camera_shows_on_the_page(table, tmp_path):
    with Server("serve", "--table", table, "--camera", "usb:63", "--data", tmp_path / "data") as server:
        wait_until(lambda: server.screen["live"]["camera"]["kind"] == "lost")
        assert "USB camera 63 cannot be opened" in server.screen["live"]["camera"]["detail"]
        assert not server.ask("/api/table")["settled"]


def test_a_move_in_the_demo_comes_through_the_tracker(demo):
    demo.ask("/api/demo/move", MOVE)

    def tank():
        return next(piece for piece in demo.ask("/api/table")["pieces"] if piece["tag"] == 31)

    wait_until(lambda: tank()["state"] == "seen" and tank()["y"] < 9)
    assert [tank()["x"], tank()["y"]] == pytest.approx([24, 8], abs=0.06)
    assert tank()["error"] > 0


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
    ],
)
def test_a_change_from_another_origin_or_host_name_is_refused(demo, headers):
    assert demo.open("/api/demo/move", MOVE, headers).status == 403


def test_a_change_from_the_page_itself_is_taken(demo):
    assert demo.open("/api/demo/move", MOVE, {"Origin": demo.url, "Sec-Fetch-Site": "same-origin"}).status == 200


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/api/demo/move", b"{not json", 400),
        ("/api/demo/move", b"[" * 5000, 400),
        ("/api/demo/move", b'{"places": {"model:Red Tank:1": [NaN, 1, 1]}}', 400),
        ("/api/demo/move", {"places": {"nobody": [1, 1, 0]}}, 400),
        ("/api/unit?name=nobody", None, 400),
        ("/api/unit", None, 400),
        ("/api/ruler?from=point:nan,1&to=terrain:99", None, 400),
        ("/static/../access.py", None, 404),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_a_message(demo, path, body, status):
    response = demo.open(path, body)
    assert (response.status, bool(json.load(response)["error"])) == (status, True)


def test_a_ruler_from_a_point_to_terrain(demo):
    assert demo.ask("/api/ruler?from=point:32,18&to=terrain:1")["distance"] == pytest.approx(4)


def test_the_picture_is_cropped_to_the_table(demo):
    rows, columns, _ = cv2.imdecode(np.frombuffer(demo.open("/api/picture").read(), np.uint8), cv2.IMREAD_COLOR).shape
    assert rows == pytest.approx(columns, rel=0.05)


def test_a_stream_starts_with_everything(demo):
    with demo.open("/api/stream") as stream:
        first = next(line for line in stream if line.startswith(b"data:"))
    assert json.loads(first[5:]).keys() >= {"layout", "live", "game"}


def test_a_split_stream_sends_the_counters_only_when_they_change():
    with Server("demo") as demo, demo.open("/api/stream?split") as stream:
        updates = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))

        def after(do, **fields):
            demo.tell(do, **fields)
            token = demo.game["token"]
            merged = {}
            while merged.get("game", {}).get("token") != token:
                merged |= next(updates)
            return merged

        begun = after("pick", key="first:red")
        assert (begun["game"]["scene"]["counters"], begun["counters"]) == ([], demo.game["scene"]["counters"])
        assert "counters" not in after("roll-freely", count=1, sides=6)
        scored = after("set-counter", key="points:red", value=3)
        assert {each["key"]: each["value"] for each in scored["counters"]}["points:red"] == 3


def test_a_port_in_use_is_named(demo):
    done = run("demo", "--port", demo.url.rpartition(":")[2])
    assert (done.returncode, "it is in use" in done.stderr) == (1, True)
