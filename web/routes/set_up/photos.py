"""A photo from a phone, in place of the camera."""

from flask import Blueprint, request

from pi_app.hardware.cameras import Cameras
from web.auth.access import allow
from web.messages import Empty


def photos(cameras: Cameras) -> Blueprint:
    routes = Blueprint("photos", __name__, url_prefix="/api/photo")

    @routes.post("")
    @allow("play", in_station_mode="owner", largest=60)
    def upload() -> Empty:
        cameras.show_photo(request.stream)
        return Empty()

    @routes.post("/put-away")
    @allow("play", in_station_mode="owner")
    def put_away() -> Empty:
        cameras.go_live()
        return Empty()

    return routes
