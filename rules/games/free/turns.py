"""Rounds, turns and phases, and the moments that they announce."""

from dataclasses import dataclass

from rules.games.free.absences import hold_in_reserve
from rules.games.free.attacks.aiming import ATTACK, ChooseAttacker, attack_choices
from rules.games.free.deploying.guides import with_guides, zone_marks
from rules.games.free.order import activations, goes
from rules.games.free.order.clock import stop_clock
from rules.games.free.order.conditions import end_conditions
from rules.games.free.order.phases import early_phases
from rules.games.free.order.record import Progress
from rules.games.free.order.watching import has_begun_moving, watch
from rules.games.free.scoring.ending import ask_to_end, closing_moments
from rules.games.free.scoring.ledger import outcome
from rules.games.free.scoring.moments import announce
from rules.games.free.scoring.opening import note_ended
from rules.games.free.scoring.record import Moment
from rules.games.free.state import FreeStep, FreeView, RulesState
from rules.games.free.trails import count_afresh, log_moves
from rules.play.display.marks import Mark
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.play.phases.deployment import SettingUp
from rules.play.phases.roll_off import RollOff
from rules.table.description import Table
from rules.table.words import counted

_FINISH = Choice("finish", "End the game", worth=-1, look="rare")
_RECOUNT = Choice("recount", "Reset moves")


def stage(table: Table, rules_state: RulesState) -> str:
    """How far the game has got, such as "Round 2: Red's turn, Shooting"."""
    if not rules_state.round:
        return ""
    if table.rules.order.has_activations:
        return f"Round {rules_state.round}"
    turn = f"Round {rules_state.round}: {table.side_name(rules_state.active)}'s turn"
    return ", ".join((turn, *_phases_left(table, rules_state)[:1]))


def _phases_left(table: Table, rules_state: RulesState) -> tuple[str, ...]:
    """The phase in hand, and those after it."""
    return table.rules.order.phases[rules_state.progress.phase :]


def _turns_in_hand(view: FreeView) -> tuple[str, ...]:
    """The sides whose turn is under way. Where units act one at a time, every side's turn lasts the whole round."""
    order = view.rules_state.order
    return order if view.table.rules.order.has_activations else (order[view.rules_state.turn],)


def _order_from(table: Table, first: str) -> tuple[str, ...]:
    start = table.sides.index(first)
    return table.sides[start:] + table.sides[:start]


def _begin_turn(step: FreeStep, round_: int, turn: int, first: str | None = None) -> None:
    order = _order_from(step.table, first) if first else step.rules_state.order
    progress = Progress(seed=step.rules_state.progress.seed)
    step.update(round=round_, turn=turn, order=order, since=step.state.time, progress=progress)
    step.log(f"{stage(step.table, step.rules_state)}.", kind="stage", side=order[turn], type="turn-began", round=round_)
    starting, had = _turns_in_hand(step), step.rules_state.marked.conditions
    # A side that takes whole turns activates all its units at once.
    ending = ("own turn",) if step.table.rules.order.has_activations else ("own turn", "activation")
    for side in starting:
        end_conditions(step, ending, side)
    if step.table.rules.order.by == "bag":
        activations.pass_on(step)
    step.push(TakeTurn())
    announce(step, *([] if turn else [Moment("round-start")]), *(Moment("turn-start", side) for side in starting))
    note_ended(step, had)


@dataclass(frozen=True)
class Prepare(SettingUp, tag="prepare"):
    """Leads the markers and the armies to their places, and waits for the players to start."""

    def run(self, step: FreeStep) -> Question | None:
        if not step.table.sides:
            return None
        starts = [Choice(f"first:{side}", f"Start: {step.table.side_name(side)} first") for side in step.table.sides]
        if step.table.rules.order.by == "bag":
            starts = [Choice(starts[0].key, "Start: fill the bag")]
        detail = "Move a model to measure it. Start the game to keep score."
        return with_guides(
            step, Question("pick", "Free play", detail=detail, choices=(*starts, *attack_choices(step), _RECOUNT))
        )

    def zones(self, view: FreeView) -> tuple[Mark, ...]:
        return zone_marks(view)

    def picked(self, step: FreeStep, key: str) -> None:
        if key == ATTACK:
            step.push(ChooseAttacker(), self)
            return
        step.update(trails={}, held={})
        if key == _RECOUNT.key:
            step.push(self)
        else:
            hold_in_reserve(step)
            _begin_turn(step, 1, 0, key.partition(":")[2])
        count_afresh(step)


@dataclass(frozen=True)
class TakeTurn(Task, tag="take-turn"):
    """Waits for the active side to end its phase or its turn, or else follows the units as they act one at a time."""

    def run(self, step: FreeStep) -> Question | None:
        if (early := early_phases(step)) and has_begun_moving(step):
            _end_phase(step, early[0])
            return None
        if step.table.rules.order.has_activations:
            watch(step)
            doing, detail = goes.heading(step)
            prompt, onward = f"{stage(step.table, step.rules_state)}: {doing}", goes.choices(step)
        else:
            rounds = step.table.mission.rounds
            detail = f"The game has {counted(rounds, 'round')}." if rounds else ""
            prompt, onward = stage(step.table, step.rules_state), _ways_to_end(step)
        choices = (*onward, *attack_choices(step), *_adjustments(step), _FINISH)
        return Question("pick", prompt, step.rules_state.active, detail, choices=choices)

    def picked(self, step: FreeStep, key: str) -> None:
        rules_state, (kind, _, which) = step.rules_state, key.partition(":")
        if kind == _FINISH.key:
            step.push(ConfirmEnd())
        elif kind == ATTACK:
            step.push(ChooseAttacker(), self)
        elif kind == "end":
            _end_turn(step)
        elif kind == "phase":
            _end_phase(step, which)
        elif kind == "first" and not step.table.rules.order.has_activations:
            stop_clock(step)
            _begin_turn(step, rules_state.round, 0, which)
        else:
            step.push(self)
            _adjust(step, key)


def _ways_to_end(view: FreeView) -> list[Choice]:
    turn = Choice("end", f"End {view.table.side_name(view.rules_state.active)}'s turn", worth=1)
    phases = _phases_left(view.table, view.rules_state)
    if len(phases) < 2:
        return [turn]
    return [Choice(f"phase:{phases[0]}", f"End {phases[0]}, start {phases[1]}", worth=1), turn]


def _adjustments(view: FreeView) -> list[Choice]:
    """The choices that leave the turn in hand."""
    rules_state, progress, choices = view.rules_state, view.rules_state.progress, [_RECOUNT]
    if view.table.mission.clock and progress.drawn:
        choices.append(Choice("clock", "Start the clock" if rules_state.since is None else "Pause the clock"))
    if not (rules_state.turn or progress.phase or progress.acted or view.table.rules.order.by == "bag"):
        choices += [
            Choice(f"first:{each}", f"{view.table.side_name(each)} goes first this round", look="rare")
            for each in rules_state.order[1:]
        ]
    return choices


def _adjust(step: FreeStep, key: str) -> None:
    if key == _RECOUNT.key:
        log_moves(step)
        if last := activations.latest(step):
            activations.amend(step, last, seen=False)  # or it would seem to have been put back
    elif key == "clock" and step.rules_state.since is None:
        step.update(since=step.state.time)
    elif key == "clock":
        stop_clock(step)
    elif key.startswith("first:"):
        stop_clock(step)
        step.update(order=_order_from(step.table, key.partition(":")[2]), since=step.state.time)
    else:
        goes.picked(step, key)


def _end_phase(step: FreeStep, phase: str) -> None:
    step.push(EndPhase())
    announce(step, Moment("phase-end", step.rules_state.active, phase))


@dataclass(frozen=True)
class EndPhase(Task, tag="end-phase"):
    """Begins the next phase, which counts its own moves. Any that were made too early belong to it."""

    def run(self, step: FreeStep) -> None:
        if not early_phases(step):
            step.wait_for(step.table.unit_of)
            log_moves(step)
        activations.note_progress(step, phase=step.rules_state.progress.phase + 1)
        text, side = f"{stage(step.table, step.rules_state)}.", step.rules_state.active
        step.log(text, kind="stage", side=side, type="phase-began", round=step.rules_state.round)
        step.push(TakeTurn())


@dataclass(frozen=True)
class ConfirmEnd(Task, tag="confirm-end"):
    """Asks whether to end the game now, and whether the turn or round in hand is to score."""

    def run(self, step: FreeStep) -> Question:
        return ask_to_end(step, _turn_ends(step))

    def picked(self, step: FreeStep, key: str) -> None:
        if key == BACK.key:
            step.push(TakeTurn())
        else:
            stop_clock(step)
            activations.close(step)
            step.push(EndTurn(last=True))
            announce(step, *closing_moments(key, _turn_ends(step)))


def _ends_round(view: FreeView) -> bool:
    return _turns_in_hand(view)[-1] == view.rules_state.order[-1]


def _turn_ends(view: FreeView) -> list[Moment]:
    """The ends of the phases that are left of the turn in hand, and of the turn itself."""
    phases = [Moment("phase-end", view.rules_state.active, each) for each in _phases_left(view.table, view.rules_state)]
    return [*phases, *(Moment("turn-end", side) for side in _turns_in_hand(view))]


def _end_turn(step: FreeStep) -> None:
    """End the turn with any phases that are left of it, and perhaps the round and the game."""
    stop_clock(step)
    activations.close(step)
    rules_state, round_ends = step.rules_state, _ends_round(step)
    last = round_ends and 0 < step.table.mission.rounds <= rules_state.round
    moments = _turn_ends(step)
    if round_ends:
        moments.append(Moment("round-end"))
    if last:
        moments.append(Moment("game-end"))
    step.push(EndTurn(last))
    early = len(early_phases(step))
    announce(step, *moments[early:])
    if early:
        announce(step, *moments[:early])  # these are done first, and on the table as it stood


@dataclass(frozen=True)
class EndTurn(Task, tag="end-turn"):
    """Logs the moves. Unless this turn is the `last`, its conditions end and another begins."""

    last: bool

    def run(self, step: FreeStep) -> None:
        rules_state, first = step.rules_state, step.table.rules.order.first
        step.wait_for(step.table.unit_of)
        log_moves(step)
        if self.last:
            step.finish(outcome(step))
            return
        end_conditions(step, ("turn", "round") if _ends_round(step) else ("turn",))
        if not _ends_round(step):
            _begin_turn(step, rules_state.round, rules_state.turn + 1)
        elif first == "roll-off" and len(rules_state.order) > 1:
            step.push(RollForRound())
        else:
            starter = activations.finished_first(step) if first == "finished first" else None
            _begin_turn(step, rules_state.round + 1, 0, starter)


@dataclass(frozen=True)
class RollForRound(RollOff, tag="roll-for-round"):
    """The roll-off whose winner chooses who starts the next round. After a tie, only the sides that are `tied` roll."""

    rule = ""
    prize = "the next round"

    tied: tuple[str, ...] = ()

    def rollers(self, view: FreeView) -> tuple[str, ...]:
        return tuple(side for side in view.table.sides if side in self.tied) or view.table.sides

    def after_tie(self, tied: tuple[str, ...]) -> "RollForRound":
        return RollForRound(again=True, tied=tied)

    def ways_to_start(self, view: FreeView, winner: str) -> tuple[str, tuple[Choice, ...]]:
        if len(view.table.sides) == 2:
            return super().ways_to_start(view, winner)
        sides = _order_from(view.table, winner)
        return "who starts?", tuple(Choice(f"first:{side}", f"{view.table.side_name(side)} starts") for side in sides)

    def picked(self, step: FreeStep, key: str) -> None:
        if side := key.partition(":")[2]:
            _begin_turn(step, step.rules_state.round + 1, 0, side)
        else:
            super().picked(step, key)

    def winner_chooses(self, view: FreeView) -> bool:
        return True

    def decided(self, step: FreeStep, first: str, second: str) -> None:
        _begin_turn(step, step.rules_state.round + 1, 0, first)
