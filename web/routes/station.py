"""The owner's page: station mode, paired screens, backups and shutting down."""

from typing import IO, Protocol

from flask import Blueprint, Response, render_template, request, send_file
from pydantic import BaseModel

from web.access import allow
from web.report import Json


class Settings(BaseModel):
    station_mode: bool | None = None
    shutdown_button: bool | None = None
    replay_after: str | None = None
    name: str | None = None
    broker: str | None = None


class Pairing(BaseModel):
    """With no code, every screen is unpaired."""

    code: str | None


class Caretaker(Protocol):
    def view(self) -> Json: ...
    def change(self, settings: Settings) -> None: ...
    def pair(self, code: str | None) -> None: ...
    def back_up(self) -> IO[bytes]: ...
    def restore(self, upload: IO[bytes]) -> None: ...
    def shut_down(self) -> None: ...


def station(caretaker: Caretaker) -> Blueprint:
    routes = Blueprint("station", __name__)

    @routes.get("/station")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Station", script="station.js")

    @routes.get("/api/station")
    @allow("owner")
    def view() -> Json:
        return caretaker.view()

    @routes.post("/api/station")
    @allow("owner")
    def change() -> Json:
        caretaker.change(Settings.model_validate_json(request.get_data()))
        return caretaker.view()

    @routes.post("/api/station/pair")
    @allow("owner")
    def pair() -> Json:
        caretaker.pair(Pairing.model_validate_json(request.get_data()).code)
        return caretaker.view()

    @routes.get("/api/station/backup.zip")
    @allow("owner")
    def back_up() -> Response:
        return send_file(
            caretaker.back_up(), "application/zip", as_attachment=True, download_name="tablesight-backup.zip"
        )

    @routes.post("/api/station/restore")
    @allow("owner", largest=2000)
    def restore() -> Json:
        caretaker.restore(request.stream)
        return {}

    @routes.post("/api/station/shut-down")
    @allow("owner")
    def shut_down() -> Json:
        caretaker.shut_down()
        return {}

    return routes
