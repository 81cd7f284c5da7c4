"""The pages, and their files."""

from pathlib import Path

from flask import Blueprint, Response, render_template, send_from_directory

from web.access import allow

_STATIC = Path(__file__).parent.parent / "static"


def pages() -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    @allow("watch")
    def dashboard() -> str:
        return render_template("dashboard.html")

    @routes.get("/static/<path:name>")
    @allow("watch")
    def static_file(name: str) -> Response:
        return send_from_directory(_STATIC, name)

    return routes
