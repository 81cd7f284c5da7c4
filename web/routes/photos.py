"""A photo from a phone, in place of the camera."""

from typing import IO, Protocol

from flask import Blueprint, request

from web.auth.access import allow
from web.views.table_report import Json


class Projector(Protocol):
    def show_photo(self, upload: IO[bytes]) -> None: ...

    def go_live(self) -> None: ...


def photos(projector: Projector) -> Blueprint:
    routes = Blueprint("photos", __name__, url_prefix="/api/photo")

    @routes.post("")
    @allow("play", in_station_mode="owner", largest=60)
    def upload() -> Json:
        projector.show_photo(request.stream)
        return {}

    @routes.post("/put-away")
    @allow("play", in_station_mode="owner")
    def put_away() -> Json:
        projector.go_live()
        return {}

    return routes
