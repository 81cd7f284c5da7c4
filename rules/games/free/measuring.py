"""Charges and coherency, by the rule set and the distances that the players type."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from rules.games.free.absences import living
from rules.games.free.order.actors import as_one, enemies_as_one
from rules.games.free.order.allowances import move_of
from rules.games.free.state import FreeView
from rules.games.free.trails import terrain_in_the_way
from rules.play.approach import Target, approach
from rules.play.chance.odds import percent, total_of
from rules.play.display.marks import Mark
from rules.play.measuring.queries import (
    Answer,
    Asked,
    Claim,
    Query,
    Reached,
    UnitAnswer,
    claim_within,
    enemies_by_distance,
    reach_answer,
)
from rules.play.paths import base_barrier
from rules.table.board import Standing
from rules.table.description import Model, Unit
from rules.table.gaps import tape
from rules.table.measures import ROUNDING, Measure
from rules.table.obstacles import Obstacles
from rules.table.ranges import loosest_link, widest_gap

_DICE = ("", "one die", "two dice", "three dice", "four dice")


def _charge(view: FreeView, asked: Asked) -> Answer:
    board, unit, rule = view.board, as_one(view, asked.unit), view.table.rules.questions.charge
    enemies = enemies_as_one(view, unit)
    moves = [move_of(view, cast(Model, each.piece)) for each in board.models(unit)] if rule.add_move else []
    if None in moves:
        lacking = view.table.unit_of[board.models(unit)[moves.index(None)].piece.id]
        return Answer(note=f"A charge goes by Move, and {lacking.name} has none. Give it one under New game.")
    dice, fixed = rule.dice_rolled, (rule.distance or 0) + min((move or 0 for move in moves), default=0)
    furthest = fixed + 6 * dice

    def verdict(length: Measure) -> Claim:
        if length.value + length.error <= ROUNDING:
            return Claim("Engaged already", "good", -length.value, length.error)
        if dice:
            return _odds(Measure(length.value - fixed, length.error), dice)
        return claim_within(length, fixed, "In reach", "Out of reach")

    def claim(between: Measure, enemy: Unit) -> Reached:
        straight = Measure(between.value - asked.engaged, between.error)
        if straight.value <= 0 or not straight.within(furthest).possibly:
            return verdict(straight), ()
        others = [model for other in enemies if other != enemy for model in board.models(other)]
        target = Target(board.models(enemy), asked.engaged)
        way = approach(view.table, board.models(unit), target, partial(_in_the_way, view, others), lambda _: furthest)
        if not way:
            return Claim("No route in reach", "bad"), ()
        # Measuring in a straight line, the height of the enemy counts too.
        return verdict(way.length if way.length.value > straight.value + ROUNDING else straight), way.line

    reach = " plus ".join(filter(None, (_DICE[dice], f'{fixed:g}"' if fixed else "")))
    slowest = " for its slowest model" if len(set(moves)) > 1 else ""
    note = f"On {reach}{slowest}, by the shortest way past terrain and other enemies."
    return reach_answer(board, unit, claim, note, enemies)


def _in_the_way(view: FreeView, enemies: Sequence[Standing], charger: Standing) -> Obstacles:
    model = cast(Model, charger.piece)
    terrain = terrain_in_the_way(view.table, model)
    bases = () if model.profile.get("flies") else map(base_barrier, enemies)
    return replace(terrain, barriers=(*terrain.barriers, *bases))


def _odds(to_go: Measure, dice: int) -> Claim:
    """What so many dice need, to cover what is left `to_go`."""
    least, needs, most = (math.ceil(to_go.value + way * to_go.error - ROUNDING) for way in (-1, 0, 1))
    if least > 6 * dice:
        return Claim("Out of reach", "bad", to_go.value - 6 * dice, to_go.error, beyond=True)
    if max(least, dice) == max(most, dice):
        needs = max(needs, dice)
        return Claim(f"Needs {needs}: {percent(total_of(dice, needs))}", "good", needs - to_go.value, to_go.error)
    chances = " or ".join(percent(total_of(dice, each)) for each in (least, most))
    says = f"Needs {least} or {most}: {chances}, a close call"
    return Claim(says, "warn", abs(to_go.value - least), to_go.error, beyond=needs > least)


def _coherency(view: FreeView, asked: Asked) -> Answer:
    board, unit, claims, marks = view.board, as_one(view, asked.unit), [], []
    rule, straight, note = view.table.rules.questions.coherency, board.table.measuring.straight, ""
    if len(models := board.models(unit)) > 1:
        neighbours = asked.neighbours
        if rule.from_models and neighbours > 1 and len(living(view, unit)) < rule.from_models:
            neighbours, note = 1, f"With fewer than {rule.from_models} models, one neighbour is enough."
        link, loose, nearest = loosest_link(models, neighbours, straight)
        claims.append(claim_within(link, asked.coherency, "In coherency", f"Out of coherency at {loose.piece.name}"))
        marks.append(Mark("line", tape([loose], [nearest]), tone=claims[0].tone))
        marks.append(Mark("ghost", piece=loose.piece.id, place=loose.place, tone=claims[0].tone))
        if rule.spread:
            width, one, other = widest_gap(models, straight)
            too_wide = f'Out of coherency: {one.piece.name} is over {rule.spread:g}" from {other.piece.name}'
            claims.append(claim_within(width, rule.spread, f'All within {rule.spread:g}" of each other', too_wide))
            if not width.within(rule.spread).surely:
                marks.append(Mark("line", tape([one], [other]), tone=claims[1].tone))
            if not width.within(rule.spread).measured and link.within(asked.coherency).measured:
                claims[0] = claim_within(link, asked.coherency, "Each is near enough to the next", "")
    enemies = enemies_by_distance(board, unit, enemies_as_one(view, unit))
    for between, enemy in [each for each in enemies if each[0].within(asked.engaged).possibly] or enemies[:1]:
        yes, no = f"Engaged with {enemy.name}", f"Not engaged: {enemy.name} is nearest"
        claims.append(claim_within(between, asked.engaged, yes, no, wanted=False))
    return Answer((UnitAnswer(unit.name, tuple(claims)),), tuple(marks), note=note)


QUERIES = (
    Query("charge", "Charge", _charge, uses=("engaged",)),
    Query("coherency", "Coherency", _coherency, uses=("coherency", "neighbours", "engaged")),
)
