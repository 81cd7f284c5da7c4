import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from rules.table import sight
from rules.table.blockers import blockers_between, views
from rules.table.board import Board, board_of
from rules.table.description import Measuring
from rules.table.gaps import gap
from rules.table.pairs import Pair, survey
from rules.table.positions import Place, standing_at
from rules.table.sight import Sights, sees, sight_lines
from tests.support.tables import Layout, block

BASES = ["25mm", "25mm", "50mm", "60x35mm oval", "50x25mm rect"]
KINDS = ["wall", "building", "hill", "ruin", "wood"]
BLOCKING = Measuring(models_block_sight=True)


def some_terrain(chance):
    x, y = chance.uniform(0, 16), chance.uniform(0, 16)
    return block(
        chance.choice(KINDS), x, y, x + chance.uniform(0.3, 6), y + chance.uniform(0.3, 6), chance.uniform(1, 3)
    )


def crowd(chance, error=0.08):
    layout = Layout(*(some_terrain(chance) for _ in range(3)), size=(20.0, 20.0), error=error, measuring=BLOCKING)
    sides = ["red", "blue", "green"][: chance.randint(2, 3)]
    for n in range(7):
        x, y = chance.uniform(0, 16), chance.uniform(0, 16)
        spots = [(x + chance.uniform(0, 4), y + chance.uniform(0, 4)) for _ in range(chance.randint(1, 3))]
        looks = {"base": chance.choice(BASES), "height": chance.uniform(1, 2.5), "heading": chance.uniform(0, 360)}
        layout.unit(f"Unit {n}", sides[n % len(sides)], *spots, **looks)
    return layout


def changed(chance, table, places):
    """The table and the places after one change of any kind."""
    unit = chance.choice(table.units)
    model = chance.choice(unit.models).id
    place, terrain = places.get(model, Place(10, 10)), list(table.terrain)
    match chance.choice(["move"] * 4 + ["turn", "lift", "lift all", "error", "terrain", "terrain", "unit", "rule"]):
        case "move":
            x, y = chance.uniform(0, 20), chance.uniform(0, 20)
            return table, places | {model: replace(place, x=x, y=y, z=chance.choice([0, 0, 2]))}
        case "turn":
            return table, places | {model: replace(place, heading=place.heading + 90)}
        case "error":
            return table, places | {model: replace(place, error=chance.random(), heading_error=chance.uniform(0, 9))}
        case "lift":
            return table, {other: at for other, at in places.items() if other != model}
        case "lift all":
            return table, {other: at for other, at in places.items() if table.unit_of[other] is not unit}
        case "terrain":
            old = terrain.pop(chance.randrange(len(terrain)))
            edits = [{"height": chance.uniform(0.5, 4)}, {"kind": chance.choice(KINDS)}, {"opaque": not old.opaque}]
            new = chance.choice([some_terrain(chance), replace(old, **chance.choice(edits))])
            return replace(table, terrain=(*terrain, new)), places
        case "unit":
            taller = tuple(replace(each, height=each.height + 1) for each in unit.models)
            new = replace(unit, **chance.choice([{"side": chance.choice(table.sides)}, {"models": taller}]))
            return replace(table, units=(*(each for each in table.units if each is not unit), new)), places
    return replace(table, measuring=Measuring(models_block_sight=not table.measuring.models_block_sight)), places


def boards(seed, count):
    layout = crowd(chance := random.Random(seed))
    table, places = layout.table, layout.places
    for _ in range(count):
        yield Board(table, standing_at(places))
        for _ in range(chance.choice([1, 1, 3])):
            table, places = changed(chance, table, places)


def pair_by_pair(board):
    for unit in board.units:
        for enemy in board.enemies(unit):
            ours, theirs = board.models(unit), board.models(enemy)
            count = sees(ours, [theirs], blockers_between(board, ours, theirs)).sum()
            yield Pair(unit.name, enemy.name, gap(ours, theirs), count)


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 60))])
def test_a_survey_carried_through_any_changes_equals_one_from_scratch(seed):
    carried = None
    for board in boards(seed, 20):
        carried = survey(board, carried)
        assert carried.pairs == survey(board).pairs


@pytest.mark.parametrize("seed", range(5))
def test_a_survey_equals_measuring_each_pair_by_itself(seed):
    for board in boards(seed, 2):
        assert survey(board).pairs == tuple(pair_by_pair(board))


@pytest.mark.parametrize("seed", range(6))
def test_views_of_all_enemies_at_once_equal_those_of_each_alone(seed, monkeypatch):
    board = crowd(random.Random(seed), error=[0.0, 0.08, 0.35][seed % 3]).board
    ours, *units = map(board.models, board.units)
    alone = [sight_lines(ours, [theirs], blockers_between(board, ours, theirs))[0] for theirs in units]
    assert views(board, ours, units) == alone
    monkeypatch.setattr(sight, "_BATCH", 500)
    monkeypatch.setattr(sight, "_RIM_BATCH", 1)
    assert views(board, ours, units) == alone


@pytest.mark.parametrize("seed", range(4))
def test_a_roughly_placed_enemy_is_viewed_as_if_alone_and_keeps_its_place_among_the_others(seed):
    board = crowd(random.Random(seed)).board
    ours, *units = map(board.models, board.units)
    units[seed] = [replace(model, place=replace(model.place, error=3.0)) for model in units[seed]]
    alone = [sight_lines(ours, [theirs], blockers_between(board, ours, theirs))[0] for theirs in units]
    assert views(board, ours, units) == alone


def test_a_bystander_hides_a_model_until_it_leaves_and_only_that_view_is_tried_again(monkeypatch):
    layout = Layout(measuring=BLOCKING).unit("A", "red", (10, 10)).unit("B", "blue", (30, 10))
    layout.unit("Far", "red", (30, 40)).unit("Giant", "red", (20, 10), base="80mm", height=4)
    before, looked, look = survey(layout.board), [], Sights.look
    monkeypatch.setattr(
        Sights, "look", lambda self, *views: looked.extend(np.transpose(views).tolist()) or look(self, *views)
    )
    after = survey(layout.move("Giant", (15, 20)).board, before)
    assert (before.pairs[0].can_see, after.pairs[0].can_see) == (0, 1)
    assert looked == [[0, 1], [1, 0], [1, 3], [3, 1]]


def test_threads_may_carry_on_from_one_survey():
    first, *later = boards(7, 12)
    earlier = survey(first)
    kept = earlier.seen.copy()
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda board: survey(board, earlier).pairs, later * 2))
    assert found == [survey(Board(board.table, board.positions)).pairs for board in later] * 2
    assert np.array_equal(earlier.seen, kept, equal_nan=True)


def test_a_board_is_shared_only_while_its_table_and_every_position_are_the_same():
    board = crowd(random.Random(0)).board
    table, positions = board.table, board.positions
    first = board_of(table, dict(positions))
    assert board_of(table, dict(positions)) is first
    moved = {**positions, **standing_at({next(iter(positions)): Place(1, 1)})}
    assert board_of(table, moved).positions == moved
    assert board_of(replace(table, terrain=()), dict(positions)).table.terrain == ()
