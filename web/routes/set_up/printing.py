"""Tags and guides to print, and what a page asks about mounts and dictionaries."""

from collections.abc import Callable

from flask import Blueprint, Response, render_template

from pi_app.session.snapshot import AppSnapshot
from pi_app.tables.mounts import DictionaryChoice, DictionaryQuery, HullPlan, TypedModel, dictionary_choice, hull_plan
from pi_app.tables.printing import BlockOrder, PrintChoices, TableOrder, block_pdf, print_choices, table_pdf
from pi_app.tables.station_table import StationTable
from web.auth.access import allow
from web.messages import json_body, query


def printing(station_table: StationTable, latest: Callable[[], AppSnapshot]) -> Blueprint:
    routes = Blueprint("printing", __name__)

    @routes.get("/print")
    @allow("watch")
    def page() -> str:
        return render_template("page.html", title="Print tags", script="wizard/print.js")

    @routes.get("/api/print")
    @allow("play", in_station_mode="owner")
    def choices() -> PrintChoices:
        return print_choices(latest().match.table)

    @routes.get("/api/print/table.pdf")
    @allow("play", in_station_mode="owner")
    def whole_table() -> Response:
        order = query(TableOrder)
        table = station_table.read().table() if order.table == "file" else latest().match.table
        return Response(table_pdf(table, order), mimetype="application/pdf")

    @routes.get("/api/print/block.pdf")
    @allow("play", in_station_mode="owner")
    def block() -> Response:
        return Response(block_pdf(latest().match.table, query(BlockOrder)), mimetype="application/pdf")

    @routes.get("/api/print/dictionary")
    @allow("play", in_station_mode="owner")
    def dictionary() -> DictionaryChoice:
        return dictionary_choice(query(DictionaryQuery).name)

    @routes.post("/api/print/hull")
    @allow("play", in_station_mode="owner")
    def hull() -> HullPlan:
        return hull_plan(json_body(TypedModel))

    return routes
