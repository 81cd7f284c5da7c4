"""From a button's press until every screen has been sent the result, over a whole game on loopback.

Run from the project's folder: python -m benchmarks.presses [GAME] [SCREENS]
"""

import json
import statistics
import sys
import threading
import time

from tests.support.players import best_answer, play
from tests.support.server import Server, wait_until

TARGET_MS = 100


def main(game: str = "simple", screens: str = "4") -> bool:
    with Server("demo", "--game", game, "--pins", "none") as demo:
        demo.ask("/api/games", {"game": game, "seed": 3})
        arrivals: list[dict[str, float]] = [{} for _ in range(int(screens))]
        delays = []

        def watch(arrived: dict[str, float]) -> None:
            for line in demo.open("/api/stream"):
                if line.startswith(b"data:") and "game" in (news := json.loads(line[5:])):
                    arrived.setdefault(news["game"]["token"], time.perf_counter())

        def give(_: str) -> None:
            while (screen := demo.screen)["buttons"]["cursor"] != best_answer(screen["game"]["question"]):
                demo.ask("/api/press", {"button": "next", "token": ""})
            time.sleep(0.35)
            known, pressed = set(arrivals[0]), time.perf_counter()
            demo.ask("/api/press", {"button": "confirm", "token": screen["game"]["token"]})
            token = wait_until(lambda: next((token for token in list(arrivals[0]) if token not in known), None))
            wait_until(lambda: all(token in arrived for arrived in arrivals))
            delays.append(1000 * (max(arrived[token] for arrived in arrivals) - pressed))

        for arrived in arrivals:
            threading.Thread(target=watch, args=(arrived,), daemon=True).start()
        answers = play(demo, give)
    slowest = max(zip(delays, answers, strict=True))
    print(f"{len(delays)} presses, {screens} screens: median {statistics.median(delays):.0f} ms, ", end="")
    print(f"95 % within {statistics.quantiles(delays, n=20)[-1]:.0f} ms, slowest {slowest[0]:.0f} ms {slowest[1]}")
    return max(delays) < TARGET_MS


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
