"""Charges and coherency, by the distances that the players type."""

import math

from rules.games.free.state import FreeView
from rules.play.chance.odds import percent, two_dice
from rules.play.display.marks import Mark
from rules.play.measuring.queries import (
    Answer,
    Asked,
    Claim,
    Query,
    UnitAnswer,
    claim_within,
    enemies_by_distance,
    reach_answer,
)
from rules.table.description import Unit
from rules.table.gaps import tape
from rules.table.measures import ROUNDING, Measure
from rules.table.ranges import loosest_link


def _charge(view: FreeView, asked: Asked) -> Answer:
    def claim(between: Measure, enemy: Unit) -> Claim:
        return _odds(Measure(between.value - asked.engaged, between.error))

    return reach_answer(
        view.board, asked.unit, claim, "On two dice, in a straight line. Going round terrain is further."
    )


def _odds(to_go: Measure) -> Claim:
    least, needs, most = (math.ceil(to_go.value + way * to_go.error - ROUNDING) for way in (-1, 0, 1))
    if least > 12:
        return Claim("Out of reach", "bad", to_go.value - 12, to_go.error, beyond=True)
    if most <= 0:
        return Claim("Engaged already", "good", -to_go.value, to_go.error)
    if max(least, 2) == max(most, 2):
        needs = max(needs, 2)
        return Claim(f"Needs {needs}: {percent(two_dice(needs))}", "good", needs - to_go.value, to_go.error)
    says = f"Needs {least} or {most}: {percent(two_dice(least))} or {percent(two_dice(most))}, a close call"
    return Claim(says, "warn", abs(to_go.value - least), to_go.error, beyond=needs > least)


def _coherency(view: FreeView, asked: Asked) -> Answer:
    board, unit, claims, marks = view.board, asked.unit, [], []
    if len(models := board.models(unit)) > 1:
        link, loose, nearest = loosest_link(models, asked.neighbours, board.table.measuring.straight)
        claims.append(claim_within(link, asked.coherency, "In coherency", f"Out of coherency at {loose.piece.name}"))
        marks.append(Mark("line", tape([loose], [nearest]), tone=claims[0].tone))
        marks.append(Mark("ghost", piece=loose.piece.id, place=loose.place, tone=claims[0].tone))
    enemies = enemies_by_distance(board, unit)
    for between, enemy in [each for each in enemies if each[0].within(asked.engaged).possibly] or enemies[:1]:
        yes, no = f"Engaged with {enemy.name}", f"Not engaged: {enemy.name} is nearest"
        claims.append(claim_within(between, asked.engaged, yes, no, wanted=False))
    return Answer((UnitAnswer(unit.name, tuple(claims)),), tuple(marks))


QUERIES = (
    Query("charge", "Charge", _charge, uses=("engaged",)),
    Query("coherency", "Coherency", _coherency, uses=("coherency", "neighbours", "engaged")),
)
