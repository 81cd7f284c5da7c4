"""The Repair page: anyone may see what is wrong, and the owner may mend it."""

from dataclasses import dataclass

from flask import Blueprint, render_template, request
from pydantic import BaseModel

from pi_app.repair.workshop import Workshop
from pi_app.storage.automatic_backups import AutomaticBackup
from pi_app.storage.backup import Restored
from web.auth.access import allow
from web.auth.identity import Auth
from web.messages import Empty, json_body
from web.views.damage import FaultView, fault_view


class RepairRequest(BaseModel):
    """The `thing` that has a fault, and the key of one of its repairs."""

    thing: str
    repair: str


@dataclass(frozen=True)
class RepairPage:
    """The faults, and for the `owner` the automatic backups."""

    faults: list[FaultView]
    backups: list[AutomaticBackup]
    owner: bool
    restarting: bool


def _page(workshop: Workshop, owner: bool, look_again: bool = False) -> RepairPage:
    faults = [fault_view(damage, owner) for damage in workshop.faults(look_again=owner and look_again)]
    return RepairPage(faults, workshop.backups() if owner and faults else [], owner, workshop.restarting)


def repair(workshop: Workshop, auth: Auth) -> Blueprint:
    routes = Blueprint("repair", __name__)

    @routes.get("/repair")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Repair", script="station/repair.js")

    @routes.get("/api/repair")
    @allow("watch")
    def view() -> RepairPage:
        return _page(workshop, auth.is_owner(), look_again="look" in request.args)

    @routes.post("/api/repair")
    @allow("owner")
    def mend() -> RepairPage:
        asked = json_body(RepairRequest)
        workshop.repair(asked.thing, asked.repair)
        return _page(workshop, owner=True)

    @routes.post("/api/station/restore")
    @allow("owner", largest=2000)
    def restore_upload() -> Restored:
        return workshop.restore(request.stream)

    @routes.post("/api/station/backups/<int:number>/restore")
    @allow("owner")
    def restore_automatic(number: int) -> Restored:
        return workshop.restore(number)

    @routes.post("/api/repair/start-again")
    @allow("owner")
    def start_again() -> Empty:
        workshop.start_again()
        return Empty()

    return routes
