"""Where a beaten unit must go, and noticing that it has."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from rules.games.simple.combat.cover import centre, facing
from rules.games.simple.moves import barriers
from rules.games.simple.objectives import check_wipeout
from rules.games.simple.state import SimpleStep
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.overrides.put_back import filled_outlines
from rules.play.paths import footprint, room_ahead, slide
from rules.table.board import Board, Standing
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.positions import Place

_BY_EYE = 0.75  # inches within which a model counts as put on its outline


def fall_back(board: Board, loser: Unit, winner: Unit, distance: float) -> tuple[dict[str, Place], bool]:
    """S21: each model's new place, along the line from the winner's centre through the loser's.

    Models stop at enemies, impassable terrain or the table's edge. Also whether any met the edge.
    """
    models, size = board.models(loser), board.table.size
    away = centre(models) - centre(board.models(winner) or models)
    if math.hypot(*away) < 1e-6:
        front = math.radians(facing(models)[0])
        away = -np.array([math.cos(front), math.sin(front)])
    dx, dy = (away / math.hypot(*away)).tolist()
    walls = barriers(board, loser)
    friends = [
        footprint(m) for unit in board.units if unit.side == loser.side and unit != loser for m in board.models(unit)
    ]
    places, met_edge = {}, False
    for model in sorted(models, key=lambda model: -(model.place.x * dx + model.place.y * dy)):
        free, room = slide(model, (dx, dy), distance, walls), room_ahead(model, (dx, dy), size)
        met_edge |= room < free
        # It may pass through friends, but cannot stand on one.
        for length in np.arange(min(free, room), -0.1, -0.1).clip(0).tolist():
            x, y = model.place.x + length * dx, model.place.y + length * dy
            place = Place(x, y, board.table.ground_at(x, y), model.place.heading)
            shape = footprint(Standing(model.piece, place))
            if not shapely.intersects(shape.buffer(-0.02), friends).any():
                break
        places[model.piece.id] = place
        friends.append(shape)
    return places, met_edge


@dataclass(frozen=True)
class RollFallBack(Task, tag="roll-fall-back"):
    """Rolls how far a beaten unit falls back."""

    unit: str
    winner: str

    def run(self, step: SimpleStep) -> Question | None:
        if step.is_removed(step.table.unit[self.unit]):
            return None
        side = step.table.unit[self.unit].side
        return Question(
            "roll",
            f"{self.unit} falls back 2d6″",
            side,
            rules=("S20", "S21"),
            dice=Dice(2, None, "sum", True),
            about=ids_of(step.table.unit[self.unit]),
        )

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        step.push(PlanFallBack(self.unit, self.winner, sum(faces)))


@dataclass(frozen=True)
class PlanFallBack(Task, tag="plan-fall-back"):
    """Works out where each model of a beaten unit must go."""

    unit: str
    winner: str
    distance: int

    def run(self, step: SimpleStep) -> None:
        unit, winner = step.table.unit[self.unit], step.table.unit[self.winner]
        step.wait_for(ids_of(unit, winner))
        if not step.board.models(unit):
            return
        goals, met_edge = fall_back(step.board, unit, winner, self.distance)
        if met_edge and step.rules_state.options.edge_destroys:
            step.log(
                f"{self.unit} falls back off the table, and is removed.",
                "S21",
                side=unit.side,
                type="unit-removed",
                unit=self.unit,
                cause="table-edge",
            )
            step.remove(ids_of(unit))
            check_wipeout(step)
        else:
            places = step.places
            step.update(starts={k: place for k, place in step.rules_state.starts.items() if k not in goals})
            step.push(FallBack(self.unit, self.distance, tuple((k, places[k], goal) for k, goal in goals.items())))


@dataclass(frozen=True)
class FallBack(Task, tag="fall-back"):
    """Waits for the players to move a beaten unit back. `legs` are each model's id, start and goal."""

    unit: str
    distance: int
    legs: tuple[tuple[str, Place, Place], ...]

    def run(self, step: SimpleStep) -> Question | None:
        if step.is_removed(unit := step.table.unit[self.unit]):
            return None
        near_enough = {piece: min(max(start.distance(goal) / 2, 0.2), _BY_EYE) for piece, start, goal in self.legs}
        filled = filled_outlines(step, {piece: goal for piece, _, goal in self.legs}, near_enough)
        if len(filled) == len(self.legs) and not step.moving(ids_of(unit)):
            step.push(FallenBack(self.unit, max(start.distance(goal) for _, start, goal in self.legs)))
            return None
        marks = [
            Mark("ghost", piece=piece, place=goal, tone="good" if piece in filled else "warn")
            for piece, _, goal in self.legs
        ]
        marks += [Mark("line", ((start.x, start.y), (goal.x, goal.y)), tone="warn") for _, start, goal in self.legs]
        return Question(
            "move",
            f"Move {self.unit} back {inches(self.distance)}",
            unit.side,
            "Put each model on its outline.",
            ("S21",),
            (Choice("done", "They are in place"),),
            goals=tuple((piece, goal) for piece, _, goal in self.legs),
            marks=tuple(marks),
        )

    def picked(self, step: SimpleStep, key: str) -> None:
        step.push(FallenBack(self.unit, None))


@dataclass(frozen=True)
class FallenBack(Task, tag="fallen-back"):
    """Records where a unit has fallen back to. There is no `distance` if the players chose the place."""

    unit: str
    distance: float | None

    def run(self, step: SimpleStep) -> None:
        unit = step.table.unit[self.unit]
        step.wait_for(ids_of(unit))
        how = "to where the players put it" if self.distance is None else inches(self.distance)
        step.log(
            f"{self.unit} has fallen back {how}.",
            "S21",
            side=unit.side,
            type="unit-fell-back",
            unit=self.unit,
            distance=self.distance,
        )
        places = {model.piece.id: model.place for model in step.board.models(unit)}
        step.update(starts={**step.rules_state.starts, **places})
