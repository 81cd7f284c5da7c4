"""Tags and guides to print."""

from typing import Annotated, Literal, Protocol

from flask import Blueprint, Response, render_template, request
from pydantic import BaseModel, Field

from web.auth.access import allow
from web.views.table_report import Json


class Order(BaseModel):
    paper: Literal["a4", "letter"] = "a4"


class TableOrder(Order):
    """For the game that is open `now`, or the station's table `file`."""

    table: Literal["now", "file"] = "now"
    parts: str = ""


class BlockOrder(Order):
    owner: Annotated[str, Field(max_length=80)] = ""
    first: int
    count: Annotated[int, Field(ge=1)]
    mount: Literal["topper", "tab", "tray"] = "topper"
    base: str = "25mm"
    height: str = "30mm"
    size_mm: Annotated[float, Field(ge=4, le=100)] | None = None


class Printer(Protocol):
    def choices(self) -> Json: ...

    def table(self, order: TableOrder) -> bytes: ...

    def block(self, order: BlockOrder) -> bytes: ...


def printing(printer: Printer) -> Blueprint:
    routes = Blueprint("printing", __name__)

    @routes.get("/print")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Print tags", script="wizard/print.js")

    @routes.get("/api/print")
    @allow("play", in_station_mode="owner")
    def choices() -> Json:
        return printer.choices()

    @routes.get("/api/print/table.pdf")
    @allow("play", in_station_mode="owner")
    def table() -> Response:
        return Response(printer.table(TableOrder.model_validate(request.args.to_dict())), mimetype="application/pdf")

    @routes.get("/api/print/block.pdf")
    @allow("play", in_station_mode="owner")
    def block() -> Response:
        return Response(printer.block(BlockOrder.model_validate(request.args.to_dict())), mimetype="application/pdf")

    return routes
