"""What a station that could not start shows in place of its other pages."""

from flask import Blueprint, abort, render_template

from pi_app.station.lost_pin import LostPin
from web.auth.access import allow
from web.auth.identity import is_local


def last_resort(lost_pin: LostPin) -> Blueprint:
    routes = Blueprint("last_resort", __name__)

    @routes.get("/api/lost-pin/display")
    @allow("watch")
    def display() -> dict[str, str | None]:
        return {"owner_code": lost_pin.display_code if is_local() else None}

    @routes.get("/")
    @routes.get("/<path:path>")
    @allow("watch")
    def page(path: str = "") -> str:
        if path.startswith("api/"):
            abort(503, "Tablesight could not start. Open its Repair page.")
        return render_template("page.html", title="Repair", script="station/last-resort.js")

    return routes
