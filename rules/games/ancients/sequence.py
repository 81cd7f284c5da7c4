"""The scenario, deployment, the leaders, and the order of each turn."""

from dataclasses import dataclass, replace

from rules.games.ancients.books import Now, Turn
from rules.games.ancients.events import RollForEvent
from rules.games.ancients.melee import Eliminate, Melee
from rules.games.ancients.movement import BeginMovement
from rules.games.ancients.options import earlier_games
from rules.games.ancients.shooting import ChooseShooter
from rules.games.ancients.troops import MAIN_INFANTRY, SPARE
from rules.games.ancients.victory import AskWhoWon
from rules.play.deployment import ask_to_deploy, deployment_zones, zones_of
from rules.play.moment import ids_of
from rules.play.questions import Choice, Dice, Question
from rules.play.state import Task
from rules.table.description import Table
from rules.table.words import capital, listed

DEPLOYMENT = 6.0


def army_warning(table: Table, side: str) -> str:
    """A3: other armies draw only a warning."""
    types = [unit.profile["type"] for unit in table.units if unit.side == side and unit.profile["type"] != SPARE]
    usual = len(types) == 6 and sum(kind in MAIN_INFANTRY for kind in types) >= 3
    return (
        ""
        if usual
        else f"{capital(side)} usually has six units, at least three of them heavy infantry or warband (A3)."
    )


def _warnings(now: Now) -> tuple[str, ...]:
    odd = [unit.name for unit in now.table.units if not 3.9 <= unit.models[0].base.width <= 6.1]
    said = [
        'The table is usually 36×36" (A1).' * any(abs(side - 36) > 1 for side in now.table.size),
        f'Units are usually 4 to 6" wide, unlike {listed(odd[:4])} (A1).' * bool(odd),
        *(army_warning(now.table, side) for side in now.table.sides),
    ]
    return tuple(filter(None, said))


@dataclass(frozen=True)
class Muster(Task, tag="muster"):
    def run(self, step: Turn) -> None:
        step.remove(ids_of(*filter(step.books.is_spare, step.table.units)))
        rolls = step.play.options["roll_scenario"] or step.play.options["campaign"]
        step.then(*[RollScenario()] * bool(rolls and step.table.sides), Deploy())


@dataclass(frozen=True)
class RollScenario(Task, tag="roll-scenario"):
    """A4: a die for the group of six, re-rolling 6, and a die within it. A campaign re-rolls a repeat."""

    group: int | None = None
    again: bool = False

    def run(self, step: Turn) -> Question:
        prompt = "Roll for the scenario within the group" if self.group else "Roll for the scenario's group"
        return Question("roll", prompt, step.books.order[0], rules=("A4",), dice=Dice(runs_on=self.again))

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        if not self.group:
            step.then(RollScenario(faces[0] % 6 or None, again=True))
        elif (number := 6 * (self.group - 1) + faces[0]) in dict(earlier_games(str(step.play.options["earlier"]))):
            step.say(f"Scenario {number} has been played, so roll again.", "A4")
            step.then(RollScenario(again=True))
        else:
            step.note(scenario=number)
            step.say(f"Scenario {number}.", "A4")


@dataclass(frozen=True)
class Deploy(Task, tag="deploy"):
    def run(self, step: Turn) -> Question:
        detail = "Set up as your scenario says, or in the shaded zones."
        if step.books.scenario:
            detail = (
                f"Set up scenario {step.books.scenario} from your book. Fix has its limits on turns and activations."
            )
        return replace(ask_to_deploy(step.board, DEPLOYMENT, detail, "A1"), warnings=_warnings(step))

    def picked(self, step: Turn, key: str) -> None:
        zones = deployment_zones(step.table.size, DEPLOYMENT)
        step.note(homes={side: zones.index(zone) for side, zone in zones_of(step.board, DEPLOYMENT).items()})
        leaders = ("general", "hero") if step.play.options["heroes"] else ("general",)
        step.then(*(Attach(side, leader) for side in step.books.order for leader in leaders), BeginTurn())


@dataclass(frozen=True)
class Attach(Task, tag="attach"):
    """A17: the General is with one unit. A18: a hero is with one that is not skirmishers."""

    side: str
    leader: str

    def run(self, step: Turn) -> Question | None:
        barred = (SPARE, "skirmishers") if self.leader == "hero" else (SPARE,)
        units = [
            unit for unit in step.table.units if unit.side == self.side and step.books.types[unit.name] not in barred
        ]
        units = [unit for unit in units if unit.profile.get(self.leader)] or units
        if len(units) > 1:
            choices = tuple(Choice(u.name, u.name, unit=u.name, worth=step.books.troop(u).strikes or 0) for u in units)
            rule = "A18" if self.leader == "hero" else "A17"
            return Question(
                "pick",
                f"{capital(self.side)}: which unit has your {self.leader.title()}?",
                self.side,
                rules=(rule,),
                choices=choices,
            )
        for unit in units:
            self.picked(step, unit.name)
        return None

    def picked(self, step: Turn, key: str) -> None:
        field = "heroes" if self.leader == "hero" else "generals"
        step.note(**{field: {**getattr(step.books, field), self.side: key}})


@dataclass(frozen=True)
class BeginTurn(Task, tag="begin-turn"):
    """A20: events are rolled once a full turn, first player first, before anyone moves."""

    def run(self, step: Turn) -> None:
        books = step.books
        if books.turn >= books.last_turn:
            step.then(AskWhoWon())
            return
        step.note(turn=books.turn + 1, phase="events", active=None, halted=(), out_of_missiles=(), eager=())
        step.then(*map(RollForEvent, books.order), *map(BeginSide, books.order), BeginTurn())


@dataclass(frozen=True)
class BeginSide(Task, tag="begin-side"):
    """A5: movement, shooting, melee and elimination."""

    side: str

    def run(self, step: Turn) -> None:
        step.note(active=self.side, moved=(), acted=(), shot=())
        step.say(
            f"Turn {step.books.turn} of {step.books.last_turn}: {capital(self.side)}.",
            "A5",
            kind="stage",
            side=self.side,
        )
        first_moves = [BeginMovement(name) for name in step.books.eager if step.table.unit[name].side == self.side]
        step.then(*first_moves, BeginMovement(), ChooseShooter(), Melee(), Eliminate())
