"""A15's arithmetic, for shooting and melee alike, and what hits do."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.games.ancients.state import ELIMINATED_AT, AncientsStep
from rules.play.chance import odds
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.words import capital, counted


@dataclass(frozen=True)
class Sum:
    """What is done to the die. Each of `halvings` names its reason."""

    modifier: int
    general: int = 0
    doubled: str = ""
    halvings: tuple[str, ...] = ()
    general_last: bool = False

    def hits(self, face: int) -> int:
        """A15: the modifier, the General, then doubling and halving together, rounded up once."""
        before, after = (0, self.general) if self.general_last else (self.general, 0)
        factor = Fraction(2 if self.doubled else 1, 1 << len(self.halvings))
        return math.ceil((max(face + self.modifier, 0) + before) * factor) + after

    def working(self, die: str) -> str:
        general = [f"+ {self.general} General"] * bool(self.general)
        factors = [f"× 2 {self.doubled}"] * bool(self.doubled) + [f"÷ 2 {why}" for why in self.halvings]
        modifier = f" {'+' if self.modifier > 0 else '−'} {abs(self.modifier)}" * bool(self.modifier)
        return ", ".join([die + modifier, *(factors + general if self.general_last else general + factors)])

    def mean(self, save: int | None) -> Fraction:
        """Unsaved hits."""
        return Fraction(sum(map(self.hits, range(1, 7))), 6) * (1 - odds.at_least(save or 7))

    def chance_of(self, least: int, save: int | None) -> Fraction:
        """That at least so many hits are unsaved."""
        return (
            sum(
                (odds.successes(self.hits(face), 1 - odds.at_least(save or 7), least) for face in range(1, 7)),
                Fraction(),
            )
            / 6
        )

    def odds_said(self, save: int | None, has: int) -> str:
        kills = self.chance_of(ELIMINATED_AT - has, save)
        return (
            f"{self.working('d6')}. {float(self.mean(save)):.1f} hits on average"
            + f", {odds.percent(kills)} to eliminate" * bool(kills)
        )


@dataclass(frozen=True)
class Strike(Task, tag="strike"):
    """The die has been rolled. A18: a hero may have his own unit's melee die rolled again, before saves."""

    striker: str
    target: str
    sum: Sum
    face: int
    hero: bool = False

    def run(self, step: AncientsStep) -> Question | None:
        side, hits = step.table.unit[self.striker].side, self.sum.hits(self.face)
        if self.hero:
            choices = (
                Choice("keep", f"Keep the {self.face}"),
                Choice("again", "Use the hero", "The new roll stands, and he is removed", worth=3.5 - self.face),
            )
            return Question(
                "pick",
                f"{self.striker}: {counted(hits, 'hit')}, or the hero's re-roll?",
                side,
                rules=("A18",),
                choices=choices,
            )
        step.log(f"{self.sum.working(f'Die {self.face}')}: {counted(hits, 'hit')}.", "A15", side=side)
        if hits:
            step.push(
                Saves(self.target, hits)
                if step.rules_state.troop(step.table.unit[self.target]).save
                else TakeHits(self.target, hits)
            )
        return None

    def picked(self, step: AncientsStep, key: str) -> None:
        if key == "again":
            step.update(heroes={side: unit for side, unit in step.rules_state.heroes.items() if unit != self.striker})
        step.push(HeroicRoll(self.striker, self.target, self.sum) if key == "again" else replace(self, hero=False))


@dataclass(frozen=True)
class HeroicRoll(Task, tag="heroic-roll"):
    striker: str
    target: str
    sum: Sum

    def run(self, step: AncientsStep) -> Question:
        side = step.table.unit[self.striker].side
        return Question(
            "roll", f"The hero of {self.striker} strikes", side, rules=("A18",), dice=Dice(runs_on=True), is_final=True
        )

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        step.push(Strike(self.striker, self.target, self.sum, faces[0]))


@dataclass(frozen=True)
class Saves(Task, tag="saves"):
    unit: str
    hits: int

    def run(self, step: AncientsStep) -> Question:
        save = step.rules_state.troop(unit := step.table.unit[self.unit]).save
        prompt = f"{self.unit} saves against {counted(self.hits, 'hit')}, needing {save}+"
        return Question(
            "roll", prompt, unit.side, rules=("A15",), dice=Dice(self.hits, save, runs_on=True), about=ids_of(unit)
        )

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        step.push(
            TakeHits(
                self.unit, sum(face < (step.rules_state.troop(step.table.unit[self.unit]).save or 7) for face in faces)
            )
        )


@dataclass(frozen=True)
class TakeHits(Task, tag="take-hits"):
    """A16: excess is lost. A17: the General is tested once for an attack that leaves a hit."""

    unit: str
    hits: int

    def run(self, step: AncientsStep) -> None:
        rules_state, side = step.rules_state, step.table.unit[self.unit].side
        total = min(rules_state.hits.get(self.unit, 0) + self.hits, ELIMINATED_AT)
        step.update(hits={**rules_state.hits, self.unit: total})
        step.log(f"{self.unit} takes {counted(self.hits, 'hit')}, and has {total}.", "A15", side=side)
        if self.hits:
            step.push(TestGeneral(self.unit, self.hits if step.state.options["general_test"] == "per_hit" else 1))


@dataclass(frozen=True)
class TestGeneral(Task, tag="test-general"):
    """A17: on a 1 roll again, and a second 1 kills him."""

    unit: str
    tests: int
    again: bool = False

    def run(self, step: AncientsStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.rules_state.generals.get(unit.side) != self.unit:
            return None
        prompt = f"{capital(unit.side)}'s General {'dies on another 1' if self.again else 'is at risk on a 1'}"
        return Question(
            "roll", prompt, unit.side, rules=("A17",), dice=Dice(self.tests, 2, runs_on=True), about=ids_of(unit)
        )

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        side = step.table.unit[self.unit].side
        if 1 in faces and self.again:
            step.update(generals={other: unit for other, unit in step.rules_state.generals.items() if other != side})
            step.log(f"{capital(side)}'s General is killed.", "A17", side=side)
        elif 1 in faces:
            step.push(TestGeneral(self.unit, faces.count(1), again=True))
