"""Coming in: giving the owner's PIN or a seat's code, and leaving again."""

from flask import Blueprint, request, session
from pydantic import BaseModel

from web.auth.access import allow
from web.auth.identity import Auth
from web.views.table_report import Json


class Guess(BaseModel):
    pin: str


def sign_in(auth: Auth) -> Blueprint:
    routes = Blueprint("sign_in", __name__, url_prefix="/api")

    @routes.get("/me")
    @allow("watch")
    def me() -> Json:
        return {"owner": auth.is_owner(), "may_play": auth.may_play()}

    @routes.post("/owner")
    @allow("watch")
    def unlock() -> Json:
        auth.unlock(Guess.model_validate_json(request.get_data()).pin)
        return {}

    @routes.post("/seat")
    @allow("watch")
    def take_seat() -> Json:
        auth.take_seat(Guess.model_validate_json(request.get_data()).pin)
        return {}

    @routes.post("/sign-out")
    @allow("owner")
    def sign_out() -> Json:
        session.clear()
        return {}

    return routes
