"""Past games: their replays, reports and logs."""

from typing import Protocol

from flask import Blueprint, Response, render_template

from web.auth.access import allow
from web.reports.battle_report import battle_report
from web.reports.exports import log_csv, log_json
from web.reports.record import Record, replay_view
from web.views.dashboard import entry_view
from web.views.table_report import Json

_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class GameHistory(Protocol):
    def listed(self) -> list[Json]: ...
    def record(self, game: int) -> Record: ...
    def reopen(self, game: int) -> None: ...
    def delete(self, game: int) -> None: ...


def history(archive: GameHistory) -> Blueprint:
    routes = Blueprint("history", __name__)

    @routes.get("/games")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Past games", script="history/list.js")

    @routes.get("/games/<int:game>")
    @allow("watch")
    def replay_page(game: int) -> str:
        styles = ["game.css", "map/map.css"]
        return render_template("page.html", title="Battle report", script="history/game.js", styles=styles)

    @routes.get("/games/<int:game>/report.html")
    @allow("watch")
    def report(game: int) -> Response:
        return Response(battle_report(archive.record(game)), headers={"Content-Security-Policy": _REPORT_POLICY})

    @routes.get("/games/<int:game>/log.json")
    @allow("watch")
    def as_json(game: int) -> Response:
        return Response(log_json(archive.record(game)), mimetype="application/json")

    @routes.get("/games/<int:game>/log.csv")
    @allow("watch")
    def as_csv(game: int) -> Response:
        return Response(log_csv(archive.record(game)), mimetype="text/csv")

    @routes.get("/api/games")
    @allow("watch")
    def games() -> Json:
        return {"games": archive.listed()}

    @routes.get("/api/games/<int:game>/log")
    @allow("watch")
    def log(game: int) -> Json:
        return {"log": [entry_view(entry) for entry in archive.record(game).log]}

    @routes.get("/api/games/<int:game>/replay")
    @allow("watch")
    def replay(game: int) -> Json:
        return replay_view(archive.record(game))

    @routes.post("/api/games/<int:game>/open")
    @allow("play", in_station_mode="owner")
    def reopen(game: int) -> Json:
        archive.reopen(game)
        return {}

    @routes.post("/api/games/<int:game>/delete")
    @allow("owner")
    def delete(game: int) -> Json:
        archive.delete(game)
        return {}

    return routes
