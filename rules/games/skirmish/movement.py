"""Moving. The camera tells a Move from a Run, and one model from a unit, and charges the points."""

from dataclasses import dataclass

import shapely

from rules.games.skirmish.state import SkirmishStep, SkirmishView, is_down, spend, standing, weapons_of
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.overrides.put_back import NEAR_ENOUGH
from rules.play.paths import footprint
from rules.play.phases.legs import STIRRED, Leg, bad_footing, furthest_of, leg_of
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.terrain import Terrain
from rules.table.words import capital, counted

MOVE, RUN = 1, 2
_HIGHEST_CLIMB = 2.0


def pace(view: SkirmishView, model: str) -> float:
    """K6: a Move is 6" and a Run twice that. K8: a heavy weapon makes it 4"."""
    return 4.0 if any(weapon.heavy for weapon in weapons_of(view, model)) else 6.0


def impassable(view: SkirmishView) -> list[Terrain]:
    return [
        t for t in view.table.terrain if t.kind == "lake" or (t.kind == "wall" and t.height > _HIGHEST_CLIMB + 1e-9)
    ]


def barriers(view: SkirmishView, side: str) -> list[shapely.Polygon]:
    """K8: paths cannot cross standing enemies or impassable terrain."""
    return [*map(footprint, standing(view, view.other_side(side))), *(terrain.shape for terrain in impassable(view))]


@dataclass(frozen=True)
class Move:
    """What one unit's models have done. `runners` have gone further than a Move."""

    unit: Unit
    legs: tuple[Leg, ...]
    runners: tuple[str, ...]
    fault: str | None

    @property
    def is_mixed(self) -> bool:
        return 0 < len(self.runners) < len(self.legs)

    def cost(self, apart: bool = False) -> int:
        """One model or a whole unit costs the same. `apart` buys a Move as well, so that the walkers may shoot."""
        return RUN + MOVE * (apart and self.is_mixed) if self.runners else MOVE

    def __str__(self) -> str:
        who = self.unit.name if len(self.legs) > 1 else self.legs[0].model.piece.name
        return f"{who} {'runs' if self.runners else 'moves'} {inches(furthest_of(self.legs).distance)}"


def moves(view: SkirmishView) -> list[Move]:
    rules_state, found = view.rules_state, []
    for unit in view.board.units:
        its_move = rules_state.phase == "movement" and unit.side == rules_state.active
        starts = [
            (model, rules_state.starts.get(model.piece.id))
            for model in view.board.models(unit)
            if not is_down(view, model.piece.id)
        ]
        # A model that has just been stood up again is seldom exactly where it was.
        gone = [
            (m, start)
            for m, start in starts
            if start and start.distance(m.place) > (STIRRED if its_move else NEAR_ENOUGH)
        ]
        if gone:
            walls = tuple(barriers(view, unit.side)) if its_move else ()
            legs = tuple(
                leg_of(m, start, 2 * pace(view, m.piece.id) * its_move, walls, view.table.size) for m, start in gone
            )
            runners = tuple(leg.model.piece.id for leg in legs if leg.is_over(leg.allowance / 2))
            found.append(
                Move(
                    unit,
                    legs,
                    runners,
                    _fault(view, legs) if its_move else f"{unit.name} has moved, and it is not their move (K7).",
                )
            )
    return found


def _fault(view: SkirmishView, legs: tuple[Leg, ...]) -> str | None:
    for leg in legs:
        name = leg.model.piece.name
        if leg.is_too_long:
            return f"{name} cannot get there in a Run of {inches(leg.allowance)} (K8)."
        if where := bad_footing(leg.model, view.table.size, impassable(view)):
            return f"{name} is {where} (K8)."
    return None


def bought(view: SkirmishView) -> list[Move]:
    return [
        move
        for move in moves(view)
        if move.unit.side == view.rules_state.active and view.rules_state.phase == "movement"
    ]


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    def run(self, step: SkirmishStep) -> Question | None:
        side = step.rules_state.active or ""
        if not (standing(step, side) and step.rules_state.points[side]):
            return None
        step.update(phase="movement", starts={**step.places, **step.rules_state.starts})
        made, points = bought(step), step.rules_state.points[side]
        cost, apart = (sum(move.cost(each) for move in made) for each in (False, True))
        choices = [
            Choice(
                "done",
                "Done moving",
                f"{counted(cost, 'point')}, leaving {max(points - cost, 0)}" * bool(cost),
                worth=1,
            )
        ]
        choices += [Choice("apart", "Done; those that walked may shoot", f"{counted(apart, 'point')}")] * (
            cost < apart <= points
        )
        choices += [Choice("again", "Pay, and move again")] * bool(
            step.state.options["repeat_moves"] and made and cost < points
        )
        return Question(
            "move",
            f"{capital(side)}: move, with {counted(points, 'point')}",
            side,
            'Up to 6" costs 1, and a Run of up to 12" costs 2, for one model or its whole unit.',
            ("K6", "K8"),
            tuple(choices),
            warnings=(f"These moves cost {cost}, and {capital(side)} has {points} (K6).",) * (cost > points),
        )

    def picked(self, step: SkirmishStep, key: str) -> None:
        step.push(RecordMoves(key == "apart"), *[self] * (key == "again"))


@dataclass(frozen=True)
class RecordMoves(Task, tag="record-moves"):
    """An illegal move that the players leave on the table stands, and the log says so."""

    apart: bool

    def run(self, step: SkirmishStep) -> None:
        side = step.rules_state.active or ""
        step.wait_for(model.piece.id for model in standing(step, side))
        for move in moves(step):
            if move.fault:
                step.log(f"{move.fault} The move stands.", "K8", kind="warning", side=move.unit.side)
        for move in bought(step):
            models, cost = [leg.model.piece.id for leg in move.legs], move.cost(self.apart)
            unpaid = cost > step.rules_state.points[side]
            step.log(
                f"{move}, for {counted(cost, 'point')}{', which it has not got' * unpaid}.",
                "K6",
                kind="warning" if unpaid else "ruling",
                side=side,
            )
            spend(step, cost)
            ran = move.runners if self.apart or not move.runners else tuple(models)
            step.update(moved=(*step.rules_state.moved, *models), ran=step.rules_state.ran + ran)
        step.update(phase="attacks", starts={**step.rules_state.starts, **step.places})
