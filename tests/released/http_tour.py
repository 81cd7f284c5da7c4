"""A tour of every released HTTP route on a real demo server, which notes the keys of each reply.

To record what a release gives: python -m tests.released.http_tour PATH_TO_ITS_CHECKOUT
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import cv2

from tests.app.test_calibrating import photo_of_board
from tests.support.players import play, settle
from tests.support.server import Client, Server, run, wait_until

FIXTURES = Path(__file__).parent.parent / "fixtures"
RECORDED = FIXTURES / "http-replies-1.json"
TROOPER = {"WS": 3, "BS": 3, "S": 3, "T": 3, "W": 1, "I": 3, "A": 1, "Ld": 7}
ARMY_LIST = "Unit,Models,Base,Height,Points\nSpears,3,25mm,30mm,100\n"
CORNER = {"name": "Corner", "use": "held", "outline": [["0in", "0in"], ["24in", "0in"], ["24in", "24in"]]}
PAGES = "/ /new /games /campaign /mission /print /setup /calibrate /station /tv /static/base.css"


def keys_in(value, path=""):
    """Every key at any depth, written like `.live.pieces[].x`."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from keys_in(each, f"{path}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from keys_in(each, f"{path}[]")


class Tourist(Client):
    """A client that notes, for each route, the content type and the keys of its replies."""

    def __init__(self, url):
        super().__init__(url)
        self.noted = defaultdict(set)

    def ask(self, path, body=None, headers=None):
        route = re.sub(r"(?<=^/static/).*|(?<=/games/)\d+", "1", path.partition("?")[0])
        noted = self.noted[f"{'GET' if body is None else 'POST'} {route}"]
        with self.open(path, body, headers) as response:
            assert response.status == 200, (path, response.read())
            noted.add(kind := response.headers.get_content_type())
            if kind == "text/event-stream":
                reply = json.loads(next(line for line in response if line.startswith(b"data:"))[5:])
                noted.update(f".{topic}" for topic in reply)
            elif kind == "application/json":
                noted.update(keys_in(reply := json.load(response)))
            else:
                reply = response.read()
        return reply

    def upload_list(self, path, **fields):
        parts = [f'name="{name}"\r\n\r\n{value}' for name, value in fields.items()]
        parts.append(f'name="list"; filename="army.csv"\r\n\r\n{ARMY_LIST}')
        body = "".join(f"--cut\r\nContent-Disposition: form-data; {part}\r\n" for part in parts) + "--cut--\r\n"
        return self.ask(path, body.encode(), {"Content-Type": "multipart/form-data; boundary=cut"})


def tour(folder, checkout=None):
    """The keys that each route gave. The server is this code's, or that of another `checkout`."""
    assert run("restore", FIXTURES / "backup-1.zip", "--data", folder / "data", cwd=checkout).returncode == 0
    hotspot = {"TABLESIGHT_WIFI_NAME": "Table", "TABLESIGHT_WIFI_PASSWORD": "tablesight"}
    # Asked to shut down, the server only writes this file, which nothing watches.
    environment = os.environ | hotspot | {"TABLESIGHT_SHUTDOWN_FILE": str(folder / "off")}
    with Server("demo", "--data", folder / "data", "--pins", "none", cwd=checkout, env=environment) as server:
        tourist = Tourist(server.url)
        for visit in (_pages, _past_games, _free_play, _measuring, _games_with_rules, _new_game, _wizard, _station):
            visit(tourist)
        # After a restore the server starts again, on another port, and only then can it be stopped.
        address = next(filter(None, (re.search(r"http\S+(?=/)", line) for line in server.process.stdout)))
        Client(address[0]).ask("/api/me")
    return tourist.noted


def _pages(tourist):
    for path in PAGES.split():
        tourist.ask(path)
    for path in ("me", "stream", "tv", "tv/address.svg?game=1", "tv/wifi.svg", "print", "print/table.pdf?parts=guide"):
        tourist.ask(f"/api/{path}")
    tourist.ask("/api/print/block.pdf?first=20&count=2&owner=Ann&mount=tab&paper=letter")


def _past_games(tourist):
    games = [game["id"] for game in tourist.ask("/api/games")["games"] if not game["open"]]
    for game in games:
        for path in ("/games/1", "/games/1/report.html", "/games/1/log.json", "/games/1/log.csv"):
            tourist.ask(path.replace("1", str(game)))
        tourist.ask(f"/api/games/{game}/log")
        tourist.ask(f"/api/games/{game}/replay")
        tourist.ask(f"/api/games/{game}/open", {})
        settle(tourist)
    tourist.ask(f"/api/games/{games[0]}/delete", {})


def _begin(tourist, game):
    tourist.ask("/api/games", {"game": game, "table": "example", "seed": 3, "options": {}, "automatic": []})
    settle(tourist)


def _free_play(tourist):
    _begin(tourist, "free")
    form = tourist.ask("/api/mission")["form"] | {"zones": [CORNER], "mission": {"clock": "30", "counters": "Orders"}}
    tourist.ask("/api/mission/preview", {"form": form})
    tourist.ask("/api/missions", {"name": "Corners", "form": form})
    tourist.ask("/api/mission", {"form": form})
    model = tourist.ask("/api/campaign")["models"][0]
    deed = {"do": "create", "text": "Wren", "detail": model, "norm": TROOPER, "faces": [6]}
    tourist.ask("/api/campaign", {"deed": deed})
    settle(tourist)
    tourist.tell("pick", key="first:red")
    tourist.tell("roll-freely", count=2, needs=4)
    tourist.ask("/api/press", {"token": tourist.game["token"], "button": "next"})

    def tank():
        return next(piece for piece in tourist.screen["live"]["pieces"] if piece["id"] == "model:Red Tank:1")

    x, y = tank()["x"], tank()["y"]
    tourist.ask("/api/demo/move", {"places": {"model:Red Tank:1": [x, y - 4, 90]}, "floor": 0})
    wait_until(lambda: tourist.game["scene"]["rows"])
    tourist.ask("/api/demo/put-back", {"pieces": ["model:Red Tank:1"]})
    settle(tourist)
    tourist.ask("/api/campaign/end-battle", {"winner": "red"})
    tourist.ask("/api/campaign/file", tourist.ask("/api/campaign/file"))


def _measuring(tourist):
    first, *_, last = tourist.screen["layout"]["units"]
    ours, theirs = (unit["models"][0].replace(" ", "+") for unit in (first, last))
    for path in ("table", "picture", "picture?whole", f"unit?name={first['name'].replace(' ', '+')}"):
        tourist.ask(f"/api/{path}")
    tourist.ask(f"/api/ruler?from={ours}&to={theirs}")
    tourist.ask(f"/api/ruler?from={ours}&to=terrain:0&at=point:10,10")
    for what in ("within", "charge", "coherency", "arrive", "view"):
        tourist.ask(f"/api/ask?what={what}&about={ours}&within=30&engaged=1&coherency=2&neighbours=1&arrive=9")


def _games_with_rules(tourist):
    def give(answer):
        """An answer may be refused, since the camera can move the game on just before it."""
        do, _, key = answer.partition(":")
        command = {"do": do, "key": key} if key else {"do": do}
        assert tourist.status("/api/command", {"token": tourist.game["token"], "command": command}) in (200, 409)

    tourist.ask("/api/retag", {"piece": "model:Red Tank:1", "tag": 199})
    _begin(tourist, "simple")
    play(tourist, give)
    _begin(tourist, "skirmish")
    play(tourist, give, until=lambda game: any(entry["cards"] for entry in game["log"]))
    tourist.ask("/api/games/again", {})
    tourist.ask("/api/games/guided", {})
    settle(tourist)


def _new_game(tourist):
    for game in tourist.ask("/api/setup")["games"]:
        form = tourist.ask(f"/api/setup/form?table=example&game={game['name']}")["form"]
        tourist.ask("/api/setup/muster", {"game": game["name"], "table": "example", "form": form})
    tourist.ask("/api/setup/tags.pdf", {"game": "simple", "table": "example"})
    tourist.ask("/api/import/template.csv?game=free")
    tourist.upload_list("/api/import/read", game="free")
    order = {"game": "free", "sizes": {"Spears": {"base": "25mm", "height": "30mm"}}, "taken": [20]}
    army = tourist.upload_list("/api/import/enlist", order=json.dumps(order))
    units = [unit | {"side": "red"} for unit in army["units"]]
    tourist.ask("/api/armies", {"name": "Spears", "game": "free", "units": units, "lists": army["lists"]})


def _wizard(tourist):
    _begin(tourist, "free")
    for path in ("hanging?size=4ft&size=4ft&angle=70", "length?width=4ft", "inspection", "overhead", "tags?size_mm=12"):
        tourist.ask(f"/api/wizard/{path}")
    draft = tourist.ask("/api/wizard")
    tourist.ask("/api/wizard", {"form": draft["form"], "revision": draft["revision"]})
    tourist.ask("/api/wizard/layouts", {"name": "Ford"})
    tourist.ask("/api/wizard/camera", {"camera": "usb:63", "mains": 50})
    for number in range(9):
        before = wait_until(lambda: _picture(tourist))
        tourist.ask("/api/photo", cv2.imencode(".png", photo_of_board(number))[1].tobytes())
        wait_until(lambda: tourist.screen["live"]["uploaded"] and _picture(tourist) not in (None, before))  # noqa: B023
        tourist.ask("/api/calibration/take", {})
    tourist.ask("/api/calibration")
    for path in ("calibration/finish", "calibration/start-again", "photo/put-away"):
        tourist.ask(f"/api/{path}", {})


def _picture(tourist):
    with tourist.open("/api/picture?whole") as response:
        return response.read() if response.status == 200 else None


def _station(tourist):
    pin = tourist.ask("/api/station")["pin"]
    tourist.ask("/api/station", {"station_mode": True, "name": "Table 1", "shutdown_button": False})
    tourist.headers = tourist.after("/api/owner", {"pin": pin}).headers
    screen = Client(tourist.url).after("/api/tv")
    tourist.ask("/api/station/pair", {"code": screen.ask("/api/tv")["pairing_code"]})
    tourist.ask("/api/seat", {"pin": screen.ask("/api/tv")["seat_code"]})
    tourist.ask("/api/owner", {"pin": pin})
    tourist.ask("/api/next-visitor", {"game": tourist.game["id"]})
    tourist.ask("/api/sign-out", {})
    tourist.ask("/api/station/shut-down", {})
    tourist.ask("/api/station/restore", tourist.ask("/api/station/backup.zip"))


def record(checkout):
    """Only what two tours both saw is kept, since a little depends on timing."""
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        first, second = tour(Path(one), checkout), tour(Path(other), checkout)
    listing = "from tests.support.routes import *\nfor method, path, _ in station_routes(): print(method, path)"
    routes = subprocess.check_output([sys.executable, "-c", listing], cwd=checkout, text=True).splitlines()
    assert set(routes) == set(first), set(routes) ^ set(first)
    RECORDED.write_text(json.dumps({route: sorted(first[route] & second[route]) for route in sorted(first)}, indent=1))
    print("Left out:", {route: sorted(odd) for route in first if (odd := first[route] ^ second[route])})


if __name__ == "__main__":
    record(sys.argv[1])
