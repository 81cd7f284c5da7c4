"""The released Python modules' public names, with the parameters of each one that can be called.

To record a release's, run this file with PYTHONPATH set to its checkout.
"""

import ast
import importlib
import inspect
import json
import pkgutil
from enum import Enum
from pathlib import Path

from pydantic import BaseModel

RECORDED = Path(__file__).parent.parent / "fixtures/python-names-1.json"
PACKAGES = ("calibration", "rules.table")
MODULES = ("rules.games.registry", "vision.tracker", "vision.frames", "vision.sources")


def parameters(value):
    """A function's or a class's parameters, such as `straight=False`. Anything else has None."""
    if not callable(value) or str(getattr(value, "__module__", "")).partition(".")[0] not in (
        "calibration",
        "rules",
        "vision",
    ):
        return None
    if inspect.isclass(value) and (issubclass(value, Exception | Enum) or getattr(value, "_is_protocol", False)):
        return None
    if inspect.isclass(value) and issubclass(value, BaseModel):
        # Until its first use, a pydantic model's signature does not show its fields.
        keys = {field.alias or name: field.is_required() for name, field in value.model_fields.items()}
        return [f"{key} (by keyword){'' if required else '=...'}" for key, required in keys.items()]
    return [_written(each) for each in inspect.signature(value).parameters.values()]


def _written(parameter):
    """A default is spelt out only if it is a plain value."""
    name = f"{parameter.name} (by keyword)" if parameter.kind is parameter.KEYWORD_ONLY else parameter.name
    if parameter.default is parameter.empty:
        return name
    plain = isinstance(parameter.default, bool | int | float | str | None)
    return f"{name}={parameter.default if plain else '...'}"


def _defined_in(module):
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            yield from (each.id for each in ast.walk(target) if isinstance(each, ast.Name))


def _public_names(module):
    for name in _defined_in(module):
        if name.startswith("_"):
            continue
        yield name, parameters(value := getattr(module, name))
        if inspect.isclass(value) and value.__module__ == module.__name__:
            for member in vars(value):
                if not member.startswith(("_", "model_")):
                    yield f"{name}.{member}", parameters(getattr(value, member))


def record():
    names = list(MODULES)
    for package in map(importlib.import_module, PACKAGES):
        names += [each.name for each in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")]
    found = {f"{each}:{name}": taken for each in names for name, taken in _public_names(importlib.import_module(each))}
    lines = (f" {json.dumps(name)}: {json.dumps(taken)}" for name, taken in sorted(found.items()))
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    record()
