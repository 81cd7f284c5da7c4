"""The wizard's looks through the camera."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from calibration.camera import Camera
from calibration.pose import Pose
from pi_app.session.snapshot import AppSnapshot
from pi_app.tables.station_table import StationTable
from rules.table.description import Table
from rules.table.lengths import MM
from vision.frames import Frame
from vision.inspection import Inspection, inspect_picture
from vision.overhead import Region
from vision.tags.anchors import locate_camera
from vision.tags.reader import TagReader, TagReading
from vision.tags.unlisted import find_unlisted_tags

_BORDER = 2.0  # inches shown beyond the table, where a tall model's tag may lean
_USUAL_SIZES_MM = (12, 19)


@dataclass(frozen=True)
class FoundTag:
    """A tag in the straightened picture, and what it is a tag `of` if the table file lists it."""

    tag: int
    at: list[float]
    heading: float
    size_mm: int
    of: str | None


@dataclass(frozen=True)
class FoundTags:
    """Every tag in view, with the `region` of the table that the picture shows and the `camera`'s position."""

    region: tuple[float, float, float, float]
    camera: Sequence[float]
    tags: list[FoundTag]


class CameraChecks:
    """Searches of the camera's picture, one at a time. They go by the table file, whatever game is open."""

    def __init__(self, station_table: StationTable, latest: Callable[[], AppSnapshot]) -> None:
        self._station_table, self._latest = station_table, latest
        self._one_at_a_time = threading.Lock()

    def inspection(self) -> Inspection:
        source = self._station_table.read()
        table = source.table()
        with self._one_at_a_time:
            return inspect_picture(self._latest().camera_snapshot.fresh_frame(), table, source.optics(table))

    def overhead(self) -> tuple[Frame, Camera, Region]:
        """The inputs for drawing the table as if seen from right above."""
        with self._one_at_a_time:
            table, frame, pose = self._locate_camera()
        return frame, pose.camera, _region(table)

    def tags(self, size_mm: float | None) -> FoundTags:
        """Find the listed tags, and any others of this size or the usual ones."""
        with self._one_at_a_time:
            table, frame, pose = self._locate_camera()
            sizes = [size * MM for size in ([size_mm] if size_mm else _USUAL_SIZES_MM)]
            unlisted = find_unlisted_tags(frame.grey, pose, table, sizes)
            reader = TagReader(table, pose)
            listed = reader.search(frame.grey, [reader.whole_table])
        tags = [_found(table, reading, size) for size, readings in unlisted.items() for reading in readings]
        tags += [_found(table, reading, table.tagged[reading.tag].mount.size) for reading in listed]
        region = _region(table)
        edges = region.left, region.near, region.right, region.far
        return FoundTags(edges, pose.camera.position.tolist(), sorted(tags, key=lambda found: found.tag))

    def _locate_camera(self) -> tuple[Table, Frame, Pose]:
        source = self._station_table.read()
        table, frame = source.table(), self._latest().camera_snapshot.fresh_frame()
        return table, frame, locate_camera(frame.grey, table, frame.optics(source.optics(table)))


def _found(table: Table, reading: TagReading, size: float) -> FoundTag:
    piece = table.tagged.get(reading.tag)
    of = table.group_name(piece.id) if piece else None
    at = [round(float(each), 3) for each in reading.centre]
    return FoundTag(reading.tag, at, round(reading.heading, 1), round(size / MM), of)


def _region(table: Table) -> Region:
    return Region(0, 0, *table.size).grown(_BORDER)
