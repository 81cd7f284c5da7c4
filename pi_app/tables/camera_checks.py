"""The wizard's looks through the camera. They go by the table file, whatever game is open."""

import threading
from collections.abc import Callable
from dataclasses import asdict, astuple

import numpy as np

from calibration.pose import Pose
from pi_app.session.snapshot import AppSnapshot
from pi_app.tables.station_table import StationTable
from rules.table.description import Table
from rules.table.lengths import MM
from vision.frames import Frame
from vision.inspection import inspect_picture
from vision.overhead import Region
from vision.tags.anchors import locate_camera
from vision.tags.reader import TagReader
from vision.tags.unlisted import find_strangers
from web.views.camera_picture import overhead_jpeg
from web.views.table_report import Json

_BORDER = 2.0  # inches shown beyond the table, where a tall model's tag may lean


class CameraChecks:
    def __init__(self, own: StationTable, latest: Callable[[], AppSnapshot]) -> None:
        self._own, self._latest = own, latest
        self._one_at_a_time = threading.Lock()

    def inspection(self) -> Json:
        table = (source := self._own.read()).table()
        with self._one_at_a_time:
            inspection = inspect_picture(self._latest().camera_snapshot.fresh_frame(), table, source.optics(table))
        return {"found": inspection.found, "checks": [asdict(check) for check in inspection.checks]}

    def overhead(self) -> bytes:
        with self._one_at_a_time:
            table, frame, pose = self._look()
            return overhead_jpeg(frame, pose.camera, _region(table))

    def tags(self, size_mm: float | None) -> Json:
        """Where each tag shows in the straightened picture, listed or not."""
        with self._one_at_a_time:
            table, frame, pose = self._look()
            sizes = [size_mm * MM] if size_mm else [12 * MM, 19 * MM]
            strangers = find_strangers(frame.grey, pose, table, sizes)
            reader = TagReader(table, pose)
            listed = reader.search(frame.grey, [reader.whole_table])
        tags = [(reading, size / MM) for size, readings in strangers.items() for reading in readings]
        tags += [(reading, table.tagged[reading.tag].mount.size / MM) for reading in listed]
        return {
            "region": astuple(_region(table)),
            "camera": pose.camera.position.tolist(),
            "tags": [
                {
                    "tag": reading.tag,
                    "at": np.round(reading.centre, 3).tolist(),
                    "heading": round(reading.heading, 1),
                    "size_mm": round(size),
                    "of": table.group_name(piece.id) if (piece := table.tagged.get(reading.tag)) else None,
                }
                for reading, size in sorted(tags, key=lambda each: each[0].tag)
            ],
        }

    def _look(self) -> tuple[Table, Frame, Pose]:
        table, frame = (source := self._own.read()).table(), self._latest().camera_snapshot.fresh_frame()
        return table, frame, locate_camera(frame.grey, table, frame.optics(source.optics(table)))


def _region(table: Table) -> Region:
    return Region(0, 0, *table.size).grown(_BORDER)
