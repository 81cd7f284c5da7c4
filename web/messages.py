"""What routes share in reading a request and answering it."""

from dataclasses import dataclass
from typing import TypeVar

from flask import request
from pydantic import BaseModel

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Empty:
    """A reply with nothing to say, which goes out as `{}`."""


class MeantFor(BaseModel):
    """What the page saw on the table, so that a second or a stale tap replaces no other game.

    A page that follows the game gives its `token`, and any other the id of the `open_game`.
    """

    open_game: int | None = None
    token: str | None = None

    @classmethod
    def of_request(cls) -> "MeantFor":
        return json_body(cls) if request.get_data() else cls()


class DeleteRequest(BaseModel):
    """The `name` of something saved, such as a mission."""

    name: str


def json_body(model: type[Model]) -> Model:
    return model.model_validate_json(request.get_data())


def query(model: type[Model]) -> Model:
    return model.model_validate(request.args.to_dict())
