import pytest

from rules.play.engine.commands import SetFloor
from rules.play.overrides.corrections import RefusedError
from rules.play.overrides.floors import floor_questions
from rules.table.positions import Position, Sighting, State
from rules.table.standing import stand
from tests.support.battles import Battle
from tests.support.tables import Layout, block


class Ruined(Layout):
    """The camera is off to the left, so a tag moves 0.3" along its ray for each inch of height."""

    def __init__(self):
        super().__init__(block("ruin", 20, 20, 30, 30, height=7, name="Chapel", floors=(3.0, 6.0)))

    @property
    def positions(self):
        def sighted(piece, place):
            height = piece.mount.height
            sighting = Sighting((place.x + 0.3 * height, place.y), (-0.3, 0), 90, 0.03, 0.0, height + 1.5, 3.0)
            return Position(State.SEEN, stand(sighting, piece, self.table), True, sighting)

        return super().positions | {k: sighted(self.table.pieces[k], place) for k, place in self.places.items()}


@pytest.fixture
def battle():
    layout = Ruined().unit("A", "red", (25, 16), (25, 14)).unit("B", "blue", (5, 5))
    return Battle(layout, "free").move("A", (25, 22), (25, 14))


def test_it_asks_once_and_places_the_model_on_that_floor(battle):
    (asked,) = floor_questions(battle.view)
    assert (asked.name, asked.ruin, asked.heights, asked.pieces) == ("A", "Chapel", (0, 3, 6), ("model:A:1",))
    assert battle.view.places["model:A:1"].error > 0.9
    place = battle.tell(SetFloor(asked.pieces, 3.0)).look().view.places["model:A:1"]
    assert (place.x, place.z, floor_questions(battle.view)) == (pytest.approx(24.1), 3, [])
    assert place.error < 0.1
    assert len(battle.rules_state.trails["model:A:1"]) == 2


def test_it_asks_again_when_the_model_moves_and_forgets_when_it_is_lifted(battle):
    battle.tell(SetFloor(("model:A:1",), 3.0)).move("A", (25, 24))
    assert len(floor_questions(battle.view)) == 1
    assert "model:A:1" not in battle.tell(SetFloor(("model:A:1",), 0.0)).lift("A").view.places


@pytest.mark.parametrize(
    "command", [SetFloor(("model:A:1",), 2.0), SetFloor(("model:B:1",), 3.0), SetFloor(("x",), 0.0)]
)
def test_a_floor_that_is_not_there_is_refused(battle, command):
    with pytest.raises(RefusedError):
        battle.tell(command)
