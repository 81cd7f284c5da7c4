"""A15's arithmetic, for shooting and melee alike, and what hits do."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.games.ancients.state import ELIMINATED_AT, AncientsStep
from rules.play.chance import odds
from rules.play.display.questions import Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.words import counted


@dataclass(frozen=True)
class HitFormula:
    """How an attack's die becomes hits. `doubled` and each of `halvings` name their reasons."""

    modifier: int
    general: int = 0
    doubled: str = ""
    halvings: tuple[str, ...] = ()
    general_last: bool = False

    def hits(self, face: int) -> int:
        """The hits for one face of the die.

        A15: the modifier, the General, then doubling and halving together, rounded up once.
        """
        before, after = (0, self.general) if self.general_last else (self.general, 0)
        factor = Fraction(2 if self.doubled else 1, 1 << len(self.halvings))
        return math.ceil((max(face + self.modifier, 0) + before) * factor) + after

    def working(self, die: str) -> str:
        """The arithmetic in words, such as "d6 + 2, × 2 flank"."""
        if self.modifier:
            die += f" {'+' if self.modifier > 0 else '−'} {abs(self.modifier)}"
        general = [f"+ {self.general} General"] if self.general else []
        factors = [f"× 2 {self.doubled}"] if self.doubled else []
        factors += [f"÷ 2 {why}" for why in self.halvings]
        return ", ".join([die, *(factors + general if self.general_last else general + factors)])

    def mean(self, save: int | None) -> Fraction:
        """The average number of unsaved hits."""
        return Fraction(sum(map(self.hits, range(1, 7))), 6) * (1 - odds.at_least(save or 7))

    def chance_of(self, least: int, save: int | None) -> Fraction:
        """The chance that at least so many hits are unsaved."""
        unsaved = 1 - odds.at_least(save or 7)
        return sum((odds.successes(self.hits(face), unsaved, least) for face in range(1, 7)), Fraction()) / 6

    def describe_odds(self, save: int | None, hits_taken: int) -> str:
        text = f"{self.working('d6')}. {float(self.mean(save)):.1f} hits on average"
        if to_eliminate := self.chance_of(ELIMINATED_AT - hits_taken, save):
            text += f", {odds.percent(to_eliminate)} to eliminate"
        return text


def _any_removed(step: AncientsStep, *units: str) -> bool:
    return any(step.is_removed(step.table.unit[name]) for name in units)


@dataclass(frozen=True)
class Strike(Task, tag="strike"):
    """Turns an attack's die into hits. A18: a hero may have his own unit's melee die rolled again, before saves."""

    striker: str
    target: str
    sum: HitFormula
    face: int
    hero: bool = False

    def run(self, step: AncientsStep) -> Question | None:
        side, hits = step.table.unit[self.striker].side, self.sum.hits(self.face)
        if _any_removed(step, self.striker, self.target):
            return None
        if self.hero and self.striker in step.rules_state.heroes.values():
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
        step.log(
            f"{self.sum.working(f'Die {self.face}')}: {counted(hits, 'hit')}.",
            "A15",
            side=side,
            type="hits-scored",
            unit=self.striker,
            target=self.target,
            hits=hits,
        )
        if hits:
            can_save = step.rules_state.troop(step.table.unit[self.target]).save
            step.push(Saves(self.target, hits) if can_save else TakeHits(self.target, hits))
        return None

    def picked(self, step: AncientsStep, key: str) -> None:
        if key == "again":
            step.update(heroes={side: unit for side, unit in step.rules_state.heroes.items() if unit != self.striker})
            step.push(HeroicRoll(self.striker, self.target, self.sum))
        else:
            step.push(replace(self, hero=False))


@dataclass(frozen=True)
class HeroicRoll(Task, tag="heroic-roll"):
    """A18: the hero's re-roll of a melee die."""

    striker: str
    target: str
    sum: HitFormula

    def run(self, step: AncientsStep) -> Question | None:
        if _any_removed(step, self.striker, self.target):
            return None
        side = step.table.unit[self.striker].side
        return Question(
            "roll", f"The hero of {self.striker} strikes", side, rules=("A18",), dice=Dice(runs_on=True), is_final=True
        )

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        step.push(Strike(self.striker, self.target, self.sum, faces[0]))


@dataclass(frozen=True)
class Saves(Task, tag="saves"):
    """A15: rolls a save for each hit."""

    unit: str
    hits: int

    def run(self, step: AncientsStep) -> Question | None:
        if _any_removed(step, self.unit):
            return None
        save = step.rules_state.troop(unit := step.table.unit[self.unit]).save
        prompt = f"{self.unit}: save {counted(self.hits, 'hit')} on {save}+"
        return Question(
            "roll", prompt, unit.side, rules=("A15",), dice=Dice(self.hits, save, runs_on=True), about=ids_of(unit)
        )

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        save = step.rules_state.troop(step.table.unit[self.unit]).save or 7
        step.push(TakeHits(self.unit, sum(face < save for face in faces)))


@dataclass(frozen=True)
class TakeHits(Task, tag="take-hits"):
    """Adds unsaved hits to a unit.

    A16: excess is lost. A17: the General is tested once for an attack that leaves a hit.
    """

    unit: str
    hits: int

    def run(self, step: AncientsStep) -> None:
        rules_state, side = step.rules_state, step.table.unit[self.unit].side
        total = min(rules_state.hits.get(self.unit, 0) + self.hits, ELIMINATED_AT)
        step.update(hits={**rules_state.hits, self.unit: total})
        step.log(
            f"{self.unit} takes {counted(self.hits, 'hit')}, now on {total}.",
            "A15",
            side=side,
            type="hits-taken",
            unit=self.unit,
            hits=self.hits,
            total=total,
        )
        if self.hits:
            step.push(TestGeneral(self.unit, self.hits if step.state.options["general_test"] == "per_hit" else 1))


@dataclass(frozen=True)
class TestGeneral(Task, tag="test-general"):
    """A17: tests whether the General with a unit is killed. On a 1 roll again, and a second 1 kills him."""

    unit: str
    tests: int
    again: bool = False

    def run(self, step: AncientsStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit) or step.rules_state.generals.get(unit.side) != self.unit:
            return None
        prompt = (
            f"{step.table.side_name(unit.side)}'s General {'dies on another 1' if self.again else 'is at risk on a 1'}"
        )
        return Question(
            "roll", prompt, unit.side, rules=("A17",), dice=Dice(self.tests, 2, runs_on=True), about=ids_of(unit)
        )

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        side = step.table.unit[self.unit].side
        if 1 in faces and self.again:
            step.update(generals={other: unit for other, unit in step.rules_state.generals.items() if other != side})
            step.log(
                f"{step.table.side_name(side)}'s General is killed.",
                "A17",
                side=side,
                type="general-killed",
                unit=self.unit,
            )
        elif 1 in faces:
            step.push(TestGeneral(self.unit, faces.count(1), again=True))
