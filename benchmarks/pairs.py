"""How long every gap and view takes from scratch: python benchmarks/pairs.py TABLE PHOTO"""

import statistics
import sys
import time
from pathlib import Path

from pi_app.cli.measure_frames import measure_frames
from pi_app.tables.source import TableSource
from rules.table.board import Board
from rules.table.pairs import survey
from vision.sources.files import open_file

LIMIT_MS = 100


def main(table_path: str, photo: str) -> bool:
    source = TableSource.read(Path(table_path))
    table = source.table()
    positions = next(measure_frames(table, source.optics(table), open_file(Path(photo)))).tracked.positions
    times = []
    for _ in range(30):
        start = time.perf_counter()
        pairs = survey(Board(table, positions)).pairs
        times.append(1000 * (time.perf_counter() - start))
    print(f"{len(pairs)} pairs: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    return statistics.median(times) < LIMIT_MS


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
