"""What the guided game teaches, beside what the game then does."""

import pytest

from tests.games.simple.tables import duel
from tests.support.battles import Battle


def guided(b=(24, 30), **options):
    return Battle(duel(b=[b]).objective("O", 24, 24), guided=True, **options).pick("as-they-are", "friend")


def lesson(battle, title):
    while battle.play_until("teach").asks != title:
        battle.pick("go-on")
    return battle.question.detail


def shoot(battle, *rolls):
    return battle.play_until("choose-shooter", "red").pick("A", "B").roll(*rolls)


def test_only_a_lost_fight_is_said_to_drive_a_unit_back():
    battle = guided()
    assert "back" not in lesson(battle, "New: shooting")
    assert shoot(battle, 6, 1).asked == ("movement", "blue")
    assert "fall back" in lesson(battle, "New: close combat")


@pytest.mark.parametrize(("break_on", "word", "limit"), [("reach", "Three", 3), ("exceed", "Four", 4)])
def test_armour_and_breaking_are_taught_before_the_first_shot(break_on, word, limit):
    battle = guided(break_on=break_on)
    text = lesson(battle, "New: shooting")
    assert "armour, which may stop the hit" in text
    assert f"{word} hits break troops" in text
    assert shoot(battle.set("hits:B", limit - 1), 6, 1).logged("unit-broken", "total") == [limit]
    assert battle.roll((2, 5)).scene.hint == "B is broken, so the lower of two dice has decided how far it may go."


def test_a_broken_shooter_is_told_of_its_second_die():
    battle = shoot(guided().set("hits:A", 3))
    assert (battle.question.dice.count, "keeps the worse" in battle.scene.hint) == (2, True)
    assert "worse" not in shoot(guided()).scene.hint


def test_a_locked_unit_is_not_told_to_move():
    assert "locked" in guided(b=(24, 11)).pick("go-on").scene.hint
    assert "towards the rings" in guided().pick("go-on").scene.hint


def test_each_roll_of_a_lost_fight_has_a_hint_of_its_own():
    battle, hints = guided(b=(24, 11)).play_until("roll-clash").roll(6), []
    for faces in (2, (1, 1, 1, 1), 6, 1, (2, 2)):
        hints.append(battle.scene.hint)
        battle.roll(faces)
    words = ("higher roll", "armour", "or be removed", "or fall back", "add up")
    assert [word in hint for word, hint in zip(words, hints, strict=True)] == [True] * 5


def test_a_saved_hit_is_put_down_to_armour():
    assert [event.text for event in shoot(guided(), 6, 5).events if event.type == "hits-taken"] == [
        "B is saved by its armour."
    ]
