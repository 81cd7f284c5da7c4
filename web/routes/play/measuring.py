"""Measurements of the table as it stands, and the camera's picture of it."""

import threading
from collections.abc import Callable
from functools import lru_cache, partial

from flask import Blueprint, Response, abort, request

from pi_app.session.snapshot import AppSnapshot
from rules.play.measuring.queries import Answer
from rules.play.measuring.sight import SightSurvey
from rules.play.overrides.matters import units_in_doubt
from vision.overhead import Region
from web.auth.access import allow
from web.messages import query
from web.views.measuring.measurements import RulerView, UnitMeasurements, ruler_view, unit_view
from web.views.measuring.questions import MeasuringQuery, answer
from web.views.pictures.camera_picture import overhead_jpeg, overlay_jpeg
from web.views.pictures.die_pictures import DiePictures
from web.views.pictures.shared_picture import SharedPicture
from web.views.table_report import TableReport, table_report


def measuring(latest: Callable[[], AppSnapshot]) -> Blueprint:
    routes = Blueprint("measuring", __name__, url_prefix="/api")
    surveyed: SightSurvey | None = None
    # One picture is encoded for all who look at it.
    picture_of, drawing = lru_cache(maxsize=1)(overlay_jpeg), threading.Lock()
    die_pictures, straightened = DiePictures(), SharedPicture()

    @routes.get("/table")
    @allow("watch")
    def table() -> TableReport:
        nonlocal surveyed
        snapshot = latest()
        camera_snapshot = snapshot.camera_snapshot
        surveyed = pairs = snapshot.match.game.sight.survey(snapshot.view, surveyed)
        tracked, doubted = camera_snapshot.tracked, units_in_doubt(snapshot.view)
        return table_report(camera_snapshot.number, tracked.ms, tracked.settled, pairs, snapshot.control, doubted)

    @routes.get("/unit")
    @allow("watch")
    def unit() -> UnitMeasurements:
        snapshot = latest()
        return unit_view(snapshot.match.game.sight, snapshot.view, request.args["name"])

    @routes.get("/ruler")
    @allow("watch")
    def ruler() -> RulerView:
        snapshot, args = latest(), request.args
        return ruler_view(snapshot.match.game.sight, snapshot.view, args["from"], args["to"], args.get("at"))

    @routes.get("/ask")
    @allow("watch")
    def ask() -> Answer:
        snapshot = latest()
        return answer(snapshot.match.game, snapshot.view, query(MeasuringQuery))

    @routes.get("/picture")
    @allow("watch", in_station_mode="owner")
    def picture() -> Response:
        snapshot = latest()
        camera_snapshot, whole = snapshot.camera_snapshot, "whole" in request.args
        if not camera_snapshot.frame:
            abort(503, "The camera has given no picture yet.")
        with drawing:
            jpeg = picture_of(camera_snapshot, camera_snapshot.frame, whole, snapshot.shown_dice)
        return Response(jpeg, mimetype="image/jpeg")

    @routes.get("/picture/die")
    @allow("watch")
    def die_picture() -> Response:
        if not (jpeg := die_pictures.jpeg(latest(), request.args["key"])):
            abort(404, "The camera has no picture of that die. It may have moved.")
        return Response(jpeg, mimetype="image/jpeg")

    @routes.get("/overhead")
    @allow("play", in_station_mode="owner")
    def overhead() -> Response:
        """The picture, straightened to cover the open game's table exactly."""
        seen = (snapshot := latest()).camera_snapshot
        if not (seen.frame and seen.tracked.camera):
            abort(503, "The camera cannot see the table yet.")
        straighten = partial(overhead_jpeg, seen.frame, seen.tracked.camera, Region(0, 0, *seen.table.size))
        return Response(straightened.jpeg(straighten, (snapshot.game_id, seen.table.size)), mimetype="image/jpeg")

    return routes
