"""From a button's press until every screen has been sent the result, over a whole game on loopback.

Run from the project's folder: python -m benchmarks.presses [GAME] [SCREENS]
"""

import json
import statistics
import sys
import threading
import time
from collections.abc import Sequence

from tests.support.players import best_answer, play
from tests.support.server import Client, Server, wait_until

TARGET_MS = 100


def slowest_press(player: Client, screens: Sequence[Client]) -> float:
    """Play the open game to its end, print the delays, and return the longest in milliseconds."""
    arrivals: list[dict[str, float]] = [{} for _ in screens]
    delays = []

    def watch(screen: Client, arrived: dict[str, float]) -> None:
        for line in screen.open("/api/stream"):
            if line.startswith(b"data:") and "game" in (news := json.loads(line[5:])):
                arrived.setdefault(news["game"]["token"], time.perf_counter())

    def give(_: str) -> None:
        while (screen := player.screen)["buttons"]["cursor"] != best_answer(screen["game"]["question"]):
            player.ask("/api/press", {"button": "next", "token": ""})
        time.sleep(0.35)
        known, pressed = set(arrivals[0]), time.perf_counter()
        player.ask("/api/press", {"button": "confirm", "token": screen["game"]["token"]})
        token = wait_until(lambda: next((token for token in list(arrivals[0]) if token not in known), None))
        wait_until(lambda: all(token in arrived for arrived in arrivals))
        delays.append(1000 * (max(arrived[token] for arrived in arrivals) - pressed))

    for each in zip(screens, arrivals, strict=True):
        threading.Thread(target=watch, args=each, daemon=True).start()
    answers = play(player, give)
    slowest = max(zip(delays, answers, strict=True))
    print(f"{len(delays)} presses, {len(screens)} screens: median {statistics.median(delays):.0f} ms, ", end="")
    print(f"95 % within {statistics.quantiles(delays, n=20)[-1]:.0f} ms, slowest {slowest[0]:.0f} ms {slowest[1]}")
    return max(delays)


def main(game: str = "simple", screens: str = "4") -> bool:
    with Server("demo", "--game", game, "--pins", "none") as demo:
        demo.ask("/api/games", {"game": game, "seed": 3})
        return slowest_press(demo, [demo] * int(screens)) < TARGET_MS


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
