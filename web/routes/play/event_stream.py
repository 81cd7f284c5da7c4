"""What the screens show, as a stream and at once."""

import threading
from collections.abc import AsyncGenerator
from contextlib import aclosing

from flask import Blueprint, Response, abort, request

from web.auth.access import allow
from web.auth.identity import Auth
from web.stream import EventStream, LiveReply

MOST_STREAMS = 40
KEPT_FOR_PLAYERS = 12


def event_stream(stream: EventStream, auth: Auth) -> Blueprint:
    routes = Blueprint("event_stream", __name__, url_prefix="/api")
    for_anyone, for_players = threading.BoundedSemaphore(MOST_STREAMS), threading.BoundedSemaphore(KEPT_FOR_PLAYERS)

    async def until_seats_lapse(lapses: int, is_split: bool) -> AsyncGenerator[str, None]:
        async with aclosing(stream.follow(goes_first=True, is_split=is_split)) as events:
            async for event in events:
                if auth.seats.lapses != lapses:
                    return
                yield event

    @routes.get("/screen")
    @allow("watch")
    def screen() -> Response:
        return Response(stream.whole(), mimetype="application/json")

    @routes.get("/stream")
    @allow("watch")
    def follow() -> Response:
        is_watcher, is_split = auth.is_watcher(), "split" in request.args
        if for_anyone.acquire(blocking=False):
            return LiveReply(
                stream.follow(goes_first=not is_watcher, is_split=is_split), for_anyone.release
            ).hand_over()
        if is_watcher or not for_players.acquire(blocking=False):
            abort(503, f"{MOST_STREAMS} screens are open already. Close one.")
        return LiveReply(until_seats_lapse(auth.seats.lapses, is_split), for_players.release).hand_over()

    return routes
