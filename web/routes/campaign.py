"""The campaign."""

from typing import Protocol

from flask import Blueprint, Response, render_template, request
from pydantic import BaseModel

from rules.campaign.records import CampaignEvent
from web.auth.access import allow
from web.views.table_report import Json


class Doing(BaseModel):
    deed: CampaignEvent
    seen: int | None = None


class Ending(BaseModel):
    winner: str | None = None


class Chronicler(Protocol):
    def view(self) -> Json: ...

    def do(self, deed: CampaignEvent, seen: int | None) -> None: ...

    def end_battle(self, winner: str | None) -> None: ...

    def export(self) -> str: ...

    def take_in(self, data: bytes) -> None: ...


def campaign(chronicler: Chronicler) -> Blueprint:
    routes = Blueprint("campaign", __name__)

    @routes.get("/campaign")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Campaign", script="campaign/campaign.js")

    @routes.get("/api/campaign")
    @allow("watch")
    def view() -> Json:
        return chronicler.view()

    @routes.post("/api/campaign")
    @allow("play", in_station_mode="owner")
    def do() -> Json:
        doing = Doing.model_validate_json(request.get_data())
        chronicler.do(doing.deed, doing.seen)
        return chronicler.view()

    @routes.post("/api/campaign/end-battle")
    @allow("play", in_station_mode="owner")
    def end_battle() -> Json:
        chronicler.end_battle(Ending.model_validate_json(request.get_data()).winner)
        return chronicler.view()

    @routes.get("/api/campaign/file")
    @allow("watch")
    def export() -> Response:
        return Response(chronicler.export(), mimetype="application/json")

    @routes.post("/api/campaign/file")
    @allow("owner", largest=10)
    def take_in() -> Json:
        chronicler.take_in(request.get_data())
        return chronicler.view()

    return routes
