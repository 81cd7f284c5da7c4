"""The Movement phase, and the record of every kind of move."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.moves import RULES, has_reached, moves
from rules.games.crossover.nearness import decide_near, engagement, groups
from rules.games.crossover.profiles import is_sigmar
from rules.games.crossover.state import CrossoverStep, MoveKind, did, use_up
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.phases.legs import furthest_of
from rules.table.lengths import inches
from rules.table.words import capital

_VERBS = {
    "move": "moves",
    "charge": "charges",
    "intervene": "intervenes",
    "pile in": "piles in",
    "consolidate": "consolidates",
}


def allow(step: CrossoverStep, kind: MoveKind, free: Mapping[str, float]) -> None:
    step.update(moving=kind, free=free, starts={**step.places, **step.rules_state.starts})


@dataclass(frozen=True)
class BeginMovement(Task, tag="begin-movement"):
    def run(self, step: CrossoverStep) -> None:
        if units := step.units_of(step.rules_state.active):
            did(
                step,
                engaged=tuple(unit.name for unit in units if decide_near(step, unit, engagement(step, unit), "X6")),
            )
            allow(step, "move", {unit.name: 0.0 for unit in units})
            step.push(Movement())


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    def run(self, step: CrossoverStep) -> Question:
        side, deeds, units = step.rules_state.active, step.rules_state.deeds, step.units_of(step.rules_state.active)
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

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key == "done":
            step.push(RecordMoves())
        else:
            step.push(ChooseUnit() if key == ABILITY.key else Advance(key.removeprefix("advance:")), self)


@dataclass(frozen=True)
class Advance(Task, tag="advance"):
    unit: str

    def run(self, step: CrossoverStep) -> Question:
        unit = step.table.unit[self.unit]
        return Question(
            "roll",
            f"{self.unit} adds to its move",
            unit.side,
            rules=("X7",),
            dice=Dice(runs_on=True),
            about=ids_of(unit),
        )

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        did(step, advances={**step.rules_state.deeds.advances, self.unit: faces[0]})


@dataclass(frozen=True)
class ShortMove(Task, tag="short-move"):
    """A charge, an intervention or a consolidation, which `allow` has already granted."""

    prompt: str
    side: str
    detail: str

    def run(self, step: CrossoverStep) -> Question:
        return Question(
            "move",
            self.prompt,
            self.side,
            self.detail,
            (RULES[step.rules_state.moving],),
            (Choice("done", "Done moving"),),
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        step.push(RecordMoves())


@dataclass(frozen=True)
class RecordMoves(Task, tag="record-moves"):
    """An illegal move that the players leave on the table stands, and the log says so."""

    def run(self, step: CrossoverStep) -> None:
        rules_state, units = step.rules_state, [step.table.unit[name] for name in step.rules_state.free]
        step.wait_for(ids_of(*units))
        rule = RULES[rules_state.moving]
        for move in moves(step):
            name, deeds = move.unit.name, step.rules_state.deeds
            retreats = rules_state.moving == "move" and name in deeds.engaged
            verb = "falls back" if retreats else _VERBS[rules_state.moving]
            said = f"{name} {verb} {inches(furthest_of(move.legs).distance)}."
            step.log(
                f"{move.fault} The move stands." if move.fault else said,
                rule,
                kind="warning" if move.fault else "ruling",
                side=move.unit.side,
            )
            if rules_state.moving == "move" and name in rules_state.free:
                did(
                    step,
                    moved=(*deeds.moved, *(leg.model.piece.id for leg in move.legs)),
                    fell_back=deeds.fell_back + (name,) * retreats,
                )
        for unit in units:
            use_up(step, unit, *["move"] * (rules_state.moving == "move"))
            if rules_state.moving == "charge" and has_reached(step, unit):
                did(step, charged=(*step.rules_state.deeds.charged, unit.name))
        step.update(starts={**rules_state.starts, **step.places}, free={})
