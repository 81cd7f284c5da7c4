"""Tags on the table that its file does not list yet, for making units out of."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.pose import Pose
from rules.table.bases import Base, Mount
from rules.table.description import Objective, Table
from rules.table.dictionaries import TAGS_IN
from vision.frames import Picture
from vision.tags.reader import Reading, TagReader

_HEIGHTS = (0.0, 4.0)  # inches: from a tab to a topper on a tall model


def find_strangers(grey: Picture, pose: Pose, table: Table, sizes: Sequence[float]) -> dict[float, list[Reading]]:
    """By the printed size that each was read at."""
    spare = set(range(TAGS_IN[table.dictionary])) - {*table.tagged, *(anchor.tag for anchor in table.anchors)}
    found: dict[float, list[Reading]] = {size: [] for size in sizes}
    for height in _HEIGHTS:
        for size in sizes:
            pieces = (Objective(str(tag), "", tag, Base("round", size, size), Mount(size, height)) for tag in spare)
            reader = TagReader(replace(table, units=(), landmarks=(), pointers=(), objectives=tuple(pieces)), pose)
            found[size] += reader.search(grey, [reader.whole_table], [r for each in found.values() for r in each])
            if not (spare := spare - {reading.tag for reading in found[size]}):
                return found
    return found
