"""A change of floor, with the real tracker: a climb is a move, and the players' answer is none."""

from rules.games.free.trails import moves
from rules.play.engine.commands import PlaceByHand, SetFloor
from rules.play.overrides.floors import floor_questions
from rules.play.overrides.pieces import HandPlacement
from rules.table.positions import Place, Position, Sighting, State
from tests.games.simple.tables import duel, moving
from tests.play.test_floors import Ruined
from tests.support.battles import Battle
from tests.support.scenes import SIZE, Scene
from tests.support.tables import Layout, block

A = "model:A:1"


class Filmed(Battle):
    def __init__(self, layout):
        self.film = Scene(layout)
        super().__init__(layout, "free")

    @property
    def seen(self):
        return self.film.after(3).positions


def in_a_ruin(spot, floors):
    return Layout(block("ruin", 15, 6, 26, 15, 7, floors=floors), size=SIZE).unit("A", "red", spot)


def test_the_tracker_sees_a_climb_under_the_camera_by_the_tags_size():
    scene = Scene(in_a_ruin((19.3, 10.2), (3.0,)))
    scene.after(2)
    scene.put(A, z=3.0)
    assert scene.after(3).positions[A].place.z == 3


def test_a_given_floor_lapses_when_only_the_tags_size_has_changed():
    def looking(height):
        return Position(State.SEEN, Place(5, 5), True, Sighting((5, 5), (0, 0), 90, 0.02, 0, height, 0.5))

    given = HandPlacement(Place(5, 5, 3), Place(5, 5), floor=True, tag_height=3.0)
    assert [given.has_lapsed(looking(height)) for height in (3.3, 1.5)] == [False, True]


def test_a_model_that_climbs_on_the_spot_leaves_the_floor_that_it_was_given():
    battle = Filmed(in_a_ruin((23, 12), (1.5, 6.0)))
    battle.tell(SetFloor((A,), 0.0)).film.put(A, z=1.5)
    assert (battle.look().state.overrides.given, len(floor_questions(battle.view))) == ({}, 1)
    battle.tell(SetFloor((A,), 1.5)).film.put(A, z=6.0)
    assert battle.look().view.places[A].z == 6
    assert sum(move.climb for move in moves(battle.view, battle.view.table.unit["A"])) > 4
    battle.tell(SetFloor((A,), 6.0)).film.put(A, z=0.0)
    assert (battle.look().view.places[A].z, battle.scene.readouts) == (0, ())


def test_giving_a_floor_is_no_move_in_a_game_with_rules():
    battle = moving(Ruined().unit("A", "red", (5, 5)).unit("B", "blue", (25, 25)))
    assert battle.tell(SetFloor(("model:B:1",), 3.0)).warnings == ""


def test_placing_a_hidden_model_out_of_turn_is_no_move_in_a_game_with_rules():
    battle = moving(duel().unit("C", "blue", (30, 30)))
    assert "not their move" in battle.move("C", (32, 30)).warnings
    assert battle.lift("C").tell(PlaceByHand("model:C:1", (32, 30))).warnings == ""
