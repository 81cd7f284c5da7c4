"""The owner's page: station mode, paired screens, backups and shutting down."""

from flask import Blueprint, Response, render_template, send_file
from pydantic import BaseModel

from pi_app.station.admin import SettingsChange, StationAdmin, StationPage
from web.auth.access import allow
from web.messages import Empty, json_body


class PairRequest(BaseModel):
    """The code on a screen that is to be paired. With none, every screen is unpaired."""

    code: str | None


def station(admin: StationAdmin) -> Blueprint:
    routes = Blueprint("station", __name__)

    @routes.get("/station")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Station", script="station/station.js")

    @routes.get("/api/station")
    @allow("owner")
    def view() -> StationPage:
        return admin.page()

    @routes.post("/api/station")
    @allow("owner")
    def change() -> StationPage:
        admin.change(json_body(SettingsChange))
        return admin.page()

    @routes.post("/api/station/pair")
    @allow("owner")
    def pair() -> StationPage:
        admin.pair(json_body(PairRequest).code)
        return admin.page()

    @routes.post("/api/station/photos/remove")
    @allow("owner")
    def remove_photos() -> StationPage:
        admin.remove_photos()
        return admin.page()

    @routes.get("/api/station/backup.zip")
    @allow("owner")
    def back_up() -> Response:
        return send_file(admin.back_up(), "application/zip", as_attachment=True, download_name="tablesight-backup.zip")

    @routes.post("/api/station/shut-down")
    @allow("owner")
    def shut_down() -> Empty:
        admin.shut_down()
        return Empty()

    return routes
