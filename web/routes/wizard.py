"""The set-up wizard."""

from typing import Annotated, Any, Literal, Protocol

from flask import Blueprint, Response, abort, render_template, request
from pydantic import BaseModel, Field

from rules.table.lengths import parse_length
from web.auth.access import allow
from web.views.table_report import Json


class Saving(BaseModel):
    """`revision` names the file as the page last read it."""

    form: dict[str, Any]
    revision: str


class CameraChoice(BaseModel):
    camera: Annotated[str, Field(pattern=r"^(pi|usb:\d{1,2})$")]
    mains: Literal[50, 60]


class Named(BaseModel):
    name: str


class Sought(BaseModel):
    size_mm: Annotated[float, Field(ge=4, le=100)] | None = None
    angle: Annotated[float, Field(ge=20, le=160)] = 78


class Drafts(Protocol):
    def table(self) -> Json: ...

    def save(self, form: Json, revision: str) -> None: ...

    def keep_layout(self, name: str) -> None: ...

    def choose_camera(self, choice: CameraChoice) -> None: ...

    def hanging(self, size: list[str], model: str, angle: float) -> Json: ...


class Looks(Protocol):
    def inspection(self) -> Json: ...

    def overhead(self) -> bytes: ...

    def tags(self, size_mm: float | None) -> Json: ...


def wizard(drafts: Drafts, looks: Looks) -> Blueprint:
    routes = Blueprint("wizard", __name__)

    @routes.get("/setup")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Set-up", script="wizard/wizard.js")

    @routes.get("/api/wizard")
    @allow("owner")
    def table() -> Json:
        return drafts.table()

    @routes.post("/api/wizard")
    @allow("owner")
    def save() -> Json:
        saving = Saving.model_validate_json(request.get_data())
        drafts.save(saving.form, saving.revision)
        return drafts.table()

    @routes.post("/api/wizard/layouts")
    @allow("owner")
    def keep_layout() -> Json:
        drafts.keep_layout(Named.model_validate_json(request.get_data()).name)
        return {}

    @routes.post("/api/wizard/camera")
    @allow("owner")
    def choose_camera() -> Json:
        drafts.choose_camera(CameraChoice.model_validate_json(request.get_data()))
        return drafts.table()

    @routes.get("/api/wizard/hanging")
    @allow("owner")
    def hanging() -> Json:
        angle = Sought.model_validate(request.args.to_dict()).angle
        return drafts.hanging(request.args.getlist("size"), request.args.get("model", ""), angle)

    @routes.get("/api/wizard/length")
    @allow("owner")
    def length() -> Json:
        """Each length that was typed, in inches."""
        try:
            return {name: parse_length(typed) for name, typed in request.args.items()}
        except ValueError as error:
            abort(400, f"The {' or '.join(request.args)}: {error}")

    @routes.get("/api/wizard/inspection")
    @allow("owner")
    def inspection() -> Json:
        return looks.inspection()

    @routes.get("/api/wizard/overhead")
    @allow("owner")
    def overhead() -> Response:
        return Response(looks.overhead(), mimetype="image/jpeg")

    @routes.get("/api/wizard/tags")
    @allow("owner")
    def tags() -> Json:
        return looks.tags(Sought.model_validate(request.args.to_dict()).size_mm)

    return routes
