"""The mission of a free game."""

from typing import Any, Protocol

from flask import Blueprint, render_template, request
from pydantic import BaseModel

from web.auth.access import allow
from web.views.table_report import Json


class Draft(BaseModel):
    form: dict[str, Any]
    name: str = ""


class Planner(Protocol):
    def view(self) -> Json: ...
    def preview(self, form: Json) -> Json: ...
    def play(self, form: Json) -> None: ...
    def save(self, name: str, form: Json) -> None: ...


def mission(planner: Planner) -> Blueprint:
    routes = Blueprint("mission", __name__)

    @routes.get("/mission")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Mission", script="mission/mission.js", styles=["map/map.css"])

    @routes.get("/api/mission")
    @allow("play", in_station_mode="owner")
    def view() -> Json:
        return planner.view()

    @routes.post("/api/mission/preview")
    @allow("play", in_station_mode="owner")
    def preview() -> Json:
        return planner.preview(Draft.model_validate_json(request.get_data()).form)

    @routes.post("/api/mission")
    @allow("play", in_station_mode="owner")
    def play() -> Json:
        planner.play(Draft.model_validate_json(request.get_data()).form)
        return {}

    @routes.post("/api/missions")
    @allow("owner")
    def save() -> Json:
        draft = Draft.model_validate_json(request.get_data())
        planner.save(draft.name, draft.form)
        return planner.view()

    return routes
