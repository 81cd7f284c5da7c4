"""The data folder, and what lies where in it."""

import hashlib
import os
from pathlib import Path

import platformdirs

from pi_app.storage.files import TomlFolder


class DataFolder:
    """The folder that holds a station's games, files and settings."""

    def __init__(self, path: Path | None) -> None:
        self.path = path or Path(os.environ.get("TABLESIGHT_DATA") or platformdirs.user_data_path("tablesight"))
        self.table = self.path / "table.toml"
        self.sizes = self.path / "sizes.json"
        self.dice = self.path / "dice.json"
        self.photos = self.path / "photos"
        self.tables = TomlFolder(self.path / "tables", "layout")
        self.armies = TomlFolder(self.path / "armies", "army")
        self.missions = TomlFolder(self.path / "missions", "mission")
        self.rule_sets = TomlFolder(self.path / "rule-sets", "rule set")

    def copy_of(self, table_file: Path) -> Path:
        """Where a table file is remembered as it was last used. The folder's own has one name wherever it is moved."""
        place = table_file.resolve()
        key = "table" if place == self.table.resolve() else hashlib.sha256(bytes(place)).hexdigest()[:12]
        return self.path / f"last-used-{key}.toml"
