"""Measurements of the table as it stands, and the camera's picture of it."""

import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache

from flask import Blueprint, Response, abort, request

from rules.table.pairs import Survey, survey
from web.access import allow
from web.answers import Asking, answer
from web.measurements import ruler_view, unit_view
from web.overlay import overlay_jpeg
from web.report import Json, table_report
from web.situation import Situation


def measuring(latest: Callable[[], Situation]) -> Blueprint:
    routes = Blueprint("measuring", __name__, url_prefix="/api")
    surveyed: Survey | None = None
    # One picture is encoded for all who look at it.
    picture_of, drawing = lru_cache(maxsize=1)(overlay_jpeg), threading.Lock()

    @routes.get("/table")
    @allow("watch")
    def table() -> Json:
        nonlocal surveyed
        situation = latest()
        snapshot = situation.snapshot
        surveyed = pairs = survey(situation.now.board, surveyed)
        return table_report(snapshot.number, snapshot.tracked.ms, snapshot.tracked.settled, pairs, situation.control)

    @routes.get("/unit")
    @allow("watch")
    def unit() -> Json:
        return unit_view(latest().now.board, request.args["name"])

    @routes.get("/ruler")
    @allow("watch")
    def ruler() -> Json:
        return ruler_view(latest().now.board, request.args["from"], request.args["to"], request.args.get("at"))

    @routes.get("/ask")
    @allow("watch")
    def ask() -> Json:
        return asdict(answer(latest().now.board, Asking.model_validate(request.args.to_dict())))

    @routes.get("/picture")
    @allow("watch", in_station_mode="owner")
    def picture() -> Response:
        snapshot = latest().snapshot
        if not snapshot.frame:
            abort(503, "The camera has given no picture yet.")
        with drawing:
            return Response(picture_of(snapshot, snapshot.frame, "whole" in request.args), mimetype="image/jpeg")

    return routes
