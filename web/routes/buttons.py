"""Keys and taps that stand in for the three buttons."""

from collections.abc import Callable
from typing import Literal

from flask import Blueprint, request
from pydantic import BaseModel

from web.auth.access import allow
from web.views.table_report import Json

Press = Literal["next", "confirm", "back", "undo"]


class Pressed(BaseModel):
    token: str
    button: Press


def buttons(press: Callable[[Press, str], None]) -> Blueprint:
    routes = Blueprint("buttons", __name__, url_prefix="/api")

    @routes.post("/press")
    @allow("play")
    def pressed() -> Json:
        told = Pressed.model_validate_json(request.get_data())
        press(told.button, told.token)
        return {}

    return routes
