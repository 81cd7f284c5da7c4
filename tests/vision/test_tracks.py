"""From observations to positions, with no picture."""

from dataclasses import replace

import pytest

from rules.table.board import Board
from rules.table.positions import Sighting, State
from tests.support.scenes import skirmish
from vision.observations import Observation
from vision.tracking.assignment import assign_pieces
from vision.tracking.tracks import Tracks

RIFLE, SCOUT = "model:Rifles:1", "model:Scouts:1"


@pytest.fixture
def table():
    """The Scouts have no tags, and the Well is fixed in its place."""
    table = skirmish().table
    rifles, scouts = table.units
    scouts = replace(scouts, models=tuple(replace(model, tag=None) for model in scouts.models))
    return replace(table, units=(rifles, scouts), objectives=(replace(table.objectives[0], tag=None, at=(17, 12)),))


def from_above(x, y, tag=None):
    return Observation(Sighting((x, y), (0, 0), 90, 0.02, 0, 0, 1), tag)


def test_only_a_listed_tag_says_which_piece_an_observation_is(table):
    observations = [from_above(5, 6, table.pieces[RIFLE].tag), from_above(8, 6, 199), from_above(11, 6)]
    assert assign_pieces(observations, table) == [table.pieces[RIFLE], None, None]
    tracks = Tracks(table)
    tracks.observe(observations, [None, None, None], 0.0)
    assert [piece for piece, position in tracks.positions(())[0].items() if position.place] == [RIFLE]


def test_a_piece_without_a_tag_is_placed_moved_and_lost_like_any_other(table):
    tracks, scout = Tracks(table), table.pieces[SCOUT]

    def position():
        return tracks.positions(busy=())[0][SCOUT]

    assert position().state == State.MISSING
    track = tracks.add(scout, from_above(10, 8), 0.0)
    assert (position().state, position().place.x, position().place.y) == (State.SEEN, 10, 8)
    track = tracks.add(scout, from_above(12, 8), 1.0, replacing=track)
    assert (position().state, position().place.x) == (State.SEEN, 12)
    track.seen = False
    assert (position().state, position().place.x) == (State.HIDDEN, 12)
    tracks.drop(track)
    assert (position().state, position().vanished.x) == (State.MISSING, 12)


def test_a_fixed_objective_keeps_the_place_that_the_table_file_gives_it(table):
    place = Board(table, Tracks(table).positions(())[0]).position(table.objectives[0]).place
    assert (place.x, place.y) == (17, 12)
