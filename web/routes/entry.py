"""Coming in: giving the owner's PIN or a seat's code, and leaving again."""

from flask import Blueprint, request, session
from pydantic import BaseModel

from web.access import allow
from web.door import Door
from web.report import Json


class Guess(BaseModel):
    pin: str


def entry(door: Door) -> Blueprint:
    routes = Blueprint("entry", __name__, url_prefix="/api")

    @routes.get("/me")
    @allow("watch")
    def me() -> Json:
        return {"owner": door.is_owner(), "may_play": door.may_play()}

    @routes.post("/owner")
    @allow("watch")
    def unlock() -> Json:
        door.unlock(Guess.model_validate_json(request.get_data()).pin)
        return {}

    @routes.post("/seat")
    @allow("watch")
    def take_seat() -> Json:
        door.take_seat(Guess.model_validate_json(request.get_data()).pin)
        return {}

    @routes.post("/sign-out")
    @allow("owner")
    def sign_out() -> Json:
        session.clear()
        return {}

    return routes
