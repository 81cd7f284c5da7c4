"""The campaign's page, and its file."""

from flask import Blueprint, Response, render_template, request
from pydantic import BaseModel

from pi_app.session.command_queue import CommandQueue
from pi_app.storage.campaign import CampaignStore, read_campaign_file
from rules.campaign.records import CampaignEvent
from web.auth.access import allow
from web.messages import json_body, query
from web.views.campaign import CampaignPage, campaign_page


class EventRequest(BaseModel):
    """An event to record, and how much of the character's history the page had `seen`.

    Without `allow_twin`, a character with no model is not created a second time.
    """

    deed: CampaignEvent
    seen: int | None = None
    allow_twin: bool = True


class EndBattleRequest(BaseModel):
    """The end of a campaign's battle, and the side that won it, if any did."""

    winner: str | None = None


class ImportQuery(BaseModel):
    """How to import. Without `replace`, a file that would discard anything is only answered with what it would."""

    replace: bool = True


def campaign(queue: CommandQueue, store: CampaignStore) -> Blueprint:
    routes = Blueprint("campaign", __name__)

    @routes.get("/campaign")
    @allow("watch")
    def page() -> str:
        styles = ["campaign/campaign.css"]
        return render_template("page.html", title="Campaign", script="campaign/campaign.js", styles=styles)

    @routes.get("/api/campaign")
    @allow("watch")
    def view() -> CampaignPage:
        return campaign_page(queue.latest())

    @routes.post("/api/campaign")
    @allow("play", in_station_mode="owner")
    def record() -> CampaignPage:
        asked = json_body(EventRequest)
        queue.record_campaign_event(asked.deed, asked.seen, asked.allow_twin)
        return campaign_page(queue.latest())

    @routes.post("/api/campaign/end-battle")
    @allow("play", in_station_mode="owner")
    def end_battle() -> CampaignPage:
        queue.end_battle(json_body(EndBattleRequest).winner)
        return campaign_page(queue.latest())

    @routes.get("/api/campaign/file")
    @allow("watch")
    def export_file() -> Response:
        return Response(store.export(), mimetype="application/json")

    @routes.post("/api/campaign/file")
    @allow("owner", largest=10)
    def import_file() -> CampaignPage:
        would_lose = queue.import_campaign(read_campaign_file(request.get_data()), query(ImportQuery).replace)
        return campaign_page(queue.latest(), would_lose)

    return routes
