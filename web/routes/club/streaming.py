"""Browser sources for a stream: the score bar, and the camera's view with the key that opens it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flask import Blueprint, Response, abort, after_this_request, render_template
from pydantic import BaseModel

from pi_app.session.snapshot import AppSnapshot
from pi_app.storage.owner import OwnerFile
from web.auth.access import allow
from web.messages import json_body
from web.views.pictures.camera_view import camera_view_jpeg
from web.views.pictures.shared_picture import SharedPicture

GAME_HEADER = "Tablesight-Game"


class KeyRequest(BaseModel):
    """Whether there is to be a key to the camera's view. Either way, the old one stops working."""

    wanted: bool


@dataclass(frozen=True)
class StreamingLinks:
    """Where another computer finds the station, and the key to the camera's view, which is empty if there is none."""

    address: str
    camera_key: str


def streaming(latest: Callable[[], AppSnapshot], owner_file: OwnerFile, address: Callable[[], str]) -> Blueprint:
    routes = Blueprint("streaming", __name__)
    shared = SharedPicture()

    @routes.get("/overlay")
    @allow("watch")
    def overlay() -> str:
        return render_template("source.html", title="Score bar", script="overlay.js")

    @routes.get("/camera")
    @allow("watch")  # the page holds no picture of its own
    def camera_page() -> str:
        return render_template("source.html", title="Camera view", script="camera.js")

    @routes.get("/api/camera-view")
    @allow("camera")
    def camera_picture() -> Response:
        seen = (snapshot := latest()).camera_snapshot

        @after_this_request
        def name_the_game(response: Response) -> Response:
            # Even with no picture, so that the page can drop the last game's.
            response.headers[GAME_HEADER] = str(snapshot.game_id)
            return response

        # A photo from someone's phone is not for the stream, and an old picture would pass for a live one.
        if not (seen.frame and seen.tracked.camera) or seen.frame.uploaded or seen.health in ("lost", "stale"):
            abort(503, "The camera cannot see the table just now.")
        draw = partial(camera_view_jpeg, snapshot, seen.frame, seen.tracked.camera)
        return Response(shared.jpeg(draw, (snapshot.game_id, seen.table.size)), mimetype="image/jpeg")

    @routes.get("/api/streaming")
    @allow("owner")
    def links() -> StreamingLinks:
        return StreamingLinks(address(), owner_file.owner.camera_key)

    @routes.post("/api/streaming/camera-key")
    @allow("owner")
    def change_key() -> StreamingLinks:
        owner_file.replace_camera_key(json_body(KeyRequest).wanted)
        return StreamingLinks(address(), owner_file.owner.camera_key)

    return routes
