"""Saves, hits, survival and resolve, in S24's order."""

from dataclasses import dataclass, replace

from rules.games.simple.combat.falling_back import RollFallBack
from rules.games.simple.combat.shots import SURVIVES_ON
from rules.games.simple.objectives import check_wipeout
from rules.games.simple.options import save
from rules.games.simple.state import SimpleStep, one_die
from rules.play.display.questions import Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.words import counted


@dataclass(frozen=True)
class Saves(Task, tag="saves"):
    """Rolls a unit's saves.

    S16: one die a hit, and meeting the save cancels it. After a clash, `winner` is who won it.
    """

    unit: str
    hits: int
    winner: str | None = None
    unsaved: int = 0

    def run(self, step: SimpleStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit):
            return None
        # Keeping the worse of two, each save needs a pair of dice to itself.
        paired = step.rules_state.worst_of(unit, attacking=False) > 1
        dice = one_die(2, save(unit)) if paired else Dice(self.hits, save(unit), runs_on=True)
        prompt = f"{self.unit}: save {counted(1 if paired else self.hits, 'hit')} on {save(unit)}+"
        return Question(
            "roll", prompt, unit.side, rules=("S16", "S23") if paired else ("S16",), dice=dice, about=ids_of(unit)
        )

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        unit = step.table.unit[self.unit]
        kept = (min(faces),) if step.rules_state.worst_of(unit, attacking=False) > 1 else faces
        unsaved = self.unsaved + sum(face < save(unit) for face in kept)
        if self.hits > len(kept):
            step.push(replace(self, hits=self.hits - len(kept), unsaved=unsaved))
            return
        step.log(
            f"{self.unit} takes {counted(unsaved, 'hit')}." if unsaved else f"{self.unit} is saved by its armour.",
            "S16",
            side=unit.side,
            type="hits-taken",
            unit=self.unit,
            hits=unsaved,
        )
        if self.winner:
            step.push(Resolve(self.unit, self.winner, unsaved))
        if unsaved:
            step.push(TakeHits(self.unit, unsaved))


@dataclass(frozen=True)
class TakeHits(Task, tag="take-hits"):
    """Adds unsaved hits to a unit.

    S24: hits apply one at a time. The hit that breaks a unit causes no test, and each later one does.
    """

    unit: str
    hits: int

    def run(self, step: SimpleStep) -> None:
        unit, rules_state = step.table.unit[self.unit], step.rules_state
        if step.is_removed(unit):
            return
        if self.hits > 1:
            step.push(TakeHits(self.unit, self.hits - 1))
        step.update(hits={**rules_state.hits, self.unit: rules_state.hits.get(self.unit, 0) + 1})
        if rules_state.is_broken(unit):
            step.push(Survive(self.unit))
        elif step.rules_state.is_broken(unit):
            step.log(
                f"{self.unit} is broken, with {step.rules_state.hits[self.unit]} hits.",
                "S22",
                side=unit.side,
                type="unit-broken",
                unit=self.unit,
                total=step.rules_state.hits[self.unit],
            )


@dataclass(frozen=True)
class Survive(Task, tag="survive"):
    """A survival roll. S24: a broken unit survives a hit on 5+, and is otherwise removed."""

    unit: str

    def run(self, step: SimpleStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit) or step.rules_state.hits.get(self.unit, 0) <= step.rules_state.breaks_at(unit):
            return None
        dice = one_die(step.rules_state.worst_of(unit, attacking=False), SURVIVES_ON)
        return Question(
            "roll",
            f"{self.unit}, broken, needs {SURVIVES_ON}+ to survive",
            unit.side,
            rules=("S24",),
            dice=dice,
            about=ids_of(unit),
        )

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        unit = step.table.unit[self.unit]
        if min(faces) >= SURVIVES_ON:
            step.log(f"{self.unit} survives.", "S24", side=unit.side, type="unit-survived", unit=self.unit)
        else:
            step.log(
                f"{self.unit} is removed.", "S24", side=unit.side, type="unit-removed", unit=self.unit, cause="hits"
            )
            step.remove(ids_of(unit))
            check_wipeout(step)


@dataclass(frozen=True)
class Resolve(Task, tag="resolve"):
    """The resolve test of a clash's loser.

    S20: it holds on a roll above the hits just taken. With none it holds without rolling.
    """

    unit: str
    winner: str
    taken: int

    def needs(self, step: SimpleStep) -> int:
        return self.taken if step.rules_state.options.resolve_tie == "hold" else self.taken + 1

    def run(self, step: SimpleStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit) or step.is_removed(step.table.unit[self.winner]):
            return None
        if not self.taken:
            step.log(f"{self.unit} holds, and stays locked.", "S20", side=unit.side, type="unit-held", unit=self.unit)
            return None
        dice = one_die(step.rules_state.worst_of(unit, attacking=False), self.needs(step))
        return Question(
            "roll",
            f"{self.unit}: resolve test on {dice.needs}+",
            unit.side,
            rules=("S20",),
            dice=dice,
            about=ids_of(unit),
        )

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        if min(faces) >= self.needs(step):
            step.log(
                f"{self.unit} holds, and stays locked.",
                "S20",
                side=step.table.unit[self.unit].side,
                type="unit-held",
                unit=self.unit,
            )
        else:
            step.push(RollFallBack(self.unit, self.winner))
