"""A model that is lifted beside terrain may be under it, or dead."""

import pytest

from tests.support.battles import Battle
from tests.support.tables import Layout, block


def lifted_beside(kind, objective=(10, 17)):
    layout = Layout(block(kind, 8, 12, 14, 18, 3)).unit("A", "red", (9, 10), (11, 10)).unit("B", "blue", (40, 40))
    battle = Battle(layout.objective("Well", *objective), "free").pick("first:red")
    battle.vanished = {piece: place for piece, place in layout.places.items() if ":A:" in piece}
    return battle.lift("A").pick("end")


@pytest.mark.parametrize("kind", ["wood", "ruin", "building"])
@pytest.mark.parametrize("objective", [(10, 17), (40, 5)])
def test_it_can_be_called_dead_near_an_objective_or_far_from_any(kind, objective):
    battle = lifted_beside(kind, objective).pick("dead", "under")
    assert (battle.row("A").startswith("1 of 2 left"), battle.asked) == (True, ("take-turn", "blue"))


def test_one_answer_does_for_all_that_were_lifted_from_a_unit():
    battle = lifted_beside("wood").pick("all-dead")
    assert (battle.row("A"), battle.logged("casualties", "models")) == ("dead", [("model:A:1", "model:A:2")])


def test_it_may_be_off_the_table_and_alive():
    assert lifted_beside("wood").pick("gone", "gone").state.overrides.removed == ()
