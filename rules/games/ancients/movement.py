"""The movement step. The players just move; the camera measures."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.games.ancients.combat.charges import attackers, charges_by, start_of
from rules.games.ancients.combat.engagement import front_touches
from rules.games.ancients.facing import front_centre
from rules.games.ancients.moves import MOVE_RULES, Move, move_of
from rules.games.ancients.options import Options
from rules.games.ancients.state import AncientsStep, AncientsView, contacts_of, foes_touching, tray
from rules.games.ancients.victory import AskWhoWon
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.overrides.close_calls import Call
from rules.play.phases import movement
from rules.play.phases.movement import DONE_MOVING, mark_starts
from rules.play.phases.starts import at_start, calls_before_moving, is_still_engaged
from rules.table.description import Unit
from rules.table.lengths import inches
from rules.table.words import listed


def _may_turn(view: AncientsView, unit: Unit) -> bool:
    """A10: whether a unit is attacked in the flank or rear, with its front free."""
    ours = tray(view, unit)
    is_front_engaged = any(front_touches(ours, tray(view, foe)).measured for foe in foes_touching(view, unit))
    return not is_front_engaged and bool(attackers(view, unit))


def _engagements(view: AncientsView, unit: Unit) -> list[Call]:
    return list(contacts_of(view, unit).values())


def _movers(view: AncientsView, only: str | None) -> list[Unit]:
    """The units that may move in this step, unless they are engaged."""
    units = view.units_of(view.rules_state.active)
    return [unit for unit in units if unit.name not in view.rules_state.halted and only in (None, unit.name)]


def _free(step: AncientsStep, only: str | None, engaged: Sequence[Unit]) -> None:
    """Let the movers move, or turn to face if they are `engaged`."""
    step.update(
        free=tuple(unit.name for unit in _movers(step, only) if unit not in engaged),
        may_turn=tuple(unit.name for unit in engaged if not only and _may_turn(at_start(step, unit), unit)),
    )


def _open_movement(view: AncientsView) -> "Movement | None":
    return next((task for task in view.state.stack if isinstance(task, Movement)), None)


def engagements_left(view: AncientsView) -> list[Call]:
    """The contacts that engaged units have moved out of in this step."""
    movers = _movers(view, task.only) if (task := _open_movement(view)) else []
    return calls_before_moving(view, [unit for unit in movers if unit.name not in view.rules_state.free], _engagements)


def correct_free_units(step: AncientsStep, before: AncientsView) -> None:
    """Free or engage the units that a correction has touched."""
    if task := _open_movement(step):
        noted = [unit for unit in _movers(before, task.only) if unit.name not in step.rules_state.free]
        movers = _movers(step, task.only)
        _free(step, task.only, [u for u in movers if is_still_engaged(before, step, u, u in noted, _engagements)])


@dataclass(frozen=True)
class BeginMovement(Task, tag="begin-movement"):
    """A6: frees the units that may move or turn. With `only`, it is the first of two moves that an event gives."""

    only: str | None = None

    def run(self, step: AncientsStep) -> None:
        def is_engaged(unit: Unit) -> bool:
            return step.decide(_engagements(step, unit), lambda touches: any(touches.values()))

        mark_starts(step)
        _free(step, self.only, list(filter(is_engaged, _movers(step, self.only))))
        step.update(phase="movement", may_charge=not self.only)
        if MOVE_RULES.free_units(step):
            step.push(Movement(self.only))


def _charges_open(view: AncientsView) -> tuple[list[str], list[Mark]]:
    """A note on each charge that an unmoved unit could try, the possible ones first, and marks for those."""
    rules_state, notes, marks = view.rules_state, list[str](), []
    if rules_state.may_turn:
        notes.append(f"{listed(rules_state.may_turn)} may turn to face (A10).")
    for unit in view.units_of(rules_state.active):
        if unit.name not in rules_state.free or rules_state.types[unit.name] == "ballista" or move_of(view, unit):
            continue
        for charge in charges_by(view, unit):
            target = charge.target
            if charge.why_not:
                notes.append(f"{unit.name} cannot charge {target.name}: {charge.why_not}.")
                continue
            notes.insert(0, f"{unit.name} can charge the {charge.face} of {target.name} ({inches(charge.distance)}).")
            there = charge.end or tray(view, target).place
            x, y = front_centre(start_of(view, unit)).tolist()
            marks.append(Mark("line", ((x, y), (there.x, there.y)), text=charge.face, tone="good"))
            if charge.end:
                marks.append(Mark("ghost", piece=unit.models[0].id, place=charge.end, tone="good"))
    return notes, marks


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    """A6: asks the active side to move or charge, or `only` one unit to move."""

    only: str | None = None

    def run(self, step: AncientsStep) -> Question | None:
        side, choices = step.rules_state.active, [DONE_MOVING]
        if self.only and step.is_removed(step.table.unit[self.only]):
            return None
        if self.only:
            prompt = f"{self.only}: make the first of two moves"
            return Question("move", prompt, side, "It may not charge yet.", ("A20",), tuple(choices))
        victory = Options.of(step).victory
        if victory or step.rules_state.scenario:
            choices.append(Choice("won", "The scenario is decided", victory, worth=-1))
        notes, marks = _charges_open(step)
        return Question(
            "move",
            f"{step.table.side_name(side)}: move or charge",
            side,
            "To charge, move into contact and square up.",
            ("A6", "A9"),
            tuple(choices),
            marks=tuple(marks),
            notes=tuple(notes),
        )

    def picked(self, step: AncientsStep, key: str) -> None:
        if key == "won":
            step.push(AskWhoWon(early=True))
        step.push(RecordMoves())


@dataclass(frozen=True)
class RecordMoves(movement.RecordMoves, tag="record-moves"):
    """Records moves, turns and charges, and which units have moved or acted."""

    move_rules = MOVE_RULES

    def describe(self, view: AncientsView, move: Move) -> tuple[str, str]:
        text = f"{move.unit.name} {move}."
        if move.charge:
            return text, "A9"
        return text, "A10" if move.unit.name in view.rules_state.may_turn else "A6"

    def record(self, step: AncientsStep, moves: Sequence[Move]) -> None:
        rules_state, pivot_is_move = step.rules_state, Options.of(step).pivot_is_move
        ours = [move for move in moves if move.unit.side == rules_state.active]
        step.update(
            free=(),
            may_turn=(),
            moved=(*rules_state.moved, *(move.unit.name for move in ours if move.distance or pivot_is_move)),
            acted=tuple(dict.fromkeys((*rules_state.acted, *(move.unit.name for move in ours)))),
        )
