"""How long a phase's choices take to appear, with 60 models a side: python -m benchmarks.crossover

Each is processor time, from a command to the next question, its map and its status rows, in a whole automatic game.
Every place has the camera's usual error, so that sight is weighed for close calls as it is at a table.
"""

import gc
import statistics
import sys
import time
from collections import defaultdict
from dataclasses import replace

from pi_app.tables.forms import edited, form_of
from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.automatic.player import answer, pieces_to_move
from rules.play.chance.dice import seeded
from rules.play.engine.match import Match
from rules.table.description import Table
from rules.table.positions import Place, Position, State

LIMIT_MS = 200


def big_table() -> Table:
    """Six units of ten a side, like each side's first."""
    form = form_of(source := TableSource.example("crossover"))
    firsts = {unit["side"]: unit for unit in reversed(form["units"]) if len(unit["tags"]) > 4}
    units = [
        unit | {"name": f"{side} {n}", "tags": list(range(first + 10 * n, first + 10 * n + 10)), "models": []}
        for (side, unit), first in zip(firsts.items(), (20, 120), strict=True)
        for n in range(6)
    ]
    return edited(source, form | {"units": units, "table": {"size": "6x4ft"}}).table()


def main() -> bool:
    gc.freeze()  # as the command does after its imports
    match, dice_source, times = Match(GAMES["crossover"], big_table()), seeded(1), defaultdict(list)
    places: dict[str, Place | None] = dict(match.game.lay_out(match.table))
    assert len(places) == 123
    state, _ = match.start({"close_calls": "favour"})
    while not state.outcome:
        seen = {k: Position(State.SEEN, replace(p, error=0.08)) if p else Position() for k, p in places.items()}
        state, _ = match.observe(state, seen)
        if state.question and (moves := pieces_to_move(match.game, match.view(state, seen))):
            places |= moves
            seen = {k: Position(State.SEEN, replace(p, error=0.08)) if p else Position() for k, p in places.items()}
            state, _ = match.observe(state, seen)
        if state.question:
            start = time.process_time()
            state, _ = match.apply(state, answer(state.question), seen, dice_source)
            match.game.scene(view := match.view(state, seen)), match.game.control(view), match.game.calls(view)
            times[state.rules_state.phase].append(1000 * (time.process_time() - start))
    for phase, each in times.items():
        print(f"{phase:12}{len(each):4} steps: median {statistics.median(each):3.0f} ms, slowest {max(each):3.0f} ms")
    return max(map(max, times.values())) < LIMIT_MS


if __name__ == "__main__":
    sys.exit(not main())
