"""What the map shows while the players settle a close call."""

import pytest

from tests.games.ancients import tables as ancients
from tests.games.crossover import tables as crossover
from tests.games.simple import tables as simple
from tests.games.skirmish import tables as skirmish
from tests.support.battles import Battle
from tests.support.tables import block

ERROR = 0.1


def in_skirmish():
    layout = skirmish.patrol(block("wall", 10, 11, 18.3, 11.2, 5))
    layout.error = ERROR
    return skirmish.firing(layout.move("A", (18, 6)).move("B", (18, 16)))


def in_simple():
    return simple.aiming(simple.duel(block("wall", 10, 20, 24.26, 20.2, 5), error=ERROR)).pick("B")


def in_crossover():
    field = crossover.Field(block("wall", 10, 20, 20.22, 20.2, 5), error=ERROR)
    return crossover.aimed("red", field.red("A", (20, 10), weapons="Rifle").blue("B", (20, 30)))


def in_ancients():
    field = ancients.field(
        block("wood", 18.02, 10, 30, 10.2), a=("archers", (18, 6)), b=("warband", (20, 15)), error=ERROR
    )
    return ancients.moving(field).play_until("choose-shooter", "red", face=1).pick("A", "B")


@pytest.mark.parametrize("shooting", [in_skirmish, in_simple, in_crossover, in_ancients])
def test_a_close_call_about_sight_marks_both_models_and_the_line_between(shooting):
    battle = shooting()
    assert battle.question.calls[0].rule in ("K11", "S10", "X13", "A11")
    places = {model: battle.view.places[model] for model in ("model:A:1", "model:B:1")}
    *outlines, line = battle.question.marks
    assert {mark.piece: mark.place for mark in outlines} == places
    assert line.points == tuple((place.x, place.y) for place in places.values())


def test_a_close_call_about_an_objective_marks_only_the_model_to_measure():
    layout = skirmish.patrol(
        a=((18, 11.5), (14, 10), (22, 10)), b=((18, 30),), goals=[{"side": "red", "kind": "hold", "what": "Relay"}]
    )
    layout.error = ERROR
    layout.objective("Relay", 18, 18).move("A", (18, 11.5))
    battle = Battle(layout, "skirmish").pick("start").draw("joker", "5♦")
    assert battle.asks == "Close call. Red holds Relay?"
    *outlines, line = battle.question.marks
    assert [mark.piece for mark in outlines] == [battle.view.table.objectives[0].id, "model:A:1"]
    assert line.points == ((18, 18), (18, 11.5))
