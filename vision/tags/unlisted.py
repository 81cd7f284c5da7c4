"""Tags on the table that its file does not list yet, for making units out of."""

from collections.abc import Sequence

from calibration.pose import Pose
from rules.table.bases import Mount
from rules.table.description import Table
from rules.table.dictionaries import TAGS_IN
from vision.frames import Picture
from vision.tags.reader import TagReader, TagReading

_HEIGHTS = (0.0, 4.0)  # inches: from a tab to a topper on a tall model


def find_unlisted_tags(
    grey: Picture, pose: Pose, table: Table, sizes: Sequence[float]
) -> dict[float, list[TagReading]]:
    """The unlisted tags in a picture, by the printed size that each was read at."""
    unlisted = set(range(TAGS_IN[table.dictionary])) - {*table.tagged, *(anchor.tag for anchor in table.anchors)}
    found: dict[float, list[TagReading]] = {size: [] for size in sizes}
    for height in _HEIGHTS:
        for size in sizes:
            reader = TagReader(table, pose, dict.fromkeys(unlisted, Mount(size, height)))
            known = [reading for readings in found.values() for reading in readings]
            found[size] += reader.search(grey, [reader.whole_table], known)
            unlisted -= {reading.tag for reading in found[size]}
            if not unlisted:
                return found
    return found
