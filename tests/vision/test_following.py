import pytest

from rules.table.positions import Place, State
from tests.support.scenes import Scene, arm, overhead_camera

RIFLE, SCOUT = "model:Rifles:1", "model:Scouts:3"


@pytest.fixture
def scene():
    scene = Scene()
    scene.first = scene.after(2)
    return scene


def places(tracked):
    return {piece: position.place for piece, position in tracked.positions.items()}


def test_untouched_pieces_do_not_drift(scene):
    assert all(tracked.settled and tracked.positions == scene.first.positions for tracked in scene.frames(15))


@pytest.mark.parametrize("move", [{"x": 12, "y": 11}, {"x": 4.85}, {"heading": 78}], ids=["move", "nudge", "turn"])
def test_a_move_is_followed_and_settled_by_the_fourth_frame(scene, move):
    scene.put(RIFLE, **move)
    *during, last = scene.frames(4)
    assert not during[0].settled
    assert not during[0].positions[RIFLE].still
    assert all(tracked.positions[SCOUT].still for tracked in during)
    scene.assert_right(last)
    assert last.positions[RIFLE].place.turn(scene.truth[RIFLE]) < 2


def test_a_covered_model_stays_hidden_in_its_place_for_as_long_as_it_is_covered(scene):
    scene.change(covers=(arm(5, 6),))
    for tracked in scene.frames(40):
        assert tracked.positions[RIFLE].state == State.HIDDEN
        assert places(tracked) == places(scene.first)
    scene.change(covers=())
    scene.assert_right(scene.after(4))


def test_a_lifted_model_is_missing_once_the_hand_has_gone(scene):
    scene.change(covers=(arm(5, 6),))
    scene.frames(2)
    scene.lift(RIFLE)
    assert scene.after(2).positions[RIFLE].state == State.HIDDEN
    scene.change(covers=())
    scene.assert_right(tracked := scene.after(4))
    assert tracked.positions[RIFLE].state == State.MISSING


def test_a_change_of_light_moves_nothing(scene):
    scene.change(light=0.5)
    frames = scene.frames(4)
    assert all(places(tracked) == places(scene.first) for tracked in frames)
    scene.assert_right(frames[-1])


def test_a_bumped_camera_moves_nothing(scene):
    scene.change(camera=overhead_camera(position=(19.6, 10.4, 36.1), roll=3.0))
    frames = scene.frames(4)
    assert all(places(tracked) == places(scene.first) for tracked in frames)
    scene.assert_right(frames[-1])


def test_a_twin_that_arrives_leaves_the_model_where_it_was(scene):
    scene.change(strays=((scene.table.pieces[RIFLE], Place(14, 18)),))
    tracked = scene.after(4)
    assert "appears twice" in tracked.warnings[0]
    assert places(tracked) == places(scene.first)
