"""The set-up wizard."""

from dataclasses import dataclass
from typing import Annotated

from flask import Blueprint, Response, abort, render_template, request
from pydantic import BaseModel, Field

from pi_app.tables.form_wording import reworded
from pi_app.tables.forms import Form
from pi_app.tables.typed_values import with_units
from pi_app.tables.wizard.camera_checks import CameraChecks, FoundTags
from pi_app.tables.wizard.steps import CameraChoice, HangingAdvice, SetupWizard, WizardPage
from rules.table.lengths import parse_length
from vision.inspection import Check
from web.auth.access import allow
from web.messages import Empty, json_body, query
from web.views.pictures.camera_picture import overhead_jpeg


class SaveRequest(BaseModel):
    """A changed form, with the `revision` of the file that the page last read."""

    form: Form
    revision: str


class LayoutRequest(BaseModel):
    """The name to save the table's layout under, and whether it may `replace` another of that name."""

    name: str
    replace: bool = True


class TagsQuery(BaseModel):
    """The size of tag to look for, where it is not the table's own."""

    size_mm: Annotated[float, Field(ge=4, le=100)] | None = None


class HangingQuery(BaseModel):
    """A camera's model, or its angle of view in degrees, for advice on how high to hang it."""

    model: str = ""
    angle: Annotated[float, Field(ge=20, le=160)] = 78


@dataclass(frozen=True)
class InspectionReply:
    """The anchors that were `found`, and what is right or wrong with the picture."""

    found: tuple[int, ...]
    checks: tuple[Check, ...]


def wizard(setup: SetupWizard, checks: CameraChecks) -> Blueprint:
    routes = Blueprint("wizard", __name__)

    @routes.get("/setup")
    @allow("watch")
    def page() -> str:
        styles = ["wizard/wizard.css", "setup/hull.css"]
        return render_template("page.html", title="Set-up", script="wizard/wizard.js", styles=styles)

    @routes.get("/api/wizard")
    @allow("owner")
    def view() -> WizardPage:
        return setup.page()

    @routes.post("/api/wizard")
    @allow("owner")
    def save() -> WizardPage:
        asked = json_body(SaveRequest)
        return setup.page(notice=setup.save(asked.form, asked.revision))

    @routes.post("/api/wizard/layouts")
    @allow("owner")
    def keep_layout() -> Empty:
        asked = json_body(LayoutRequest)
        setup.keep_layout(asked.name, asked.replace)
        return Empty()

    @routes.post("/api/wizard/camera")
    @allow("owner")
    def choose_camera() -> WizardPage:
        setup.choose_camera(json_body(CameraChoice))
        return setup.page()

    @routes.get("/api/wizard/hanging")
    @allow("owner")
    def hanging() -> HangingAdvice:
        asked = query(HangingQuery)
        return setup.hanging_advice(request.args.getlist("size"), asked.model, asked.angle)

    @routes.get("/api/wizard/length")
    @allow("owner")
    def length() -> dict[str, float]:
        """Each length that was typed, in inches."""
        if blank := next((name for name, typed in request.args.items() if not typed.strip()), None):
            abort(400, f"Fill in the {blank}, such as 75mm.")
        try:
            return {name: parse_length(typed) for name, typed in with_units(request.args.to_dict()).items()}
        except ValueError as error:
            abort(400, reworded(f"The {' or '.join(request.args)}: {error}"))

    @routes.get("/api/wizard/inspection")
    @allow("owner")
    def inspection() -> InspectionReply:
        inspected = checks.inspection()
        return InspectionReply(inspected.found, inspected.checks)

    @routes.get("/api/wizard/overhead")
    @allow("owner")
    def overhead() -> Response:
        return Response(overhead_jpeg(*checks.overhead()), mimetype="image/jpeg")

    @routes.get("/api/wizard/tags")
    @allow("owner")
    def tags() -> FoundTags:
        return checks.tags(query(TagsQuery).size_mm)

    return routes
