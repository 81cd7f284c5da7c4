"""A rule set's text as the editor shows it: a box for every key, whether the file gives it or not."""

from dataclasses import dataclass, field, replace
from typing import Any

import tomlkit

from pi_app.rule_sets.keys import Key, keys_of
from pi_app.rule_sets.wording import wording_of
from pi_app.tables.form_wording import reworded
from rules.table.errors import TablesightError
from rules.table.keys import Section
from rules.table.rule_set.file import RuleSetFile, parse_rule_set
from rules.table.table_file import parse_toml
from rules.table.words import plain

KeyPath = list[str | int]  # keys, and the places of entries in their lists


@dataclass(frozen=True)
class Box:
    """One control, or a `section`, `list` or `entry` with `boxes` of its own. An empty `value` means the `usual`."""

    path: KeyPath
    kind: str
    label: str
    help: str = ""
    value: str = ""
    usual: str = ""
    choices: tuple[str, ...] = ()
    boxes: list["Box"] = field(default_factory=list)
    one: str = ""  # what a list calls an entry


@dataclass(frozen=True)
class Draft:
    """A rule set that is being edited. Text that is not TOML has no `boxes`.

    Its first fault is given in the file's terms as `trouble`, and in the form's as `form_trouble`.
    """

    text: str
    boxes: list[Box] | None
    trouble: str = ""
    form_trouble: str = ""


def draft_of(text: str) -> Draft:
    boxes = None
    try:
        boxes = _boxes(RuleSetFile, parse_toml(text, "rule set"), [])
        parse_rule_set(text)
    except TablesightError as error:
        return Draft(text, boxes, str(error), reworded(str(error)))
    return Draft(text, boxes)


def _boxes(section: type[Section], given: object, path: KeyPath) -> list[Box]:
    values = {plain(key): value for key, value in given.items()} if isinstance(given, dict) else {}
    return [_box(key, values.get(plain(name)), [*path, name]) for name, key in keys_of(section).items()]


def _box(key: Key, value: Any, path: KeyPath) -> Box:
    words = wording_of(path)
    box = Box(path, key.kind, words.label, words.help, one=words.one)
    if key.inner and key.kind == "section":
        return replace(box, value="" if value is None else "given", boxes=_boxes(key.inner, value, path))
    if key.inner:
        entries = enumerate(value if isinstance(value, list) else ())
        return replace(box, boxes=[_entry(key.inner, entry, [*path, number], words.one) for number, entry in entries])
    shown = _shown(value)
    if key.kind == "switch":
        return replace(box, value="true" if plain(shown or str(key.default)) in ("true", "yes", "on") else "false")
    if key.kind == "choice":
        shown = ("yes" if value else "no") if isinstance(value, bool) and "yes" in key.choices else shown
        shown = next((word for word in key.choices if plain(word) == plain(shown)), shown)
    usual = f"{key.default:g}in" if key.kind == "length" and key.default else _shown(key.default or None)
    return replace(box, value=shown, usual=usual, choices=key.choices)


def _entry(section: type[Section], entry: object, path: KeyPath, one: str) -> Box:
    boxes = _boxes(section, entry, path)
    name = next((box.value for box in boxes if box.path[-1] == "name"), "")
    return Box(path, "entry", name or f"{one.capitalize()} {int(path[-1]) + 1}", boxes=boxes)


def _shown(value: object) -> str:
    """A value as it is typed into a box. What a plain list of words cannot hold is shown as TOML."""
    if isinstance(value, list | tuple) and not any(isinstance(each, dict | list) or "," in str(each) for each in value):
        return ", ".join(map(_shown, value))
    if isinstance(value, list | dict):
        (line := tomlkit.array()).append(value)
        return line.as_string()[1:-1]
    return str(value) if isinstance(value, str | int | float) else ""
