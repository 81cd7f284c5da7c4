"""The mission of a free game."""

from flask import Blueprint, render_template
from pydantic import BaseModel, Field

from pi_app.session.command_queue import CommandQueue
from pi_app.storage.files import TomlFolder
from pi_app.tables.forms import Form
from pi_app.tables.missions.missions import MissionPage, mission_page, mission_revision, save_mission, with_mission
from rules.play.overrides.corrections import RefusedError
from web.auth.access import allow
from web.messages import DeleteRequest, Empty, json_body
from web.views.deployments import DeploymentsView, deployments_view
from web.views.layout import MissionPreview, mission_preview


class MissionRequest(BaseModel):
    """A mission as filled in, with the `revision` that the page read. It is saved under a `name`, and may `replace`."""

    form: Form
    revision: str | None = None
    name: str = ""
    replace: bool = True


class DeploymentsRequest(BaseModel):
    """A table's `size` as its file has it, and the names of its first two `sides`."""

    size: str | list[str | float]
    sides: list[str] = Field([], max_length=2)


def mission(queue: CommandQueue, missions: TomlFolder) -> Blueprint:
    routes = Blueprint("mission", __name__)

    @routes.get("/mission")
    @allow("watch")
    def page() -> str:
        styles = ["map/map.css", "mission/deployments.css", "mission/plan.css"]
        return render_template("page.html", title="Mission", script="mission/mission.js", styles=styles)

    @routes.get("/api/mission")
    @allow("play", in_station_mode="owner")
    def view() -> MissionPage:
        snapshot = queue.latest()
        return mission_page(snapshot.game_id, snapshot.setup.source, missions)

    @routes.post("/api/mission/preview")
    @allow("play", in_station_mode="owner")
    def preview() -> MissionPreview:
        return mission_preview(with_mission(queue.latest().setup.source, json_body(MissionRequest).form).table())

    @routes.post("/api/mission/deployments")
    @allow("play", in_station_mode="owner")
    def deployments() -> DeploymentsView:
        asked = json_body(DeploymentsRequest)
        return deployments_view(asked.size, asked.sides)

    @routes.post("/api/mission")
    @allow("play", in_station_mode="owner")
    def play() -> Empty:
        asked, snapshot = json_body(MissionRequest), queue.latest()
        source = snapshot.setup.source
        if asked.revision not in (None, mission_revision(snapshot.game_id, source)):
            raise RefusedError("The game has changed since this page was opened. Reload it: your changes will stay.")
        queue.revise_table(source, with_mission(source, asked.form), "The mission has changed.")
        return Empty()

    @routes.post("/api/missions")
    @allow("owner")
    def save() -> MissionPage:
        asked, snapshot = json_body(MissionRequest), queue.latest()
        source = snapshot.setup.source
        save_mission(missions, asked.name, with_mission(source, asked.form), asked.replace)
        return mission_page(snapshot.game_id, source, missions)

    @routes.post("/api/missions/delete")
    @allow("owner")
    def delete() -> Empty:
        missions.remove(json_body(DeleteRequest).name)
        return Empty()

    return routes
