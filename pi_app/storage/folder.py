"""The data folder, and what lies where in it."""

import os
from pathlib import Path

import platformdirs

from pi_app.storage.files import Shelf


class DataFolder:
    def __init__(self, path: Path | None) -> None:
        self.path = path or Path(os.environ.get("TABLESIGHT_DATA") or platformdirs.user_data_path("tablesight"))
        self.table = self.path / "table.toml"
        self.tables, self.armies = Shelf(self.path / "tables"), Shelf(self.path / "armies")
        self.missions = Shelf(self.path / "missions")
