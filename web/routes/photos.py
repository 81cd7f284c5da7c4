"""A photo from a phone, in place of the camera."""

from typing import IO, Protocol

from flask import Blueprint, abort, request

from web.access import allow
from web.report import Json

LARGEST_PHOTO = 60_000_000


class Projector(Protocol):
    def show_photo(self, upload: IO[bytes]) -> None: ...

    def go_live(self) -> None: ...


def photos(projector: Projector) -> Blueprint:
    routes = Blueprint("photos", __name__, url_prefix="/api/photo")

    @routes.post("")
    @allow("play")
    def upload() -> Json:
        if (request.content_length or 0) > LARGEST_PHOTO:
            abort(413, "The photo is over the limit of 60 MB. Save it as a JPEG.")
        request.max_content_length = LARGEST_PHOTO
        projector.show_photo(request.stream)
        return {}

    @routes.post("/put-away")
    @allow("play")
    def put_away() -> Json:
        projector.go_live()
        return {}

    return routes
