"""Every question, about every unit of a big game, through a real server on loopback.

Run from the project's folder: python -m benchmarks.questions ../shared/tables/big-game [CHECKOUT]

With another checkout, its server is asked the same by turns. A time is the server's processor time, and the
better of two tries. Linux only.
"""

import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode

import numpy as np

from benchmarks.checkouts import checkouts, started
from tests.support.players import settle
from tests.support.server import Server

TARGET_MS = 200
TIMES_FASTER = 5
TRIES = 2


def _questions(layout: dict[str, list[dict[str, str]]]) -> dict[str, list[tuple[str, dict[str, object]]]]:
    models = [unit["models"][0] for unit in layout["units"]]
    places = [piece["id"] for piece in layout["pieces"] if not piece["unit"]] + [zone["id"] for zone in layout["zones"]]
    return {
        **{
            what: [("ask", {"what": what, "about": m}) for m in models]
            for what in ("charge", "coherency", "arrive", "view")
        },
        "within 6": [("ask", {"what": "within", "about": each}) for each in models + places],
        "within 36": [("ask", {"what": "within", "about": each, "within": 36}) for each in models + places],
        "seen from there": [("ruler", {"from": model, "to": "point:36,24"}) for model in models],
        "enemies and sight": [("unit", {"name": unit["name"]}) for unit in layout["units"]],
    }


def _milliseconds(server: Server, path: str, query: dict[str, object]) -> float:
    clock = ~server.process.pid << 3 | 2  # Linux's id for a process's clock, which is finer than /proc's ticks
    start = time.clock_gettime(clock)
    server.ask(f"/api/{path}?{urlencode(query)}")
    return 1000 * (time.clock_gettime(clock) - start)


def _time_questions(servers: list[Server], blocks: bool) -> np.ndarray:
    """Print each kind of question's times, and return each server's slowest."""
    half = {"name": "Half", "use": "held", "outline": [["0in", "0in"], ["6ft", "0in"], ["6ft", "4ft"]]}
    form = {"zones": [half], "measuring": {"models_block_sight": blocks, "straight": blocks}}
    for server in servers:
        server.ask("/api/mission", {"form": form})
        settle(server)
    layouts = [server.screen["layout"] for server in servers]
    print(f"{sum(len(unit['models']) for unit in layouts[0]['units'])} models, which block sight: {blocks}")
    questions, slowest = [_questions(layout) for layout in layouts], np.zeros(len(servers))
    for name in questions[0]:
        rounds = list(zip(*(each[name] for each in questions), strict=True))
        times = np.min(
            [
                [
                    [_milliseconds(server, *asked) for server, asked in zip(servers, each, strict=True)]
                    for each in rounds
                ]
                for _ in range(TRIES)
            ],
            axis=0,
        )
        print(f"  {name:18}", " | ".join(f"median {np.median(t):3.0f} ms, slowest {t.max():3.0f} ms" for t in times.T))
        slowest = np.maximum(slowest, times.max(axis=0))
    return slowest


def main(scene: str, *others: str) -> bool:
    folder = Path(scene).resolve()
    options = "--table", folder / "table.toml", "--camera", min(folder.rglob("*.jpg"))
    with ExitStack() as stack:
        servers = []
        for checkout in checkouts(others):
            data = stack.enter_context(tempfile.TemporaryDirectory())
            servers.append(stack.enter_context(started(checkout, "serve", *options, "--data", data)))
            servers[-1].ask("/api/games", {"game": "free"})
        ours, *theirs = np.maximum(_time_questions(servers, False), _time_questions(servers, True))
    print(f"The slowest: {ours:.0f} ms", *(f"against {each:.0f} ms, {each / ours:.1f} times faster" for each in theirs))
    return ours < TARGET_MS and all(each >= TIMES_FASTER * ours for each in theirs)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
