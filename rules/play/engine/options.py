"""A game's options, declared once: a frozen dataclass for the rules to read, from which the form's fields follow."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, Self, get_args, get_origin, get_type_hints

from rules.table.errors import TablesightError
from rules.table.fields import Field, Value
from rules.table.lengths import bare_number
from rules.table.words import one_of

if TYPE_CHECKING:
    from rules.play.engine.view import GameView

_KINDS: dict[object, Literal["switch", "count", "length", "text"]] = {
    bool: "switch",
    int: "count",
    float: "length",
    float | None: "length",
    str: "text",
}


class Label:
    """An option's wording, the number of its rule, and the wording of each value of its `Literal`, in order."""

    def __init__(self, text: str, rule: str = "", *choices: str) -> None:
        self.text, self.rule, self.choices = text, rule, choices


@dataclass(frozen=True)
class GameOptions:
    """The base of a game's options. Declare each as `name: Annotated[type, Label(...)] = default`.

    A `Literal` is a choice, a `bool` a switch, an `int` a count, a `float` a length in inches, and a `str` free text.
    """

    @classmethod
    def form(cls) -> tuple[Field, ...]:
        """The fields by which players set these options."""
        options: type = cls  # mypy does not see that a frozen dataclass's own class is hashable
        return _form(options)

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Build them from checked values by name. An option that is not named has its default."""
        return cls(**{field.name: values[field.name] for field in cls.form() if field.name in values})

    @classmethod
    def of(cls, view: "GameView[Any]") -> Self:
        """The options that this game was begun with."""
        return cls.from_values(view.state.options)


@cache
def _form(options: type[Any]) -> tuple[Field, ...]:
    hints = get_type_hints(options, include_extras=True)
    return tuple(_field(each.name, each.default, *get_args(hints[each.name])) for each in fields(options))


def _field(name: str, default: Any, value_type: object, label: Label) -> Field:
    if get_origin(value_type) is Literal:
        choices = dict(zip(get_args(value_type), label.choices, strict=True))
        return Field(name, label.text, "choice", default, choices, label.rule)
    return Field(name, label.text, _KINDS[value_type], default, help=label.rule)


def read_options(form: tuple[Field, ...], chosen: Mapping[str, object]) -> dict[str, Value]:
    """Check what players typed, and give a value for every field. A length with no unit is in inches."""
    by_name, options = {field.name: field for field in form}, {field.name: field.default for field in form}
    for typed, value in chosen.items():
        about = typed[:60]
        try:
            field = by_name[one_of(typed, by_name, "option")]
            about = f"{field.label} ({field.name})"
            in_inches = field.kind == "length" and bare_number(value) is not None
            options[field.name] = field.parse(f"{value}in" if in_inches else value)
        except ValueError as error:
            raise TablesightError(f"{about}: {error}") from None
    return options
