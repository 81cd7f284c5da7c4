"""The owner's page: station mode, paired screens, backups and shutting down."""

from typing import IO, Protocol

from flask import Blueprint, Response, render_template, request, send_file
from pydantic import BaseModel

from web.auth.access import allow
from web.views.table_report import Json


class Settings(BaseModel):
    station_mode: bool | None = None
    shutdown_button: bool | None = None
    replay_after: str | None = None
    name: str | None = None
    broker: str | None = None


class Pairing(BaseModel):
    """With no code, every screen is unpaired."""

    code: str | None


class StationAdmin(Protocol):
    def view(self) -> Json: ...
    def change(self, settings: Settings) -> None: ...
    def pair(self, code: str | None) -> None: ...
    def back_up(self) -> IO[bytes]: ...
    def restore(self, upload: IO[bytes]) -> None: ...
    def shut_down(self) -> None: ...


def station(admin: StationAdmin) -> Blueprint:
    routes = Blueprint("station", __name__)

    @routes.get("/station")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Station", script="station.js")

    @routes.get("/api/station")
    @allow("owner")
    def view() -> Json:
        return admin.view()

    @routes.post("/api/station")
    @allow("owner")
    def change() -> Json:
        admin.change(Settings.model_validate_json(request.get_data()))
        return admin.view()

    @routes.post("/api/station/pair")
    @allow("owner")
    def pair() -> Json:
        admin.pair(Pairing.model_validate_json(request.get_data()).code)
        return admin.view()

    @routes.get("/api/station/backup.zip")
    @allow("owner")
    def back_up() -> Response:
        return send_file(admin.back_up(), "application/zip", as_attachment=True, download_name="tablesight-backup.zip")

    @routes.post("/api/station/restore")
    @allow("owner", largest=2000)
    def restore() -> Json:
        admin.restore(request.stream)
        return {}

    @routes.post("/api/station/shut-down")
    @allow("owner")
    def shut_down() -> Json:
        admin.shut_down()
        return {}

    return routes
