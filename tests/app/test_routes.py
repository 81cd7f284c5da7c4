import importlib
import inspect
import pkgutil
from unittest.mock import Mock

from web.owner import Door

import web.routes
from web.access import level_of
from web.app import create_app


def every_blueprint():
    """Each module in `web.routes` has a function of its own name that makes its blueprint."""
    for module in pkgutil.iter_modules(web.routes.__path__):
        make = getattr(importlib.import_module(f"web.routes.{module.name}"), module.name)
        yield make(*(Mock() for _ in inspect.signature(make).parameters))


def test_every_route_declares_who_may_use_it_and_watchers_change_nothing():
    app = create_app(every_blueprint(), Door("1234", "key"))
    rules = list(app.url_map.iter_rules())
    assert len(rules) > 8
    for rule in rules:
        level = level_of(app.view_functions[rule.endpoint])
        assert level in ("watch", "play", "owner"), rule
        assert level != "watch" or rule.methods <= {"GET", "HEAD", "OPTIONS"} or rule.rule == "/api/owner", rule
