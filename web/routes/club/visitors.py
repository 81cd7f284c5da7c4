"""Making way for the next visitor."""

from flask import Blueprint
from pydantic import BaseModel

from pi_app.station.visitors import Visitors
from web.auth.access import allow
from web.messages import Empty, json_body


class NextVisitorRequest(BaseModel):
    """The game to put away, so that a double tap ends only that one. With `go_on`, the fresh start is turned down."""

    game: int
    go_on: bool = False


def visitors(station_visitors: Visitors) -> Blueprint:
    routes = Blueprint("visitors", __name__, url_prefix="/api")

    @routes.post("/next-visitor")
    @allow("play")
    def next_visitor() -> Empty:
        asked = json_body(NextVisitorRequest)
        if asked.go_on:
            station_visitors.go_on(asked.game)
        else:
            station_visitors.next_visitor(asked.game)
        return Empty()

    return routes
