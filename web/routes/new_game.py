"""Setting up a new game."""

from typing import Annotated, Any, Protocol

from flask import Blueprint, Response, render_template, request
from pydantic import BaseModel, Field

from web.auth.access import allow
from web.views.table_report import Json


class NewGame(BaseModel):
    """`table` is one of the choices, and `form` is its form with the players' changes."""

    game: str
    table: str = "now"
    form: dict[str, Any] | None = None
    options: dict[str, bool | int | str] = {}
    seed: Annotated[int, Field(ge=0, lt=2**53)] | None = None
    automatic: list[str] = []


class Army(BaseModel):
    name: str
    game: str
    units: list[dict[str, Any]]
    lists: dict[str, list[dict[str, Any]]] = {}


class Retag(BaseModel):
    piece: str
    tag: int


class Host(Protocol):
    def choices(self) -> Json:
        """The games, and the tables that they may be played on."""

    def form(self, table: str, game: str) -> Json:
        """A table's file as a form, and the armies that may replace its own."""

    def muster(self, new: NewGame) -> Json:
        """What the game says of each side's army."""

    def tags_for(self, new: NewGame) -> bytes: ...

    def begin(self, new: NewGame) -> None: ...

    def play_again(self) -> None: ...
    def begin_guided(self) -> None: ...

    def save_army(self, army: Army) -> None: ...

    def retag(self, piece: str, tag: int) -> None: ...


def new_game(host: Host) -> Blueprint:
    routes = Blueprint("new_game", __name__)

    @routes.get("/new")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="New game", script="setup/new-game.js")

    @routes.get("/api/setup")
    @allow("play", in_station_mode="owner")
    def choices() -> Json:
        return host.choices()

    @routes.get("/api/setup/form")
    @allow("play", in_station_mode="owner")
    def form() -> Json:
        return host.form(request.args["table"], request.args["game"])

    @routes.post("/api/setup/muster")
    @allow("play", in_station_mode="owner")
    def muster() -> Json:
        return host.muster(NewGame.model_validate_json(request.get_data()))

    @routes.post("/api/setup/tags.pdf")
    @allow("play", in_station_mode="owner")
    def tags() -> Response:
        return Response(host.tags_for(NewGame.model_validate_json(request.get_data())), mimetype="application/pdf")

    @routes.post("/api/games")
    @allow("play", in_station_mode="owner")
    def begin() -> Json:
        host.begin(NewGame.model_validate_json(request.get_data()))
        return {}

    @routes.post("/api/games/again")
    @allow("play")
    def again() -> Json:
        host.play_again()
        return {}

    @routes.post("/api/games/guided")
    @allow("play", in_station_mode="owner")
    def guided() -> Json:
        host.begin_guided()
        return {}

    @routes.post("/api/armies")
    @allow("owner")
    def save_army() -> Json:
        host.save_army(Army.model_validate_json(request.get_data()))
        return {}

    @routes.post("/api/retag")
    @allow("play", in_station_mode="owner")
    def retag() -> Json:
        told = Retag.model_validate_json(request.get_data())
        host.retag(told.piece, told.tag)
        return {}

    return routes
