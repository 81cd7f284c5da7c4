"""The station's own table file, which the wizard writes and people may edit."""

import hashlib
import json
import threading
import tomllib
from pathlib import Path

from pi_app.storage.files import write_whole
from pi_app.tables.forms import with_canonical_keys
from pi_app.tables.source import TableSource

_BLANK = """# Your table. The set-up page writes this file, and keeps any comments that you add.
version = 1
game = "free"

[table]
size = ["6ft", "4ft"]
pointers = [8, 9]
"""


class StationTable:
    """The table file, which reads as `blank` until it is first written. Hold `lock` from reading it to writing it."""

    def __init__(self, path: Path, blank: str | None = None) -> None:
        self.path, self._blank, self.lock = path, blank or _BLANK, threading.RLock()

    @property
    def exists(self) -> bool:
        return self.path.exists()

    def read(self) -> TableSource:
        return TableSource.read(self.path) if self.exists else self.blank()

    def blank(self) -> TableSource:
        return TableSource(self._blank, str(self.path), self.path.absolute().parent)

    def write(self, source: TableSource) -> None:
        write_whole(self.path, source.text)


def origin_of(source: TableSource) -> str:
    """A table file's fingerprint. Comments, spacing and the order and spelling of keys make no difference."""
    source.table()
    return hashlib.sha256(
        json.dumps(with_canonical_keys(tomllib.loads(source.text)), sort_keys=True, default=str).encode()
    ).hexdigest()
