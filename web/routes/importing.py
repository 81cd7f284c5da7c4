"""Importing an army list."""

from typing import Annotated, Protocol

from flask import Blueprint, Response, request
from pydantic import BaseModel, Field

from web.auth.access import allow
from web.views.table_report import Json


class Size(BaseModel):
    base: Annotated[str, Field(max_length=80)]
    height: Annotated[str, Field(max_length=80)]


class Enlisting(BaseModel):
    """`sizes` are by each model's name, and `taken` are the tags of the other units."""

    game: str
    sizes: Annotated[dict[Annotated[str, Field(max_length=80)], Size], Field(max_length=1000)]
    taken: list[int] = []


class Importer(Protocol):
    def template(self, game: str) -> str: ...

    def read(self, name: str, data: bytes, game: str) -> Json: ...

    def enlist(self, name: str, data: bytes, order: Enlisting) -> Json: ...


def importing(importer: Importer) -> Blueprint:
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
