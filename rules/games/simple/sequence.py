"""Deployment, the first turn, and the order of each turn."""

from dataclasses import dataclass, replace

from rules.games.simple.clashes import ChooseClash
from rules.games.simple.lessons import taught
from rules.games.simple.movement import BeginAssaults, BeginMovement
from rules.games.simple.objectives import RANGE, Score
from rules.games.simple.shooting import ChooseShooter
from rules.games.simple.state import RulesState, SimpleStep, SimpleView, is_wiped_out
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.overrides.lost_models import AccountForLost
from rules.play.paths import footprint
from rules.play.phases.deployment import ask_to_deploy, suggested_objectives, zones_of
from rules.table.description import Table
from rules.table.words import capital, listed

DEPLOYMENT = 12.0
_MOST_ON_SMALL_TABLE = 30


def standard_table(table: Table) -> tuple[tuple[float, float], int]:
    """S2: the size, and the number of objectives, that the larger army calls for."""
    largest = max(
        (sum(len(unit.models) for unit in table.units if unit.side == side) for side in table.sides), default=0
    )
    return ((48.0, 48.0), 3) if largest <= _MOST_ON_SMALL_TABLE else ((72.0, 48.0), 5)


def setup_warnings(view: SimpleView) -> list[str]:
    """S2: other set-ups draw only a warning."""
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
        for side, zone in zones_of(view.board, DEPLOYMENT).items()
        for unit in view.units_of(side)
        if not all(zone.buffer(model.edge_error + 1e-6).contains(footprint(model)) for model in view.board.models(unit))
    ]
    return warnings + [f'Not within 12" of their own edge: {listed(outside)} (S2).'] * bool(outside)


@dataclass(frozen=True)
class Deploy(Task, tag="deploy"):
    def run(self, step: SimpleStep) -> Question:
        table = step.table
        detail = "Take turns to place objectives; the small rings are suggestions. Each army takes a shaded zone."
        if not (question := ask_to_deploy(step.board, DEPLOYMENT, detail, "S2")).choices:
            return question
        count = len(table.objectives) if len(table.objectives) in (3, 5) else standard_table(table)[1]
        rings = tuple(Mark("ring", (at,), radius=1.6) for at in suggested_objectives(table.size, count))
        return replace(question, marks=question.marks + rings, warnings=tuple(setup_warnings(step)))

    def picked(self, step: SimpleStep, key: str) -> None:
        for warning in setup_warnings(step):
            step.log(warning, "S2", kind="warning")
        step.update(phase="first turn")
        step.push(RollOff())


@dataclass(frozen=True)
class RollOff(Task, tag="roll-off"):
    """S4: the higher roll goes first, and ties are rolled again."""

    first_roll: int | None = None
    again: bool = False

    def run(self, step: SimpleStep) -> Question:
        side = step.table.sides[self.first_roll is not None]
        # If one player has just picked up real dice, the other gets the chance to.
        dice = Dice(runs_on=(self.again or self.first_roll is not None) and not step.state.real_dice)
        return Question("roll", f"{capital(side)} rolls for the first turn", side, rules=("S4",), dice=dice)

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        if self.first_roll is None:
            step.push(RollOff(faces[0]))
        elif self.first_roll == faces[0]:
            step.log("A tie, so both roll again.", "S4")
            step.push(RollOff(again=True))
        else:
            step.push(ChooseFirst(step.table.sides[faces[0] > self.first_roll]))


@dataclass(frozen=True)
class ChooseFirst(Task, tag="choose-first"):
    winner: str

    def run(self, step: SimpleStep) -> Question | None:
        if step.rules_state.options.first_turn != "winner_chooses":
            self.picked(step, "first")
            return None
        choices = (Choice("first", "Go first"), Choice("second", "Go second"))
        return Question(
            "pick", f"{capital(self.winner)}: first or second?", self.winner, rules=("S4",), choices=choices
        )

    def picked(self, step: SimpleStep, key: str) -> None:
        order = sorted(step.table.sides, key=lambda side: (side == self.winner) != (key == "first"))
        step.update(order=tuple(order))
        step.log(f"{capital(order[0])} goes first.", "S4", side=order[0])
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
        side = step.rules_state.active or ""
        step.push(BeginTurn())
        if is_wiped_out(step, side):
            step.log(
                f"{turn_name(step.rules_state)}: {capital(side)} has no units left.", "S7", kind="stage", side=side
            )
        else:
            step.log(f"{turn_name(step.rules_state)}: {capital(side)}.", "S5", kind="stage", side=side)
            phases = (BeginMovement(), ChooseShooter(), BeginAssaults(), ChooseClash())
            step.push(*taught(step.rules_state.turn, phases) if step.rules_state.options.guided else phases)
