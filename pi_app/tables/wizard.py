"""The set-up wizard's steps that change the table file or the camera."""

import hashlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from calibration.lens import UNKNOWN, Lens
from calibration.placement import height_for, smallest_tag
from calibration.presets import PRESETS
from pi_app.hardware.cameras import Cameras, usual_camera
from pi_app.session.command_queue import CommandQueue
from pi_app.storage.files import TomlFolder
from pi_app.tables.forms import Form, edited, form_of, with_lens
from pi_app.tables.station_table import StationTable
from rules.play.overrides.corrections import RefusedError
from rules.table.description import Anchor
from rules.table.errors import TablesightError
from rules.table.lengths import MM, Point
from rules.table.sections import parse_table_size
from rules.table.terrain import Terrain

_CELLS = 6  # across a tag of the usual dictionary


class CameraChoice(BaseModel):
    """The camera to use, and the frequency that the lights flicker at."""

    camera: Annotated[str, Field(pattern=r"^(pi|usb:\d{1,2})$")]
    mains: Literal[50, 60]


@dataclass(frozen=True)
class WizardPage:
    """The station's table file as the wizard shows it."""

    form: Form
    revision: str  # names the file as it was read
    saved: bool
    file: str
    size: Point
    anchors: tuple[Anchor, ...]
    terrain: tuple[Terrain, ...]
    camera: str | None  # none if the command line has fixed it
    mains: int
    models: list[str]  # of camera


@dataclass(frozen=True)
class HangingAdvice:
    """How high to hang a camera, and the smallest tag that it can read from there."""

    height: float
    smallest_mm: int
    pixels: tuple[int, int]


class SetupWizard:
    """Edits the station's table file, and has the open game follow it."""

    def __init__(self, station_table: StationTable, layouts: TomlFolder, queue: CommandQueue, cameras: Cameras) -> None:
        self._station_table, self._layouts, self._queue, self._cameras = station_table, layouts, queue, cameras

    def page(self) -> WizardPage:
        source, preferences = self._station_table.read(), self._cameras.preferences
        table = source.table()
        return WizardPage(
            form=form_of(source),
            revision=_revision(source.text),
            saved=self._station_table.exists,
            file=str(self._station_table.path),
            size=table.size,
            anchors=table.anchors,
            terrain=table.terrain,
            camera=None if self._cameras.fixed else usual_camera(preferences),
            mains=preferences.chosen.mains,
            models=list(PRESETS),
        )

    def save(self, form: Form, revision: str) -> None:
        with self._station_table.lock:
            before = self._station_table.read()
            if revision != _revision(before.text):
                raise RefusedError("The table file has changed since this page read it. Reload the page.")
            after = edited(before, form)
            after.optics(after.table())  # a bad camera is refused before anything is written
            self._station_table.write(after)
            self._queue.follow_table_file(before, after)

    def use_lens(self, name: str) -> None:
        with self._station_table.lock:
            before = self._station_table.read()
            after = with_lens(before, name)
            self._station_table.write(after)
            self._queue.follow_table_file(before, after)

    def keep_layout(self, name: str) -> None:
        source = self._station_table.read()
        if lens := source.table().camera.lens:
            # A lens in the data folder is named from there, so that a backup can be restored anywhere.
            in_data_folder = source.folder == self._layouts.path.parent.absolute()
            source = with_lens(source, str((Path("..") if in_data_folder else source.folder) / lens))
        self._layouts.put(name, source.text)

    def choose_camera(self, choice: CameraChoice) -> None:
        self._cameras.choose(choice.camera, choice.mains)

    def hanging_advice(self, size: list[str], model: str, angle: float) -> HangingAdvice:
        """Advice for a table of this size. A camera of no known `model` goes by its diagonal `angle` of view."""
        try:
            sides = parse_table_size(size)
        except ValueError as error:
            raise TablesightError(f"The table's size: {error}") from None
        if not (lens := PRESETS.get(model)):
            frame = self._queue.latest().camera_snapshot.frame
            pixels = (frame.grey.shape[1], frame.grey.shape[0]) if frame else (1920, 1080)
            lens = Lens.ideal(pixels, math.hypot(*pixels) / 2 / math.tan(math.radians(angle / 2)), UNKNOWN)
        height = height_for(lens, sides)
        return HangingAdvice(height, math.ceil(smallest_tag(lens.focal[0] / height, _CELLS) / MM), lens.size)


def _revision(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
