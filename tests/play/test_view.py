from dataclasses import replace

from rules.play.engine.state import GameState
from rules.play.engine.view import GameView
from rules.table.positions import Place, State, standing_at
from tests.support.tables import Layout

MODEL, WELL = "model:A:1", "objective:Well"


def table_without_tags():
    """One model with no tag, and an objective that the table file fixes at (20, 20)."""
    table = Layout().unit("A", "red", (5, 5)).objective("Well", 20, 20).table
    (unit,), (well,) = table.units, table.objectives
    unit = replace(unit, models=(replace(unit.models[0], tag=None),))
    return replace(table, units=(unit,), objectives=(replace(well, tag=None, at=(20, 20)),))


def test_a_model_without_a_tag_has_a_place_and_a_fixed_objective_keeps_its_own():
    view = GameView(table_without_tags(), GameState(None, {}), standing_at({MODEL: Place(5, 5)}))
    assert view.places == {MODEL: Place(5, 5), WELL: Place(20, 20)}
    assert view.moving(view.table.pieces) == []


def test_a_model_without_a_tag_is_remembered_after_a_restart():
    position = GameView(table_without_tags(), GameState(None, {}, places={MODEL: Place(5, 5)}), {}).seen[MODEL]
    assert (position.state, position.place) == (State.HIDDEN, Place(5, 5))
