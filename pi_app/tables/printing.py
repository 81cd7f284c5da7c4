"""Printing from the page. reportlab is slow to load, so it is imported only when someone prints."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field

from pi_app.tables.form_wording import reworded
from pi_app.tables.typed_values import SIZE, with_unit
from rules.table.bases import parse_base, preset_mount
from rules.table.blocks import blocks
from rules.table.description import Model, Table
from rules.table.errors import TablesightError
from rules.table.lengths import MM, parse_length

Paper = Literal["a4", "letter"]
Size = TypeVar("Size")


def _in_mm(typed: object) -> float:
    try:
        return round(parse_length(with_unit(typed, {"mm": (0, math.inf)})) / MM, 3)
    except ValueError:
        raise ValueError("write a size, such as 14 or 14mm.") from None


class TableOrder(BaseModel):
    """An order for the tags of the game that is open `now`, or of the station's table `file`, for one `side` or all."""

    paper: Paper = "a4"
    table: Literal["now", "file"] = "now"
    parts: str = ""
    side: str = ""


class BlockOrder(BaseModel):
    """An order for a run of tags from one owner's block."""

    paper: Paper = "a4"
    owner: Annotated[str, Field(max_length=80)] = ""
    first: int
    count: Annotated[int, Field(ge=1)]
    mount: Literal["topper", "tab", "tray", "hull"] = "topper"
    base: str = "25mm"
    height: str = "30mm"
    size_mm: Annotated[float, Field(ge=4, le=100), BeforeValidator(_in_mm)] | None = None


@dataclass(frozen=True)
class PrintChoices:
    """The first and last tag of each owner's block, and the name of each side."""

    blocks: list[tuple[int, int]]
    sides: list[str]


def print_choices(table: Table) -> PrintChoices:
    ends = [(block[0], block[-1]) for block in blocks(table.dictionary)]
    return PrintChoices(ends, [table.side_name(side) for side in table.sides])


def table_pdf(table: Table, order: TableOrder) -> bytes:
    from vision.printing.packs import chosen_parts, table_pack

    return table_pack(table, chosen_parts(order.parts), order.paper, order.side)


def _size(label: str, parse: Callable[[object], Size], typed: str) -> Size:
    try:
        return parse(with_unit(typed, SIZE))
    except ValueError as error:
        raise TablesightError(reworded(f"{label}: {error}")) from None


def block_pdf(table: Table, order: BlockOrder) -> bytes:
    from vision.printing.packs import block_pack

    if not (block := next((block for block in blocks(table.dictionary) if order.first in block), None)):
        raise TablesightError(f"Tag {order.first} is in no owner's block.")
    base, height = _size("Base", parse_base, order.base), _size("Models' height", parse_length, order.height)
    mount = preset_mount(order.mount, base, height, order.size_mm and order.size_mm * MM)
    tags = range(order.first, min(order.first + order.count, block.stop))
    short = f"Only {len(tags)} of the {order.count} ordered: this block ends at tag {block[-1]}. "
    like = Model("", order.owner, None, base, mount, height)
    return block_pack(tags, like, table.dictionary, order.paper, short if len(tags) < order.count else "")
