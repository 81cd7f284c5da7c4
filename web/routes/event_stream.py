"""What the screens show, as a stream and at once."""

import threading
from itertools import takewhile

from flask import Blueprint, Response, abort

from web.auth.access import allow
from web.auth.identity import Auth
from web.stream import EventStream

MOST_STREAMS = 40
KEPT_FOR_PLAYERS = 12


def event_stream(stream: EventStream, auth: Auth) -> Blueprint:
    routes = Blueprint("event_stream", __name__, url_prefix="/api")
    # Each stream holds one of the server's threads.
    anyones, players = threading.BoundedSemaphore(MOST_STREAMS), threading.BoundedSemaphore(KEPT_FOR_PLAYERS)

    @routes.get("/screen")
    @allow("watch")
    def screen() -> Response:
        return Response(stream.whole(), mimetype="application/json")

    @routes.get("/stream")
    @allow("watch")
    def follow() -> Response:
        open_to = (anyones,) if auth.is_watcher() else (anyones, players)
        if not (room := next((each for each in open_to if each.acquire(blocking=False)), None)):
            abort(503, f"{MOST_STREAMS} screens are open already. Close one.")
        code = auth.seats.code
        # When the seats lapse, so does the use of the room kept for players.
        events = takewhile(lambda _: room is anyones or auth.seats.code == code, stream.follow())
        response = Response(events, mimetype="text/event-stream")
        response.call_on_close(room.release)
        return response

    return routes
