"""Small files that people may also edit, written so that a power cut leaves the old or the new, never half."""

import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pi_app.storage.damage import set_aside
from pi_app.storage.database import StorageError
from rules.play.overrides.corrections import RefusedError
from rules.table.errors import TablesightError
from rules.table.sections import LONGEST_NAME, parse_name
from rules.table.words import quoted


def write_whole(path: Path, data: str | bytes, mode: int = 0o644) -> None:
    path = path.resolve()
    draft = path.with_name(f".{path.name}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()  # half of a large file would keep the disk full
        raise StorageError(f"Nothing was saved to {path}: {error.strerror}. Check the disk and the folder.") from None


def write_in_place_of(damaged: Path, text: str | bytes, mode: int = 0o644) -> None:
    """Set a damaged file aside and write a new one. If that fails, the damaged one is put back."""
    aside = set_aside(damaged := damaged.resolve())
    try:
        write_whole(damaged, text, mode)
    except StorageError:
        if aside and not damaged.exists():
            aside.rename(damaged)
        raise


def holds(path: Path, text: str) -> bool:
    """Whether a file can be read, and has just this text."""
    try:
        return path.read_bytes() == text.encode()
    except OSError:
        return False


class TomlFolder:
    """A folder of TOML files, known by their names. Each holds one of a `kind`, such as an army."""

    def __init__(self, path: Path, kind: str) -> None:
        self.path, self.kind, self._lock = path, kind, threading.Lock()
        self.before_replacing: Callable[[Path], None] = lambda _: None

    def files(self) -> dict[str, Path]:
        return {path.stem: path for path in sorted(self.path.glob("[!.]*.[tT][oO][mM][lL]"))}

    def put(self, name: str, text: str, replace: bool = True) -> None:
        """Save a file. Without `replace`, it is refused if that name already holds something else."""
        try:
            stem = re.sub(r'[\\/:*?"<>|]|^\.', "_", parse_name(name)).encode()[:200].decode(errors="ignore")
        except ValueError:
            raise TablesightError(f"The {self.kind}'s name needs 1 to {LONGEST_NAME} printable characters.") from None
        with self._lock:
            path = self.files().get(stem, self.path / f"{stem}.toml")
            if not replace and path.exists() and not holds(path, text):
                raise RefusedError(f"There is already a saved {self.kind} called {quoted(stem)}.")
            if path.exists():
                self.before_replacing(path)
            write_whole(path, text)

    def remove(self, name: str) -> None:
        with self._lock:
            if not (path := self.files().get(name)):
                raise TablesightError(f"There is no saved {self.kind} called {quoted(name)}.")
            self.before_replacing(path)
            try:
                path.unlink()
            except OSError as error:
                raise StorageError(f"{path.name} could not be deleted: {error.strerror}.") from None
