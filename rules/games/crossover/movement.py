"""The Movement phase, and the record of every kind of move."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.books import MoveKind, Turn, did, use_up
from rules.games.crossover.moves import RULES, has_reached, moves
from rules.games.crossover.nearness import decide_near, engagement, groups
from rules.games.crossover.profiles import is_sigmar
from rules.play.legs import furthest_of
from rules.play.moment import ids_of
from rules.play.questions import Choice, Dice, Question
from rules.play.state import Task
from rules.table.lengths import inches
from rules.table.words import capital

_VERBS = {
    "move": "moves",
    "charge": "charges",
    "intervene": "intervenes",
    "pile in": "piles in",
    "consolidate": "consolidates",
}


def allow(step: Turn, kind: MoveKind, free: Mapping[str, float]) -> None:
    step.note(moving=kind, free=free, starts={**step.places, **step.books.starts})


@dataclass(frozen=True)
class BeginMovement(Task, tag="begin-movement"):
    def run(self, step: Turn) -> None:
        if units := step.units_of(step.books.active):
            did(
                step,
                engaged=tuple(unit.name for unit in units if decide_near(step, unit, engagement(step, unit), "X6")),
            )
            allow(step, "move", {unit.name: 0.0 for unit in units})
            step.then(Movement())


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    def run(self, step: Turn) -> Question:
        side, deeds, units = step.books.active, step.books.deeds, step.units_of(step.books.active)
        advances = [
            Choice(
                f"advance:{unit.name}",
                f"{unit.name} {'runs' if is_sigmar(unit) else 'advances'}",
                why_not="A unit that falls back cannot advance (X7)."
                if unit.name in deeds.engaged and not is_sigmar(unit)
                else None,
                worth=-0.5,
            )
            for unit in units
            if unit.name not in deeds.advances
        ]
        notes = [f"{name} is engaged: it stays, or falls back (X7)." for name in deeds.engaged]
        notes += [
            f"{unit.name} is split, and must regroup (X8)."
            for unit in units
            if len(groups(unit, step.board.models(unit))) > 1
        ]
        choices = (Choice("done", "Done moving"), *advances, ABILITY)
        detail = "Just move them. To add a d6, and give up shooting and charging, choose the unit first."
        return Question(
            "move", f"{capital(side or '')}: move your units", side, detail, ("X6", "X7"), choices, notes=tuple(notes)
        )

    def picked(self, step: Turn, key: str) -> None:
        if key == "done":
            step.then(RecordMoves())
        else:
            step.then(ChooseUnit() if key == ABILITY.key else Advance(key.removeprefix("advance:")), self)


@dataclass(frozen=True)
class Advance(Task, tag="advance"):
    unit: str

    def run(self, step: Turn) -> Question:
        unit = step.table.unit[self.unit]
        return Question(
            "roll",
            f"{self.unit} adds to its move",
            unit.side,
            rules=("X7",),
            dice=Dice(runs_on=True),
            about=ids_of(unit),
        )

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        did(step, advances={**step.books.deeds.advances, self.unit: faces[0]})


@dataclass(frozen=True)
class ShortMove(Task, tag="short-move"):
    """A charge, an intervention or a consolidation, which `allow` has already granted."""

    prompt: str
    side: str
    detail: str

    def run(self, step: Turn) -> Question:
        return Question(
            "move", self.prompt, self.side, self.detail, (RULES[step.books.moving],), (Choice("done", "Done moving"),)
        )

    def picked(self, step: Turn, key: str) -> None:
        step.then(RecordMoves())


@dataclass(frozen=True)
class RecordMoves(Task, tag="record-moves"):
    """An illegal move that the players leave on the table stands, and the log says so."""

    def run(self, step: Turn) -> None:
        books, units = step.books, [step.table.unit[name] for name in step.books.free]
        step.wait_for(ids_of(*units))
        rule = RULES[books.moving]
        for move in moves(step):
            name, deeds = move.unit.name, step.books.deeds
            retreats = books.moving == "move" and name in deeds.engaged
            verb = "falls back" if retreats else _VERBS[books.moving]
            said = f"{name} {verb} {inches(furthest_of(move.legs).distance)}."
            step.say(
                f"{move.fault} The move stands." if move.fault else said,
                rule,
                kind="warning" if move.fault else "ruling",
                side=move.unit.side,
            )
            if books.moving == "move" and name in books.free:
                did(
                    step,
                    moved=(*deeds.moved, *(leg.model.piece.id for leg in move.legs)),
                    fell_back=deeds.fell_back + (name,) * retreats,
                )
        for unit in units:
            use_up(step, unit, *["move"] * (books.moving == "move"))
            if books.moving == "charge" and has_reached(step, unit):
                did(step, charged=(*step.books.deeds.charged, unit.name))
        step.note(starts={**books.starts, **step.places}, free={})
