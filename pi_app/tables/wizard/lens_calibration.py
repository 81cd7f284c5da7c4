"""Calibrating the lens from the page, a picture at a time."""

import hashlib
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from calibration.charuco import FEWEST_VIEWS, Charuco, View, calibrate, covered
from calibration.chessboard import find_any_board, find_chessboard
from calibration.errors import CalibrationError
from calibration.lens import Size
from calibration.lens_file import lens_text
from pi_app.session.snapshot import AppSnapshot
from pi_app.storage.files import write_whole
from pi_app.tables.station_table import StationTable
from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError
from rules.table.lengths import typed
from vision.frames import Frame

MOST_VIEWS = 60


def parse_squares(text: str, field: str) -> Size:
    """A board's squares across and down, as someone typed them in a `field`."""
    counts = re.fullmatch(r"(\d{1,2}) ?[x×] ?(\d{1,2})", typed(text))
    if not counts or min(map(int, counts.groups())) < 3:
        raise ValueError(f"{field} counts the squares across and down, at least 3 each. Write it like 9x6.")
    return int(counts[1]), int(counts[2])


@dataclass(frozen=True)
class CalibrationProgress:
    """How many pictures have been `taken`, and which parts of the view the board has `covered`.

    A finished calibration also `says` how good it is, and why any pictures were `dropped`.
    """

    taken: int
    fewest: int
    covered: list[list[bool]]
    says: str = ""
    dropped: Sequence[str] = ()


class LensCalibration:
    """A calibration in progress. `use_lens` is given the name of the lens file that it ends in."""

    def __init__(
        self, station_table: StationTable, latest: Callable[[], AppSnapshot], use_lens: Callable[[str], None]
    ) -> None:
        self._station_table, self._latest, self._use_lens = station_table, latest, use_lens
        self._views: list[View] = []
        self._lock = threading.Lock()

    def progress(self) -> CalibrationProgress:
        return CalibrationProgress(len(self._views), FEWEST_VIEWS, covered(self._views).tolist())

    def take_picture(self, taken: int | None, photo: Frame | None = None, squares: str = "") -> None:
        """Add the camera's picture, or a photo. `taken` is how many the page had seen, so that a repeat adds none.

        It may show the printed board or any chessboard, unless a chessboard's `squares` are given.
        """
        try:
            counts = parse_squares(squares, "The chessboard's size") if squares.strip() else None
        except ValueError as error:
            raise TablesightError(str(error)) from None
        with self._lock:
            if taken not in (None, len(self._views)):
                raise RefusedError("A picture had just been taken, so that did nothing.")
            if len(self._views) >= MOST_VIEWS:
                raise TablesightError(f"{MOST_VIEWS} pictures are the most. Finish, or start again.")
            grey = (photo or self._latest().camera_snapshot.fresh_frame()).grey
            name = f"Picture {len(self._views) + 1}"
            try:
                view = find_chessboard(name, grey, counts) if counts else find_any_board(name, grey, Charuco())
            except CalibrationError as error:
                raise TablesightError(str(error)) from None
            self._views.append(view)

    def start_again(self) -> None:
        with self._lock:
            self._views = []

    def finish(self) -> CalibrationProgress:
        with self._lock:
            try:
                result = calibrate(self._views)
            except CalibrationError as error:
                raise TablesightError(str(error)) from None
            text = lens_text(result.lens, result.error)
            # A name of its own, so that older games keep the lens that they were played with.
            name = f"lens-{hashlib.sha256(text.encode()).hexdigest()[:8]}.yml"
            write_whole(self._station_table.path.parent / name, text)
            self._use_lens(name)
            return replace(self.progress(), says=result.summary, dropped=result.dropped)
