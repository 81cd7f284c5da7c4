"""How well the automatic player plays a demo, and how fair that is: python -m benchmarks.opponents GAME

`even` is strong against strong, `strengths` strong against gentle, and `random` gentle against a player that moves
at random. In the last two the players change sides with every seed.
"""

import argparse
import math
import random
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.automatic.player import Plan, answer, pieces_to_move, play_out
from rules.play.chance.dice import seeded
from rules.play.engine.game import Game
from rules.play.engine.match import Match
from rules.play.engine.view import GameView
from rules.play.overrides.close_calls import Places
from rules.table.description import Unit

# The strength of each contest's favourite, and of its opponent.
CONTESTS = {"even": ("strong", "strong"), "strengths": ("strong", "gentle"), "random": ("gentle", "random")}
_TRIES = 3  # for a legal random move
_STRIDE = 6.0  # inches


def random_moves(side: str, chance: random.Random, game: Game[Any], view: GameView[Any]) -> Plan:
    """This side's units each go some way in any direction. Its charges and arrivals are a gentle player's."""
    question = view.state.question
    if not (question and question.side == side and question.type == "movement"):
        return pieces_to_move(game, view)
    plan: dict[str, Any] = {}
    for unit in view.units_of(side):
        tries = (_wandered(view, unit, chance) for _ in range(_TRIES))
        plan |= next((places for places in tries if _is_legal(game, view.supposing(plan | dict(places)), places)), {})
    return dict.fromkeys((*view.state.overrides.removed, *view.state.overrides.held)) | plan


def _wandered(view: GameView[Any], unit: Unit, chance: random.Random) -> Places:
    way, length = chance.uniform(0, math.tau), chance.uniform(1, _STRIDE)
    places = {model.piece.id: model.place for model in view.board.models(unit)}
    ends = {k: (at.x + length * math.cos(way), at.y + length * math.sin(way)) for k, at in places.items()}
    return {k: replace(places[k], x=x, y=y, z=view.table.ground_at(x, y)) for k, (x, y) in ends.items()}


def _is_legal(game: Game[Any], view: GameView[Any], moved: Places) -> bool:
    if not all(view.table.holds(at.x, at.y) for at in moved.values()):
        return False
    match = Match(game, view.table)
    state, _ = match.observe(view.state, view.seen)
    if not state.question or state.question.warnings:
        return False
    done = answer(replace(state.question, choices=state.question.legal[:1]))
    return all(event.kind != "warning" for event in match.apply(state, done, view.seen, seeded(0))[1])


def play(match: Match[Any], contest: str, seed: int) -> Counter[str]:
    """What there is to count in one game."""
    strengths = dict(zip(match.table.sides[:: -1 if seed % 2 else 1], CONTESTS[contest], strict=True))
    gentle = tuple(side for side, strength in strengths.items() if strength != "strong")
    wanderer = next((side for side, strength in strengths.items() if strength == "random"), "")
    counts, first, charger = Counter[str](), None, None
    mover = partial(random_moves, wanderer, random.Random(seed))
    for view, events in play_out(match, {}, seeded(seed), gentle, mover):
        first = first or next((event.side for event in events if event.type == "turn-began"), None)
        counts["illegal moves"] += sum(event.type == "illegal-move" for event in events)
        if charger and events:
            counts["successful charges"] += 1
            counts["charges made"] += any(e.type == "unit-moved" and e.data["unit"] == charger for e in events)
            charger = None
        if getattr(view.rules_state, "moving", None) == "charge" and view.rules_state.free:
            (charger,) = view.rules_state.free
    if winner := view.state.outcome and view.state.outcome.winner:
        counts.update(["decided", f"{winner} wins", f"{'first' if winner == first else 'second'} turn wins"])
        counts[f"{strengths[winner]} wins"] += contest != "even"
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=[name for name, game in GAMES.items() if game.has_rules])
    parser.add_argument("--contest", action="append", choices=CONTESTS, help="all three, unless given")
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args()
    match = Match(GAMES[given.game], TableSource.example(given.game).table())
    for contest in given.contest or CONTESTS:
        start, seeds = time.process_time(), range(given.first_seed, given.first_seed + given.seeds)
        counts = sum((play(match, contest, seed) for seed in seeds), Counter[str]())
        print(f"{contest}: {given.seeds} games, {(time.process_time() - start) / given.seeds:.1f} s of CPU each")
        for what, count in sorted(({"illegal moves": 0} | counts).items()):
            whole = counts["decided"] if what.endswith("wins") else counts["successful charges"] * ("made" in what)
            print(f"  {what:20}{count:4}" + (f"{count / whole:6.0%}" if whole else ""), flush=True)


if __name__ == "__main__":
    main()
