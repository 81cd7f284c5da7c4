"""Calibrating the lens from the page."""

from flask import Blueprint, render_template, request
from pydantic import BaseModel

from pi_app.hardware.cameras import read_upload
from pi_app.tables.wizard.lens_calibration import CalibrationProgress, LensCalibration
from web.auth.access import allow
from web.messages import query


class PictureQuery(BaseModel):
    """How many pictures the page had seen `taken`, and the `squares` of a plain chessboard if they are told."""

    taken: int | None = None
    squares: str = ""


def calibrating(calibration: LensCalibration) -> Blueprint:
    routes = Blueprint("calibrating", __name__)

    @routes.get("/calibrate")
    @allow("watch")
    def page() -> str:
        return render_template(
            "page.html", title="Calibrate", script="wizard/calibrate.js", styles=["wizard/wizard.css"]
        )

    @routes.get("/api/calibration")
    @allow("owner")
    def progress() -> CalibrationProgress:
        return calibration.progress()

    @routes.post("/api/calibration/take")
    @allow("owner")
    def take() -> CalibrationProgress:
        asked = query(PictureQuery)
        calibration.take_picture(asked.taken, squares=asked.squares)
        return calibration.progress()

    @routes.post("/api/calibration/photo")
    @allow("owner", largest=60)
    def add_photo() -> CalibrationProgress:
        asked = query(PictureQuery)
        calibration.take_picture(asked.taken, read_upload(request.stream), asked.squares)
        return calibration.progress()

    @routes.post("/api/calibration/start-again")
    @allow("owner")
    def start_again() -> CalibrationProgress:
        calibration.start_again()
        return calibration.progress()

    @routes.post("/api/calibration/finish")
    @allow("owner")
    def finish() -> CalibrationProgress:
        return calibration.finish()

    return routes
