"""Setting up a new game."""

from dataclasses import dataclass

from flask import Blueprint, Response, render_template, request
from pydantic import BaseModel

from pi_app.session.game_setup import GameSetup, NewGame, SetupChoices, SetupForm
from pi_app.tables.armies import Army
from web.auth.access import allow
from web.messages import Empty, MeantFor, json_body


class RetagRequest(BaseModel):
    """A piece, and the tag that it is to wear from now on."""

    piece: str
    tag: int


@dataclass(frozen=True)
class RetagReply:
    """Where else the new tag has been written."""

    notice: str


def new_game(setup: GameSetup) -> Blueprint:
    routes = Blueprint("new_game", __name__)

    @routes.get("/new")
    @allow("watch")
    def page() -> str:
        styles = ["setup/importing.css", "setup/hull.css", "mission/deployments.css"]
        return render_template("page.html", title="New game", script="new-game/new-game.js", styles=styles)

    @routes.get("/api/setup")
    @allow("play", in_station_mode="owner")
    def choices() -> SetupChoices:
        return setup.choices()

    @routes.get("/api/setup/form")
    @allow("play", in_station_mode="owner")
    def form() -> SetupForm:
        return setup.form(request.args["table"], request.args["game"], request.args.get("rule_set"))

    @routes.post("/api/setup/muster")
    @allow("play", in_station_mode="owner")
    def army_summaries() -> dict[str, str]:
        return setup.army_summaries(json_body(NewGame))

    @routes.post("/api/setup/tags.pdf")
    @allow("play", in_station_mode="owner")
    def tags() -> Response:
        return Response(setup.tags_pdf(json_body(NewGame)), mimetype="application/pdf")

    @routes.post("/api/games")
    @allow("play", in_station_mode="owner")
    def start() -> Empty:
        setup.start(json_body(NewGame))
        return Empty()

    @routes.post("/api/games/again")
    @allow("play")
    def again() -> Empty:
        seen = MeantFor.of_request()
        setup.play_again(seen.open_game, seen.token)
        return Empty()

    @routes.post("/api/games/guided")
    @allow("play", in_station_mode="owner")
    def guided() -> Empty:
        seen = MeantFor.of_request()
        setup.start_guided(seen.open_game, seen.token)
        return Empty()

    @routes.post("/api/armies")
    @allow("owner")
    def save_army() -> Empty:
        setup.save_army(json_body(Army))
        return Empty()

    @routes.post("/api/retag")
    @allow("play", in_station_mode="owner")
    def retag() -> RetagReply:
        asked = json_body(RetagRequest)
        return RetagReply(setup.retag(asked.piece, asked.tag))

    return routes
