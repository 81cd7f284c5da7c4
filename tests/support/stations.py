"""A station with no camera, in this process, and short ways to ask it about its set-up."""

import threading
from contextlib import contextmanager

from pi_app.parts import Settings
from pi_app.server import address_of
from pi_app.wiring import open_station
from tests.support.server import Client

POND = {"name": "Pond", "kind": "lake", "outline": [["1in", "1in"], ["5in", "1in"], ["3in", "4in"]]}


@contextmanager
def station_in(data):
    with open_station(Settings("127.0.0.1", 0, data=data, pins="none", camera="usb:63")) as station:
        threading.Thread(target=station.server.serve, daemon=True).start()
        yield Client(address_of(station.server).rstrip("/"))


def change_set_up(station, change):
    """Read Set-up's form, `change` it in place and save it."""
    draft = station.ask("/api/wizard")
    change(draft["form"])
    return station.ask("/api/wizard", draft)


def games(station):
    return [(game["id"], game["open"]) for game in station.ask("/api/games")["games"]]


def units(station):
    """The number of models in each of the open game's units."""
    return {unit["name"]: len(unit["models"]) for unit in station.screen["layout"]["units"]}


def terrain(station):
    return [piece["name"] for piece in station.screen["layout"]["terrain"]]
