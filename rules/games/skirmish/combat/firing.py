"""Choosing a target and firing, with the odds and the blast on show before the first card."""

from dataclasses import dataclass, replace

from rules.games.skirmish.combat.contests import describe_odds, odds_now
from rules.games.skirmish.combat.shots import (
    Shot,
    blast_marks,
    decide_defence,
    defence,
    loaded,
    shots_of,
    sight_between,
    splashed,
    weapon_named,
    why_not_shooter,
    why_not_target,
    within,
)
from rules.games.skirmish.limits import most_shots
from rules.games.skirmish.state import (
    SkirmishStep,
    SkirmishView,
    cards,
    is_in_melee,
    is_upright,
    model_of,
    side_of,
    spend,
    upright_models,
)
from rules.play.display.marks import Mark
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.table.words import counted, listed

SHOOT, AIMED = 1, 3  # in command points
_COVER = {1: "In the open", 2: "In soft cover", 3: "In hard cover"}


def why_unaffordable(view: SkirmishView, cost: int) -> str | None:
    if cost > view.rules_state.points.get(view.rules_state.active or "", 0):
        return f"It costs {counted(cost, 'point')} (K6)."
    return None


def why_not_fire(view: SkirmishView, model: str) -> str | None:
    """Why a model cannot buy a shot, if it cannot."""
    return why_not_shooter(view, model) or why_unaffordable(view, SHOOT)


def use_up(step: SkirmishStep, shooter: str, weapon: str) -> None:
    """Record that a model has attacked, and empty its weapon if that needs reloading."""
    step.update(attacked=(*step.rules_state.attacked, shooter))
    if weapon_named(step, shooter, weapon).needs_reload:
        step.update(empty=(*step.rules_state.empty, (shooter, weapon)))


@dataclass(frozen=True)
class ChooseTarget(Task, tag="choose-target"):
    """Asks whom a model fires a weapon at. It is `forced` if the players let it fire against the rules."""

    shooter: str
    weapon: str
    forced: bool = False

    def _choice(self, step: SkirmishStep, target: str) -> Choice:
        weapon, name = weapon_named(step, self.shooter, self.weapon), model_of(step, target).name
        if why_not := why_not_target(step, self.shooter, weapon, target):
            return Choice(f"at:{target}", name, why_not=why_not, piece=target)
        caught = [
            model for model, call in splashed(step, self.shooter, weapon, target).items() if step.finds(call).possibly
        ]
        friends = [model for model in caught if side_of(step, model) == step.rules_state.active]
        against, flame = defence(step, self.shooter, target), weapon.effect == "flame"
        if flame:
            detail = "Downed at once."
        else:
            shots = counted(shots_of(step, self.shooter, weapon, target), "shot")
            detail = f"{shots}, each {describe_odds(step, 1, against)}."
        if caught:
            names = (model_of(step, model).name + (" (a friend)" if model in friends else "") for model in caught)
            detail += f" It also catches {listed(names)}."
        worth = (1 if flame else float(odds_now(step, 1, against).win)) + 0.1 * len(caught) - 0.2 * len(friends)
        return Choice(f"at:{target}", name, detail, worth=max(worth, 0.01), piece=target)

    def run(self, step: SkirmishStep) -> Question | None:
        if not is_upright(step, self.shooter):
            return None
        if not self.forced and why_not_fire(step, self.shooter):
            step.wait_for([self.shooter])
            return None
        weapon = weapon_named(step, self.shooter, self.weapon)
        foes = upright_models(step, step.other_side(step.rules_state.active))
        choices = sorted((self._choice(step, foe.piece.id) for foe in foes), key=lambda choice: -choice.worth)
        marks = [
            m for c in choices if c.piece and not c.why_not for m in blast_marks(step, self.shooter, weapon, c.piece)
        ]
        others = [
            Choice(f"with:{w.name}", f"Use its {w.name}", worth=-0.5) for w in loaded(step, self.shooter) if w != weapon
        ]
        prompt = f"{model_of(step, self.shooter).name}: pick a target for the {self.weapon}"
        return Question(
            "pick",
            prompt,
            step.rules_state.active,
            rules=("K10", "K11"),
            choices=(*choices, *others, BACK),
            marks=tuple(marks),
        )

    def picked(self, step: SkirmishStep, key: str) -> None:
        action, _, what = key.partition(":")
        if action == "with":
            step.push(replace(self, weapon=what))
        elif action == "at":
            step.push(Fire(self.shooter, self.weapon, what, forced=step.is_forced(key), shooter_forced=self.forced))


@dataclass(frozen=True)
class Fire(Task, tag="fire"):
    """Fires one model's weapon.

    K12: one action fires all of a weapon's shots. K13: concentrated fire has one card, and `others` to choose.
    The players may have allowed an illegal target (`forced`) or shooter.
    """

    shooter: str
    weapon: str
    target: str
    aimed: bool = False
    forced: bool = False
    others: tuple[str, ...] | None = None
    shooter_forced: bool = False

    def _may_fire(self, step: SkirmishStep) -> bool:
        """Whether the shooter still may. Concentrated fire has been paid for."""
        why_not = why_not_fire if self.others is None else why_not_shooter
        return is_upright(step, self.shooter) and (self.shooter_forced or not why_not(step, self.shooter))

    def _go_back(self, step: SkirmishStep) -> None:
        """Ask for a target again. Concentrated fire goes on to the next of its own."""
        if self.others is None:
            step.push(ChooseTarget(self.shooter, self.weapon, self.shooter_forced))
        elif others := tuple(model for model in self.others if model != self.target):
            step.push(replace(self, target=others[0], others=others))

    def _shots(self, step: SkirmishStep) -> list[Shot]:
        weapon = weapon_named(step, self.shooter, self.weapon)
        if weapon.close_range is not None:
            step.holds(within(step, self.shooter, self.target, weapon.close_range))
        if self.others is not None or weapon.effect == "flame":
            count = 1
        else:
            count = min(max(shots_of(step, self.shooter, weapon, self.target), 1), most_shots(step))
        for_aiming = 1 if self.aimed else 0
        if step.state.options["shots"] == "pool":
            return [Shot(self.shooter, self.weapon, self.target, count + for_aiming)]
        return [Shot(self.shooter, self.weapon, self.target, 1 + for_aiming)] * count

    def run(self, step: SkirmishStep) -> Question | None:
        step.wait_for((self.shooter, self.target))
        if not self._may_fire(step):
            return None
        if not is_upright(step, self.target) or (not self.forced and is_in_melee(step, self.target)):
            self._go_back(step)
            return None
        if self.aimed and why_unaffordable(step, AIMED):
            step.push(replace(self, aimed=False))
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
                if m != self.target and is_upright(step, m)
            )
        points = step.rules_state.points[step.rules_state.active or ""]
        if self.aimed:
            return Choice("aim", "Do not aim"), BACK
        if points < AIMED or weapon_named(step, self.shooter, self.weapon).effect == "flame":
            return (BACK,)
        return Choice("aim", "Aim (3 points)", describe_odds(step, 2, against)), BACK

    def _pay(self, step: SkirmishStep) -> None:
        spend(step, 0 if self.others is not None else AIMED if self.aimed else SHOOT)
        use_up(step, self.shooter, self.weapon)

    def picked(self, step: SkirmishStep, key: str) -> None:
        if key == "flame":
            self._pay(step)
            step.push(*self._shots(step))
        elif key == BACK.key:
            self._go_back(step)
        else:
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
