"""Commands from the page to the game."""

from collections.abc import Callable
from typing import Annotated

from flask import Blueprint, request
from pydantic import BaseModel, Field

from pi_app.session.snapshot import AppSnapshot
from rules.play.engine.commands import Order
from web.auth.access import allow
from web.views.table_report import Json


class Told(BaseModel):
    token: str
    command: Annotated[Order, Field(discriminator="do")]


def commands(tell: Callable[[Order, str], AppSnapshot]) -> Blueprint:
    routes = Blueprint("commands", __name__, url_prefix="/api")

    @routes.post("/command")
    @allow("play")
    def command() -> Json:
        told = Told.model_validate_json(request.get_data())
        return {"token": tell(told.command, told.token).token}

    return routes
