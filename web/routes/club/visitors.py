"""Making way for the next visitor."""

from flask import Blueprint
from pydantic import BaseModel

from pi_app.station.visitors import Visitors
from web.auth.access import allow
from web.messages import Empty, json_body


class NextVisitorRequest(BaseModel):
    """The game to put away, so that a double tap ends only that one."""

    game: int


def visitors(station_visitors: Visitors) -> Blueprint:
    routes = Blueprint("visitors", __name__, url_prefix="/api")

    @routes.post("/next-visitor")
    @allow("play")
    def next_visitor() -> Empty:
        station_visitors.next_visitor(json_body(NextVisitorRequest).game)
        return Empty()

    return routes
