"""Every route that there is, so that a new one cannot be left out of a test."""

import importlib
import inspect
import pkgutil
import re
from unittest.mock import Mock

import web.routes
from web.app import create_app
from web.auth.access import access_of


def station_routes():
    """Each as its method, a path that reaches it, and who may use it."""
    # Each module in `web.routes` has a function of its own name that makes its blueprint.
    modules = [module.name for module in pkgutil.walk_packages(web.routes.__path__, "web.routes.") if not module.ispkg]
    modules.remove("web.routes.club.board")  # which has a server of its own
    makers = [getattr(importlib.import_module(module), module.rpartition(".")[2]) for module in modules]
    app = create_app([make(*(Mock() for _ in inspect.signature(make).parameters)) for make in makers], Mock())
    return [
        (method, re.sub("<.*?>", "1", rule.rule), access_of(app.view_functions[rule.endpoint]))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    ]


def page_paths():
    paths = [path for _, path, _ in station_routes()]
    return [path for path in paths if not re.search(r"^/(api|static)/|\.(json|csv)$", path)]
