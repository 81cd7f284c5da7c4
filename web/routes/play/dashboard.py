"""The dashboard."""

from flask import Blueprint, render_template

from web.auth.access import allow


def dashboard() -> Blueprint:
    routes = Blueprint("dashboard", __name__)

    @routes.get("/")
    @allow("watch")
    def page() -> str:
        return render_template("dashboard.html")

    return routes
