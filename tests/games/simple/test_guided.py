from rules.games.simple.welcome import starting_places
from tests.games.simple.tables import duel
from tests.support.battles import Battle


def guided(a=(5, 5), b=(40, 40)):
    return Battle(duel(a=[a], b=[b]).objective("O", 24, 24), guided=True)


def goals():
    places = starting_places(guided().layout.table)
    return [(places[f"model:{name}:1"].x, places[f"model:{name}:1"].y) for name in "AB"]


def test_pressing_confirm_does_not_skip_the_set_up():
    battle = guided()
    battle.pick(battle.question.legal[0].key)
    assert (battle.asks, "does not see it" in battle.warnings) == ("Put A on the yellow outline", True)
    battle.move("A", goals()[0])
    assert (battle.asks, battle.warnings) == ("Put B on the yellow outline", "")


def test_a_unit_that_stands_on_another_s_place_is_moved_first():
    ours, theirs = goals()
    assert guided(b=ours).asks == "Put B on the yellow outline"
    assert guided(theirs, ours).asks == "Put the models on the yellow outlines"


def test_a_move_made_during_the_first_lesson_is_measured():
    (x, y), theirs = goals()
    battle = guided((x, y), theirs).pick("friend").move("A", (x, y + 7)).pick("go-on")
    assert 'A has moved 7"' in battle.warnings.replace("7.0", "7")
