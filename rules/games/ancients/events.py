"""A19 and A20: the random events that may open a turn."""

from dataclasses import dataclass, replace

from rules.games.ancients.combat.attacks import TakeHits
from rules.games.ancients.combat.melee import Eliminate
from rules.games.ancients.reinforcements import ChooseSpare
from rules.games.ancients.state import AncientsStep
from rules.play.chance.random_choice import chosen_by_roll, roll_to_choose
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.words import counted

_EVENTS = {
    2: "some of its units cannot move this turn",
    3: "some of its missile units cannot shoot this turn",
    4: "one of its units takes hits",
    5: "one of its units may move twice this turn",
    6: "some of its units rally",
    7: "an enemy unit takes hits",
    8: "infantry arrives",
    9: "light cavalry arrives",
    10: "skirmishers arrive",
    11: "rain halves all shooting from now on",
    12: "its General is inspired",
}


def d3(face: int) -> int:
    """A d3 from a die: half its face, rounded up."""
    return (face + 1) // 2


@dataclass(frozen=True)
class RollForEvent(Task, tag="roll-for-event"):
    """A19: rolls for whether there is an event, and then again for `which`."""

    side: str
    which: bool = False

    def run(self, step: AncientsStep) -> Question:
        prompt = f"{step.table.side_name(self.side)} rolls for {'which event' if self.which else 'an event, on a 6'}"
        dice = Dice(2, None, "sum", True) if self.which else Dice(1, 6, runs_on=True)
        return Question("roll", prompt, self.side, rules=("A19",), dice=dice)

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        if not self.which:
            if faces[0] == 6:
                step.push(RollForEvent(self.side, which=True))
            return
        rules_state, event = step.rules_state, sum(faces)
        step.log(
            f"Event {event} for {step.table.side_name(self.side)}: {_EVENTS[event]}.",
            "A19",
            side=self.side,
            type="random-event",
            number=event,
        )
        if event in (2, 3, 6):
            step.push(RollHowMany(self.side, event))
        elif event <= 7:
            step.push(ChooseUnits(self.side, event, 1))
        elif event <= 10:
            infantry = "legionaries" if self.side == rules_state.nations[0] else "warband"
            step.push(ChooseSpare(self.side, {8: infantry, 9: "light_cavalry", 10: "skirmishers"}[event]))
        elif event == 11:
            step.update(rain=True)
        elif self.side in rules_state.generals:
            step.update(inspired=tuple(sorted({*rules_state.inspired, self.side})))


@dataclass(frozen=True)
class RollHowMany(Task, tag="roll-how-many"):
    """A20: rolls for how many units an event affects."""

    side: str
    event: int

    def run(self, step: AncientsStep) -> Question:
        return Question(
            "roll", "How many units, on a d3", self.side, "Half the die, rounded up.", ("A20",), dice=Dice(runs_on=True)
        )

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        step.push(ChooseUnits(self.side, self.event, d3(faces[0])))


@dataclass(frozen=True)
class ChooseUnits(Task, tag="choose-units"):
    """Chooses the units that an event affects.

    A20: victims are random, and owners choose who benefits. If too few qualify, all are affected.
    """

    side: str
    event: int
    count: int
    taken: tuple[str, ...] = ()

    def _candidates(self, step: AncientsStep) -> list[Unit]:
        side = step.other_side(self.side) if self.event == 7 else self.side
        units = [u for u in step.table.units if u.side == side and not step.is_removed(u) and u.name not in self.taken]
        return [unit for unit in units if self.event != 3 or step.rules_state.troop(unit).range]

    def run(self, step: AncientsStep) -> Question | None:
        units, wanted = self._candidates(step), self.count - len(self.taken)
        if not wanted or len(units) <= wanted:
            affected = [*self.taken, *(unit.name for unit in units)] if wanted else self.taken
            step.push(*(ApplyEvent(self.side, self.event, name) for name in affected))
            return None
        if self.event not in (5, 6) and step.state.options["event_targets"] == "random":
            return roll_to_choose("Which unit", self.side, [unit.name for unit in units], "A20")
        hits = step.rules_state.hits
        choices = tuple(
            Choice(u.name, u.name, counted(hits.get(u.name, 0), "hit"), u.name, worth=hits.get(u.name, 0))
            for u in units
        )
        prompt = f"{step.table.side_name(self.side)}: choose {counted(wanted, 'unit')}"
        return Question("pick", prompt, self.side, f"Event {self.event}: {_EVENTS[self.event]}.", ("A20",), choices)

    def picked(self, step: AncientsStep, key: str) -> None:
        step.push(replace(self, taken=(*self.taken, key)))

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        unit = chosen_by_roll(self._candidates(step), faces)
        step.push(replace(self, taken=(*self.taken, unit.name)) if unit else self)


@dataclass(frozen=True)
class ApplyEvent(Task, tag="affect"):
    """A20: applies an event to one unit."""

    side: str
    event: int
    unit: str

    def run(self, step: AncientsStep) -> Question | None:
        rules_state, unit = step.rules_state, step.table.unit[self.unit]
        if step.is_removed(unit):
            return None
        if self.event in (4, 6, 7):
            prompt = f"{self.unit} removes d3 hits" if self.event == 6 else f"{self.unit} takes d6 hits, with no save"
            return Question(
                "roll",
                prompt,
                self.side,
                rules=("A20",),
                dice=Dice(runs_on=True),
                about=ids_of(unit) if unit.side == self.side else (),
            )
        field, words = {
            2: ("halted", "cannot move"),
            3: ("out_of_missiles", "cannot shoot"),
            5: ("eager", "may move twice"),
        }[self.event]
        step.update(**{field: (*getattr(rules_state, field), self.unit)})
        step.log(
            f"{self.unit} {words} this turn.", "A19", side=unit.side, type="unit-affected", unit=self.unit, effect=field
        )
        return None

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        if self.event != 6:
            step.push(TakeHits(self.unit, faces[0]), Eliminate())
            return
        left = max(step.rules_state.hits.get(self.unit, 0) - d3(faces[0]), 0)
        step.update(hits={**step.rules_state.hits, self.unit: left})
        step.log(
            f"{self.unit} rallies, and has {counted(left, 'hit')}.",
            "A20",
            side=self.side,
            type="unit-rallied",
            unit=self.unit,
            total=left,
        )
