"""Who gets which tags. Each owner has a block, so that two armies never clash."""

from rules.table.description import Table
from rules.table.dictionaries import TAGS_IN

OBJECTIVES = range(10, 20)
TERRAIN = range(220, 250)
_FIRST, _BLOCK = 20, 50


def blocks(dictionary: str) -> list[range]:
    starts = [*range(_FIRST, TERRAIN.start, _BLOCK), *range(TERRAIN.stop, TAGS_IN[dictionary], _BLOCK)]
    return [range(start, min(start + _BLOCK, TAGS_IN[dictionary])) for start in starts if start < TAGS_IN[dictionary]]


def unused(table: Table, tags: range) -> list[int]:
    taken = {*table.tagged, *(anchor.tag for anchor in table.anchors)}
    return [tag for tag in tags if tag not in taken and tag < TAGS_IN[table.dictionary]]


def spares(table: Table, each: int) -> dict[str, list[int]]:
    """Each side's spare tags: unused ones from the end of the block that its last tag is in, or else from any."""
    found: dict[str, list[int]] = {}
    for side in table.sides:
        last = max((m.tag or 0 for unit in table.units if unit.side == side for m in unit.models), default=0)
        nearest_first = sorted(blocks(table.dictionary), key=lambda block: last not in block)
        given = {tag for tags in found.values() for tag in tags}
        free = [tag for block in nearest_first for tag in unused(table, block)[::-1] if tag not in given]
        found[side] = sorted(free[:each])
    return found
