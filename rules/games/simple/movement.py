"""Movement and assaults. The players just move; the camera measures."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.games.simple.contact import contacts_of, decide_locked
from rules.games.simple.moves import MOVE_RULES, allowance, moves
from rules.games.simple.options import speed
from rules.games.simple.state import RulesState, SimpleStep, SimpleView
from rules.play.approach import Target, approach
from rules.play.contact import CONTACT
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.play.phases import movement
from rules.play.phases.movement import DONE_MOVING, Move, mark_starts
from rules.play.phases.starts import calls_before_moving, is_still_engaged
from rules.table.board import Standing
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.lengths import Point, inches

_NEARLY = 1.5  # inches short of an assault at which the players still get the chance to overrule it


def broken_allowance(rules_state: RulesState, unit: Unit, lower_die: int) -> float:
    """S9: the lower of two dice in inches, capped at its speed."""
    return speed(unit) * lower_die / 6 if rules_state.options.broken_move == "scaled" else min(lower_die, speed(unit))


def rolls_to_move(rules_state: RulesState, unit: Unit) -> bool:
    """S9: whether a unit must roll for how far it may go."""
    return rules_state.is_broken(unit) and rules_state.options.broken_move != "full"


def _is_free(view: SimpleView, unit: Unit) -> bool:
    """Whether a unit may move in this phase. To assault, it must have an enemy nearly in reach."""
    if view.is_removed(unit) or unit.name in view.rules_state.locked:
        return False
    if view.rules_state.phase != "assaults":
        return True
    ours = _at_starts(view, unit)
    enemies = [model for enemy in view.board.enemies(unit) for model in view.board.models(enemy)]
    return bool(ours and enemies) and gap(ours, enemies).value <= speed(unit) + CONTACT + _NEARLY


def _allow_moves(step: SimpleStep, units: Sequence[Unit]) -> None:
    """S8: let each of these units that is free move up to its speed. Broken ones roll first."""
    free = [unit for unit in units if _is_free(step, unit)]
    rolling = [unit for unit in free if rolls_to_move(step.rules_state, unit)]
    others = {name: far for name, far in step.rules_state.allowances.items() if step.table.unit[name] not in units}
    step.update(allowances=others | {unit.name: speed(unit) for unit in free if unit not in rolling})
    step.push(*(RollBrokenMove(unit.name) for unit in rolling))


def _is_moving(view: SimpleView) -> bool:
    """Whether this phase's moves or assaults have yet to be recorded."""
    return any(isinstance(task, Movement | ListAssaults | Assaults | RecordMoves) for task in view.state.stack)


def locks_left(view: SimpleView) -> list[Call]:
    """The contacts that locked units have moved out of in this phase."""
    locked = [view.table.unit[name] for name in view.rules_state.locked if _is_moving(view)]
    return calls_before_moving(view, locked, contacts_of)


def correct_allowances(step: SimpleStep, before: SimpleView) -> None:
    """Lock, free or slow the units that a correction has touched. The others keep what they rolled."""
    if not _is_moving(step):
        return

    def footing(view: SimpleView, unit: Unit) -> tuple[bool, ...]:
        return _is_free(view, unit), rolls_to_move(view.rules_state, unit)

    units = [unit for unit in step.table.units if unit.side == step.rules_state.active]
    noted = step.rules_state.locked
    step.update(locked=tuple(u.name for u in units if is_still_engaged(before, step, u, u.name in noted, contacts_of)))
    changed = [unit for unit in units if footing(before, unit) != footing(step, unit)]
    void = [RollBrokenMove(unit.name) for unit in changed]
    stack = [ListAssaults() if isinstance(task, Assaults) else task for task in step.state.stack if task not in void]
    step.change(stack=tuple(stack))
    _allow_moves(step, changed)


@dataclass(frozen=True)
class BeginMovement(Task, tag="begin-movement"):
    """S8: frees the units that are not locked."""

    def run(self, step: SimpleStep) -> None:
        side = step.rules_state.active
        step.update(phase="movement", locked=decide_locked(step, step.units_of(side)), spent={})
        mark_starts(step)
        step.push(Movement())
        _allow_moves(step, [unit for unit in step.table.units if unit.side == side])


@dataclass(frozen=True)
class RollBrokenMove(Task, tag="roll-broken-move"):
    """S9: rolls for how far a broken unit may go."""

    unit: str

    def run(self, step: SimpleStep) -> Question:
        prompt = f"{self.unit}, broken, rolls to {'assault' if step.rules_state.phase == 'assaults' else 'move'}"
        return Question(
            "roll",
            prompt,
            step.rules_state.active,
            "The lower die counts.",
            ("S9",),
            dice=Dice(2, None, "worst", True),
            about=ids_of(step.table.unit[self.unit]),
        )

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        allowed = broken_allowance(step.rules_state, step.table.unit[self.unit], min(faces))
        step.update(allowances={**step.rules_state.allowances, self.unit: allowed})
        text, side = f"{self.unit} may move {inches(allowed)}.", step.rules_state.active
        step.log(text, "S9", side=side, type="allowance-rolled", unit=self.unit, allowance=allowed)


@dataclass(frozen=True)
class Movement(Task, tag="movement"):
    """S8: asks the active side to move."""

    def run(self, step: SimpleStep) -> Question:
        side, can_move = step.rules_state.active, bool(step.rules_state.allowances)
        detail = "Just move them. The camera measures each move." if can_move else "None of them can move."
        return Question("move", f"{step.table.side_name(side)}: move your units", side, detail, ("S8",), (DONE_MOVING,))

    def picked(self, step: SimpleStep, key: str) -> None:
        step.push(RecordMoves())


@dataclass(frozen=True)
class RecordMoves(movement.RecordMoves, tag="record-moves"):
    """Records moves or assaults, and how far each model went."""

    move_rules = MOVE_RULES

    def describe(self, view: SimpleView, move: Move) -> tuple[str, str] | None:
        if view.rules_state.phase == "assaults":
            return f"{move.unit.name} assaults, moving {inches(move.distance)}.", "S17"
        return super().describe(view, move)

    def record(self, step: SimpleStep, moves: Sequence[Move]) -> None:
        step.update(allowances={}, spent={leg.model.piece.id: leg.distance for move in moves for leg in move.legs})


def _at_starts(view: SimpleView, unit: Unit) -> list[Standing]:
    """A unit's models, where they stood before this phase."""
    starts = view.rules_state.starts
    return [Standing(model.piece, starts.get(model.piece.id, model.place)) for model in view.board.models(unit)]


@dataclass(frozen=True)
class BeginAssaults(Task, tag="begin-assaults"):
    """S17: frees the units that are not locked, and have an enemy nearly in reach."""

    def run(self, step: SimpleStep) -> None:
        units = step.units_of(step.rules_state.active)
        step.update(phase="assaults", locked=decide_locked(step, units))
        if any(_is_free(step, unit) for unit in units):
            step.push(ListAssaults())
            _allow_moves(step, units)


@dataclass(frozen=True)
class Reach:
    """An assault that a unit could make."""

    unit: str
    enemy: str
    distance: float
    line: tuple[Point, ...]


def assault_allowance(view: SimpleView, unit: Unit, model: str) -> float:
    """How far a model may assault. Until its unit has been freed to, this is the most that it could be given."""
    rules_state = view.rules_state
    if rules_state.phase == "assaults" and unit.name in rules_state.allowances:
        return allowance(view, unit, model)
    most = broken_allowance(rules_state, unit, 6) if rolls_to_move(rules_state, unit) else speed(unit)
    if rules_state.options.assault != "shared" or unit.side != rules_state.active:
        return most
    moving = {leg.model.piece.id: leg.distance for move in moves(view) for leg in move.legs}
    return max(most - {**rules_state.spent, **moving}.get(model, 0.0), 0.0)


def reach(view: SimpleView, unit: Unit, enemy: Unit) -> Reach | None:
    """S17: the unit's assault on this enemy, if any one model can reach contact within its allowance."""
    ours = _at_starts(view, unit) if view.rules_state.phase == "assaults" else view.board.models(unit)
    obstacles = MOVE_RULES.obstacles(view, unit, unit.models[0])
    found = approach(
        view.table,
        ours,
        Target(view.board.models(enemy), CONTACT),
        lambda model: obstacles,
        lambda model: assault_allowance(view, unit, model.piece.id),
    )
    return Reach(unit.name, enemy.name, found.length.value, found.line) if found else None


@dataclass(frozen=True)
class ListAssaults(Task, tag="list-assaults"):
    """Works out which enemies each free unit can reach: once, and again after a correction."""

    def run(self, step: SimpleStep) -> None:
        units = [unit for unit in step.board.units if unit.name in step.rules_state.allowances]
        reaches = (reach(step, unit, enemy) for unit in units for enemy in step.board.enemies(unit))
        step.push(Assaults(tuple(filter(None, reaches))))


@dataclass(frozen=True)
class Assaults(Task, tag="assaults"):
    """S17: all assaults are made before any clash."""

    reaches: tuple[Reach, ...]

    def run(self, step: SimpleStep) -> Question:
        side, moved = step.rules_state.active, {move.unit.name for move in moves(step)}
        open_to = [each for each in self.reaches if each.unit not in moved]
        can = " ".join(f"{each.unit} can reach {each.enemy} ({inches(each.distance)})." for each in open_to)
        return Question(
            "move",
            f"{step.table.side_name(side)}: any assaults?",
            side,
            f"Move into base contact. {can}" if self.reaches else "No unit can reach an enemy.",
            ("S17",),
            (Choice("done", "Done assaulting" if moved else "No assaults"),),
            marks=tuple(Mark("line", each.line, text=inches(each.distance), tone="good") for each in open_to),
        )

    def picked(self, step: SimpleStep, key: str) -> None:
        step.push(RecordMoves())
