"""Signing in with the owner's PIN or a seat's code, and signing out."""

from dataclasses import dataclass

from flask import Blueprint, session
from pydantic import BaseModel

from web.auth.access import allow
from web.auth.identity import Auth
from web.messages import Empty, json_body


class Guess(BaseModel):
    """The owner's PIN or a seat's code, as it was typed."""

    pin: str


@dataclass(frozen=True)
class Permissions:
    """What the browser that asks may do."""

    owner: bool
    may_play: bool


def sign_in(auth: Auth) -> Blueprint:
    routes = Blueprint("sign_in", __name__, url_prefix="/api")

    @routes.get("/me")
    @allow("watch")
    def me() -> Permissions:
        return Permissions(owner=auth.is_owner(), may_play=auth.may_play())

    @routes.post("/owner")
    @allow("watch")
    def unlock() -> Empty:
        auth.unlock(json_body(Guess).pin)
        return Empty()

    @routes.post("/seat")
    @allow("watch")
    def take_seat() -> Empty:
        auth.take_seat(json_body(Guess).pin)
        return Empty()

    @routes.post("/sign-out")
    @allow("owner")
    def sign_out() -> Empty:
        session.clear()
        return Empty()

    return routes
