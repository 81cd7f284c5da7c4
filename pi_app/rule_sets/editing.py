"""One change from the editor, made in a rule set's text. The rest of the text, and every comment, stays."""

import re
import tomllib
from contextlib import suppress
from typing import Any, Literal

import tomlkit
from pydantic import BaseModel, Field
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from pi_app.rule_sets.keys import Key, keys_of
from pi_app.tables.typed_values import DISTANCE, with_unit
from rules.table.errors import TablesightError
from rules.table.keys import Section
from rules.table.rule_set.file import RuleSetFile
from rules.table.table_file import parse_toml
from rules.table.words import plain

_STALE = "That part of the rule set cannot be changed here. Look at its text."
_STRING_OR_COMMENT = re.compile(
    r"""(?s:\"{3}(?:\\.|[^\\])*?\"{3,5}|'{3}.*?'{3,5})|"(?:\\.|[^"\\])*"|'[^']*'|(#[^\r\n]*)"""
)


class Change(BaseModel):
    """`set` the key at `path` to a typed `value`, `add` an entry to the list there, `raise` one, or `remove` a part."""

    do: Literal["set", "add", "remove", "raise"]
    path: list[str | int] = Field(min_length=1, max_length=12)
    value: str = ""


def changed(text: str, change: Change) -> str:
    """The text after a change. It need not be a sound rule set, since one is built a box at a time."""
    wanted = parse_toml(text, "rule set")
    try:
        _make(change, wanted)
    except (LookupError, TypeError, AttributeError, ValueError):
        raise TablesightError(_STALE) from None
    result = tomlkit.dumps(wanted)
    # tomlkit cannot edit every layout that TOML allows. Where it goes wrong, the text is laid out afresh.
    with suppress(TOMLKitError, LookupError, TypeError, ValueError):
        _make(change, document := tomlkit.parse(text))
        if tomllib.loads(in_place := tomlkit.dumps(document)) == wanted:
            result = in_place
    kept = _comments(result)
    return "".join(f"{comment}\n" for comment in _comments(text) if comment not in kept) + result


def _comments(text: str) -> list[str]:
    return [comment for comment in _STRING_OR_COMMENT.findall(text) if comment]


def _make(change: Change, document: Any) -> None:
    """Make a change in a plain dictionary, or in tomlkit's document."""
    key = _key_at(change.path)
    *way, last = change.path
    section = document
    for step in way:
        section = section[step] if isinstance(step, int) else _inner(section, step)
    if change.do == "set" and isinstance(last, str) and not key.inner:
        if change.value.strip():
            section[_spelling(section, last)] = _typed(key, change.value.strip())
        else:
            section.pop(_spelling(section, last), None)
    elif change.do == "add" and isinstance(last, str) and key.kind == "list":
        _add_entry(section, _spelling(section, last))
    elif change.do == "remove":
        del section[last if isinstance(last, int) else _spelling(section, last)]
    elif change.do == "raise" and isinstance(last, int) and last > 0:
        section.insert(last - 1, section.pop(last))
    else:
        raise TablesightError(_STALE)


def _key_at(path: list[str | int]) -> Key:
    first, *rest = (step for step in path if isinstance(step, str))
    key = keys_of(RuleSetFile)[first]
    for name in rest:
        key = keys_of(key.inner or Section)[name]
    return key


def _spelling(section: Any, key: str) -> str:
    return str(next((typed for typed in section if plain(typed) == plain(key)), key))


def _inner(section: Any, key: str) -> Any:
    if (key := _spelling(section, key)) not in section:
        section[key] = {}
    return section[key]


def _add_entry(section: Any, key: str) -> None:
    if not section.get(key):
        section.pop(key, None)
        section[key] = [{}]
    elif isinstance(entries := section[key], Array):
        entries.append(tomlkit.inline_table())
    else:
        entries.append({})


def _typed(key: Key, text: str) -> Any:
    """What was typed into a key's box, as the value to write."""
    if text[0] in "[{" and key.name not in ("name", "about", "text"):
        with suppress(TablesightError):
            return parse_toml(f"value = {text}", "value")["value"]
    if key.kind == "switch":
        return text == "true"
    if key.kind == "words":
        return [word.strip() for word in text.split(",") if word.strip()]
    if key.kind == "length":
        return with_unit(text, DISTANCE)
    return int(text) if key.kind == "number" and re.fullmatch(r"-?[0-9]{1,9}", text) else text
