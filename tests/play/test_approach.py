"""The shortest way to an enemy, and the Measure questions that show it."""

import math
import random

import numpy as np
import pytest

from rules.play.approach import Target, approach
from rules.play.measuring.queries import Asked
from rules.play.paths import base_barrier, climbable_terrain
from rules.table.obstacles import Obstacles
from rules.table.path_finder import girth, path_lengths
from tests.games.crossover.tables import Field, turn_of
from tests.games.simple.tables import moving
from tests.games.skirmish import tables as skirmish
from tests.support.battles import Battle
from tests.support.tables import Layout, block


def charge_question(battle, enemy="B"):
    """What the game says of A's reaching an enemy, and the longest line that it draws."""
    view, (query,) = battle.view, [query for query in battle.game.queries if query.what == "charge"]
    answer = query.answer(view, Asked(view.board.standing["model:A:1"], view.table.unit["A"], 1.0, 2.0, 1))
    (says,) = [reply.claims[0].says for reply in answer.replies if reply.unit == enemy]
    return says, max((mark.points for mark in answer.marks), key=len)


def facing(*terrain, **profile):
    return Layout(*terrain).unit("A", "red", (20, 10), **profile).unit("B", "blue", (20, 16))


@pytest.mark.parametrize(
    ("height", "flies", "says"),
    [(1, False, "Needs 6: 72%"), (6, False, "No route in reach"), (6, True, "Needs 4: 92%")],
)
def test_free_plays_charge_pays_for_a_wall_unless_it_flies(height, flies, says):
    layout = facing(block("wall", 5, 12, 35, 12.5, height), flies=flies)
    assert charge_question(Battle(layout, "free"))[0] == says


def test_free_plays_charge_goes_round_other_enemies():
    layout = facing().unit("C", "blue", *[(16.5 + n, 13) for n in range(8)])
    assert charge_question(Battle(layout, "free"))[0] == "Needs 9: 28%"


def test_every_games_question_draws_the_way_round_a_lake():
    lake = block("lake", 19.5, 12, 26, 13)
    answers = [
        charge_question(Battle(facing(lake), "free")),
        charge_question(turn_of("red", Field(lake).red("A", (20, 10)).blue("B", (20, 16)))),
        charge_question(moving(facing(lake))),
        charge_question(skirmish.moving(skirmish.patrol(lake, a=[(20, 10)], b=[(20, 16)]))),
    ]
    said = ["Needs 5: 83%", "Needs 5: 83%", 'Can reach in 5.1"', 'A Move of 5.1" reaches them']
    assert [says for says, _ in answers] == said
    assert [min(x for x, _ in line) for _, line in answers] == pytest.approx([19.15] * 4, abs=0.02)


@pytest.mark.parametrize("seed", range(12))
def test_the_way_is_as_short_as_any_models_to_any_point_that_is_near_enough(seed):
    chance = random.Random(seed)

    def spots(count, y):
        return [(chance.uniform(16, 24), y + chance.uniform(-0.5, 0.5)) for _ in range(count)]

    left = chance.uniform(14, 18)
    layout = Layout(block("wall", left, 12, left + 8, 12.5, chance.choice([0.5, 1, 5]))).unit("A", "red", *spots(3, 10))
    board = layout.unit("B", "blue", *spots(2, 19)).unit("C", "blue", *spots(2, 15)).board
    ours, theirs, screen = (board.models(board.table.unit[name]) for name in "ABC")
    obstacles = Obstacles(board.table.size, tuple(base_barrier(m, 1.0) for m in screen), climbable_terrain(board.table))
    circle = 2 * np.array([(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 360)])
    ends = np.vstack([np.add(circle, (enemy.place.x, enemy.place.y)) for enemy in theirs])
    shortest = min(path_lengths(girth(model.piece.base), model.place, ends, obstacles).min() for model in ours)
    found = approach(board.table, ours, Target(theirs, 1.0), lambda _: obstacles, lambda _: 30.0)
    assert found.length.value == pytest.approx(shortest, abs=0.05)
