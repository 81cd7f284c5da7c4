"""From a player's press until the TV and both players' phones have been sent it, with 20 watchers connected.

Fourteen read their streams, and each second one of them also asks for the report, the replay or the table.
Six have stalled, and come back stalled every ten seconds.
Run from the project's folder, on Linux: python -m benchmarks.watchers [GAME]
"""

import itertools
import multiprocessing
import sys
import threading
import time

from benchmarks.presses import slowest_press
from tests.support.server import Server
from tests.support.watchers import connect, read_all

TARGET_MS, READING, STALLED = 200, 14, 6


def run_watchers(url: str, game: int) -> None:
    for number in range(READING):
        threading.Thread(target=read_all, args=(url, number, "/api/stream"), daemon=True).start()
    paths = itertools.cycle((f"/games/{game}/report.html", f"/api/games/{game}/replay", "/api/table"))
    while True:
        stalled = [connect(url, READING + number, "/api/stream", stalled=True) for number in range(STALLED)]
        for number in range(10):
            read_all(url, number, next(paths))
            time.sleep(1)
        for phone in stalled:
            phone.close()


def main(game: str = "simple") -> bool:
    with Server("demo", "--game", game, "--pins", "none") as demo:
        demo.ask("/api/games", {"game": game, "seed": 3})
        _, tv = demo.in_station_mode()
        players = [demo.seated_by(tv) for _ in range(2)]
        (watchers := multiprocessing.Process(target=run_watchers, args=(demo.url, tv.game["id"]), daemon=True)).start()
        in_time, stayed = slowest_press(players[0], [tv, *players]) < TARGET_MS, watchers.is_alive()
        watchers.terminate()
    return in_time and stayed


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
