"""Every route's errors, worded for a player: no path on the server, and none of a validator's words."""

from flask import Flask, Response, jsonify
from pydantic import ValidationError
from pydantic_core import ErrorDetails
from werkzeug.exceptions import HTTPException

from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError, without_folders
from web.auth.identity import NotAdmitted

# What the pages call the fields whose own names would puzzle a player.
_LABELS = {
    "size_mm": "Tag size in mm",
    "first": "First tag",
    "count": "How many",
    "faces": "Dice",
    "text": "The text",
    "detail": "The description",
    "number": "The number",
    "do": "The action",
}
_REMEDIES = {
    "missing": "fill it in.",
    "greater_than_equal": "write {ge} or more.",
    "greater_than": "write more than {gt}.",
    "less_than_equal": "write {le} or less.",
    "less_than": "write less than {lt}.",
    "string_too_long": "write {max_length} characters at most.",
    "string_too_short": "fill it in.",
    "too_long": "give {max_length} at most.",
    "too_short": "give {min_length} or more.",
    "literal_error": "choose {expected}.",
    "value_error": "{error}",
    "finite_number": "write a number.",
}
# By the first word of an error's type, as in `int_parsing`.
_KINDS = {
    "int": "write a whole number.",
    "float": "write a number.",
    "bool": "say yes or no.",
    "string": "write some text.",
}
_TYPES = ("bool", "int", "float", "str")
_NOT_UNDERSTOOD = "Tablesight did not understand this. Reload the page, and try again."


def handle_errors(app: Flask) -> None:
    app.register_error_handler(NotAdmitted, lambda error: (jsonify(error=error.description, needs=error.needs), 401))
    app.register_error_handler(HTTPException, lambda error: _reply(error.description, error.code))
    app.register_error_handler(RefusedError, lambda error: _reply(error, 409))
    app.register_error_handler(TablesightError, lambda error: _reply(error, 400))
    app.register_error_handler(ValidationError, lambda error: _reply(_explained(error.errors()[0]), 400))


def _reply(message: object, status: int) -> tuple[Response, int]:
    return jsonify(error=without_folders(message)), status


def _explained(error: ErrorDetails) -> str:
    """A fault in a request, as its innermost field's name and what to put there."""
    kind = error["type"]
    limits = {key: f"{value:g}" if isinstance(value, float) else value for key, value in error.get("ctx", {}).items()}
    remedy = _REMEDIES.get(kind, _KINDS.get(kind.partition("_")[0], _NOT_UNDERSTOOD)).format(**limits)
    # A location also holds places in lists, and the types that a union was tried as.
    names = [step for step in error["loc"] if isinstance(step, str) and step.isidentifier() and step not in _TYPES]
    if not names:
        return _NOT_UNDERSTOOD
    name = names[-1][:40]
    return f"{_LABELS.get(name) or name[0].upper() + name[1:].replace('_', ' ')}: {remedy}"
