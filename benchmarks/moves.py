"""How long `pairs` takes after one model moves, where models block sight: python -m benchmarks.moves [CHECKOUT]

With another checkout, that is timed in the same run, and must give the same answers. Times are the processor's.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

from rules.table.board import Board
from rules.table.description import Measuring
from rules.table.pairs import survey
from rules.table.positions import standing_at
from tests.support.tables import Layout, block

MOVES = {120: 7, 500: 3}
TIMES_FASTER = {120: 10, 500: 30}


def _layout(models: int, chance: random.Random) -> Layout:
    """Units of five, some on ovals and rectangles, scattered among walls and buildings on a 6 by 4 ft table."""
    corners = [(chance.uniform(4, 64), chance.uniform(4, 40)) for _ in range(8)]
    terrain = [
        block("building", x, y, x + 4, y + 4, 3) if n % 2 else block("wall", x, y, x + 6, y + 0.5, 1.5)
        for n, (x, y) in enumerate(corners)
    ]
    layout = Layout(*terrain, size=(72.0, 48.0), error=0.08, measuring=Measuring(models_block_sight=True))
    plots = chance.sample([(x, y) for x in range(0, 72, 6) for y in range(0, 48, 4)] * 2, models // 5)
    for n, (x, y) in enumerate(plots):
        base = chance.choice(["25mm"] * 5 + ["32mm"] * 3 + ["40x25mm oval", "25x25mm rect"])
        spots = [(x + 1 + k % 3 * 1.7 + chance.random() / 2, y + 1 + k // 3 * 1.7 + chance.random()) for k in range(5)]
        layout.unit(f"Unit {n}", ("red", "blue")[n % 2], *spots, base=base, height=chance.uniform(1, 2))
    return layout


def _measure(models: int) -> tuple[list[float], list[object]]:
    """The milliseconds from scratch and after each move, and the pairs each time."""
    layout = _layout(models, chance := random.Random(models))
    table, places, surveyed, times, answers = layout.table, layout.places, None, [], []
    for _ in range(1 + MOVES[models]):
        start = time.process_time()
        surveyed = survey(Board(table, standing_at(places)), surveyed)
        times.append(1000 * (time.process_time() - start))
        answers.append(
            [(p.unit, p.enemy, round(p.gap.value, 9), round(p.gap.error, 9), p.can_see) for p in surveyed.pairs]
        )
        old = places[model := chance.choice(sorted(places))]
        places = places | {model: replace(old, x=old.x + chance.uniform(-4, 4), y=old.y + chance.uniform(-4, 4))}
    return times, answers


def _in_checkout(checkout: Path, models: int) -> tuple[list[float], list[object]]:
    command, settings = [sys.executable, __file__, "--json", str(models)], {**os.environ, "PYTHONPATH": str(checkout)}
    return json.loads(subprocess.run(command, env=settings, check=True, stdout=subprocess.PIPE).stdout)


def main(*others: str) -> bool:
    met = True
    for models, wanted in TIMES_FASTER.items():
        checkouts = [Path(__file__).parents[1], *map(Path, others)]
        ours, *theirs = runs = [_in_checkout(checkout, models) for checkout in checkouts]
        for checkout, ((scratch, *moves), _) in zip(checkouts, runs, strict=True):
            after = f"after a move {statistics.median(moves):.0f} ms, slowest {max(moves):.0f} ms"
            print(f"{models} models, {checkout}: from scratch {scratch:.0f} ms; {after}")
        for times, answers in theirs:
            faster = statistics.median(times[1:]) / statistics.median(ours[0][1:])
            print(f"  {faster:.0f} times faster, with {'the same' if answers == ours[1] else 'DIFFERENT'} answers")
            met &= faster >= wanted and answers == ours[1]
    return met


if __name__ == "__main__":
    if sys.argv[1:2] == ["--json"]:
        print(json.dumps(_measure(int(sys.argv[2]))))
    else:
        sys.exit(not main(*sys.argv[1:]))
