"""A piece that the camera cannot find keeps its place for as long as it may be there, across a restart too."""

from dataclasses import replace

import pytest

from pi_app.tables.source import TableSource
from rules.games.registry import GAMES
from rules.play.engine.commands import PlaceByHand
from rules.play.engine.match import Match
from rules.play.engine.replay import replay_frame
from rules.play.overrides.doubts import in_doubt
from rules.play.overrides.lost_models import covered_models
from rules.table.bases import Mount, parse_base
from rules.table.description import Landmark
from rules.table.positions import Place, Position, Sighting, State, standing_at
from tests.games.simple.tables import duel, moving
from tests.support.battles import Battle
from tests.support.tables import Layout, block

WELL, A = "objective:Well", "model:A:1"


class Watched(Battle):
    """A battle in which the camera can be made to report anything of a piece."""

    reports = None

    @property
    def seen(self):
        return super().seen | (self.reports or {})

    def report(self, piece, position):
        self.reports = (self.reports or {}) | {piece: position}
        return self.look()

    def lose(self, piece):
        return self.report(piece, Position(vanished=self.layout.places[piece]))

    def cover(self, piece):
        return self.report(piece, Position(State.HIDDEN, self.layout.places[piece]))

    def restart(self):
        """The new tracker knows nothing at first, and then only what it sees."""
        self.reports = {piece: at if at.state == State.SEEN else Position() for piece, at in self.reports.items()}
        self.state = self.game.reopened(self.state)
        return self._took(*self.match.observe(self.state, {})).look()


def started(*terrain, **settings):
    layout = Layout(*terrain, **settings).unit("A", "red", (10, 16)).unit("B", "blue", (40, 40))
    return Watched(layout.objective("Well", 10, 20), "free").pick("first:red")


@pytest.mark.parametrize("game", GAMES)
def test_a_model_on_a_marker_holds_it_in_every_game_and_its_replay(game):
    table = TableSource.example(game).table()
    marker = Layout().objective("Well", 0, 0).objectives[0]
    table = replace(table, objectives=(replace(marker, tag=249),))
    match, unit = Match(GAMES[game], table), table.units[0]
    seen = standing_at({WELL: Place(20, 20), unit.models[0].id: Place(5, 5)})
    seen = {piece: seen.get(piece, Position()) for piece in table.pieces}
    state, _ = match.observe(match.start({})[0], seen)
    seen |= {WELL: Position(vanished=Place(20, 20)), **standing_at({unit.models[0].id: Place(20, 20)})}
    state, _ = match.observe(state, seen)
    assert [each.held_by for each in match.game.control(match.view(state, seen))] == [unit.side]
    frame = replay_frame(match.game, match.view(state, standing_at(state.places)), "")
    assert (frame.places[WELL][:2], frame.objectives[0].held_by) == ((20, 20), unit.side)


def test_a_marker_under_a_model_scores_with_no_question_before_and_after_a_restart():
    battle = started().move("A", (10, 20)).lose(WELL)
    question = battle.question
    assert battle.restart().question == question
    assert battle.pick("end").score == {"red": 1, "blue": 0}


def test_a_marker_stays_until_it_is_seen_elsewhere_or_removed():
    battle = started().lose(WELL)
    assert battle.holders == ["red"]
    assert battle.report(WELL, Position(State.SEEN, Place(40, 36))).holders == ["blue"]
    assert battle.report(WELL, Position(off_table=True)).holders == [None]
    assert started().lose(WELL).tell(PlaceByHand(WELL, None)).restart().holders == [None]


@pytest.mark.parametrize(("answer", "points"), [("there", 1), ("gone", 0)])
def test_a_marker_with_nothing_on_it_is_asked_about_once(answer, points):
    battle = started().lose(WELL).pick("end")
    assert battle.asks == battle.restart().asks == "Is Well on its outline?"
    assert battle.pick(answer).score["red"] == points
    assert battle.pick("end").asked == ("take-turn", "red")


def test_a_game_with_rules_asks_too():
    battle = moving(duel().unit("C", "red", (30, 10)).objective("Well", 30, 14))
    del battle.layout.places[WELL]
    assert battle.look().play_until("settle-doubts").pick("there").state.outcome.winner == "red"


def test_a_marker_that_was_never_seen_can_be_put_where_the_mission_says():
    layout = Layout().unit("A", "red", (10, 20)).unit("B", "blue", (40, 40)).objective("Well", 10, 20)
    layout.objectives[0] = replace(layout.objectives[0], goes_at=(10, 20))
    del layout.places[WELL]
    assert Battle(layout, "free").pick("first:red", "end", "there").score["red"] == 1


def test_a_restart_keeps_a_covered_model_and_asks_before_it_scores():
    battle = started().cover(A)
    question = battle.question
    assert (battle.restart().question, battle.holders) == (question, ["red"])
    assert battle.pick("end").asks == "Is A #1 on its outline?"
    assert battle.pick("there").score["red"] == 1


def test_a_covered_model_that_is_then_seen_to_go_is_missing():
    battle = started().cover(A).lose(A)
    assert (battle.holders, battle.restart().holders) == ([None], [None])


def test_a_model_that_went_while_the_station_was_off_is_to_be_put_back():
    battle = started()
    battle.reports = {A: Position()}
    assert battle.restart().question.type == "put-back"


def test_a_passing_hand_changes_nothing_that_is_stored():
    battle = started()
    state = battle.state
    assert battle.report(A, Position(State.HIDDEN, battle.layout.places[A], still=False)).state == state


def test_a_restart_keeps_a_model_that_may_be_under_a_wood():
    battle = started(block("wood", 8, 17, 14, 19)).lose(A).pick("end")
    assert battle.asks == battle.restart().asks == "Is A #1 under wood?"


def test_a_model_seen_beside_the_table_is_not_under_a_wood():
    battle = started(block("wood", 8, 17, 14, 19)).lose(A).report(A, Position(off_table=True))
    assert covered_models(battle.view) == covered_models(battle.restart().view) == []


def with_a_tagged_hill():
    hill = replace(block("hill", 20, 20, 30, 30, height=2), tag=220)
    tag = Landmark("landmark:220", "hill", 220, parse_base("20mm"), Mount(0.8, 2.0), hill, Place(25, 25))
    return started(hill, landmarks=(tag,)).report(tag.id, Position(State.SEEN, Place(25, 25)))


def test_a_model_on_a_hills_tag_keeps_the_hill_and_stands_on_it():
    battle = with_a_tagged_hill()
    from_above = Sighting((25, 25), (0, 0), 90, 0.02, 0, 3.5, 1)
    battle.report(A, Position(State.SEEN, Place(25, 25), True, from_above))
    battle.report("landmark:220", Position(vanished=Place(25, 25)))
    for view in (battle.view, battle.restart().view):
        assert (len(view.table.terrain), view.places[A].z, in_doubt(view)) == (1, 2, [])


def test_a_hill_that_is_lifted_is_gone():
    assert with_a_tagged_hill().report("landmark:220", Position(vanished=Place(25, 25))).view.table.terrain == ()
