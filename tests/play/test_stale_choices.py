"""A choice names what it is about, so a tap on a list that has since changed does what its label said."""

from dataclasses import replace

import pytest

from rules.play.engine.commands import Pick
from rules.play.overrides.corrections import RefusedError
from tests.games.crossover import tables as crossover
from tests.games.simple.tables import moving
from tests.support.tables import Layout


def three_clashes():
    layout = Layout()
    for x, (ours, theirs) in zip((10, 20, 30), ("AB", "CD", "EF"), strict=True):
        layout.unit(ours, "red", (x, 10)).unit(theirs, "blue", (x, 11))
    return moving(layout).play_until("choose-clash")


def test_a_clash_is_the_one_that_was_tapped_although_an_earlier_one_has_gone():
    battle = three_clashes()
    tap = Pick(battle.choice("C against D").key)
    assert battle.move("A", (10, 5)).tell(tap).asks == "C fights D"


def test_a_tap_on_a_clash_that_has_gone_is_refused():
    battle = three_clashes()
    tap = Pick(battle.choice("A against B").key)
    with pytest.raises(RefusedError, match="not one of the choices"):
        battle.move("A", (10, 5)).tell(tap)


def test_a_tap_is_refused_if_the_table_has_just_brought_another_question():
    battle = three_clashes()
    tap = Pick(battle.choice("E against F").key)
    battle.layout.move("A", (10, 5)).move("C", (20, 5))
    with pytest.raises(RefusedError, match="The table changed"):
        battle.tell(tap)


def test_a_tap_is_taken_if_the_question_was_only_stored_in_other_words():
    battle = three_clashes()
    battle.state = replace(battle.state, question=replace(battle.question, prompt="Whither next?"))
    assert battle.pick("C against D").asks == "C fights D"


def test_ending_an_ability_twice_leaves_the_next_one_alone():
    battle = crossover.moved("red", crossover.apart(10, gun={"strength": "4"}))
    for stat in ("hit", "wound"):
        battle.pick("ability", "A", stat, "+1", "battle")
    key = next(counter.key for counter in battle.scene.counters if counter.label == "+1 for hit rolls")
    battle.set(key, 0)
    with pytest.raises(RefusedError, match="no counter"):
        battle.set(key, 0)
    assert [ability.stat for ability in battle.rules_state.abilities] == ["wound"]
