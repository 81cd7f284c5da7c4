"""The mission of a free game."""

from flask import Blueprint, render_template
from pydantic import BaseModel

from pi_app.session.command_queue import CommandQueue
from pi_app.storage.files import TomlFolder
from pi_app.tables.forms import Form
from pi_app.tables.missions import MissionPage, mission_page, save_mission, with_mission
from web.auth.access import allow
from web.messages import Empty, json_body
from web.views.layout import MissionPreview, mission_preview


class MissionRequest(BaseModel):
    """A mission as filled in, and the name to save it under."""

    form: Form
    name: str = ""


def mission(queue: CommandQueue, missions: TomlFolder) -> Blueprint:
    routes = Blueprint("mission", __name__)

    @routes.get("/mission")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Mission", script="mission/mission.js", styles=["map/map.css"])

    @routes.get("/api/mission")
    @allow("play", in_station_mode="owner")
    def view() -> MissionPage:
        return mission_page(queue.latest().setup.source, missions)

    @routes.post("/api/mission/preview")
    @allow("play", in_station_mode="owner")
    def preview() -> MissionPreview:
        return mission_preview(with_mission(queue.latest().setup.source, json_body(MissionRequest).form).table())

    @routes.post("/api/mission")
    @allow("play", in_station_mode="owner")
    def play() -> Empty:
        source = queue.latest().setup.source
        queue.revise_table(source, with_mission(source, json_body(MissionRequest).form), "The mission has changed.")
        return Empty()

    @routes.post("/api/missions")
    @allow("owner")
    def save() -> MissionPage:
        asked, source = json_body(MissionRequest), queue.latest().setup.source
        save_mission(missions, asked.name, with_mission(source, asked.form))
        return mission_page(source, missions)

    return routes
