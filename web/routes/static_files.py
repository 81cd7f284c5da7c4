"""The pages' scripts and styles."""

from pathlib import Path

from flask import Blueprint, Response, send_from_directory

from web.auth.access import allow

_STATIC = Path(__file__).parent.parent / "static"


def static_files() -> Blueprint:
    routes = Blueprint("static_files", __name__)

    @routes.get("/static/<path:name>")
    @allow("watch")
    def static_file(name: str) -> Response:
        return send_from_directory(_STATIC, name)

    return routes
