"""What each key of a rule set takes, as read from the sections' own definitions. A new key needs nothing here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from rules.table.keys import Distance, OneWord, Section

Kind = Literal["text", "number", "length", "switch", "choice", "words", "section", "list"]


@dataclass(frozen=True)
class Key:
    """One key of a section. A `section` or a `list` of entries has keys of its own, in `inner`."""

    name: str
    kind: Kind
    default: object
    is_required: bool
    choices: tuple[str, ...] = ()
    inner: type[Section] | None = None


@cache
def keys_of(section: type[Section]) -> dict[str, Key]:
    fields = {field.alias or name: field for name, field in section.model_fields.items()}
    return {name: _key(name, field) for name, field in fields.items() if name != "version"}


def _key(name: str, field: FieldInfo) -> Key:
    facts = [*field.metadata, *_facts(field.annotation)]
    inner = next((each for each in facts if isinstance(each, type) and issubclass(each, Section)), None)
    words = next((each.func for each in facts if isinstance(getattr(each, "func", None), OneWord)), None)
    is_many = list in facts or tuple in facts
    kinds: dict[Kind, object] = {
        "list": inner and is_many,
        "section": inner,
        "words": is_many,
        "choice": words,
        "length": get_args(Distance)[1] in facts,
        "text": str in facts,
        "switch": bool in facts,
        "number": int in facts or float in facts,
    }
    kind: Kind = next((kind for kind, fits in kinds.items() if fits), "text")
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    if kind == "switch" and default is None:  # a tick box could not show that it is left to the usual
        return Key(name, "choice", default, field.is_required(), ("yes", "no"))
    return Key(name, kind, default, field.is_required(), words.known if words else (), inner)


def _facts(annotation: Any) -> Iterator[Any]:
    """Every type, container and validator in an annotation."""
    origin = get_origin(annotation)
    if origin not in (Annotated, Union, UnionType):
        yield origin or annotation
    for each in get_args(annotation):
        yield from _facts(each)
