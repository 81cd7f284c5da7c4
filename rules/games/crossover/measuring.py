"""Sight, charges and coherency, as the measuring screens show them."""

from collections.abc import Sequence

from rules.games.crossover.combat.charging import NO_WAY, charge_at, in_reach, why_not_charge
from rules.games.crossover.combat.targeting import sight_key
from rules.games.crossover.moves import charge_reach
from rules.games.crossover.nearness import coherent_within, engagement, engagements, groups
from rules.games.crossover.state import CrossoverView
from rules.play.chance.odds import percent, two_dice
from rules.play.display.marks import Mark
from rules.play.engine.view import ids_of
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
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.measures import Measure
from rules.table.sight import SightLine
from rules.table.words import listed


class CrossoverSight(SightRule):
    """X13: the usual rule, which players may overrule for each model's view of a unit."""

    def lines(self, view: CrossoverView, lookers: Sequence[Standing], targets: Sequence[Standing]) -> list[SightLine]:
        enemy = view.table.unit_of[targets[0].piece.id]

        def ruled(line: SightLine) -> SightLine:
            verdict = view.state.verdicts.get(sight_key(line.model, enemy.name))
            # A Yes does not say which of the unit is seen.
            applies = verdict and (not verdict.holds or whole_unit(view, targets))
            return as_settled(line, verdict.holds) if verdict and applies else line

        return list(map(ruled, super().lines(view, lookers, targets)))

    def is_usual(self, view: CrossoverView, unit: str, enemy: str) -> bool:
        return not any(sight_key(model, enemy) in view.state.verdicts for model in ids_of(view.table.unit[unit]))


def _charge(view: CrossoverView, asked: Asked) -> Answer:
    unit, near = asked.unit, in_reach(view, asked.unit)
    if near and (why_not := why_not_charge(view, unit)):
        return Answer(note=f"{unit.name} cannot charge. {why_not}")

    def claim(between: Measure, enemy: Unit) -> Reached:
        if enemy not in near:
            return Claim('Not within 12"', "bad"), ()
        if not (charge := charge_at(view, unit, enemy)).way:
            return Claim(NO_WAY, "bad"), ()
        return Claim(f"Needs {charge.needs}: {percent(two_dice(charge.needs))}", "good"), charge.way.line

    note = f"On two dice, by the shortest legal way, to end within {inches(charge_reach(unit))} (X7, X20)."
    return reach_answer(view.board, unit, claim, note)


def _coherency(view: CrossoverView, asked: Asked) -> Answer:
    unit, claims = asked.unit, []
    strays = [model for group in groups(unit, view.board.models(unit))[1:] for model in group]
    if strays:
        claims.append(Claim(f"Out of coherency at {listed(model.piece.name for model in strays)}", "bad"))
    elif len(view.board.models(unit)) > 1:
        claims.append(Claim("In coherency", "good"))
    claims += engagement_claims(view, engagements(view, unit), "engaged")
    coherent, engaged = inches(coherent_within(unit)), inches(engagement(view, unit))
    return Answer(
        (UnitAnswer(unit.name, tuple(claims)),),
        tuple(Mark("ghost", piece=model.piece.id, place=model.place, tone="bad") for model in strays),
        note=f"Coherent within {coherent} (X8), and engaged within {engaged} (X6).",
    )


QUERIES = (Query("charge", "Charge", _charge), Query("coherency", "Coherency", _coherency))
