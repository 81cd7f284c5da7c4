"""The board of every table at a club."""

from flask import Blueprint, render_template

from web.auth.access import allow


def board() -> Blueprint:
    routes = Blueprint("board", __name__)

    @routes.get("/")
    @allow("watch")
    def page() -> str:
        return render_template("board.html")

    return routes
