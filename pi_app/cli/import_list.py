"""`tablesight import`."""

import json
import sys
from pathlib import Path

from pi_app.importers.reading import LARGEST, read_roster
from rules.table.errors import TablesightError
from rules.table.words import counted


def run(path: Path, game: str | None, as_json: bool) -> None:
    try:
        with path.open("rb") as file:
            report = read_roster(str(path), file.read(LARGEST + 1), game).report()
    except OSError as error:
        raise TablesightError(f"{path}: {error.strerror}. Check the name.") from None
    for doubt in report["to_check"]:
        print(f"To check: {doubt}", file=sys.stderr)
    if as_json:
        print(json.dumps(report))
        return
    models = counted(sum(unit["models"] for unit in report["units"]), "model")
    units = counted(len(report["units"]), "unit")
    print(f"{report['name']}: {report['points']} points, {units}, {models}, for {report['game']}.")
    for unit in report["units"]:
        print(f"{unit['models']:5} × {unit['name']} ({unit['points']} points)")
    print("To give it tags and play it, import it on the dashboard's New game page.")
