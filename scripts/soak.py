"""Fifty whole games in one server through the simulated camera, which is cut in each, while viewers come and go.

The server has the memory setting of the Pi's service.
It fails if memory or open files grow, if threads reach 40, or if any game differs after the server has been killed.
Run from the project's folder, on Linux: python -m scripts.soak [GAMES]
"""

import itertools
import os
import random
import re
import sys
import tempfile
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

from tests.support.players import over_http, play, settle
from tests.support.server import Client, Server, wait_until
from tests.support.watchers import connect, read_all

# Figures are compared at the same point in this round of games. The first round warms the caches.
ROUND = ("simple", "guided", "skirmish", "guided", "ancients", "guided", "crossover", "guided", "simple", "guided")
MOST_GROWTH_MB, MOST_MORE_FILES = 30, 2
SERVICE = Path(__file__).with_name("pi") / "tablesight.service"
TOO_MANY_THREADS = 40  # a pool starts each of its threads when first needed, so their number may rise


def serve_with_a_loose_cable() -> None:
    """The real command, with a camera that fails while the file named in `CUT` exists."""
    from pi_app.cli.commands import main
    from rules.table.errors import TablesightError
    from vision.simulated.camera import SimulatedCamera

    read = SimulatedCamera.read

    def read_unless_cut(camera: SimulatedCamera) -> Any:
        if Path(os.environ["CUT"]).exists():
            raise TablesightError("The cable is out.")
        return read(camera)

    SimulatedCamera.read = read_unless_cut
    main()


def come_and_go(url: str, game: int, done: threading.Event) -> None:
    chance, phones = random.Random(game), deque()
    paths = ("/", "/tv", "/api/table", "/api/games", f"/games/{game}/report.html", f"/api/games/{game}/replay")
    while not done.wait(0.7):
        phones.append(connect(url, chance.randrange(200), "/api/stream", stalled=chance.random() < 0.3))
        read_all(url, chance.randrange(200), chance.choice(paths))
        while len(phones) > chance.randrange(4, 12):
            phones.popleft().close()
    for phone in phones:
        phone.close()


def play_one(owner: Client, tv: Client, name: str, seed: int, cut: Path) -> dict[str, Any]:
    owner.ask("/api/games", {"game": "simple" if name == "guided" else name, "table": "example", "seed": seed})
    if name == "guided":
        unused = owner.game["id"]
        owner.ask("/api/games/guided", {})
        owner.ask(f"/api/games/{unused}/delete", {})
        settle(owner)
        owner.tell("pick", key="as-they-are")
        owner.tell("pick", key="friend")
    player, done, questions = Client(owner.url).seated_by(tv), threading.Event(), itertools.count()
    (viewers := threading.Thread(target=come_and_go, args=(owner.url, owner.game["id"], done), daemon=True)).start()
    play(player, over_http(player), lambda _: next(questions) > 3 + seed % 15)
    cut.touch()
    wait_until(lambda: player.screen["live"]["camera"]["kind"] == "lost")
    cut.unlink()
    settle(player)
    play(player, over_http(player))
    owner.open("/api/picture").read()
    done.set()
    viewers.join()
    owner.ask("/api/next-visitor", {"game": (game := player.game)["id"]})
    return game


def resources_used(process: int) -> tuple[float, int, int]:
    """The process's megabytes of memory, open files and threads."""
    status = Path(f"/proc/{process}/status").read_text()
    kilobytes, threads = (int(re.findall(rf"{key}:\s*(\d+)", status)[0]) for key in ("VmRSS", "Threads"))
    return kilobytes / 1000, len(list(Path(f"/proc/{process}/fd").iterdir())), threads


def is_whole(station: Client, game: dict[str, Any]) -> bool:
    """Whether the stored game agrees with `game`, which is what the screens last showed."""
    log, replay = (station.ask(f"/api/games/{game['id']}/{part}") for part in ("log", "replay"))
    return log["log"][-len(game["log"]) :] == game["log"] and replay["standing"] == game["outcome"]["reason"]


def main(count: str = "50") -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        cut, arguments = Path(scratch) / "cut", ("demo", "--data", Path(scratch) / "data", "--pins", "none")
        command = [sys.executable, "-c", "from scripts.soak import *; serve_with_a_loose_cable()"]
        games, samples, began = [], [], time.monotonic()
        memory_setting = dict(re.findall(r"(MALLOC_\w+)=(\d+)", SERVICE.read_text()))
        with Server(*arguments, command=command, env=os.environ | memory_setting | {"CUT": str(cut)}) as server:
            owner, tv = server.in_station_mode()
            for seed, name in zip(range(int(count)), itertools.cycle(ROUND)):
                games.append(play_one(owner, tv, name, seed, cut))
                if len(games) % len(ROUND) == 0:
                    time.sleep(15)  # for the last viewers to be missed
                    # The least of several looks, since each frame on its way through is 12 MB.
                    samples.append(min(time.sleep(0.13) or resources_used(server.process.pid) for _ in range(20)))
                    print(f"{len(games)} games: {{:.0f}} MB, {{}} files, {{}} threads".format(*samples[-1]), flush=True)
            server.process.kill()
        with Server(*arguments) as server:
            whole = sum(is_whole(Client(server.url, owner.headers), game) for game in games)
        size = sum(path.stat().st_size for path in Path(scratch).rglob("*")) / 1e6
    print(f"{whole} of {len(games)} games are whole, in {size:.0f} MB, after {(time.monotonic() - began) / 60:.0f} min")
    megabytes, files, threads = zip(*samples, strict=True)
    is_level = max(megabytes) - megabytes[0] < MOST_GROWTH_MB and max(files) - files[0] <= MOST_MORE_FILES
    return whole == len(games) and is_level and max(threads) < TOO_MANY_THREADS


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
