"""What a page needs to know to give models their tags: where one lies on a hull, and how to have more of them."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, PlainValidator, ValidationError

from pi_app.tables.form_wording import reworded
from pi_app.tables.typed_values import with_units
from rules.table.bases import lies_on_hull, preset_mount
from rules.table.blocks import blocks
from rules.table.dictionaries import TAGS_IN, keeps_tags, larger_dictionary, parse_dictionary
from rules.table.errors import TablesightError
from rules.table.lengths import MM
from rules.table.sections import BaseSize, Height, MountOrPreset, TagSize
from rules.table.table_file import explain


class TypedModel(BaseModel):
    """A model's size and mount, as a form has them."""

    base: Any
    height: Any
    mount: Any = "hull"
    tag_size: Any = None


class _ParsedModel(BaseModel):
    base: BaseSize
    height: Height
    mount: MountOrPreset
    tag_size: TagSize | None


@dataclass(frozen=True)
class HullPlan:
    """A model from above, in millimetres forward and left of its centre.

    `offset` is where its tag lies on the hull, if that has been said, and `error` how roughly.
    """

    outline: list[list[float]]
    is_vehicle_sized: bool
    tag_size: float
    tag_height: float
    offset: tuple[float, float] | None
    error: float


def hull_plan(typed: TypedModel) -> HullPlan:
    form = with_units(typed.model_dump())
    try:
        model = _ParsedModel.model_validate(form)
    except ValidationError as error:
        raise TablesightError(reworded(explain(error.errors()[0], form))) from None
    base, said = model.base, model.mount
    if isinstance(said, str) or not lies_on_hull(said, base, model.height):
        mount, offset = preset_mount("hull", base, model.height, None if isinstance(said, str) else said.size), None
    else:
        mount, offset = said, (said.offset[0] / MM, said.offset[1] / MM)
    size, outline = model.tag_size or mount.size, (base.outline(0, 0, 0) / MM).round(2).tolist()
    return HullPlan(outline, base.is_vehicle_sized, size / MM, mount.height / MM, offset, mount.error / MM)


class DictionaryQuery(BaseModel):
    """A dictionary's name, as a table file may spell it."""

    name: Annotated[str, PlainValidator(parse_dictionary)] = "DICT_4X4_250"


@dataclass(frozen=True)
class Dictionary:
    """A dictionary, with how many `tags` it has and how many of them are for `models`."""

    name: str
    tags: int
    models: int

    @classmethod
    def named(cls, name: str) -> "Dictionary":
        return cls(name, TAGS_IN[name], sum(map(len, blocks(name))))


@dataclass(frozen=True)
class DictionaryChoice:
    """A table's dictionary, the `larger` one that it may take, and whether that `keeps_tags` that are printed."""

    now: Dictionary
    larger: Dictionary | None
    keeps_tags: bool


def dictionary_choice(name: str) -> DictionaryChoice:
    if not (larger := larger_dictionary(name)):
        return DictionaryChoice(Dictionary.named(name), None, False)
    return DictionaryChoice(Dictionary.named(name), Dictionary.named(larger), keeps_tags(name, larger))
