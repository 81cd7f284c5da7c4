"""The set-up wizard's steps that change the table file or the camera."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from calibration.lens import UNKNOWN, Lens
from calibration.placement import height_for, smallest_tag
from calibration.presets import PRESETS
from pi_app.hardware.cameras import Cameras, usual_camera
from pi_app.session.command_queue import CommandQueue
from pi_app.session.table_file import follow_table_file
from pi_app.storage.files import TomlFolder
from pi_app.tables.carrying_over import GameStage, takes_units
from pi_app.tables.form_wording import reworded
from pi_app.tables.forms import Form, edited, form_of, with_lens
from pi_app.tables.source import TableSource
from pi_app.tables.station_table import StationTable
from pi_app.tables.typed_values import TABLE_SIDE, with_unit
from rules.play.overrides.corrections import RefusedError
from rules.table.description import Anchor
from rules.table.errors import TablesightError
from rules.table.lengths import MM, Point
from rules.table.sections import parse_table_size
from rules.table.terrain import Terrain
from vision.sources.stream_address import shown

_CELLS = 6  # across a tag of the usual dictionary


class CameraChoice(BaseModel):
    """The camera to use, and the frequency that the lights flicker at."""

    camera: str
    mains: Literal[50, 60]


@dataclass(frozen=True)
class GameBeside:
    """The open game, as far as the wizard's changes touch it."""

    stage: GameStage
    takes_units: bool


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
    open_game: GameBeside
    notice: str  # what the open game did not take of the change just saved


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

    def page(self, notice: str = "") -> WizardPage:
        source, preferences = self._station_table.read(), self._cameras.preferences
        table, game = source.table(), self._queue.latest()
        return WizardPage(
            form=form_of(source),
            revision=source.revision,
            saved=self._station_table.exists,
            file=self._station_table.path.name,
            size=table.size,
            anchors=table.anchors,
            terrain=table.terrain,
            camera=None if self._cameras.fixed else shown(usual_camera(preferences)),
            mains=preferences.chosen.mains,
            models=list(PRESETS),
            open_game=GameBeside(game.stage, takes_units(source, game.setup.source, game.stage)),
            notice=notice,
        )

    def save(self, form: Form, revision: str) -> str:
        """Write the form to the file, and say what the open game did not take of the change, if anything."""
        with self._station_table.lock:
            before = self._station_table.read()
            if revision != before.revision:
                raise RefusedError("The table file has changed since this page read it. Reload the page.")
            return self._write(edited(before, form))

    def use_lens(self, name: str) -> None:
        with self._station_table.lock:
            self._write(with_lens(self._station_table.read(), name))
        # A photo of the board shows no table.
        if (frame := self._queue.latest().camera_snapshot.frame) and frame.uploaded:
            self._cameras.go_live()

    def keep_layout(self, name: str, replace: bool) -> None:
        source = self._station_table.read()
        if lens := source.table().camera.lens:
            # A lens in the data folder is named from there, so that a backup can be restored anywhere.
            in_data_folder = source.folder == self._layouts.path.parent.absolute()
            source = with_lens(source, str((Path("..") if in_data_folder else source.folder) / lens))
        self._layouts.put(name, source.text, replace)

    def choose_camera(self, choice: CameraChoice) -> None:
        self._cameras.choose(choice.camera, choice.mains)

    def hanging_advice(self, size: list[str], model: str, angle: float) -> HangingAdvice:
        """Advice for a table of this size. A camera of no known `model` goes by its diagonal `angle` of view."""
        try:
            sides = parse_table_size(with_unit(size, TABLE_SIDE))
        except ValueError as error:
            raise TablesightError(reworded(f"The table's size: {error}")) from None
        if not (lens := PRESETS.get(model)):
            frame = self._queue.latest().camera_snapshot.frame
            pixels = (frame.grey.shape[1], frame.grey.shape[0]) if frame else (1920, 1080)
            lens = Lens.ideal(pixels, math.hypot(*pixels) / 2 / math.tan(math.radians(angle / 2)), UNKNOWN)
        height = height_for(lens, sides)
        return HangingAdvice(height, math.ceil(smallest_tag(lens.focal[0] / height, _CELLS) / MM), lens.size)

    def _write(self, source: TableSource) -> str:
        self._station_table.write(source.checked())
        return follow_table_file(self._queue, self._station_table)
