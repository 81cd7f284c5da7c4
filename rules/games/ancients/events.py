"""A19 and A20: the random events that may open a turn."""

from dataclasses import dataclass, replace

from rules.games.ancients.attacks import TakeHits
from rules.games.ancients.books import Turn
from rules.games.ancients.melee import Eliminate
from rules.games.ancients.reinforcements import ChooseSpare
from rules.play.lots import drawn_lot, roll_for_lot
from rules.play.moment import ids_of
from rules.play.questions import Choice, Dice, Question
from rules.play.state import Task
from rules.table.description import Unit
from rules.table.words import capital, counted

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
    return (face + 1) // 2


@dataclass(frozen=True)
class RollForEvent(Task, tag="roll-for-event"):
    side: str
    which: bool = False

    def run(self, step: Turn) -> Question:
        prompt = f"{capital(self.side)} rolls for {'which event' if self.which else 'an event, on a 6'}"
        dice = Dice(2, None, "sum", True) if self.which else Dice(1, 6, runs_on=True)
        return Question("roll", prompt, self.side, rules=("A19",), dice=dice)

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        if not self.which:
            step.then(*[RollForEvent(self.side, which=True)] * (faces[0] == 6))
            return
        books, event = step.books, sum(faces)
        step.say(f"Event {event} for {capital(self.side)}: {_EVENTS[event]}.", "A19", side=self.side)
        if event in (2, 3, 6):
            step.then(RollHowMany(self.side, event))
        elif event <= 7:
            step.then(ChooseUnits(self.side, event, 1))
        elif event <= 10:
            infantry = "legionaries" if self.side == books.nations[0] else "warband"
            step.then(ChooseSpare(self.side, {8: infantry, 9: "light_cavalry", 10: "skirmishers"}[event]))
        elif event == 11:
            step.note(rain=True)
        elif self.side in books.generals:
            step.note(inspired=tuple(sorted({*books.inspired, self.side})))


@dataclass(frozen=True)
class RollHowMany(Task, tag="roll-how-many"):
    side: str
    event: int

    def run(self, step: Turn) -> Question:
        return Question(
            "roll", "How many units, on a d3", self.side, "Half the die, rounded up.", ("A20",), dice=Dice(runs_on=True)
        )

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        step.then(ChooseUnits(self.side, self.event, d3(faces[0])))


@dataclass(frozen=True)
class ChooseUnits(Task, tag="choose-units"):
    """A20: victims are random, and owners choose who benefits. If too few qualify, all are affected."""

    side: str
    event: int
    count: int
    taken: tuple[str, ...] = ()

    def _open(self, step: Turn) -> list[Unit]:
        side = step.other_side(self.side) if self.event == 7 else self.side
        units = [u for u in step.table.units if u.side == side and not step.is_removed(u) and u.name not in self.taken]
        return [unit for unit in units if self.event != 3 or step.books.troop(unit).range]

    def run(self, step: Turn) -> Question | None:
        units, wanted = self._open(step), self.count - len(self.taken)
        if not wanted or len(units) <= wanted:
            step.then(
                *(Affect(self.side, self.event, name) for name in (*self.taken, *(u.name for u in units if wanted)))
            )
            return None
        if self.event not in (5, 6) and step.play.options["event_targets"] == "random":
            return roll_for_lot("Which unit", self.side, [unit.name for unit in units], "A20")
        hits = step.books.hits
        choices = tuple(
            Choice(u.name, u.name, counted(hits.get(u.name, 0), "hit"), u.name, worth=hits.get(u.name, 0))
            for u in units
        )
        prompt = f"{capital(self.side)}: choose {counted(wanted, 'unit')}"
        return Question("pick", prompt, self.side, f"Event {self.event}: {_EVENTS[self.event]}.", ("A20",), choices)

    def picked(self, step: Turn, key: str) -> None:
        step.then(replace(self, taken=(*self.taken, key)))

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        unit = drawn_lot(self._open(step), faces)
        step.then(replace(self, taken=(*self.taken, unit.name)) if unit else self)


@dataclass(frozen=True)
class Affect(Task, tag="affect"):
    side: str
    event: int
    unit: str

    def run(self, step: Turn) -> Question | None:
        books, unit = step.books, step.table.unit[self.unit]
        if self.event in (4, 6, 7):
            prompt = f"{self.unit} removes d3 hits" if self.event == 6 else f"{self.unit} takes d6 hits, with no save"
            return Question(
                "roll",
                prompt,
                self.side,
                rules=("A20",),
                dice=Dice(runs_on=True),
                about=ids_of(unit) * (unit.side == self.side),
            )
        field, words = {
            2: ("halted", "cannot move"),
            3: ("out_of_missiles", "cannot shoot"),
            5: ("eager", "may move twice"),
        }[self.event]
        step.note(**{field: (*getattr(books, field), self.unit)})
        step.say(f"{self.unit} {words} this turn.", "A19", side=unit.side)
        return None

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        if self.event != 6:
            step.then(TakeHits(self.unit, faces[0]), Eliminate())
            return
        left = max(step.books.hits.get(self.unit, 0) - d3(faces[0]), 0)
        step.note(hits={**step.books.hits, self.unit: left})
        step.say(f"{self.unit} rallies, and has {counted(left, 'hit')}.", "A20", side=self.side)
