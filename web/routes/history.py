"""Past games."""

from typing import Protocol

from flask import Blueprint, render_template

from web.access import allow
from web.report import Json


class Archive(Protocol):
    def listed(self) -> list[Json]: ...

    def log(self, game: int) -> list[Json]: ...

    def reopen(self, game: int) -> None: ...


def history(archive: Archive) -> Blueprint:
    routes = Blueprint("history", __name__)

    @routes.get("/games")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Past games", script="history.js")

    @routes.get("/api/games")
    @allow("watch")
    def games() -> Json:
        return {"games": archive.listed()}

    @routes.get("/api/games/<int:game>/log")
    @allow("watch")
    def log(game: int) -> Json:
        return {"log": archive.log(game)}

    @routes.post("/api/games/<int:game>/open")
    @allow("play")
    def reopen(game: int) -> Json:
        archive.reopen(game)
        return {}

    return routes
