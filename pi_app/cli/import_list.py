"""The `import` command: what an army list holds."""

import json
import sys
from dataclasses import asdict
from pathlib import Path

from pi_app.importers.reading import LARGEST, read_roster
from rules.table.errors import TablesightError
from rules.table.words import counted


def run(path: Path, game: str | None, as_json: bool) -> None:
    try:
        with path.open("rb") as file:
            summary = read_roster(str(path), file.read(LARGEST + 1), game).summary()
    except OSError as error:
        raise TablesightError(f"{path}: {error.strerror}. Check the name.") from None
    for doubt in summary.to_check:
        print(f"To check: {doubt}", file=sys.stderr)
    if as_json:
        print(json.dumps(asdict(summary)))
        return
    models = counted(sum(unit.models for unit in summary.units), "model")
    units = counted(len(summary.units), "unit")
    print(f"{summary.name}: {summary.points} points, {units}, {models}, for {summary.game}.")
    for unit in summary.units:
        print(f"{unit.models:5} × {unit.name} ({unit.points} points)")
    print("To give it tags and play it, import it on the dashboard's New game page.")
