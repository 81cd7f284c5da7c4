"""Past games: their replays, reports, photos and logs."""

from contextlib import suppress

from flask import Blueprint, Response, abort, render_template, request
from pydantic import BaseModel, Field

from pi_app.photos.album import Album
from pi_app.session.command_queue import CommandQueue
from pi_app.session.history import record_of
from pi_app.storage.games import GameStore
from pi_app.storage.replays import ReplayStore
from rules.table.errors import TablesightError
from web.auth.access import allow
from web.messages import Empty, MeantFor, query
from web.reports.battle_report import battle_report
from web.reports.exports import log_csv, log_json
from web.reports.replay import replay_json
from web.reports.result import ResultView, result_view
from web.views.citations import Citations
from web.views.log import LogView, PastGames, log_lines, past_games

_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class GamesWanted(BaseModel):
    """Which games to list: at most `limit`, older than game `before`, and perhaps only the `finished` ones."""

    limit: int | None = Field(None, ge=1, le=1000)
    before: int | None = Field(None, ge=1, lt=2**63)
    finished: bool = False


def history(store: GameStore, replays: ReplayStore, queue: CommandQueue, album: Album) -> Blueprint:
    routes = Blueprint("history", __name__)

    @routes.get("/games")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Past games", script="history/list.js")

    @routes.get("/games/<int:game>")
    @allow("watch")
    def replay_page(game: int) -> str:
        styles = ["game.css", "map/map.css", "history/history.css"]
        return render_template("page.html", title="Battle report", script="history/game.js", styles=styles)

    @routes.get("/games/<int:game>/report.html")
    @allow("watch")
    def report(game: int) -> Response:
        page = battle_report(record_of(store, game), album.photos(game), at_station="here" in request.args)
        return Response(page, headers={"Content-Security-Policy": _REPORT_POLICY})

    @routes.get("/games/<int:game>/log.json")
    @allow("watch")
    def as_json(game: int) -> Response:
        return Response(log_json(record_of(store, game)), mimetype="application/json")

    @routes.get("/games/<int:game>/log.csv")
    @allow("watch")
    def as_csv(game: int) -> Response:
        return Response(log_csv(record_of(store, game)), mimetype="text/csv")

    @routes.get("/api/games")
    @allow("watch")
    def games() -> PastGames:
        wanted = query(GamesWanted)
        found = store.summaries(wanted.limit and wanted.limit + 1, wanted.before, only_finished=wanted.finished)
        return past_games(found, queue.latest().game_id, wanted.limit)

    @routes.get("/api/games/<int:game>/log")
    @allow("watch")
    def log(game: int) -> LogView:
        lines = log_lines(store.log(game))
        with suppress(TablesightError):  # a game whose table is damaged still has its log
            lines = list(map(Citations(store.setup(game).source.table()).event, lines))
        return LogView(lines)

    @routes.get("/api/games/<int:game>/replay")
    @allow("watch")
    def replay(game: int) -> Response:
        return Response(replay_json(store, replays, game), mimetype="application/json")

    @routes.get("/api/games/<int:game>/result")
    @allow("watch")
    def result(game: int) -> ResultView:
        return result_view(record_of(store, game), album.photos(game))

    @routes.get("/api/games/<int:game>/photos/<int:step>.jpg")
    @allow("watch")
    def photo(game: int, step: int) -> Response:
        if not (jpeg := album.photos(game).get(step)):
            abort(404, "There is no such photo.")
        return Response(jpeg, mimetype="image/jpeg")

    @routes.post("/api/games/<int:game>/open")
    @allow("play", in_station_mode="owner")
    def reopen(game: int) -> Empty:
        seen = MeantFor.of_request()
        queue.reopen_game(game, seen.open_game, seen.token)
        return Empty()

    @routes.post("/api/games/<int:game>/delete")
    @allow("owner")
    def delete(game: int) -> Empty:
        queue.delete_game(game)
        album.remove(game)
        return Empty()

    return routes
