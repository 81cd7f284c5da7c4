"""How long the replay of a game of 3,000 steps takes to open, the first time that a server is asked for it.

Run from the project's folder, on Linux: python -m benchmarks.replay [OTHER_CHECKOUT...]

Each checkout stores the same 300 steps on the crossover's ready-made table: a model is placed in every third, and dice
are rolled in the rest. They are then copied nine times over in the database, which is quicker than playing them.
"""

import json
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.checkouts import checkouts, processor_seconds, started
from pi_app.storage.database import FILE_NAME
from tests.support.server import wait_until

PLAYED, STEPS, RUNS = 300, 3000, 3


def store_a_game(checkout: Path, data: str) -> int:
    with started(checkout, "demo", "--game", "crossover", "--data", data) as demo:
        pieces = wait_until(lambda: [piece for piece in demo.screen["live"]["pieces"] if piece["x"] is not None])
        models = [piece for piece in pieces if piece["id"].startswith("model:")]
        for step in range(PLAYED):
            if step % 3:
                demo.tell("roll-freely", count=10, needs=4)
            else:
                model = models[step // 3 % len(models)]
                demo.tell("place", piece=model["id"], at=[model["x"] + 0.5 + step / 1000, model["y"]])
        game = demo.game["id"]
    with closing(sqlite3.connect(Path(data, FILE_NAME))) as sql, sql:
        (last,) = sql.execute("SELECT max(step) FROM steps").fetchone()
        for copy in range(1, STEPS // PLAYED):
            those = f"WHERE game = {game} AND step BETWEEN 1 AND {last}"
            sql.execute(f"INSERT INTO steps SELECT game, step + {copy * last}, NULL, state, still FROM steps {those}")
            sql.execute(f"INSERT INTO events SELECT NULL, game, step + {copy * last}, 0, event FROM events {those}")
    return game


def open_replay(checkout: Path, data: str, game: int) -> tuple[float, float]:
    """The seconds that it takes, by the clock and of the processor. With no camera, the server does nothing else."""
    with started(checkout, "serve", "--camera", "usb:63", "--data", data) as server:
        server.ask("/api/games")
        start, used = time.perf_counter(), processor_seconds(server)
        with server.open(f"/api/games/{game}/replay") as response:
            reply = response.read()
        taken = time.perf_counter() - start, processor_seconds(server) - used
    assert len(json.loads(reply)["frames"]) == STEPS
    return taken


def main(*others: str) -> None:
    for checkout in checkouts(others):
        with tempfile.TemporaryDirectory() as data:
            game = store_a_game(checkout, data)
            runs = [open_replay(checkout, data, game) for _ in range(RUNS)]
        taken, used = map(statistics.median, zip(*runs, strict=True))
        print(f"{checkout}: {1000 * taken:.0f} ms, processor {1000 * used:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
