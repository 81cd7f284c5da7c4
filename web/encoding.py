"""Turning typed values into the JSON that pages read."""

import json
from functools import partial

from pydantic_core import to_jsonable_python

jsonable = partial(to_jsonable_python, by_alias=True)


def json_text(value: object) -> str:
    """Compact JSON of plain data, dataclasses and pydantic models, with keys in their declared order."""
    return json.dumps(value, separators=(",", ":"), default=jsonable)
