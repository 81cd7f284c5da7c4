"""How the keys of a file are read: in any letter case, and each value as a player would type it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationInfo, model_validator

from rules.table import fields
from rules.table.lengths import parse_length
from rules.table.words import one_of, plain, quoted, tidy

LONGEST_NAME = 80


def between(least: str, most: str) -> Callable[[object], float]:
    def parse(value: object) -> float:
        if not parse_length(least) <= (length := parse_length(value)) <= parse_length(most):
            raise ValueError(f"{quoted(value)} is not between {least} and {most}. Check its unit.")
        return length

    return parse


def parse_name(value: object) -> str:
    name = tidy(str(value)) if isinstance(value, str | int) else ""
    if not 0 < len(name) <= LONGEST_NAME or any(ord(letter) < 32 or 127 <= ord(letter) < 160 for letter in name):
        raise ValueError(f"{ascii(value)[:60]} is no name. Write 1 to {LONGEST_NAME} printable characters, in quotes.")
    return name


def up_to(most: int, least: int = 0) -> PlainValidator:
    def parse(value: object) -> int:
        try:
            count = fields.parse_count(value)
        except ValueError:
            raise ValueError(f"{quoted(value)} is not a whole number from {least} to {most}. Write one.") from None
        if not least <= count <= most:
            raise ValueError(f"write a number from {least} to {most}.")
        return count

    return PlainValidator(parse)


@dataclass(frozen=True)
class OneWord:
    """Reads one of the `known` words, which an editor may offer as a list."""

    what: str
    known: tuple[str, ...]

    def __call__(self, value: object) -> str:
        return one_of("centre" if plain(str(value)) == "center" else value, self.known, self.what)


def word(what: str, *known: str) -> PlainValidator:
    return PlainValidator(OneWord(what, known))


Name = Annotated[str, PlainValidator(parse_name)]
Switch = Annotated[bool, PlainValidator(fields.parse_switch)]
Distance = Annotated[float, PlainValidator(between("0 in", "20 ft"))]


def by_known_key(section: dict[str, Any], known: list[str]) -> dict[str, Any]:
    """The section with each key spelt as it is known. `[[Units]]` and `[[units]]` make one list."""
    found: dict[str, Any] = {}
    for typed_key, value in section.items():
        key = one_of(typed_key, known, "key")
        if key in found and not all(isinstance(v, list) and v and isinstance(v[0], dict) for v in (found[key], value)):
            raise ValueError(f'"{key}" is given twice, in different spellings. Keep one, and spell it one way.')
        found[key] = found[key] + value if key in found else value
    return found


class Section(BaseModel):
    """A part of a table file or a rule set, whose keys may be typed in any letter case."""

    model_config = ConfigDict(defer_build=True)
    has_profile: ClassVar[bool] = False

    @classmethod
    def own_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items() if name != "profile"]

    @classmethod
    def every_key(cls) -> set[str]:
        """The keys of this section, and of every section that is built on it."""
        return set(cls.own_keys()).union(*(each.every_key() for each in cls.__subclasses__()))

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, section: object, info: ValidationInfo) -> object:
        if not isinstance(section, dict):
            return section
        declared: tuple[fields.Field, ...] = (info.context or ()) if cls.has_profile else ()
        found = by_known_key(section, cls.own_keys() + [field.name for field in declared])
        profile = {}
        for field in declared:
            try:
                if field.name in found:
                    profile[field.name] = field.parse(found[field.name])
            except ValueError as error:
                raise ValueError(f"{field.name}: {error}") from None
        return {key: value for key, value in found.items() if key not in profile} | {"profile": profile}
