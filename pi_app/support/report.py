"""Writing a problem report. It is made in memory, and a part that cannot be had does not cost the others."""

import io
import json
import logging
import platform
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pi_app.storage.preferences import Preferences
from pi_app.support.checks import line
from pi_app.support.open_game import OpenGame
from pi_app.support.redaction import Redactor, without_comments
from pi_app.tables.source import LARGEST, TableSource
from pi_app.tables.station_table import StationTable
from rules.table.errors import TablesightError
from vision.inspection import Check
from vision.key_pictures import KeyPicture
from vision.sources.archive import picture_files
from vision.sources.stream_address import shown

MANIFEST, TABLE, LENS, GAME_FOLDER, GAME = "report.json", "table.toml", "lens.yml", "game/", "game/game.json"
VERSION = 1
WARNING = "Its pictures may show people, so look at them before you pass it on."
_READ_ME = f"""This is a Tablesight problem report. {WARNING}
It holds no PIN or password, and Tablesight has sent it nowhere.

To replay it:  tablesight measure FILE
               tablesight serve --camera FILE
"""
log = logging.getLogger(__name__)
Files = Iterator[tuple[str, str | bytes]]


class Manifest(BaseModel):
    """What a report says of itself. `left_out` gives the reason for each part that could not be had."""

    format: Literal["tablesight-report"]
    version: int
    made: str = ""
    versions: dict[str, str] = {}
    left_out: dict[str, str] = {}


class StoredGame(BaseModel):
    """The open game, less its table file."""

    seed: int | None
    automatic: tuple[str, ...]
    gentle: tuple[str, ...]
    state: object
    events: list[object]


@dataclass(frozen=True)
class Contents:
    """Where a report's parts come from. The `checks` are run before the `pictures` are asked for."""

    folder: Path
    checks: Iterable[Check]
    log: Callable[[], str]
    table: StationTable
    game: Callable[[], OpenGame | None]
    pictures: Callable[[], Sequence[KeyPicture]]


def make_report(contents: Contents, hide: Redactor) -> bytes:
    parts: dict[str, Callable[[], Files]] = {
        "findings": lambda: _findings(contents.checks, hide),
        "settings": lambda: _settings(contents.folder, hide),
        "table": lambda: _table(_as_it_is(contents.table), "", hide),
        "game": lambda: _game(contents.game(), hide),
        "pictures": lambda: _pictures(contents.pictures(), hide),
        "log": lambda: iter([("log.txt", hide.text(contents.log()))]),
    }
    files: dict[str, str | bytes] = {"README.txt": _READ_ME, **picture_files([])}
    left_out = {}
    for part, make in parts.items():
        try:
            for name, data in make():
                files[name] = data
        except Exception as error:  # a report is wanted most when something is broken
            if not isinstance(error, TablesightError):
                log.exception("The problem report's %s could not be had", part)
            left_out[part] = hide.text(str(error) or type(error).__name__)
    made = datetime.now(UTC).isoformat(timespec="seconds")
    manifest = Manifest(format="tablesight-report", version=VERSION, made=made, versions=_versions(), left_out=left_out)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
        for name, data in files.items():
            if isinstance(data, bytes):  # pictures are packed already
                archive.writestr(name, data, zipfile.ZIP_STORED)
            else:
                archive.writestr(name, data.encode(errors="replace"))
    return packed.getvalue()


def _versions() -> dict[str, str]:
    found = {"Python": platform.python_version(), "System": platform.platform()}
    with suppress(OSError):
        found["Release"] = platform.freedesktop_os_release()["PRETTY_NAME"]
    with suppress(OSError):
        found["Model"] = Path("/proc/device-tree/model").read_text().strip("\0")
    return found | dict(sorted((str(each.name), str(each.version)) for each in distributions()))


def _findings(checks: Iterable[Check], hide: Redactor) -> Files:
    text = ""
    for check in checks:  # written again each time, so that a check that fails loses none before it
        text += hide.text(line(check)) + "\n"
        yield "doctor.txt", text


def _settings(folder: Path, hide: Redactor) -> Files:
    """Only settings that are known to be harmless, and never the file itself."""
    chosen = Preferences(folder).chosen
    harmless = chosen.model_dump(include={"mains", "focus", "pins", "station_mode", "shutdown_button", "replay_after"})
    harmless |= {"card_only": chosen.card_only, "turn_photos": chosen.turn_photos, "has_broker": bool(chosen.broker)}
    harmless |= {"camera": chosen.camera and hide.text(shown(chosen.camera))}
    yield "settings.json", json.dumps(hide.values(harmless), indent=1)


def _as_it_is(own: StationTable) -> TableSource:
    """The table file, even if the station has refused it."""
    try:
        return TableSource.read(own.path) if own.exists else own.blank()
    except TablesightError:
        with own.path.open("rb") as file:
            return replace(own.blank(), text=file.read(LARGEST).decode(errors="replace"))


def _table(source: TableSource, folder: str, hide: Redactor) -> Files:
    try:
        table = source.table()
    except TablesightError:  # a damaged file may hold anything, even part of another
        yield folder + TABLE, hide.text(without_comments(source.text))
        return
    hide.note_names(source)
    yield folder + TABLE, hide.names(without_comments(source.text))
    if table.camera.lens:
        source.optics(table)  # only a file that is a lens is taken
        yield folder + LENS, hide.names(without_comments(source.lens_file(table.camera.lens).read_text("utf-8-sig")))


def _game(game: OpenGame | None, hide: Redactor) -> Files:
    def parsed(text: str) -> object:
        try:
            return hide.values(json.loads(text))
        except ValueError:
            return hide.text(text)

    if game:
        with suppress(TablesightError):
            hide.note_names(game.setup.source)
        setup, state, events = game.setup, parsed(game.state), [parsed(event) for event in game.events]
        stored = StoredGame(seed=setup.seed, automatic=setup.automatic, gentle=setup.gentle, state=state, events=events)
        yield GAME, json.dumps(stored.model_dump())
        yield from _table(setup.source, GAME_FOLDER, hide)


def _pictures(pictures: Sequence[KeyPicture], hide: Redactor) -> Files:
    for name, data in picture_files(pictures, hide.values).items():
        yield name, json.dumps(hide.values(json.loads(data))) if name.endswith(".json") else data
