"""What routes share in reading a request and answering it."""

from dataclasses import dataclass
from typing import TypeVar

from flask import request
from pydantic import BaseModel

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Empty:
    """A reply with nothing to say, which goes out as `{}`."""


def json_body(model: type[Model]) -> Model:
    return model.model_validate_json(request.get_data())


def query(model: type[Model]) -> Model:
    return model.model_validate(request.args.to_dict())
