"""What the games make of a tag that the camera sees but cannot read."""

from dataclasses import replace

import pytest

from rules.play.control import control_by_units
from rules.play.display.scene import whole_scene
from rules.play.engine.commands import PlaceByHand
from rules.table.board import Board
from rules.table.positions import Position, Sighting
from rules.table.unread import unread_spots
from tests.games.simple.tables import duel, moving
from tests.support.battles import Battle

C = "model:C:1"


@pytest.fixture
def unread(monkeypatch):
    """A list of points at which the camera sees a tag that may be any missing piece's."""
    points, plain = [], Battle.seen.fget

    def seen(battle):
        rays = tuple(Sighting(at, (0, 0), 90, 0.05, 0, 1.5, 1) for at in points)
        return {piece: at if at.place else replace(at, unread=rays) for piece, at in plain(battle).items()}

    monkeypatch.setattr(Battle, "seen", property(seen))
    return points


@pytest.fixture
def bad_picture(monkeypatch):
    """Every missing piece may have been lost to a fault of the picture."""
    plain = Battle.seen.fget

    def seen(battle):
        return {piece: replace(at, obscured=not at.place) for piece, at in plain(battle).items()}

    monkeypatch.setattr(Battle, "seen", property(seen))


def layout():
    return duel().unit("C", "red", (11, 10)).objective("O", 10, 17)


def doubts(battle):
    return [(each.held_by, each.in_doubt, each.unsure) for each in battle.game.control(battle.view)]


@pytest.mark.parametrize("game", ["free", "simple", "skirmish", "crossover"])
@pytest.mark.parametrize(("at", "doubt"), [((10, 15), (None, True, ("red",))), ((40, 15), (None, False, ()))])
def test_only_an_objective_in_its_reach_is_in_doubt(unread, game, at, doubt):
    battle = Battle(layout(), game)
    unread.append(at)
    assert doubts(battle.lift("C")) == [doubt]


def test_one_tag_cannot_outnumber_three_models_however_many_are_missing(unread):
    table = duel().unit("C", "red", (30, 5), (32, 5), (34, 5), (36, 5)).objective("O", 10, 17)
    for name, x in (("D", 8.5), ("E", 10), ("F", 11.5)):
        table.unit(name, "blue", (x, 18.5))
    unread.append((10, 15))
    assert doubts(Battle(table, "crossover").lift("C")) == [("blue", False, ("red",))]


def test_it_is_marked_only_while_a_piece_is_missing(unread):
    unread.append((10, 15))
    battle = Battle(layout(), "free")
    assert unread_spots(battle.view.board) == []
    scene = whole_scene(battle.game, battle.lift("C").view)
    assert [mark.points for mark in scene.marks if mark.text == "?"] == [((10, 15),)]
    assert "Cannot read" in scene.warnings[-1]
    assert unread_spots(battle.tell(PlaceByHand(C, None)).view.board) == []


def test_a_model_placed_on_it_by_hand_explains_it(unread):
    unread.append((10, 15))
    battle = Battle(layout(), "free").lift("C").lift("A")
    assert len(unread_spots(battle.view.board)) == 1
    assert unread_spots(battle.tell(PlaceByHand(C, (10.3, 15))).view.board) == []


@pytest.mark.parametrize(("answer", "winner"), [('C #1 is at the ? at (10", 15")', "red"), ("without", None)])
def test_the_players_say_what_it_is_before_the_score(unread, answer, winner):
    unread.append((10, 15))
    battle = moving(layout()).lift("C").play_until("account-for-lost")
    assert battle.pick(answer).state.outcome.winner == winner


@pytest.mark.parametrize("game", ["free", "simple", "skirmish", "crossover"])
@pytest.mark.parametrize(("at", "doubt"), [((11, 10), (None, True, ("red",))), ((40, 10), (None, False, ()))])
def test_a_model_lost_to_a_bad_picture_puts_only_objectives_near_it_in_doubt(bad_picture, game, at, doubt):
    battle = Battle(duel().unit("C", "red", at).objective("O", 10, 17), game)
    battle.vanished[C] = battle.view.places[C]
    assert doubts(battle.lift("C")) == [doubt]
    assert doubts(battle.tell(PlaceByHand(C, None))) == [(None, False, ())]


def test_a_bad_picture_does_not_stop_the_score(bad_picture):
    battle = moving(layout()).lift("C").play_until("account-for-lost")
    assert battle.pick("without").state.outcome.winner is None


@pytest.mark.parametrize("lost", [C, "objective:O"])
@pytest.mark.parametrize("obscured", [True, False])
def test_a_model_or_marker_that_a_bad_picture_never_showed_may_be_anywhere(lost, obscured):
    battle = Battle(layout(), "free")
    board = Board(battle.view.table, {**battle.seen, lost: Position(obscured=obscured)})
    assert [each.in_doubt for each in control_by_units(board)] == [obscured]
