"""Importing an army list."""

from flask import Blueprint, Response, request

from pi_app.importers.importing import Enlisting, Importing
from web.auth.access import allow
from web.views.table_report import Json


def importing(importer: Importing) -> Blueprint:
    routes = Blueprint("importing", __name__, url_prefix="/api/import")

    def upload() -> tuple[str, bytes]:
        return (file := request.files["list"]).filename or "The list", file.read()

    @routes.get("/template.csv")
    @allow("watch")
    def template() -> Response:
        return Response(importer.template(request.args["game"]), mimetype="text/csv")

    @routes.post("/read")
    @allow("play", in_station_mode="owner", largest=21)
    def read() -> Json:
        return importer.read(*upload(), request.form["game"])

    @routes.post("/enlist")
    @allow("play", in_station_mode="owner", largest=21)
    def enlist() -> Json:
        return importer.enlist(*upload(), Enlisting.model_validate_json(request.form["order"]))

    return routes
