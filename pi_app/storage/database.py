"""The SQLite file: opening it safely, its schema, and its failures in plain words."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rules.table.errors import TablesightError

FILE_NAME = "tablesight.sqlite3"
_APPLICATION = 0x54425354

# Each entry brings the schema up one version. A released one is never edited.
_MIGRATIONS = (
    """
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        opened INTEGER NOT NULL,
        started TEXT NOT NULL,
        setup TEXT NOT NULL,
        origin TEXT NOT NULL,
        title TEXT NOT NULL,
        standing TEXT NOT NULL,
        finished INTEGER NOT NULL
    );
    CREATE TABLE steps (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        step INTEGER NOT NULL,
        undo_to INTEGER,
        state BLOB NOT NULL,
        still BLOB,
        PRIMARY KEY (game, step)
    );
    CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        step INTEGER NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0,
        event TEXT NOT NULL
    );
    CREATE INDEX events_of_game ON events (game, id);
    CREATE TABLE deeds (
        id INTEGER PRIMARY KEY,
        who TEXT NOT NULL,
        game INTEGER,
        step INTEGER,
        undone INTEGER NOT NULL DEFAULT 0,
        deed TEXT NOT NULL
    );
    """,
)
VERSION = len(_MIGRATIONS)


class StorageError(TablesightError):
    """A failure to save or read. Nothing was saved, and what was saved before is untouched."""


class Database:
    """The one connection to the SQLite file, which threads take turns to use."""

    def __init__(self, folder: Path) -> None:
        self.path, self._lock = folder / FILE_NAME, threading.Lock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"{folder}: {error.strerror}. Give --data a folder that can be written.") from None
        with self._explained():
            self._connection = sqlite3.connect(self.path, check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def _prepare(self) -> None:
        """Check the file and migrate it. Nothing is written until it is known to be ours and whole."""
        checked, application, version, pages = (
            self._connection.execute(f"PRAGMA {pragma}").fetchone()[0]
            for pragma in ("quick_check(1)", "application_id", "user_version", "schema_version")
        )
        # SQLite takes a file of one stray byte for an empty database.
        if checked != "ok" or self.path.stat().st_size == 1 or (pages and application != _APPLICATION):
            raise self.damaged("this file")
        if version > VERSION:
            raise StorageError(f"{self.path}: a newer Tablesight saved this. Upgrade, or give --data another folder.")
        self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        for number, script in enumerate(_MIGRATIONS[version:], version + 1):
            stamp = f"PRAGMA user_version = {number}; PRAGMA application_id = {_APPLICATION};"
            self._connection.executescript(f"BEGIN; {script} {stamp} COMMIT;")

    def damaged(self, what: str) -> StorageError:
        return StorageError(
            f"{self.path}: {what} is damaged, or is not Tablesight's. It has been left as it is. "
            "Restore it from a backup, move it aside, or give --data another folder."
        )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self._connection:
            yield self._connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self.damaged("this file") from None
            if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CONSTRAINT):
                cause = "another program is using it. Stop that, or give --data another folder"
            elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                cause = "the disk is full or failing. Free some space, and try again"
            else:
                cause = f"{error}. Check that the folder can be written"
            raise StorageError(f"Nothing was saved to {self.path}: {cause}.") from None

    def copy_to(self, path: Path) -> None:
        """Write a copy as of one moment, while play goes on."""
        with self._explained(), closing(sqlite3.connect(self.path)) as sql:
            sql.execute("VACUUM INTO ?", (str(path),))

    def close(self) -> None:
        with self._lock:
            self._connection.close()
