"""What the screens show, as a stream and at once."""

import threading

from flask import Blueprint, Response, abort

from web.access import allow
from web.bulletin import Bulletin

MOST_STREAMS = 40


def news(bulletin: Bulletin) -> Blueprint:
    routes = Blueprint("news", __name__, url_prefix="/api")
    # Each stream holds one of the server's threads.
    free_streams = threading.BoundedSemaphore(MOST_STREAMS)

    @routes.get("/screen")
    @allow("watch")
    def screen() -> Response:
        return Response(bulletin.whole(), mimetype="application/json")

    @routes.get("/stream")
    @allow("watch")
    def stream() -> Response:
        if not free_streams.acquire(blocking=False):
            abort(503, f"{MOST_STREAMS} screens are open already. Close one.")
        response = Response(bulletin.follow(), mimetype="text/event-stream")
        response.call_on_close(free_streams.release)
        return response

    return routes
