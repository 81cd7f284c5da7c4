"""What the screens show, as a stream and at once."""

import threading
from itertools import takewhile

from flask import Blueprint, Response, abort

from web.access import allow
from web.bulletin import Bulletin
from web.door import Door

MOST_STREAMS = 40
KEPT_FOR_PLAYERS = 12


def news(bulletin: Bulletin, door: Door) -> Blueprint:
    routes = Blueprint("news", __name__, url_prefix="/api")
    # Each stream holds one of the server's threads.
    anyones, players = threading.BoundedSemaphore(MOST_STREAMS), threading.BoundedSemaphore(KEPT_FOR_PLAYERS)

    @routes.get("/screen")
    @allow("watch")
    def screen() -> Response:
        return Response(bulletin.whole(), mimetype="application/json")

    @routes.get("/stream")
    @allow("watch")
    def stream() -> Response:
        open_to = (anyones,) if door.is_watcher() else (anyones, players)
        if not (room := next((each for each in open_to if each.acquire(blocking=False)), None)):
            abort(503, f"{MOST_STREAMS} screens are open already. Close one.")
        code = door.seats.code
        # When the seats lapse, so does the use of the room kept for players.
        events = takewhile(lambda _: room is anyones or door.seats.code == code, bulletin.follow())
        response = Response(events, mimetype="text/event-stream")
        response.call_on_close(room.release)
        return response

    return routes
