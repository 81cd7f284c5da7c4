"""Calibrating from the page, a picture at a time."""

import hashlib
import threading
from collections.abc import Callable

from calibration.charuco import FEWEST_VIEWS, Charuco, View, calibrate, covered, find_board
from calibration.errors import CalibrationError
from calibration.lens_file import lens_text
from pi_app.session.snapshot import AppSnapshot
from pi_app.storage.files import write_whole
from pi_app.tables.station_table import StationTable
from rules.table.errors import TablesightError
from web.views.table_report import Json

MOST_VIEWS = 60


class LensCalibration:
    def __init__(self, own: StationTable, latest: Callable[[], AppSnapshot], use_lens: Callable[[str], None]) -> None:
        self._own, self._latest, self._use_lens = own, latest, use_lens
        self._views: list[View] = []
        self._lock = threading.Lock()

    def progress(self) -> Json:
        return {"taken": len(self._views), "fewest": FEWEST_VIEWS, "covered": covered(self._views).tolist()}

    def take(self) -> None:
        with self._lock:
            if len(self._views) >= MOST_VIEWS:
                raise TablesightError(f"{MOST_VIEWS} pictures are the most. Finish, or start again.")
            grey = self._latest().camera_snapshot.fresh_frame().grey
            try:
                self._views.append(find_board(f"Picture {len(self._views) + 1}", grey, Charuco()))
            except CalibrationError as error:
                raise TablesightError(str(error)) from None

    def start_again(self) -> None:
        with self._lock:
            self._views = []

    def finish(self) -> Json:
        with self._lock:
            try:
                result = calibrate(self._views)
            except CalibrationError as error:
                raise TablesightError(str(error)) from None
            text = lens_text(result.lens, result.error)
            # A name of its own, so that older games keep the lens that they were played with.
            name = f"lens-{hashlib.sha256(text.encode()).hexdigest()[:8]}.yml"
            write_whole(self._own.path.parent / name, text)
            self._use_lens(name)
            return {"says": result.summary, "dropped": result.dropped}
