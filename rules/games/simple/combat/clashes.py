"""Close combat between the units that are in contact."""

from dataclasses import dataclass
from fractions import Fraction

from rules.games.simple.combat.damage import Saves
from rules.games.simple.contact import contacts
from rules.games.simple.state import RulesState, SimpleStep, one_die
from rules.play.chance.odds import exactly, percent
from rules.play.display.marks import Mark
from rules.play.display.questions import Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.gaps import tape
from rules.table.words import counted


def clash_odds(rules_state: RulesState, ours: Unit, theirs: Unit) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that our unit wins, ties and loses a clash."""
    mine, yours = (rules_state.worst_of(unit, attacking=True) for unit in (ours, theirs))
    rolls = [(a - b, exactly(a, mine) * exactly(b, yours)) for a in range(1, 7) for b in range(1, 7)]
    win, lose = (sum((chance for lead, chance in rolls if lead * way > 0), Fraction()) for way in (1, -1))
    if rules_state.options.melee_tie == "reroll":
        win, lose = win / (win + lose), lose / (win + lose)
    return win, 1 - win - lose, lose


def _describe_odds(rules_state: RulesState, ours: Unit, theirs: Unit) -> str:
    win, tie, lose = map(percent, clash_odds(rules_state, ours, theirs))
    return f"{ours.name} wins {win}, ties {tie} and loses {lose}."


@dataclass(frozen=True)
class ChooseClash(Task, tag="choose-clash"):
    """Asks which clash is next. S19: every opposing pair in contact clashes once, in the active player's order."""

    def _pairs(self, step: SimpleStep) -> list[tuple[str, str]]:
        """The pairs in contact that have yet to clash, with the active side's unit first in each."""
        near = step.once(contacts)
        if step.rules_state.active != step.table.sides[0]:
            near = {(second, first): call for (first, second), call in near.items()}
        return [pair for pair, call in near.items() if pair not in step.rules_state.fought and step.holds(call)]

    def run(self, step: SimpleStep) -> Question | None:
        step.update(phase="clashes", allowances={})
        pairs, unit, side = self._pairs(step), step.table.unit, step.rules_state.active
        if len(pairs) <= 1:
            step.push(*(Clash(*pair) for pair in pairs))
            return None
        choices = [
            Choice(
                f"{ours}\t{theirs}",
                f"{ours} against {theirs}",
                _describe_odds(step.rules_state, unit[ours], unit[theirs]),
                ours,
            )
            for ours, theirs in pairs
        ]
        marks = tuple(_ring(step, *pair) for pair in pairs)
        return Question(
            "pick",
            f"{step.table.side_name(side)}: which clash next?",
            side,
            rules=("S19",),
            choices=tuple(choices),
            marks=marks,
        )

    def picked(self, step: SimpleStep, key: str) -> None:
        step.push(Clash(*key.split("\t")))


def _ring(step: SimpleStep, ours: str, theirs: str) -> Mark:
    touch, _ = tape(*(step.board.models(step.table.unit[name]) for name in (ours, theirs)))
    return Mark("ring", (touch,), radius=2.5, tone="warn")


@dataclass(frozen=True)
class Clash(Task, tag="clash"):
    """Begins a clash, once both units are at rest."""

    ours: str
    theirs: str

    def run(self, step: SimpleStep) -> None:
        step.wait_for(ids_of(step.table.unit[self.ours], step.table.unit[self.theirs]))
        step.push(RollClash(self.ours, self.theirs), ChooseClash())


@dataclass(frozen=True)
class RollClash(Task, tag="roll-clash"):
    """Rolls a clash. S18: each side rolls a die, and the higher inflicts hits equal to the difference."""

    ours: str
    theirs: str
    our_roll: int | None = None
    again: bool = False

    def run(self, step: SimpleStep) -> Question | None:
        rules_state, ours, theirs = step.rules_state, step.table.unit[self.ours], step.table.unit[self.theirs]
        near = step.once(contacts)
        call = near.get((self.ours, self.theirs)) or near.get((self.theirs, self.ours))
        verdict = step.state.verdicts.get(call.key) if call else None
        # Once a die is down, only the players can call the clash off.
        is_called_off = step.is_removed(ours) or step.is_removed(theirs) or (verdict and not verdict.holds)
        if self.our_roll is not None and not is_called_off:
            prompt = f"{self.theirs} fights back against {self.our_roll}"
            dice = one_die(rules_state.worst_of(theirs, attacking=True))
            return Question(
                "roll", prompt, theirs.side, rules=_rules(rules_state, theirs), dice=dice, about=ids_of(theirs)
            )
        if not (call and step.holds(call)):
            step.log(
                f"{self.ours} and {self.theirs} are not in contact, so they do not clash.",
                "S19",
                type="clash-cancelled",
                unit=self.ours,
                target=self.theirs,
            )
            return None
        return Question(
            "roll",
            f"{self.ours} fights {self.theirs}",
            ours.side,
            _describe_odds(rules_state, ours, theirs),
            _rules(rules_state, ours),
            dice=one_die(rules_state.worst_of(ours, attacking=True), runs_on=self.again),
            calls=(call,),
            about=ids_of(ours),
            marks=(_ring(step, self.ours, self.theirs),),
        )

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        if self.our_roll is None:
            step.push(RollClash(self.ours, self.theirs, min(faces)))
            return
        lead = self.our_roll - min(faces)
        if not lead and step.rules_state.options.melee_tie == "reroll":
            step.log("A tie, so both roll again.", "S18", type="tie", again=True)
            step.push(RollClash(self.ours, self.theirs, again=True))
            return
        step.update(fought=(*step.rules_state.fought, (self.ours, self.theirs)))
        if not lead:
            step.log("A tie: no hits, and both stay locked.", "S18", type="tie", again=False)
            return
        winner, loser = (self.ours, self.theirs) if lead > 0 else (self.theirs, self.ours)
        step.log(
            f"{winner} wins, and deals {counted(abs(lead), 'hit')}.",
            "S18",
            side=step.table.unit[winner].side,
            type="hits-scored",
            unit=winner,
            target=loser,
            hits=abs(lead),
        )
        step.push(Saves(loser, abs(lead), winner))


def _rules(rules_state: RulesState, unit: Unit) -> tuple[str, ...]:
    return ("S18", "S23") if rules_state.is_broken(unit) else ("S18",)
