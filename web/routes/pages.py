"""The dashboard."""

from flask import Blueprint, render_template

from web.access import allow


def pages() -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    @allow("watch")
    def dashboard() -> str:
        return render_template("dashboard.html")

    return routes
