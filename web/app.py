"""The Flask application: its guards, its errors, and the blueprints that it is given."""

from collections.abc import Iterable

from flask import Blueprint, Flask, Response, jsonify, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from rules.play.corrections import RefusedError
from rules.table.errors import TablesightError
from web.access import level_of, own_names, refuse_strangers
from web.owner import Door

LARGEST_REQUEST = 1_000_000
_POLICY = "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'"


def create_app(blueprints: Iterable[Blueprint], door: Door, names: Iterable[str] = ()) -> Flask:
    """`names` are host names to answer to, besides this machine's own and any IP address."""
    app, known = Flask("web", static_folder=None), own_names(names)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, SECRET_KEY=door.key, SESSION_COOKIE_SAMESITE="Strict")
    app.config.update(SESSION_COOKIE_NAME="tablesight", SESSION_REFRESH_EACH_REQUEST=False)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.before_request(lambda: refuse_strangers(known))
    app.before_request(lambda: door.admit(level_of(app.view_functions.get(request.endpoint or ""))))
    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, lambda error: _error(error.description, error.code))
    app.register_error_handler(RefusedError, lambda error: _error(str(error), 409))
    app.register_error_handler(TablesightError, lambda error: _error(str(error), 400))
    app.register_error_handler(ValidationError, _invalid)
    for blueprint in blueprints:
        app.register_blueprint(blueprint)
    return app


def _add_headers(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    if request.path.startswith("/api/"):
        response.headers["Cache-Control"] = "no-store"
    return response


def _error(message: str, status: int) -> tuple[Response, int]:
    return jsonify(error=message), status


def _invalid(error: ValidationError) -> tuple[Response, int]:
    first = error.errors()[0]
    return _error(f"{'.'.join(map(str, first['loc'])) or 'The request'}: {first['msg']}.", 400)
