"""Commands from the page to the game."""

from dataclasses import dataclass
from typing import Annotated

from flask import Blueprint
from pydantic import BaseModel, Field

from pi_app.station.visitors import Visitors
from rules.play.engine.commands import Order
from web.auth.access import allow
from web.auth.identity import Auth
from web.messages import json_body


class CommandRequest(BaseModel):
    """A command, with the `token` of the state that it was meant for."""

    token: str
    command: Annotated[Order, Field(discriminator="do")]


@dataclass(frozen=True)
class CommandReply:
    """The token of the state that a command led to."""

    token: str


def commands(visitors: Visitors, auth: Auth) -> Blueprint:
    routes = Blueprint("commands", __name__, url_prefix="/api")

    @routes.post("/command")
    @allow("play")
    def command() -> CommandReply:
        asked = json_body(CommandRequest)
        return CommandReply(visitors.send(asked.command, asked.token, auth.player()).token)

    return routes
