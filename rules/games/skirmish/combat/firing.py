"""The moment of firing, with the odds and the blast on show before the first card."""

from dataclasses import dataclass, replace

from rules.games.skirmish.combat.contests import describe_odds
from rules.games.skirmish.combat.shots import (
    Shot,
    blast_marks,
    decide_defence,
    shots_of,
    sight_between,
    splashed,
    weapon_named,
    within,
)
from rules.games.skirmish.state import SkirmishStep, cards, is_upright, model_of, spend
from rules.play.display.marks import Mark
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.table.words import counted

AIMED = 3
_COVER = {1: "In the open", 2: "In soft cover", 3: "In hard cover"}


def use_up(step: SkirmishStep, shooter: str, weapon: str) -> None:
    """Record that a model has attacked, and empty its weapon if that needs reloading."""
    step.update(attacked=(*step.rules_state.attacked, shooter))
    if weapon_named(step, shooter, weapon).needs_reload:
        step.update(empty=(*step.rules_state.empty, (shooter, weapon)))


@dataclass(frozen=True)
class Fire(Task, tag="fire"):
    """Fires one model's weapon.

    K12: one action fires all of a weapon's shots. K13: concentrated fire has one card, and `others` to choose.
    """

    shooter: str
    weapon: str
    target: str
    aimed: bool = False
    forced: bool = False
    others: tuple[str, ...] | None = None

    def _shots(self, step: SkirmishStep) -> list[Shot]:
        weapon = weapon_named(step, self.shooter, self.weapon)
        if weapon.close_range is not None:
            step.holds(within(step, self.shooter, self.target, weapon.close_range))
        if self.others is not None or weapon.effect == "flame":
            count = 1
        else:
            count = min(max(shots_of(step, self.shooter, weapon, self.target), 1), 20)
        for_aiming = 1 if self.aimed else 0
        if step.state.options["shots"] == "pool":
            return [Shot(self.shooter, self.weapon, self.target, count + for_aiming)]
        return [Shot(self.shooter, self.weapon, self.target, 1 + for_aiming)] * count

    def run(self, step: SkirmishStep) -> Question | None:
        step.wait_for((self.shooter, self.target))
        if not (is_upright(step, self.shooter) and is_upright(step, self.target)):
            return None
        weapon, seen = weapon_named(step, self.shooter, self.weapon), sight_between(step, self.shooter, self.target)
        name, target = model_of(step, self.shooter).name, model_of(step, self.target).name
        if not (
            self.forced
            or step.decide(
                [within(step, self.shooter, self.target, weapon.range), seen.sees], lambda holds: all(holds.values())
            )
        ):
            step.log(
                f"{name} cannot shoot {target}.",
                "K11",
                side=step.rules_state.active,
                type="shot-refused",
                model=self.shooter,
                target=self.target,
            )
            return None
        shots, ends = self._shots(step), [step.board.standing[model].place for model in (self.shooter, self.target)]
        shots[0].contests(step)  # so that close calls about the blast come before the first card
        marks = (
            Mark("line", tuple((end.x, end.y) for end in ends), tone="good"),
            *blast_marks(step, self.shooter, weapon, self.target),
        )
        calls = (*seen.cover, *splashed(step, self.shooter, weapon, self.target).values())
        question = Question(
            "pick",
            f"{name} fires at {target}",
            step.rules_state.active,
            marks=marks,
            calls=calls,
            about=(self.shooter,),
        )
        if weapon.effect == "flame":
            return replace(
                question,
                detail="It is downed at once.",
                rules=("K17",),
                choices=(Choice("flame", "Fire", worth=1), *self._choices(step, 1)),
            )
        against = decide_defence(step, self.shooter, self.target)
        fired = counted(len(shots), "aimed shot" if self.aimed else "shot")
        detail = f"{_COVER[against]}. {fired}, each {describe_odds(step, shots[0].cards, against)}."
        draw = cards(step, shots[0].cards, runs_on=False)
        return replace(
            question, kind="draw", detail=detail, rules=("K10", "K12"), choices=self._choices(step, against), draw=draw
        )

    def _choices(self, step: SkirmishStep, against: int) -> tuple[Choice, ...]:
        if self.others is not None:
            return tuple(
                Choice(f"at:{m}", f"Fire at {model_of(step, m).name} instead", piece=m)
                for m in self.others
                if m != self.target
            )
        points = step.rules_state.points[step.rules_state.active or ""]
        if self.aimed:
            return Choice("aim", "Do not aim"), BACK
        if points < AIMED or weapon_named(step, self.shooter, self.weapon).effect == "flame":
            return (BACK,)
        return Choice("aim", "Aim, for 3 points in all", describe_odds(step, 2, against), worth=float(points > 4)), BACK

    def _pay(self, step: SkirmishStep) -> None:
        spend(step, 0 if self.others is not None else AIMED if self.aimed else 1)
        use_up(step, self.shooter, self.weapon)

    def picked(self, step: SkirmishStep, key: str) -> None:
        if key == "flame":
            self._pay(step)
            step.push(*self._shots(step))
        elif key != BACK.key:
            step.push(
                replace(self, aimed=not self.aimed) if key == "aim" else replace(self, target=key.removeprefix("at:"))
            )

    def drew(self, step: SkirmishStep, cards: tuple[str, ...]) -> None:
        first, *later = self._shots(step)
        opening, *caught = first.contests(step)
        self._pay(step)
        if self.aimed:
            step.log(
                "An aimed shot, for 3 points.",
                "K12",
                side=step.rules_state.active,
                type="shot-aimed",
                model=self.shooter,
                target=self.target,
            )
        step.push(*caught, *later)
        opening.drew(step, cards)
