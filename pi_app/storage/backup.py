"""Everything in the data folder as one zip file, and back. The owner's PIN and the camera's password stay behind."""

import fcntl
import itertools
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, Literal

from pydantic import BaseModel, ValidationError

from pi_app.storage.database import FILE_NAME, Database, StorageError
from pi_app.storage.preferences import SETTINGS_FILE, Preferences, without_stream_password
from rules.table.errors import TablesightError
from vision.sources.stream_address import shown

_MANIFEST = "backup.json"
_KEPT = re.compile(
    rf"(?i){re.escape(FILE_NAME)}|sizes\.json|(?:(?:tables|armies|missions)/)?[^./\\][^/\\]*\.(?:toml|ya?ml|xml)"
)
_MOST_FILES, _LARGEST = 10_000, 4 * 10**9
# A restore goes through these in turn, so that a power cut at any point leaves it able to go on.
_CHECKED, _CLEARED, _OLD = ".restore-checked", ".restore-cleared", ".old"
_MOVE_GAMES = """
    UPDATE games SET setup = json_set(
        setup, '$.source.folder', :new || substr(json_extract(setup, '$.source.folder'), length(:old) + 1)
    ) WHERE instr(json_extract(setup, '$.source.folder') || '/', :old || '/') = 1
"""


class _Manifest(BaseModel):
    """What a backup says of itself. `folder` is where the data lay, and where its games look for lens files."""

    format: Literal["tablesight-backup"]
    version: Literal[1]
    folder: str


def _kept_in(folder: Path) -> list[str]:
    paths = itertools.chain(folder.glob("*"), folder.glob("*/*"))
    return sorted(
        name for path in paths if path.is_file() and _KEPT.fullmatch(name := path.relative_to(folder).as_posix())
    )


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"{folder}: {error.strerror}. Check the disk and the folder.") from None


def new_backup(database: Database) -> IO[bytes]:
    """A backup, in a file with no name that is gone once it is closed."""
    folder = database.path.parent
    manifest = _Manifest(format="tablesight-backup", version=1, folder=str(folder.absolute()))
    with _explained(folder), tempfile.TemporaryDirectory(dir=folder, prefix=".work-") as work:
        database.copy_to(games := Path(work) / FILE_NAME)
        backup = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        with zipfile.ZipFile(backup, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(_MANIFEST, manifest.model_dump_json())
            for name in _kept_in(folder):
                if name == SETTINGS_FILE:
                    archive.writestr(name, without_stream_password((folder / name).read_bytes()))
                else:
                    archive.write(games if name == FILE_NAME else folder / name, name)
    backup.seek(0)
    return backup


def stage_restore(backup: IO[bytes], folder: Path) -> None:
    """Unpack and check a backup, for the next start to put in place. Nothing that is in use is changed."""
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=folder, prefix=".work-") as work,
            tempfile.TemporaryFile(dir=folder) as copy,
        ):
            shutil.copyfileobj(backup, copy)
            manifest = _unpack(copy, staged := Path(work) / "staged")
            try:
                _keep_stream_address(Preferences(staged), folder)
                with closing(Database(staged)) as database, database.transaction() as sql:
                    sql.execute(_MOVE_GAMES, {"old": manifest.folder, "new": str(folder.absolute())})
            except TablesightError as error:
                raise TablesightError(
                    f"Nothing was restored. In the backup, {str(error).removeprefix(f'{staged}/')}"
                ) from None
            os.sync()
            shutil.rmtree(folder / _CHECKED, ignore_errors=True)
            staged.rename(folder / _CHECKED)


def _keep_stream_address(restored: Preferences, folder: Path) -> None:
    """A backup has only the start of a stream's address. If this station uses that camera, it knows the rest."""
    with suppress(TablesightError):  # broken settings may be the reason for restoring
        whole = Preferences(folder).chosen.camera
        if whole and whole != restored.chosen.camera == shown(whole):
            restored.change(camera=whole)


def _unpack(backup: IO[bytes], into: Path) -> _Manifest:
    try:
        with zipfile.ZipFile(backup) as archive:
            entries = archive.infolist()
            size = sum(entry.file_size for entry in entries)
            if len(entries) > _MOST_FILES or size > _LARGEST:
                raise TablesightError("Nothing was restored: this is over the limit of 10,000 files and 4 GB unpacked.")
            if size > shutil.disk_usage(into.parent).free:
                raise TablesightError("Nothing was restored: the disk has no room for it.")
            if not archive.getinfo(FILE_NAME).file_size:  # SQLite would take it for a new database
                raise EOFError
            with archive.open(_MANIFEST) as file:
                manifest = _Manifest.model_validate_json(file.read(10_000))
            archive.extractall(into, {FILE_NAME, *filter(_KEPT.fullmatch, archive.namelist())})
            return manifest
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValidationError):
        raise TablesightError("Nothing was restored: this is not a whole Tablesight backup of version 1.") from None


@contextmanager
def in_use(folder: Path) -> Iterator[bool]:
    """A shared lock on the folder. If nobody else holds it, it first finishes any restore, and yields true."""
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            alone = False
        else:
            alone = True
            with _explained(folder):
                _finish_restore(folder)
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield alone
    finally:
        os.close(lock)


def _finish_restore(folder: Path) -> None:
    """Put a checked backup in place. What was there before is kept beside it."""
    for left_by_a_power_cut in folder.glob(".work-*"):
        shutil.rmtree(left_by_a_power_cut)
    checked, cleared = folder / _CHECKED, folder / _CLEARED
    if checked.exists() and not cleared.exists():
        journals = [path.name for path in folder.glob(f"{FILE_NAME}-*")]
        _move([*_kept_in(folder), *journals], folder, checked / _OLD)
        checked.rename(cleared)
    if cleared.exists():
        _move(_kept_in(cleared), cleared, folder)
        if (cleared / _OLD).exists():
            names = (folder / f"before-restore-{number}" for number in itertools.count(1))
            (cleared / _OLD).rename(next(name for name in names if not name.exists()))
        shutil.rmtree(cleared)


def _move(names: list[str], source: Path, to: Path) -> None:
    for name in names:
        (to / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).rename(to / name)
