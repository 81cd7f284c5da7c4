"""Every question, about every unit of a big game, through a real server on loopback.

Run from the project's folder: python -m benchmarks.questions ../shared/tables/big-game
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from tests.support.players import settle
from tests.support.server import Server

TARGET_MS = 200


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


def main(scene: str) -> bool:
    folder, slowest = Path(scene), 0.0
    photo = min(folder.rglob("*.jpg"))
    with (
        tempfile.TemporaryDirectory() as data,
        Server(
            "serve", "--table", folder / "table.toml", "--camera", photo, "--data", data, "--pins", "none"
        ) as server,
    ):
        server.ask("/api/games", {"game": "free"})
        half = {"name": "Half", "use": "held", "outline": [["0in", "0in"], ["6ft", "0in"], ["6ft", "4ft"]]}
        for blocks in (False, True):
            form = {"zones": [half], "measuring": {"models_block_sight": blocks, "straight": blocks}}
            server.ask("/api/mission", {"form": form})
            settle(server)
            layout = server.screen["layout"]
            print(f"{sum(len(unit['models']) for unit in layout['units'])} models, which block sight: {blocks}")
            for name, requests in _questions(layout).items():
                times = []
                for path, query in requests:
                    start = time.perf_counter()
                    server.ask(f"/api/{path}?{urlencode(query)}")
                    times.append(1000 * (time.perf_counter() - start))
                print(f"  {name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
                slowest = max(slowest, *times)
    return slowest < TARGET_MS


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
