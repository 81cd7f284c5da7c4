"""A value that a game lets players set: a profile field or an option. Files and forms are both read through it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.table.lengths import parse_length
from rules.table.words import one_of, plain, quoted

Value = bool | int | float | str | None


@dataclass(frozen=True)
class Field:
    """`choices` maps each stored word to its wording, and `also` maps other words that mean one to it.

    A length whose default is `None` may be left empty.
    """

    name: str
    label: str
    kind: Literal["choice", "switch", "count", "length"]
    default: Value
    choices: Mapping[str, str] = field(default_factory=dict)
    help: str = ""
    also: Mapping[str, str] = field(default_factory=dict)

    def parse(self, value: object) -> Value:
        if self.kind == "choice":
            word = one_of(value, (*self.choices, *self.also), self.name)
            return self.also.get(word, word)
        if self.kind == "switch":
            return parse_switch(value)
        if self.kind == "count":
            return parse_count(value)
        if self.default is None and plain(str(value)) in ("", "none"):
            return None
        if (length := parse_length(value)) < 0:
            raise ValueError(f"{quoted(value)} is below zero. Leave out the minus sign.")
        return length

    def typed(self, value: Value) -> Value:
        """As a player would give it."""
        return value if self.kind != "length" else "" if value is None else f"{value:g}in"


def parse_switch(value: object) -> bool:
    return one_of(value, ("true", "false", "yes", "no", "on", "off"), "answer") in ("true", "yes", "on")


def parse_count(value: object) -> int:
    text = str(value).strip()
    if not (text.isdecimal() and len(text) <= 6):
        raise ValueError(f"{quoted(value)} is not a whole number from 0 to 999999. Write one, such as 12.")
    return int(text)
