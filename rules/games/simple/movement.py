"""Movement and assaults. The players just move; the camera keeps the books."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from rules.games.simple.books import Books, Now, Turn
from rules.games.simple.contact import decide_locked
from rules.games.simple.moves import allowance, barriers, moves
from rules.games.simple.options import speed
from rules.play.contact import CONTACT
from rules.play.marks import Mark
from rules.play.moment import ids_of
from rules.play.questions import Choice, Dice, Question
from rules.play.routes import route_length
from rules.play.state import Task
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.gaps import each_gap, gap, tape
from rules.table.lengths import Point, inches
from rules.table.words import capital

_NEARLY = 1.5  # inches short of an assault at which the players still get the chance to overrule it


def broken_allowance(books: Books, unit: Unit, lower_die: int) -> float:
    """S9: the lower of two dice in inches, capped at its speed."""
    return speed(unit) * lower_die / 6 if books.options.broken_move == "scaled" else min(lower_die, speed(unit))


def _grant(step: Turn, units: list[Unit], then: Task) -> None:
    """S8: a unit moves up to its speed."""
    rolling = [unit for unit in units if step.books.is_broken(unit) and step.books.options.broken_move != "full"]
    step.note(allowances={unit.name: speed(unit) for unit in units if unit not in rolling})
    step.then(*(RollBrokenMove(unit.name) for unit in rolling), then)


@dataclass(frozen=True)
class BeginMovement(Task, tag="begin-movement"):
    def run(self, step: Turn) -> None:
        units = step.units_of(step.books.active)
        locked = decide_locked(step, units)
        step.note(phase="movement", locked=locked, spent={}, starts={**step.places, **step.books.starts})
        _grant(step, [unit for unit in units if unit.name not in locked], Movement())


@dataclass(frozen=True)
class RollBrokenMove(Task, tag="roll-broken-move"):
    unit: str

    def run(self, step: Turn) -> Question:
        prompt = f"{self.unit}, broken, rolls to {'assault' if step.books.phase == 'assaults' else 'move'}"
        return Question(
            "roll",
            prompt,
            step.books.active,
            "The lower die counts.",
            ("S9",),
            dice=Dice(2, None, "worst", True),
            about=ids_of(step.table.unit[self.unit]),
        )

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        allowed = broken_allowance(step.books, step.table.unit[self.unit], min(faces))
        step.note(allowances={**step.books.allowances, self.unit: allowed})
        step.say(f"{self.unit} may move {inches(allowed)}.", "S9", side=step.books.active)


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    def run(self, step: Turn) -> Question:
        side = step.books.active
        return Question(
            "move",
            f"{capital(side or '')}: move your units",
            side,
            "Just move them. The camera measures each move." if step.books.allowances else "None of them can move.",
            ("S8",),
            (Choice("done", "Done moving"),),
        )

    def picked(self, step: Turn, key: str) -> None:
        step.then(RecordMoves())


@dataclass(frozen=True)
class RecordMoves(Task, tag="record-moves"):
    """An illegal move that the players leave on the table stands, and the log says so."""

    def run(self, step: Turn) -> None:
        step.wait_for(ids_of(*(step.table.unit[name] for name in step.books.allowances)))
        assault, made = step.books.phase == "assaults", moves(step)
        for move in made:
            name, side = move.unit.name, move.unit.side
            if move.fault:
                step.say(f"{move.fault} The move stands.", "S17" if assault else "S8", kind="warning", side=side)
            elif assault:
                step.say(f"{name} assaults, moving {inches(move.distance)}.", "S17", side=side)
            else:
                step.say(f"{name} moves {inches(move.distance)} of {inches(move.furthest.allowance)}.", "S8", side=side)
        spent = {
            leg.model.piece.id: leg.length if math.isfinite(leg.length) else leg.straight
            for m in made
            for leg in m.legs
        }
        step.note(starts={**step.books.starts, **step.places}, allowances={}, spent=spent)


@dataclass(frozen=True)
class BeginAssaults(Task, tag="begin-assaults"):
    def run(self, step: Turn) -> None:
        units = step.units_of(step.books.active)
        locked = decide_locked(step, units)
        step.note(phase="assaults", locked=locked)

        def is_near(unit: Unit) -> bool:
            enemies = [model for enemy in step.board.enemies(unit) for model in step.board.models(enemy)]
            ours = [Standing(m.piece, step.books.starts.get(m.piece.id, m.place)) for m in step.board.models(unit)]
            return bool(enemies) and gap(ours, enemies).value <= speed(unit) + CONTACT + _NEARLY

        if near := [unit for unit in units if unit.name not in locked and is_near(unit)]:
            _grant(step, near, ListAssaults())


@dataclass(frozen=True)
class Reach:
    unit: str
    enemy: str
    distance: float
    line: tuple[Point, Point]


def reach(now: Now, unit: Unit, enemy: Unit) -> Reach | None:
    """S17: one model reaching contact, within its movement distance, is enough."""
    ours = [Standing(m.piece, now.books.starts.get(m.piece.id, m.place)) for m in now.board.models(unit)]
    theirs = now.board.models(enemy)
    for model, nearest in sorted(zip(ours, each_gap(ours, theirs), strict=True), key=lambda each: each[1].value):
        limit = allowance(now, unit, model.piece.id) + nearest.error + 1e-9
        if nearest.value - CONTACT <= limit:
            length = route_length(
                model, _contact_points(model, theirs), barriers(now.board, unit), now.table.size, limit
            )
            if length <= limit:
                return Reach(unit.name, enemy.name, length, tape([model], theirs))
    return None


def _contact_points(model: Standing, enemies: tuple[Standing, ...]) -> list[Point]:
    """Where the model's centre would be in contact: straight ahead, and all round each enemy."""
    start, end = np.array(tape([model], enemies))
    ahead = np.array([model.place.x, model.place.y]) + (end - start) * max(
        1 - CONTACT / (math.dist(start, end) or 1), 0
    )
    girth = min(model.piece.base.width, model.piece.base.depth) / 2 + CONTACT
    rings = [shapely.buffer(enemy.core, enemy.radius + girth, quad_segs=3) for enemy in enemies]
    return [(ahead[0], ahead[1]), *((x, y) for ring in rings for x, y in ring.exterior.coords)]


@dataclass(frozen=True)
class ListAssaults(Task, tag="list-assaults"):
    def run(self, step: Turn) -> None:
        units = [unit for unit in step.board.units if unit.name in step.books.allowances]
        reaches = (reach(step, unit, enemy) for unit in units for enemy in step.board.enemies(unit))
        step.then(Assaults(tuple(filter(None, reaches))))


@dataclass(frozen=True)
class Assaults(Task, tag="assaults"):
    """S17: all assaults are made before any clash."""

    reaches: tuple[Reach, ...]

    def run(self, step: Turn) -> Question:
        side, moved = step.books.active, {move.unit.name for move in moves(step)}
        open_to = [each for each in self.reaches if each.unit not in moved]
        can = " ".join(f"{each.unit} can reach {each.enemy} ({inches(each.distance)})." for each in open_to)
        return Question(
            "move",
            f"{capital(side or '')}: assault, if you wish",
            side,
            f"Move into base contact. {can}" if self.reaches else "No unit can quite reach an enemy.",
            ("S17",),
            (Choice("done", "Done assaulting" if moved else "No assaults"),),
            marks=tuple(Mark("line", each.line, text=inches(each.distance), tone="good") for each in open_to),
        )

    def picked(self, step: Turn, key: str) -> None:
        step.then(RecordMoves())
