"""Deployment, the first turn, and the order of each turn."""

from dataclasses import dataclass, replace

from rules.games.simple.books import Books, Now, Turn, is_wiped_out
from rules.games.simple.clashes import ChooseClash
from rules.games.simple.lessons import taught
from rules.games.simple.movement import BeginAssaults, BeginMovement
from rules.games.simple.objectives import RANGE, Score
from rules.games.simple.shooting import ChooseShooter
from rules.play.deployment import ask_to_deploy, suggested_objectives, zones_of
from rules.play.lost import AccountForLost
from rules.play.marks import Mark
from rules.play.questions import Choice, Dice, Question
from rules.play.routes import footprint
from rules.play.state import Task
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


def setup_warnings(now: Now) -> list[str]:
    """S2: other set-ups draw only a warning."""
    (width, depth), _ = standard_table(now.table)
    warnings = []
    if any(abs(a - b) > 1 for a, b in zip(sorted(now.table.size), sorted((width, depth)), strict=True)):
        warnings.append(f'Armies of this size usually play on {width:g}×{depth:g}" (S2).')
    if len(now.table.objectives) not in (3, 5):
        warnings.append(f"The game uses three or five objectives, and this table has {len(now.table.objectives)} (S2).")
    outside = [
        unit.name
        for side, zone in zones_of(now.board, DEPLOYMENT).items()
        for unit in now.units_of(side)
        if not all(zone.buffer(model.edge_error + 1e-6).contains(footprint(model)) for model in now.board.models(unit))
    ]
    return warnings + [f'Not within 12" of their own edge: {listed(outside)} (S2).'] * bool(outside)


@dataclass(frozen=True)
class Deploy(Task, tag="deploy"):
    def run(self, step: Turn) -> Question:
        table = step.table
        detail = "Take turns to place objectives; the small rings are suggestions. Each army takes a shaded zone."
        if not (question := ask_to_deploy(step.board, DEPLOYMENT, detail, "S2")).choices:
            return question
        count = len(table.objectives) if len(table.objectives) in (3, 5) else standard_table(table)[1]
        rings = tuple(Mark("ring", (at,), radius=1.6) for at in suggested_objectives(table.size, count))
        return replace(question, marks=question.marks + rings, warnings=tuple(setup_warnings(step)))

    def picked(self, step: Turn, key: str) -> None:
        for warning in setup_warnings(step):
            step.say(warning, "S2", kind="warning")
        step.note(phase="first turn")
        step.then(RollOff())


@dataclass(frozen=True)
class RollOff(Task, tag="roll-off"):
    """S4: the higher roll goes first, and ties are rolled again."""

    first_roll: int | None = None
    again: bool = False

    def run(self, step: Turn) -> Question:
        side = step.table.sides[self.first_roll is not None]
        # If one player has just picked up real dice, the other gets the chance to.
        dice = Dice(runs_on=(self.again or self.first_roll is not None) and not step.play.real_dice)
        return Question("roll", f"{capital(side)} rolls for the first turn", side, rules=("S4",), dice=dice)

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        if self.first_roll is None:
            step.then(RollOff(faces[0]))
        elif self.first_roll == faces[0]:
            step.say("A tie, so both roll again.", "S4")
            step.then(RollOff(again=True))
        else:
            step.then(ChooseFirst(step.table.sides[faces[0] > self.first_roll]))


@dataclass(frozen=True)
class ChooseFirst(Task, tag="choose-first"):
    winner: str

    def run(self, step: Turn) -> Question | None:
        if step.books.options.first_turn != "winner_chooses":
            self.picked(step, "first")
            return None
        choices = (Choice("first", "Go first"), Choice("second", "Go second"))
        return Question(
            "pick", f"{capital(self.winner)}: first or second?", self.winner, rules=("S4",), choices=choices
        )

    def picked(self, step: Turn, key: str) -> None:
        order = sorted(step.table.sides, key=lambda side: (side == self.winner) != (key == "first"))
        step.note(order=tuple(order))
        step.say(f"{capital(order[0])} goes first.", "S4", side=order[0])
        step.then(BeginTurn())


def turn_name(books: Books) -> str:
    return f"Turn {books.turn if books.last_turn == 4 else (books.turn + 1) // 2} of {3 if books.options.guided else 4}"


@dataclass(frozen=True)
class BeginTurn(Task, tag="begin-turn"):
    """S5: Movement, Shooting and Close Combat, with the players alternating."""

    def run(self, step: Turn) -> None:
        if step.books.turn >= step.books.last_turn:
            step.then(AccountForLost(RANGE, "S6"), Score())
            return
        step.note(turn=step.books.turn + 1, shot=(), fought=(), allowances={})
        side = step.books.active or ""
        step.then(BeginTurn())
        if is_wiped_out(step, side):
            step.say(f"{turn_name(step.books)}: {capital(side)} has no units left.", "S7", kind="stage", side=side)
        else:
            step.say(f"{turn_name(step.books)}: {capital(side)}.", "S5", kind="stage", side=side)
            phases = (BeginMovement(), ChooseShooter(), BeginAssaults(), ChooseClash())
            step.then(*taught(step.books.turn, phases) if step.books.options.guided else phases)
