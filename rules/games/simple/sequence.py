"""Deployment, the first turn, and the order of each turn."""

from dataclasses import dataclass

from rules.games.simple.combat.clashes import ChooseClash
from rules.games.simple.combat.shooting import ChooseShooter
from rules.games.simple.lessons import taught
from rules.games.simple.movement import BeginAssaults, BeginMovement
from rules.games.simple.objectives import RANGE, Score
from rules.games.simple.state import RulesState, SimpleStep, SimpleView, is_wiped_out
from rules.play.display.marks import Mark
from rules.play.engine.state import Task
from rules.play.layout import suggested_objectives
from rules.play.overrides.lost_models import AccountForLost
from rules.play.paths import footprint
from rules.play.phases.deployment import Deployment, zones_of
from rules.play.phases.roll_off import RollOff
from rules.table.description import Table
from rules.table.words import listed

_MOST_ON_SMALL_TABLE = 30


def standard_table(table: Table) -> tuple[tuple[float, float], int]:
    """S2: the size, and the number of objectives, that the larger army calls for."""
    largest = max(
        (sum(len(unit.models) for unit in table.units if unit.side == side) for side in table.sides), default=0
    )
    return ((48.0, 48.0), 3) if largest <= _MOST_ON_SMALL_TABLE else ((72.0, 48.0), 5)


def _setup_warnings(view: SimpleView) -> list[str]:
    """S2: how the set-up differs from the usual one, which draws only a warning."""
    (width, depth), _ = standard_table(view.table)
    warnings = []
    if any(abs(a - b) > 1 for a, b in zip(sorted(view.table.size), sorted((width, depth)), strict=True)):
        warnings.append(f'Armies of this size usually play on {width:g}×{depth:g}" (S2).')
    if len(view.table.objectives) not in (3, 5):
        warnings.append(
            f"The game uses three or five objectives, and this table has {len(view.table.objectives)} (S2)."
        )
    outside = [
        unit.name
        for side, zone in zones_of(view.board, Deploy.depth).items()
        for unit in view.units_of(side)
        if not all(zone.buffer(model.edge_error + 1e-6).contains(footprint(model)) for model in view.board.models(unit))
    ]
    if outside:
        warnings.append(f'Not within 12" of their own edge: {listed(outside)} (S2).')
    return warnings


@dataclass(frozen=True)
class Deploy(Deployment, tag="deploy"):
    """S2: objectives, and then each army within 12" of its edge."""

    depth = 12.0
    rule = "S2"

    def instructions(self, view: SimpleView) -> str:
        return "Take turns to place objectives (try the small rings), then deploy in the shaded zones."

    def marks(self, view: SimpleView) -> tuple[Mark, ...]:
        table = view.table
        count = len(table.objectives) if len(table.objectives) in (3, 5) else standard_table(table)[1]
        return tuple(Mark("ring", (at,), radius=1.6) for at in suggested_objectives(table.size, count))

    def warnings(self, view: SimpleView) -> tuple[str, ...]:
        return tuple(_setup_warnings(view))

    def picked(self, step: SimpleStep, key: str) -> None:
        for warning in self.warnings(step):
            step.log(warning, "S2", kind="warning", type="unusual-setup")
        step.update(phase="first turn")
        step.push(RollForFirstTurn())


@dataclass(frozen=True)
class RollForFirstTurn(RollOff, tag="roll-off"):
    """S4: the higher roll goes first, and ties are rolled again."""

    rule = "S4"

    def winner_chooses(self, view: SimpleView) -> bool:
        return view.rules_state.options.first_turn == "winner_chooses"

    def runs_on(self, view: SimpleView) -> bool:
        # If one player has just picked up real dice, the other gets the chance to.
        return super().runs_on(view) and not view.state.real_dice

    def decided(self, step: SimpleStep, first: str, second: str) -> None:
        step.update(order=(first, second))
        step.log(f"{step.table.side_name(first)} goes first.", "S4", side=first, type="first-turn-decided")
        step.push(BeginTurn())


def turn_name(rules_state: RulesState) -> str:
    turn = rules_state.turn if rules_state.last_turn == 4 else (rules_state.turn + 1) // 2
    return f"Turn {turn} of {3 if rules_state.options.guided else 4}"


@dataclass(frozen=True)
class BeginTurn(Task, tag="begin-turn"):
    """S5: Movement, Shooting and Close Combat, with the players alternating."""

    def run(self, step: SimpleStep) -> None:
        if step.rules_state.turn >= step.rules_state.last_turn:
            step.push(AccountForLost(RANGE, "S6"), Score())
            return
        step.update(turn=step.rules_state.turn + 1, shot=(), fought=(), allowances={})
        rules_state = step.rules_state
        side, turn = rules_state.active or "", rules_state.turn
        heading = f"{turn_name(rules_state)}: {step.table.side_name(side)}"
        step.push(BeginTurn())
        if is_wiped_out(step, side):
            step.log(f"{heading} has no units left.", "S7", kind="stage", side=side, type="turn-skipped", turn=turn)
        else:
            step.log(f"{heading}.", "S5", kind="stage", side=side, type="turn-began", turn=turn)
            phases = (BeginMovement(), ChooseShooter(), BeginAssaults(), ChooseClash())
            step.push(*taught(turn, phases) if rules_state.options.guided else phases)
