"""Battleshock, split units and objectives."""

from dataclasses import dataclass
from functools import lru_cache

from rules.games.crossover.combat.casualties import WHOLE_MODEL, TakeDamage
from rules.games.crossover.nearness import groups
from rules.games.crossover.profiles import has_keyword, is_sigmar
from rules.games.crossover.state import CrossoverStep, CrossoverView, bonus, living, present, stat, use_up
from rules.play.chance.odds import at_least, percent
from rules.play.control import MAYBE, Claim, Control, centre_of, count_control, leader, unread_claims
from rules.play.display.questions import Dice, Question
from rules.play.engine.events import Outcome
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.scoring import decide_holder
from rules.table.board import Standing
from rules.table.description import Model, Objective
from rules.table.gaps import each_gap
from rules.table.measures import Finding
from rules.table.words import counted


def objective_range(view: CrossoverView) -> float:
    return 6.0 if view.state.options["objectives"] == "aos" else 3.0


@lru_cache(maxsize=256)
def _in_reach(models: tuple[Standing, ...], marker: Standing, reach: float) -> list[Finding]:
    return [gap.within(reach) for gap in each_gap(models, [centre_of(marker)])]


def control(view: CrossoverView, objective: Objective) -> Control:
    """Who controls an objective. X25 counts models from the marker's centre."""
    reach, marker = objective_range(view), view.board.standing.get(objective.id)
    sigmar = view.state.options["objectives"] == "aos"

    def claim(model: Model, near: Finding = MAYBE) -> Claim:
        side = view.table.unit_of[model.id].side
        return Claim(side, near, trumps=not sigmar and has_keyword(model, "objective secured"))

    claims = [
        claim(model, near)
        for unit in view.board.units
        if marker
        for model, near in zip(present(view, unit), _in_reach(view.board.models(unit), marker, reach), strict=True)
        if near.possibly
    ]
    claims += unread_claims(view.board, objective, reach, claim)
    return count_control(objective, reach, view.table.sides, claims, view.rules_state.held.get(objective.id))


@dataclass(frozen=True)
class Battleshock(Task, tag="battleshock"):
    """A unit's Battleshock test.

    X24: a d6 and the models slain, against its best Leadership. Sigmar adds 1 for each full ten models.
    """

    unit: str

    def _highest_safe_roll(self, step: CrossoverStep) -> int:
        unit = step.table.unit[self.unit]
        models = living(step, unit)
        best = max(stat(step, model, "leadership") for model in models) + bonus(step, unit, "leadership")
        if is_sigmar(unit):
            best += len(models) // 10
        return best - step.rules_state.this_turn.slain[self.unit]

    def run(self, step: CrossoverStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if (
            not (living(step, unit) and step.rules_state.this_turn.slain[self.unit])
            or self._highest_safe_roll(step) >= 6
        ):
            return None
        prompt = f"{self.unit}: battleshock test, {step.rules_state.this_turn.slain[self.unit]} lost"
        safe = self._highest_safe_roll(step)
        detail = f"One flees for each point above {safe}: {percent(at_least(safe + 1))} to lose any."
        return Question("roll", prompt, unit.side, detail, ("X24",), dice=Dice(), about=ids_of(unit))

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        unit = step.table.unit[self.unit]
        flee = min(max(faces[0] - self._highest_safe_roll(step), 0), len(living(step, unit)))
        use_up(step, unit, "leadership")
        step.log(
            f"{flee} {'flees' if flee == 1 else 'flee'} from {self.unit}." if flee else f"{self.unit} holds.",
            "X24",
            side=unit.side,
            type="morale-tested",
            unit=self.unit,
            passed=not flee,
            fled=flee,
        )
        step.push(TakeDamage(self.unit, (WHOLE_MODEL,) * flee, "X24", slain=False))


@dataclass(frozen=True)
class EndTurn(Task, tag="end-turn"):
    """Ends a turn with Battleshock tests, the active side's first, and then split units and objectives."""

    def run(self, step: CrossoverStep) -> None:
        testing = [step.table.unit[name] for name, slain in step.rules_state.this_turn.slain.items() if slain]
        testing.sort(key=lambda unit: unit.side != step.rules_state.active)
        step.push(*(Battleshock(unit.name) for unit in testing), Regroup(), TakeObjectives())


@dataclass(frozen=True)
class Regroup(Task, tag="regroup"):
    """X8: a split Sigmar unit removes models until one group remains."""

    def run(self, step: CrossoverStep) -> None:
        for unit in filter(is_sigmar, step.board.units):
            if (
                len(step.board.models(unit)) == len(living(step, unit))
                and len(parts := groups(unit, step.board.models(unit))) > 1
            ):
                step.wait_for(ids_of(unit))
                strays = tuple(model.piece.id for part in parts[1:] for model in part)
                step.log(
                    f"{unit.name} is split, so all but its largest group are removed.",
                    "X8",
                    side=unit.side,
                    type="unit-split",
                    unit=unit.name,
                    models=strays,
                )
                step.push(TakeDamage(unit.name, (WHOLE_MODEL,) * len(strays), "X8", False, strays))


@dataclass(frozen=True)
class TakeObjectives(Task, tag="take-objectives"):
    """X25: under Sigmar's rule, records who holds each objective as a turn ends."""

    def run(self, step: CrossoverStep) -> None:
        if step.state.options["objectives"] == "aos":
            _record_holders(step)


@dataclass(frozen=True)
class Score(Task, tag="score"):
    """Ends the game.

    X25: more objectives wins. A scenario's victory points, if the players have kept any, decide instead.
    """

    def run(self, step: CrossoverStep) -> None:
        _record_holders(step)
        step.update(phase="over")
        step.finish(outcome(step), "X25")


def _record_holders(step: CrossoverStep) -> None:
    active = step.rules_state.active
    holders = {o.id: decide_holder(step, control(step, o), "X25", active) for o in step.table.objectives}
    step.update(held={objective: side for objective, side in holders.items() if side})


def victory_points(view: CrossoverView) -> dict[str, int] | None:
    """Each side's victory points, if the players have kept any."""
    points = {side: view.rules_state.counters.get(f"victory:{side}", 0) for side in view.table.sides}
    return points if any(points.values()) else None


def outcome(view: CrossoverView) -> Outcome:
    """The result, from the victory points or else from who held the objectives at the end."""
    holders, points = list(view.rules_state.held.values()), victory_points(view)
    scores = points or {side: holders.count(side) for side in view.table.sides}
    winner, (fewer, more) = leader(scores), sorted(scores.values())
    tally = counted(more, "victory point" if points else "objective")
    reason = (
        f"{view.table.side_name(winner)} wins, with {tally} to {fewer}." if winner else f"A draw, with {tally} each."
    )
    return Outcome(winner, reason, scores)
