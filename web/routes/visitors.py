"""Making way for the next visitor."""

from collections.abc import Callable

from flask import Blueprint, request
from pydantic import BaseModel

from web.auth.access import allow
from web.views.table_report import Json


class Leaving(BaseModel):
    """It names the game, so that a double tap ends only that one."""

    game: int


def visitors(next_visitor: Callable[[int], None]) -> Blueprint:
    routes = Blueprint("visitors", __name__, url_prefix="/api")

    @routes.post("/next-visitor")
    @allow("play")
    def make_way() -> Json:
        next_visitor(Leaving.model_validate_json(request.get_data()).game)
        return {}

    return routes
