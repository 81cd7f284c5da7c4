"""Close combat between the units that are in contact."""

from dataclasses import dataclass
from fractions import Fraction

from rules.games.simple.books import Books, Turn, one_die
from rules.games.simple.contact import contacts
from rules.games.simple.damage import Saves
from rules.play.marks import Mark
from rules.play.moment import ids_of
from rules.play.odds import exactly, percent
from rules.play.questions import Choice, Question
from rules.play.state import Task
from rules.table.description import Unit
from rules.table.gaps import tape
from rules.table.words import capital, counted


def clash_odds(books: Books, ours: Unit, theirs: Unit) -> tuple[Fraction, Fraction, Fraction]:
    """To win, to tie and to lose."""
    mine, yours = (books.worst_of(unit, attacking=True) for unit in (ours, theirs))
    rolls = [(a - b, exactly(a, mine) * exactly(b, yours)) for a in range(1, 7) for b in range(1, 7)]
    win, lose = (sum((chance for lead, chance in rolls if lead * way > 0), Fraction()) for way in (1, -1))
    if books.options.melee_tie == "reroll":
        win, lose = win / (win + lose), lose / (win + lose)
    return win, 1 - win - lose, lose


def _odds_said(books: Books, ours: Unit, theirs: Unit) -> str:
    win, tie, lose = map(percent, clash_odds(books, ours, theirs))
    return f"{ours.name} wins {win}, ties {tie} and loses {lose}."


@dataclass(frozen=True)
class ChooseClash(Task, tag="choose-clash"):
    """S19: every opposing pair in contact clashes once, in the active player's order."""

    def _pairs(self, step: Turn) -> list[tuple[str, str]]:
        """The active side's unit comes first in each."""
        way = 1 if step.books.active == step.table.sides[0] else -1
        near = {(pair[::way][0], pair[::way][1]): call for pair, call in step.once(contacts).items()}
        return [pair for pair, call in near.items() if pair not in step.books.fought and step.holds(call)]

    def run(self, step: Turn) -> Question | None:
        step.note(phase="clashes", allowances={})
        pairs, unit, side = self._pairs(step), step.table.unit, step.books.active
        if len(pairs) <= 1:
            step.then(*(Clash(*pair) for pair in pairs))
            return None
        choices = [
            Choice(str(n), f"{ours} against {theirs}", _odds_said(step.books, unit[ours], unit[theirs]), ours)
            for n, (ours, theirs) in enumerate(pairs)
        ]
        marks = tuple(_ring(step, *pair) for pair in pairs)
        return Question(
            "pick",
            f"{capital(side or '')}: which clash next?",
            side,
            rules=("S19",),
            choices=tuple(choices),
            marks=marks,
        )

    def picked(self, step: Turn, key: str) -> None:
        step.then(Clash(*self._pairs(step)[int(key)]))


def _ring(step: Turn, ours: str, theirs: str) -> Mark:
    touch, _ = tape(*(step.board.models(step.table.unit[name]) for name in (ours, theirs)))
    return Mark("ring", (touch,), radius=2.5, tone="warn")


@dataclass(frozen=True)
class Clash(Task, tag="clash"):
    ours: str
    theirs: str

    def run(self, step: Turn) -> None:
        step.wait_for(ids_of(step.table.unit[self.ours], step.table.unit[self.theirs]))
        step.then(RollClash(self.ours, self.theirs), ChooseClash())


@dataclass(frozen=True)
class RollClash(Task, tag="roll-clash"):
    """S18: each side rolls a die, and the higher inflicts hits equal to the difference."""

    ours: str
    theirs: str
    our_roll: int | None = None
    again: bool = False

    def run(self, step: Turn) -> Question | None:
        books, ours, theirs = step.books, step.table.unit[self.ours], step.table.unit[self.theirs]
        if self.our_roll is not None:
            prompt, dice = (
                f"{self.theirs} fights back against {self.our_roll}",
                one_die(books.worst_of(theirs, attacking=True)),
            )
            return Question("roll", prompt, theirs.side, rules=_rules(books, theirs), dice=dice, about=ids_of(theirs))
        near = step.once(contacts)
        call = near.get((self.ours, self.theirs)) or near.get((self.theirs, self.ours))
        if not (call and step.holds(call)):
            step.say(f"{self.ours} and {self.theirs} are not in contact, so they do not clash.", "S19")
            return None
        return Question(
            "roll",
            f"{self.ours} fights {self.theirs}",
            ours.side,
            _odds_said(books, ours, theirs),
            _rules(books, ours),
            dice=one_die(books.worst_of(ours, attacking=True), runs_on=self.again),
            calls=(call,),
            about=ids_of(ours),
            marks=(_ring(step, self.ours, self.theirs),),
        )

    def rolled(self, step: Turn, faces: tuple[int, ...]) -> None:
        if self.our_roll is None:
            step.then(RollClash(self.ours, self.theirs, min(faces)))
            return
        lead = self.our_roll - min(faces)
        if not lead and step.books.options.melee_tie == "reroll":
            step.say("A tie, so both roll again.", "S18")
            step.then(RollClash(self.ours, self.theirs, again=True))
            return
        step.note(fought=(*step.books.fought, (self.ours, self.theirs)))
        if not lead:
            step.say("A tie: no hits, and both stay locked.", "S18")
            return
        winner, loser = (self.ours, self.theirs)[:: 1 if lead > 0 else -1]
        step.say(f"{winner} wins, and inflicts {counted(abs(lead), 'hit')}.", "S18", side=step.table.unit[winner].side)
        step.then(Saves(loser, abs(lead), winner))


def _rules(books: Books, unit: Unit) -> tuple[str, ...]:
    return ("S18", "S23") if books.is_broken(unit) else ("S18",)
