"""The Movement phase, and the record of every kind of move."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.moves import MOVE_RULES, has_reached
from rules.games.crossover.nearness import decide_near, engagement, engagements, groups
from rules.games.crossover.profiles import is_sigmar
from rules.games.crossover.state import CrossoverStep, CrossoverView, MoveKind, record_this_turn, use_up
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.play.phases import movement
from rules.play.phases.movement import DONE_MOVING, Move, mark_starts
from rules.play.phases.starts import calls_before_moving, is_still_engaged
from rules.table.description import Unit
from rules.table.lengths import inches

_VERBS = {
    "move": "moves",
    "charge": "charges",
    "intervene": "intervenes",
    "pile in": "piles in",
    "consolidate": "consolidates",
}


def allow(step: CrossoverStep, kind: MoveKind, free: Mapping[str, float]) -> None:
    """Let these units make a move of this kind, each so far. In the Movement phase, a model's profile says how far."""
    step.update(moving=kind, free=free)
    mark_starts(step)


@dataclass(frozen=True)
class BeginMovement(Task, tag="begin-movement"):
    """X6: notes which units are engaged, and frees them all to move."""

    def run(self, step: CrossoverStep) -> None:
        if units := step.units_of(step.rules_state.active):
            engaged = tuple(unit.name for unit in units if decide_near(step, unit, engagement(step, unit), "X6"))
            record_this_turn(step, engaged=engaged)
            allow(step, "move", {unit.name: 0.0 for unit in units})
            step.push(Movement())


def _engagements(view: CrossoverView, unit: Unit) -> list[Call]:
    return list(engagements(view, unit).values())


def engagements_left(view: CrossoverView) -> list[Call]:
    """The engagements that units have moved out of in this Movement phase."""
    names = view.rules_state.this_turn.engaged if Movement() in view.state.stack else ()
    return calls_before_moving(view, [view.table.unit[name] for name in names], _engagements)


def correct_engaged(step: CrossoverStep, before: CrossoverView) -> None:
    """In the Movement phase, engage or free the units that a correction has touched."""
    if Movement() in step.state.stack:
        units, noted = step.units_of(step.rules_state.active), step.rules_state.this_turn.engaged
        engaged = tuple(u.name for u in units if is_still_engaged(before, step, u, u.name in noted, _engagements))
        record_this_turn(step, engaged=engaged)
        step.update(free={**step.rules_state.free, **{unit.name: 0.0 for unit in units}})


def _advance_choice(unit: Unit, engaged: bool) -> Choice:
    if is_sigmar(unit):
        return Choice(f"advance:{unit.name}", f"{unit.name} runs", worth=-0.5)
    why_not = "A unit that falls back cannot advance (X7)." if engaged else None
    return Choice(f"advance:{unit.name}", f"{unit.name} advances", why_not=why_not, worth=-0.5)


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    """X7: asks the active side to move, and offers advances and abilities meanwhile."""

    def run(self, step: CrossoverStep) -> Question:
        side, turn = step.rules_state.active, step.rules_state.this_turn
        units = step.units_of(side)
        advances = [_advance_choice(u, u.name in turn.engaged) for u in units if u.name not in turn.advances]
        notes = [f"{name} is engaged: it stays, or falls back (X7)." for name in turn.engaged]
        notes += [
            f"{unit.name} is split, and must regroup (X8)."
            for unit in units
            if len(groups(unit, step.board.models(unit))) > 1
        ]
        choices = (DONE_MOVING, *advances, ABILITY)
        detail = "Just move them. To advance or run, pick the unit first."
        return Question(
            "move",
            f"{step.table.side_name(side)}: move your units",
            side,
            detail,
            ("X6", "X7"),
            choices,
            notes=tuple(notes),
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key == DONE_MOVING.key:
            step.push(RecordMoves())
        else:
            step.push(ChooseUnit() if key == ABILITY.key else Advance(key.removeprefix("advance:")), self)


@dataclass(frozen=True)
class Advance(Task, tag="advance"):
    """X7: rolls the die that a unit adds to its move."""

    unit: str

    def run(self, step: CrossoverStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit):
            return None
        return Question(
            "roll",
            f"{self.unit}: roll the extra move",
            unit.side,
            rules=("X7",),
            dice=Dice(runs_on=True),
            about=ids_of(unit),
        )

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        record_this_turn(step, advances={**step.rules_state.this_turn.advances, self.unit: faces[0]})


@dataclass(frozen=True)
class ShortMove(Task, tag="short-move"):
    """A charge, an intervention or a consolidation, which `allow` has already granted."""

    prompt: str
    side: str
    detail: str

    def run(self, step: CrossoverStep) -> Question | None:
        if all(step.is_removed(step.table.unit[name]) for name in step.rules_state.free):
            step.push(RecordMoves())
            return None
        return Question("move", self.prompt, self.side, self.detail, (MOVE_RULES.rule(step),), (DONE_MOVING,))

    def picked(self, step: CrossoverStep, key: str) -> None:
        step.push(RecordMoves())


def _log_unmoved_charge(step: CrossoverStep, unit: Unit) -> None:
    charged = unit.name in step.rules_state.this_turn.charged
    result = "It is near enough to have charged." if charged else "It has not charged."
    text = f"{unit.name} does not make its charge move. {result}"
    step.log(text, "X20", side=unit.side, type="charge-not-moved", unit=unit.name, charged=charged)


@dataclass(frozen=True)
class RecordMoves(movement.RecordMoves, tag="record-moves"):
    """Records moves of any kind, and who has moved, fallen back or charged."""

    move_rules = MOVE_RULES

    def describe(self, view: CrossoverView, move: Move) -> tuple[str, str]:
        kind = view.rules_state.moving
        verb = "falls back" if kind == "move" and move.unit.name in view.rules_state.this_turn.engaged else _VERBS[kind]
        return f"{move.unit.name} {verb} {inches(move.distance)}.", MOVE_RULES.rule(view)

    def record(self, step: CrossoverStep, moves: Sequence[Move]) -> None:
        rules_state, turn = step.rules_state, step.rules_state.this_turn
        units = [step.table.unit[name] for name in rules_state.free]
        if rules_state.moving == "move":
            ours = [move for move in moves if move.unit.name in rules_state.free]
            moved = tuple(model for move in ours for model in move.models)
            fell_back = tuple(move.unit.name for move in ours if move.unit.name in turn.engaged)
            record_this_turn(step, moved=turn.moved + moved, fell_back=turn.fell_back + fell_back)
            for unit in units:
                use_up(step, unit, "move")
        elif rules_state.moving == "charge":
            record_this_turn(step, charged=turn.charged + tuple(unit.name for unit in units if has_reached(step, unit)))
            for unit in units:
                if not (step.is_removed(unit) or any(move.unit == unit for move in moves)):
                    _log_unmoved_charge(step, unit)
        step.update(free={})
