"""Sight, assaults and contact, as the measuring screens show them."""

from collections.abc import Sequence
from dataclasses import replace

from shapely.geometry.base import BaseGeometry

from rules.games.simple.combat.shots import armies_on, sight_key, views_of
from rules.games.simple.contact import contacts, is_locked
from rules.games.simple.movement import assault_allowance, reach, rolls_to_move
from rules.games.simple.state import SimpleView
from rules.play.contact import CONTACT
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
from rules.play.measuring.sight import SightRule, as_settled, whole_unit
from rules.table.board import Board, Standing
from rules.table.description import Measuring, Unit
from rules.table.lengths import inches
from rules.table.measures import Finding, Measure, majority
from rules.table.sight import SightLine
from rules.table.viewshed import viewshed


class SimpleSight(SightRule):
    """S11: the usual rule, though models may block by an option. S10: a unit sees what most of it sees."""

    def lines(self, view: SimpleView, lookers: Sequence[Standing], targets: Sequence[Standing]) -> list[SightLine]:
        (lines,) = views_of(lookers, [targets], armies_on(view.board), view.table.terrain, view.rules_state.options)
        unit, enemy = whole_unit(view, lookers), whole_unit(view, targets)
        if not (unit and enemy and (verdict := view.state.verdicts.get(sight_key(unit.name, enemy.name)))):
            return lines
        # The players answer for the whole unit, which settles the models that were in doubt.
        return [line if line.sees.sure else as_settled(line, verdict.holds) for line in lines]

    def unit_sees(self, view: SimpleView, unit: Unit, enemy: Unit, lines: Sequence[SightLine]) -> tuple[Finding, str]:
        verdict = view.state.verdicts.get(sight_key(unit.name, enemy.name))
        most = Finding(verdict.holds) if verdict else majority(line.sees for line in lines)
        too_few = not most.possibly and any(line.sees.measured for line in lines)
        return most, "Most must see them to shoot (S10)." if too_few else ""

    def area(self, view: SimpleView, looker: Standing) -> BaseGeometry:
        table = replace(view.table, measuring=Measuring(models_block_sight=view.rules_state.options.models_block))
        return viewshed(Board(table, view.board.positions), looker, looker.top - looker.z)

    def is_usual(self, view: SimpleView, unit: str, enemy: str) -> bool:
        return not (view.rules_state.options.models_block or sight_key(unit, enemy) in view.state.verdicts)


def _assault(view: SimpleView, asked: Asked) -> Answer:
    rules_state, unit = view.rules_state, asked.unit
    is_assaulting = rules_state.phase == "assaults" and unit.name in rules_state.allowances
    if not is_assaulting and is_locked(view, unit, surely=True):
        return Answer(note=f"{unit.name} is locked, and cannot assault (S17).")
    must_roll = not is_assaulting and rolls_to_move(rules_state, unit)
    furthest = max(assault_allowance(view, unit, model.piece.id) for model in view.board.models(unit))

    def claim(between: Measure, enemy: Unit) -> Reached:
        if not (found := reach(view, unit, enemy)):
            return Claim("Out of reach" if between.value - CONTACT > furthest else "No route in reach", "bad"), ()
        if must_roll:
            return Claim(f"Can reach in {inches(found.distance)}, if it rolls enough", "warn"), found.line
        return Claim(f"Can reach in {inches(found.distance)}", "good"), found.line

    note = f"An assault is a move into contact (S17). It may go {'at most ' if must_roll else ''}{inches(furthest)}."
    return reach_answer(view.board, unit, claim, note)


def _contact(view: SimpleView, asked: Asked) -> Answer:
    name, pairs = asked.unit.name, view.once(contacts).items()
    calls = {second if first == name else first: call for (first, second), call in pairs if name in (first, second)}
    note = 'Bases within 0.25" are in contact (S1). There is no coherency rule (S8).'
    return Answer((UnitAnswer(name, engagement_claims(view, calls, "locked")),), note=note)


QUERIES = (Query("charge", "Assault", _assault), Query("coherency", "Contact", _contact))
