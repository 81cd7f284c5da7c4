"""Giving the owner's PIN."""

from flask import Blueprint, request
from pydantic import BaseModel

from web.access import allow
from web.owner import Door
from web.report import Json


class Guess(BaseModel):
    pin: str


def owner(door: Door) -> Blueprint:
    routes = Blueprint("owner", __name__, url_prefix="/api")

    @routes.post("/owner")
    @allow("watch")
    def unlock() -> Json:
        door.unlock(Guess.model_validate_json(request.get_data()).pin)
        return {}

    return routes
