"""The scenario, deployment, the leaders, and the order of each turn."""

from dataclasses import dataclass

from rules.games.ancients.combat.melee import Eliminate, Melee
from rules.games.ancients.combat.shooting import ChooseShooter
from rules.games.ancients.events import RollForEvent
from rules.games.ancients.movement import BeginMovement
from rules.games.ancients.options import Options, earlier_games
from rules.games.ancients.state import AncientsStep, AncientsView
from rules.games.ancients.troops import MAIN_INFANTRY, SPARE
from rules.games.ancients.victory import AskWhoWon
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.phases.deployment import Deployment, deployment_zones, zones_of
from rules.table.description import Table
from rules.table.words import listed


def army_warning(table: Table, side: str) -> str:
    """A3: what is unusual about a side's army, if anything. It draws only a warning."""
    types = [unit.profile["type"] for unit in table.units if unit.side == side and unit.profile["type"] != SPARE]
    if len(types) == 6 and sum(kind in MAIN_INFANTRY for kind in types) >= 3:
        return ""
    return f"{table.side_name(side)} usually has six units, at least three of them heavy infantry or warband (A3)."


@dataclass(frozen=True)
class Muster(Task, tag="muster"):
    """Holds the spare units back, and rolls for any scenario before deployment."""

    def run(self, step: AncientsStep) -> None:
        step.set_aside(ids_of(*filter(step.rules_state.is_spare, step.table.units)))
        options = Options.of(step)
        if (options.roll_scenario or options.campaign) and step.table.sides:
            step.push(RollScenario(), Deploy())
        else:
            step.push(Deploy())


@dataclass(frozen=True)
class RollScenario(Task, tag="roll-scenario"):
    """A4: a die for the group of six, re-rolling 6, and a die within it. A campaign re-rolls a repeat."""

    group: int | None = None
    again: bool = False

    def run(self, step: AncientsStep) -> Question:
        prompt = "Roll for the scenario within the group" if self.group else "Roll for the scenario's group"
        return Question("roll", prompt, step.rules_state.order[0], rules=("A4",), dice=Dice(runs_on=self.again))

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        if not self.group:
            step.push(RollScenario(faces[0] % 6 or None, again=True))
        elif (number := 6 * (self.group - 1) + faces[0]) in dict(earlier_games(Options.of(step).earlier)):
            text = f"Scenario {number} has been played, so roll again."
            step.log(text, "A4", type="scenario-repeated", scenario=number)
            step.push(RollScenario(again=True))
        else:
            step.update(scenario=number)
            step.log(f"Scenario {number}.", "A4", type="scenario-chosen", scenario=number)


@dataclass(frozen=True)
class Deploy(Deployment, tag="deploy"):
    """A1: deployment, which fixes each side's home edge. The leaders then join their units."""

    depth = 6.0
    rule = "A1"

    def instructions(self, view: AncientsView) -> str:
        if scenario := view.rules_state.scenario:
            return f"Set up scenario {scenario} from your book. Fix has its limits on turns and activations."
        return super().instructions(view)

    def warnings(self, view: AncientsView) -> tuple[str, ...]:
        table, warnings = view.table, []
        if any(abs(length - 36) > 1 for length in table.size):
            warnings.append('The table is usually 36×36" (A1).')
        if odd := [unit.name for unit in table.units if not 3.9 <= unit.models[0].base.width <= 6.1]:
            warnings.append(f'Units are usually 4 to 6" wide, unlike {listed(odd[:4])} (A1).')
        return (*warnings, *filter(None, (army_warning(table, side) for side in table.sides)))

    def picked(self, step: AncientsStep, key: str) -> None:
        zones = deployment_zones(step.table.size, self.depth)
        step.update(homes={side: zones.index(zone) for side, zone in zones_of(step.board, self.depth).items()})
        leaders = ("general", "hero") if Options.of(step).heroes else ("general",)
        step.push(*(Attach(side, leader) for side in step.rules_state.order for leader in leaders), BeginTurn())


@dataclass(frozen=True)
class Attach(Task, tag="attach"):
    """A17: the General is with one unit. A18: a hero is with one that is not skirmishers."""

    side: str
    leader: str

    def run(self, step: AncientsStep) -> Question | None:
        barred = (SPARE, "skirmishers") if self.leader == "hero" else (SPARE,)
        types = step.rules_state.types
        units = [unit for unit in step.table.units if unit.side == self.side and types[unit.name] not in barred]
        units = [unit for unit in units if unit.profile.get(self.leader)] or units
        if len(units) > 1:
            choices = tuple(
                Choice(u.name, u.name, unit=u.name, worth=step.rules_state.troop(u).strikes or 0) for u in units
            )
            rule = "A18" if self.leader == "hero" else "A17"
            return Question(
                "pick",
                f"{step.table.side_name(self.side)}: which unit has your {self.leader.title()}?",
                self.side,
                rules=(rule,),
                choices=choices,
            )
        for unit in units:
            self.picked(step, unit.name)
        return None

    def picked(self, step: AncientsStep, key: str) -> None:
        if self.leader == "hero":
            step.update(heroes={**step.rules_state.heroes, self.side: key})
        else:
            step.update(generals={**step.rules_state.generals, self.side: key})


@dataclass(frozen=True)
class BeginTurn(Task, tag="begin-turn"):
    """A20: events are rolled once a full turn, first player first, before anyone moves."""

    def run(self, step: AncientsStep) -> None:
        rules_state = step.rules_state
        if rules_state.turn >= rules_state.last_turn:
            step.push(AskWhoWon())
            return
        step.update(turn=rules_state.turn + 1, phase="events", active=None, halted=(), out_of_missiles=(), eager=())
        step.push(*map(RollForEvent, rules_state.order), *map(BeginSide, rules_state.order), BeginTurn())


@dataclass(frozen=True)
class BeginSide(Task, tag="begin-side"):
    """A5: movement, shooting, melee and elimination."""

    side: str

    def run(self, step: AncientsStep) -> None:
        step.update(active=self.side, moved=(), acted=(), shot=())
        rules_state = step.rules_state
        text = f"Turn {rules_state.turn} of {rules_state.last_turn}: {step.table.side_name(self.side)}."
        step.log(text, "A5", kind="stage", side=self.side, type="turn-began", turn=rules_state.turn)
        first_moves = [BeginMovement(name) for name in rules_state.eager if step.table.unit[name].side == self.side]
        step.push(*first_moves, BeginMovement(), ChooseShooter(), Melee(), Eliminate())
