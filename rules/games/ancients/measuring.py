"""Sight, charges and contact, as the measuring screens show them."""

from collections.abc import Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from rules.games.ancients.combat.charges import NEARLY, charge, start_of
from rules.games.ancients.combat.shooting import can_hit
from rules.games.ancients.sight import aim, blockers, eye_of, look
from rules.games.ancients.state import AncientsView, contacts_of, foes_touching, tray
from rules.play.measuring.queries import (
    Answer,
    Asked,
    Claim,
    Query,
    Reached,
    UnitAnswer,
    engagement_claims,
    reach_answer,
)
from rules.play.measuring.sight import SightRule, as_settled
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.lengths import inches
from rules.table.measures import Finding, Measure
from rules.table.sight import SightLine
from rules.table.viewshed import shadow_on_plan


def _shoots(view: AncientsView, unit: Unit) -> bool:
    return not view.rules_state.is_spare(unit) and bool(view.rules_state.troop(unit).range)


class AncientsSight(SightRule):
    """A11: from the front centre, with no heights. Of a target in arc and range, only that part counts."""

    def lines(self, view: AncientsView, lookers: Sequence[Standing], targets: Sequence[Standing]) -> list[SightLine]:
        return [self._line(view, looker, targets[0]) for looker in lookers]

    def _line(self, view: AncientsView, ours: Standing, theirs: Standing) -> SightLine:
        unit, enemy = view.table.unit_of.get(ours.piece.id), view.table.unit_of[theirs.piece.id]
        found, verdict = look(ours, theirs, blockers(view, ours, theirs)), None
        if unit and _shoots(view, unit):
            aimed, verdict = aim(view, unit, enemy), view.state.verdicts.get(can_hit(view, unit, enemy).key)
            if aimed.blocker or (aimed.finding.measured and not found.finding.sure):
                found = aimed
        line = SightLine(
            ours.piece.id, found.finding, eye_of(ours), found.end, (found.blocker,) if found.blocker else ()
        )
        # A No to a shot may have been about its range or its arc.
        return as_settled(line, verdict.holds) if verdict and (verdict.holds or not line.sees.sure) else line

    def unit_sees(self, view: AncientsView, unit: Unit, enemy: Unit, lines: Sequence[SightLine]) -> tuple[Finding, str]:
        sees = lines[0].sees
        if not (sees.measured and _shoots(view, unit)):
            return sees, ""
        call = can_hit(view, unit, enemy)
        if not (hits := view.finds(call)).sure:
            return sees, "The shot is a close call (A11)."
        if hits.measured:
            return sees, "In arc and range (A11)."
        if aim(view, unit, enemy).distance > (reach := view.rules_state.troop(unit).range):
            return sees, f"Beyond its range of {inches(reach)} (A11)."
        reason = "The players say not" if call.key in view.state.verdicts else call.evidence.rstrip(".")
        return sees, f"No shot. {reason} (A11)."

    def area(self, view: AncientsView, looker: Standing) -> BaseGeometry:
        features = {each.shape for each in view.table.terrain}
        shadows = [
            shadow_on_plan(shape, eye_of(looker)) - (shape if shape in features else shapely.Polygon())
            for _, shape in blockers(view, looker)
        ]
        return shapely.box(0, 0, *view.table.size) - shapely.union_all(shadows, grid_size=1e-6)

    def is_usual(self, view: AncientsView, unit: str, enemy: str) -> bool:
        return False


def _charge(view: AncientsView, asked: Asked) -> Answer:
    rules_state, unit = view.rules_state, asked.unit
    if rules_state.is_spare(unit):
        return Answer(note=f"{unit.name} is a spare tray, and not yet in the game.")
    if unit.name in rules_state.halted:
        return Answer(note=f"{unit.name} is held by an event, and cannot charge (A19).")
    if unit.name not in rules_state.free and foes_touching(view, unit):
        return Answer(note=f"{unit.name} is engaged, and cannot charge (A10).")

    def claim(between: Measure, enemy: Unit) -> Reached:
        if gap([start_of(view, unit)], [tray(view, enemy)]).value > rules_state.troop(unit).move + NEARLY:
            return Claim("Out of reach", "bad"), ()
        if (tried := charge(view, unit, enemy)).why_not:
            return Claim(f"Cannot charge: {tried.why_not}", "bad"), ()
        return Claim(f"Can charge its {tried.face}, in {inches(tried.distance)}", "good"), ()

    note = f"One pivot of up to 45°, and then straight on for up to {inches(rules_state.troop(unit).move)} (A9)."
    return reach_answer(view.board, unit, claim, note)


def _contact(view: AncientsView, asked: Asked) -> Answer:
    calls = {foe.name: call for foe, call in contacts_of(view, asked.unit).items()}
    claims = engagement_claims(view, calls, "engaged")
    return Answer((UnitAnswer(asked.unit.name, claims),), note='Trays within 0.25" are in contact (A9).')


QUERIES = (Query("charge", "Charge", _charge), Query("coherency", "Contact", _contact))
