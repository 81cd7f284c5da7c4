"""Sight, reach and contact, as the measuring screens show them."""

from collections.abc import Sequence

from shapely.geometry.base import BaseGeometry

from rules.games.skirmish.movement import MOVE_RULES, pace
from rules.games.skirmish.sight import area_in_sight, sight_of
from rules.games.skirmish.state import SkirmishView, is_down, model_of, touching
from rules.play.approach import Target, approach
from rules.play.contact import CONTACT
from rules.play.display.marks import Mark
from rules.play.measuring.queries import Answer, Asked, Claim, Query, UnitAnswer, engagement_claims
from rules.play.measuring.sight import SightRule
from rules.table.board import Standing
from rules.table.gaps import gap, tape
from rules.table.lengths import inches
from rules.table.measures import at_least
from rules.table.sight import SightLine


class SkirmishSight(SightRule):
    """K11: from model to model, past any obstacle under half the target's height."""

    def lines(self, view: SkirmishView, lookers: Sequence[Standing], targets: Sequence[Standing]) -> list[SightLine]:
        return [self._line(view, looker, targets) for looker in lookers]

    def _line(self, view: SkirmishView, looker: Standing, targets: Sequence[Standing]) -> SightLine:
        """The line to the nearest target that is seen, or else to the nearest."""
        tried = []
        for target in sorted(targets, key=lambda target: looker.place.distance(target.place)):
            sight = sight_of(looker, target, view.table.terrain)
            tried.append((view.finds(sight.sees), target.place, sight.blocker))
            if view.finds(sight.sees).surely:
                break
        sees = at_least(1, (finding for finding, _, _ in tried))
        _, end, blocker = max(tried, key=lambda each: each[0].measured)
        blocked_by = (blocker,) if blocker and not sees.measured else ()
        return SightLine(looker.piece.id, sees, (looker.place.x, looker.place.y), (end.x, end.y), blocked_by)

    def area(self, view: SkirmishView, looker: Standing) -> BaseGeometry:
        return area_in_sight(looker, view.table)

    def is_usual(self, view: SkirmishView, unit: str, enemy: str) -> bool:
        return False


def _reach(view: SkirmishView, asked: Asked) -> Answer:
    model, name = asked.model, asked.model.piece.name
    if is_down(view, model.piece.id):
        return Answer(note=f"{name} is down, and cannot move (K18).")
    move, obstacles = pace(view, model.piece.id), MOVE_RULES.obstacles(view, asked.unit, model_of(view, model.piece.id))
    replies, marks = list[UnitAnswer](), list[Mark]()
    enemies = [(gap([model], theirs := view.board.models(foe)), foe, theirs) for foe in view.board.enemies(asked.unit)]
    for between, foe, theirs in sorted(enemies, key=lambda each: each[0].value):
        way = approach(view.table, [model], Target(theirs, CONTACT), lambda _: obstacles, lambda _: 2 * move)
        if way:
            kind = "Move" if way.length.within(move).possibly else "Run"
            claim = Claim(f"A {kind} of {inches(way.length.value)} reaches them", "good")
        else:
            claim = Claim("Out of reach", "bad")
        if way or not replies:
            replies.append(UnitAnswer(foe.name, (claim,), between.value))
            marks.append(Mark("line", way.line if way else tape([model], theirs), tone=claim.tone))
    note = f"From where {name} stands. Its Move is {inches(move)}, and its Run {inches(2 * move)} (K6, K8)."
    return Answer(tuple(replies), tuple(marks), note=note)


def _contact(view: SkirmishView, asked: Asked) -> Answer:
    calls = {
        model_of(view, foe).name: call for foe, call in touching(view, asked.model.piece.id, friends=False).items()
    }
    note = f'For {asked.model.piece.name}. Bases within 0.25" are in contact (K19). There is no coherency rule (K8).'
    return Answer((UnitAnswer(asked.unit.name, engagement_claims(view, calls, "in contact")),), note=note)


QUERIES = (Query("charge", "Reach", _reach), Query("coherency", "Contact", _contact))
