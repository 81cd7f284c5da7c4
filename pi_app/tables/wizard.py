"""The wizard's steps that change the table file or the camera."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from calibration.hanging import height_for, smallest_tag
from calibration.lens import UNKNOWN, Lens
from calibration.presets import PRESETS
from pi_app.hardware.cameras import Cameras, usual_camera
from pi_app.session.game_setup import GameSetup
from pi_app.session.snapshot import AppSnapshot
from pi_app.storage.files import Shelf
from pi_app.tables.forms import edited, form_of, with_lens
from pi_app.tables.station_table import StationTable
from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError
from rules.table.lengths import MM
from rules.table.sections import parse_table_size
from web.routes.wizard import CameraChoice
from web.views.table_report import Json

_CELLS = 6  # across a tag of the usual dictionary


class SetupWizard:
    def __init__(
        self,
        own: StationTable,
        layouts: Shelf,
        game_setup: GameSetup,
        cameras: Cameras,
        latest: Callable[[], AppSnapshot],
    ) -> None:
        self._own, self._layouts, self._game_setup, self._cameras, self._latest = (
            own,
            layouts,
            game_setup,
            cameras,
            latest,
        )

    def table(self) -> Json:
        source, preferences = self._own.read(), self._cameras.preferences
        return {
            "form": form_of(source),
            "revision": _revision(source.text),
            "saved": self._own.exists,
            "file": str(self._own.path),
            "size": source.table().size,
            "anchors": [{"tag": anchor.tag, "at": anchor.at} for anchor in source.table().anchors],
            "terrain": [asdict(terrain) for terrain in source.table().terrain],
            "camera": None if self._cameras.fixed else usual_camera(preferences),
            "mains": preferences.chosen.mains,
            "models": list(PRESETS),
        }

    def save(self, form: Json, revision: str) -> None:
        with self._own.lock:
            before = self._own.read()
            if revision != _revision(before.text):
                raise RefusedError("The table file has changed since this page read it. Reload the page.")
            after = edited(before, form)
            after.optics(after.table())
            self._own.write(after)
            self._game_setup.follow_file(before, after)

    def use_lens(self, name: str) -> None:
        with self._own.lock:
            self._own.write(after := with_lens(before := self._own.read(), name))
            self._game_setup.follow_file(before, after)

    def keep_layout(self, name: str) -> None:
        source = self._own.read()
        if lens := source.table().camera.lens:
            # A lens in the data folder is named from there, so that a backup can be restored anywhere.
            is_kept = source.folder == self._layouts.folder.parent.absolute()
            source = with_lens(source, str((Path("..") if is_kept else source.folder) / lens))
        self._layouts.put(name, source.text)

    def choose_camera(self, choice: CameraChoice) -> None:
        self._cameras.choose(choice.camera, choice.mains)

    def hanging(self, size: list[str], model: str, angle: float) -> Json:
        """A camera of no known `model` goes by its diagonal `angle` of view, and the size of its picture."""
        try:
            sides = parse_table_size(size)
        except ValueError as error:
            raise TablesightError(f"The table's size: {error}") from None
        if not (lens := PRESETS.get(model)):
            frame = self._latest().camera_snapshot.frame
            pixels = (frame.grey.shape[1], frame.grey.shape[0]) if frame else (1920, 1080)
            lens = Lens.ideal(pixels, math.hypot(*pixels) / 2 / math.tan(math.radians(angle / 2)), UNKNOWN)
        height = height_for(lens, sides)
        smallest = math.ceil(smallest_tag(lens.focal[0] / height, _CELLS) / MM)
        return {"height": height, "smallest_mm": smallest, "pixels": lens.size}


def _revision(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
