"""K4 and K5: a joker ends the phase. Casualties, morale and the reshuffle follow."""

from dataclasses import dataclass, replace

from rules.games.skirmish.goals import CountHeld, check_victory, finish
from rules.games.skirmish.limits import MOST_CARDS
from rules.games.skirmish.options import number
from rules.games.skirmish.state import (
    SkirmishStep,
    SkirmishView,
    cards,
    is_down,
    kill,
    model_of,
    side_of,
    stand_up,
    touching,
    upright_models,
)
from rules.play.chance.cards import is_black, rank
from rules.play.display.questions import Question
from rules.play.engine.state import Task
from rules.play.overrides.close_calls import Call
from rules.play.overrides.lost_models import AccountForLost
from rules.table.words import listed


def joker(step: SkirmishStep) -> None:
    """End the phase, for a joker.

    Completed contests stand. All else is lost, down to the task at the bottom that begins each round.
    """
    step.log("A joker! The phase ends at once.", "K4", type="joker")
    step.change(stack=step.state.stack[:1])
    step.update(phase="casualties", points={}, active=None)
    step.push(EndPhase())


def log_death(step: SkirmishStep, model: str, text: str, rule: str) -> None:
    unit = step.table.unit_of[model]
    step.log(text, rule, side=unit.side, type="casualties", unit=unit.name, models=(model,))


def medics(view: SkirmishView, model: str) -> list[Call]:
    """The calls on whether a model touches each Medic that is on its feet."""
    friends = touching(view, model, friends=True).items()
    return [call for other, call in friends if number(model_of(view, other), "medic") and not is_down(view, other)]


def correct_medics(step: SkirmishStep, before: SkirmishView) -> None:
    """Give or take away the Medic of each waiting casualty test, where a correction has changed that."""

    def corrected(task: Task) -> Task:
        if not isinstance(task, TestCasualty):
            return task
        had, has = (any(view.finds(call).measured for call in medics(view, task.model)) for view in (before, step))
        return task if had == has else replace(task, medic=has)

    step.change(stack=tuple(map(corrected, step.state.stack)))


@dataclass(frozen=True)
class EndPhase(Task, tag="end-phase"):
    """Lines up what follows a joker: casualty and morale tests, the markers, and the reshuffle."""

    def run(self, step: SkirmishStep) -> None:
        def has_medic(model: str) -> bool:
            return step.decide(medics(step, model), lambda touch: any(touch.values()))

        casualties = [TestCasualty(model, has_medic(model)) for model in step.table.pieces if is_down(step, model)]
        morale = [TestMorale(step.table.sides)] if step.state.options["morale"] else []
        tests = [*morale, *casualties] if step.state.options["morale_first"] else [*casualties, *morale]
        find_lost = [AccountForLost(6.0, "K21")] if step.table.objectives else []
        phase = step.rules_state.phases
        step.log(f"End of phase {phase}.", "K5", kind="stage", type="phase-ended", phase=phase)
        step.push(*tests, *find_lost, CountHeld(), Reshuffle())


@dataclass(frozen=True)
class TestCasualty(Task, tag="test-casualty"):
    """A downed model's test. K18: black recovers and red dies. With a Medic it draws two, and either black will do."""

    model: str
    medic: bool

    def run(self, step: SkirmishStep) -> Question | None:
        if not is_down(step, self.model):
            return None
        name = model_of(step, self.model).name
        prompt = f"{name}, with a Medic, recovers on black" if self.medic else f"{name} recovers on black"
        draw = cards(step, 2 if self.medic else 1, replaced=True)
        return Question("draw", prompt, side_of(step, self.model), rules=("K18",), draw=draw, about=(self.model,))

    def drew(self, step: SkirmishStep, cards: tuple[str, ...]) -> None:
        name, side = model_of(step, self.model).name, side_of(step, self.model)
        if any(map(is_black, cards)):
            stand_up(step, self.model)
            step.log(f"{name} recovers. Stand it up.", "K18", side=side, type="model-recovered", model=self.model)
        else:
            kill(step, self.model)
            log_death(step, self.model, f"{name} dies.", "K18")


@dataclass(frozen=True)
class TestMorale(Task, tag="test-morale"):
    """The morale test of each of `sides` in turn.

    K20: one card, and one more for each point of the best standing Leader. The best rank must exceed the dead.
    """

    sides: tuple[str, ...]
    failed: tuple[str, ...] = ()

    def _dead(self, step: SkirmishStep) -> int:
        return sum(side_of(step, model) == self.sides[0] for model in step.state.overrides.removed)

    def run(self, step: SkirmishStep) -> Question | None:
        gone = tuple(s for s in step.table.sides if all(step.is_removed(u) for u in step.table.units if u.side == s))
        if not self.sides:
            if self.failed:
                finish(step, {*self.failed, *gone}, f"{listed(map(step.table.side_name, self.failed))} withdraws")
            elif gone:
                check_victory(step)
        elif not self._dead(step) or self.sides[0] in gone:
            step.push(replace(self, sides=self.sides[1:]))
        else:
            side = self.sides[0]
            leaders = [model_of(step, each.piece.id) for each in upright_models(step, side)]
            best = max(leaders, key=lambda model: number(model, "leader"), default=None)
            rating = min(number(best, "leader"), MOST_CARDS) if best else 0
            prompt = f"{step.table.side_name(side)} tests morale, needing over {self._dead(step)}"
            about = (best.id,) if best and rating else ()
            return Question(
                "draw", prompt, side, rules=("K20",), draw=cards(step, 1 + rating, replaced=True), about=about
            )
        return None

    def drew(self, step: SkirmishStep, cards: tuple[str, ...]) -> None:
        holds = max(map(rank, cards)) > self._dead(step)
        step.log(
            f"{step.table.side_name(self.sides[0])} {'fights on' if holds else 'fails its morale test'}.",
            "K20",
            side=self.sides[0],
            type="morale-tested",
            passed=holds,
        )
        step.push(TestMorale(self.sides[1:], self.failed if holds else (*self.failed, self.sides[0])))


@dataclass(frozen=True)
class Reshuffle(Task, tag="reshuffle"):
    """K5: returns all cards to their decks."""

    def run(self, step: SkirmishStep) -> None:
        step.change(cards_out={})
        step.update(phases=step.rules_state.phases + 1)
        step.log("Both decks are reshuffled.", "K5", type="decks-shuffled")
