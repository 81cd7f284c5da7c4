"""From launching the command until the dashboard's page and its first state have come.

Run from the project's folder, on Linux: python -m benchmarks.launch [OTHER_CHECKOUT...]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.checkouts import checkouts, processor_seconds, started

RUNS = 5
COMMANDS = {"demo": ("demo",), "serve, with no camera": ("serve", "--camera", "usb:63")}


def launch(checkout: Path, command: tuple[str, ...]) -> tuple[float, float, float]:
    """The seconds until the page, and until its state, and the processor's seconds in all."""
    with tempfile.TemporaryDirectory() as data:
        start = time.perf_counter()
        with started(checkout, *command, "--data", data) as server:
            assert server.status("/") == 200
            page = time.perf_counter() - start
            assert server.game["title"]
            return page, time.perf_counter() - start, processor_seconds(server)


def main(*others: str) -> None:
    for name, command in COMMANDS.items():
        # The first round only fills the caches. The checkouts take turns, so that each meets the same load.
        _, *rounds = [[launch(each, command) for each in checkouts(others)] for _ in range(RUNS + 1)]
        for checkout, runs in zip(checkouts(others), zip(*rounds, strict=True), strict=True):
            page, state, used = map(statistics.median, zip(*runs, strict=True))
            print(f"{name}, {checkout}: page {page:.2f} s, state {state:.2f} s, processor {used:.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
