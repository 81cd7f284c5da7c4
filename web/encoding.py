"""Turning typed values into the JSON that pages read."""

import json
from functools import partial

from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python

jsonable = partial(to_jsonable_python, by_alias=True)


def json_text(value: object) -> str:
    """Compact JSON of plain data, dataclasses and pydantic models, with keys in their declared order."""
    try:
        return to_json(value, by_alias=True).decode()
    except PydanticSerializationError:
        # Text with half a surrogate pair cannot be UTF-8. This way is three times slower, but escapes it.
        return json.dumps(value, separators=(",", ":"), default=jsonable)
