"""The photos on disk: a folder of JPEG files, kept apart from the database so that no backup grows by them."""

import hashlib
import re
import shutil
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pi_app.storage.database import StorageError
from pi_app.storage.files import write_whole
from pi_app.storage.games import GameStore
from pi_app.storage.preferences import Preferences

MOST_A_GAME, MOST_BYTES, LEFT_FREE = 40, 200 * 10**6, 500 * 10**6

_NAME = re.compile(r"(\d{1,18})-(\d{1,18})-[0-9a-f]{12}\.jpg")
_JPEG_END = b"\xff\xd9"
_STANDING_STEP = """
    SELECT CAST(started AS BLOB), state FROM steps JOIN games ON games.id = game WHERE game = :game AND step = :step
    AND EXISTS (SELECT 1 FROM events WHERE game = :game AND step = :step AND NOT undone)
"""


class _File(NamedTuple):
    game: int
    step: int
    path: Path
    size: int


class Album:
    """The photos, each of the step that ended a turn.

    After a restore, other games and steps get the old numbers. So a file's name also holds a fingerprint of its step,
    and it is shown only with that very step.
    """

    def __init__(self, folder: Path, games: GameStore, preferences: Preferences) -> None:
        self._folder, self._games, self._preferences = folder, games, preferences
        self._lock = threading.Lock()
        self.trouble = ""  # why the last photo was not kept

    @property
    def is_allowed(self) -> bool:
        return self._preferences.chosen.turn_photos

    def sizes(self) -> list[int]:
        """The size of every photo, in bytes."""
        return [file.size for file in self._files()]

    def photos(self, game: int) -> dict[int, bytes]:
        """The photos that a game's report may show, by step. One that is cut short or has just gone is left out."""
        photos = {}
        for file in self._files(game) if self.is_allowed else ():
            with suppress(OSError):
                if file.path == self._path(game, file.step) and (jpeg := file.path.read_bytes()).endswith(_JPEG_END):
                    photos[file.step] = jpeg
        return photos

    def add(self, game: int, step: int, jpeg: bytes) -> None:
        """Keep a photo, unless its step has been undone or the disk is short of room. Old ones make way for it."""
        with self._lock:
            if not (self.is_allowed and (path := self._path(game, step))):
                return
            try:
                if shutil.disk_usage(self._folder.parent).free < LEFT_FREE:
                    self.trouble = f"The last photo was not kept: the disk has under {LEFT_FREE // 10**6} MB free."
                    return
                write_whole(path, jpeg)
                self._delete(self._surplus(game))
                self.trouble = ""
            except (OSError, StorageError):
                self.trouble = "The last photo could not be saved. Check the disk."

    def remove_after(self, game: int, step: int) -> None:
        """Remove the photos of what was undone."""
        with self._lock, suppress(StorageError):  # they are no longer shown, and go with their game
            self._delete(file.path for file in self._files(game) if file.step > step)

    def remove(self, game: int | None = None) -> None:
        """Remove one game's photos, or else all. Any that a power cut left half written go too."""
        with self._lock:
            paths = [file.path for file in self._files(game)]
            self._delete([*paths, *self._folder.glob(".*.new")])

    def _path(self, game: int, step: int) -> Path | None:
        """Where the photo of a step belongs, if that step is stored and has not been undone."""
        with self._games.database.transaction() as sql:
            row = sql.execute(_STANDING_STEP, {"game": game, "step": step}).fetchone()
        return self._folder / f"{game}-{step}-{hashlib.sha256(b''.join(row)).hexdigest()[:12]}.jpg" if row else None

    def _files(self, game: int | None = None) -> list[_File]:
        """The files of one game or of all, the oldest first. They go by number, since a Pi's clock may step back."""
        files = []
        with suppress(OSError):
            for path in self._folder.glob("*.jpg" if game is None else f"{game}-*.jpg"):
                if name := _NAME.fullmatch(path.name):
                    with suppress(FileNotFoundError):
                        files.append(_File(int(name[1]), int(name[2]), path, path.stat().st_size))
        return sorted(files)

    def _surplus(self, game: int) -> list[Path]:
        """The files beyond the limits, now that this game has one more."""
        own, others = self._files(game), [file for file in self._files() if file.game != game]
        surplus, total = own[:-MOST_A_GAME], sum(file.size for file in (*own[-MOST_A_GAME:], *others))
        for file in others:
            if total > MOST_BYTES:
                surplus.append(file)
                total -= file.size
        return [file.path for file in surplus]

    @staticmethod
    def _delete(paths: Iterable[Path]) -> None:
        try:
            for path in paths:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"A photo could not be removed: {error.strerror}. Check the disk.") from None
