"""Two real 2,000-point lists on a 60 × 44" table in the demo: 34 units and 104 models, deployed or in a scrum."""

import math
import random
import tempfile
from pathlib import Path

from pi_app.importers.army_importer import ArmyImporter, ImportRequest
from tests.support.players import settle
from tests.support.server import wait_until
from tests.support.shared import SHARED

SIZE, DICTIONARY = (60, 44), "4x4_250"
TAU = ["60mm"] * 4 + ["60mm", "50mm", "50mm", "50mm", "105x70mm oval", "28.5mm", "50mm", "25mm", "32mm", "28.5mm"]
WOLVES = ["60mm", "75x42mm oval", "40mm", "120x92mm oval", "60mm", "60mm", "100mm", "32mm", "28.5mm", "60mm", "32mm"]
LISTS = {"red": ("40k-app-tau.txt", TAU), "blue": ("40k-app-wolves.txt", WOLVES)}
MARKERS = {"Centre": (30, 22), "West": (10, 22), "East": (50, 22), "Near home": (30, 6), "Far home": (30, 38)}


def _army(side, taken):
    name, bases = LISTS[side]
    text = (SHARED / "rosters" / "pasted" / name).read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        importer = ArmyImporter(Path(folder) / "sizes.json", None)
        kinds = [kind["name"] for kind in importer.read(name, text, "free").models if "follows" not in kind]
        sizes = {kind: {"base": base, "height": "35mm"} for kind, base in zip(kinds, bases, strict=True)}
        request = ImportRequest(game="free", sizes=sizes, taken=taken, dictionary=DICTIONARY)
        return [unit | {"side": side} for unit in importer.import_army(name, text, request).units]


def _inches(*point):
    return [f"{each}in" for each in point]


def deploy(demo, rule_set="shipped:far-future", militia=0):
    """Start a game of Free play with both armies in their zones, and wait until the camera has found them.

    Blue may have a unit of so many `militia` as well.
    """
    form = demo.ask(f"/api/setup/form?table=example&game=free&rule_set={rule_set}")["form"]
    form["table"] |= {"size": _inches(*SIZE), "dictionary": DICTIONARY}
    form["objectives"] = [{"name": name, "at": _inches(*at)} for name, at in MARKERS.items()]
    zones = demo.ask("/api/mission/deployments", {"size": _inches(*SIZE), "sides": list(LISTS)})["deployments"][0][
        "zones"
    ]
    form["zones"] = [
        {"name": name, "side": side, "outline": [_inches(*corner) for corner in corners]}
        for side, (name, corners) in zip(("first", "second"), zones.items(), strict=True)
    ]
    red = _army("red", taken=list(range(20)))
    form["units"] = red + _army("blue", taken=[*range(20), *(tag for unit in red for tag in unit["tags"])])
    if militia:
        model = {"base": "25mm", "height": "35mm", "mount": red[0]["mount"]}
        form["units"].append({"name": "Militia", "side": "blue", "tags": list(range(250 - militia, 250)), **model})
    demo.ask("/api/games", {"game": "free", "table": "example", "form": form, "rule_set": rule_set, "seed": 3})
    _wait_for_models(demo)


def close_in(demo, seed=1):
    """Move every unit into a clump as near as there is room to an objective, as in the middle of a battle."""
    layout, chance = demo.screen["layout"], random.Random(seed)
    bases = {piece["id"]: piece["base"] for piece in layout["pieces"]}
    standing, places = [], {}
    for unit in chance.sample(layout["units"], len(layout["units"])):
        aim = [at + chance.uniform(-8, 8) for at in chance.choice(list(MARKERS.values()))]
        for model in unit["models"]:
            radius = max(bases[model]["width"], bases[model]["depth"]) / 2
            at = next(spot for spot in _spiral(aim) if _has_room(spot, radius, standing))
            standing.append((at, radius))
            places[model], aim = [*at, 90], at if model == unit["models"][0] else aim
    demo.ask("/api/demo/move", {"places": places})
    _wait_for_models(demo, places)


def _spiral(centre):
    for step in range(20_000):
        reach, angle = 0.2 * math.sqrt(step), 2.4 * step
        yield centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle)


def _has_room(spot, radius, standing):
    is_on_table = all(radius + 3 < at < side - radius - 3 for at, side in zip(spot, SIZE, strict=True))
    return is_on_table and all(math.dist(spot, at) > radius + other + 0.15 for at, other in standing)


def _wait_for_models(demo, places=None):
    def astray():
        pieces = [piece for piece in demo.screen["live"]["pieces"] if piece["id"].startswith("model:")]
        return [
            piece["id"]
            for piece in pieces
            if piece["state"] != "seen"
            or (places and math.dist((piece["x"], piece["y"]), places[piece["id"]][:2]) > 0.3)
        ]

    wait_until(lambda: not astray(), patience=90)
    settle(demo)
