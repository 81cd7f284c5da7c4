"""Calibrating the lens from the page."""

from typing import Protocol

from flask import Blueprint, render_template

from web.auth.access import allow
from web.views.table_report import Json


class Calibrator(Protocol):
    def progress(self) -> Json: ...

    def take(self) -> None: ...

    def start_again(self) -> None: ...

    def finish(self) -> Json: ...


def calibrating(calibrator: Calibrator) -> Blueprint:
    routes = Blueprint("calibrating", __name__)

    @routes.get("/calibrate")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Calibrate", script="wizard/calibrate.js")

    @routes.get("/api/calibration")
    @allow("owner")
    def progress() -> Json:
        return calibrator.progress()

    @routes.post("/api/calibration/take")
    @allow("owner")
    def take() -> Json:
        calibrator.take()
        return calibrator.progress()

    @routes.post("/api/calibration/start-again")
    @allow("owner")
    def start_again() -> Json:
        calibrator.start_again()
        return calibrator.progress()

    @routes.post("/api/calibration/finish")
    @allow("owner")
    def finish() -> Json:
        return calibrator.progress() | calibrator.finish()

    return routes
