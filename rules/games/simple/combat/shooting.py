"""The Shooting step: a shooter, a target, and a roll."""

from dataclasses import dataclass
from functools import partial

from rules.games.simple.combat.damage import Saves
from rules.games.simple.combat.shots import (
    Shot,
    chance_of_harm,
    chance_of_removal,
    has_target,
    shots_by,
    sight_as_ruled,
    why_not,
)
from rules.games.simple.contact import decide_locked, is_locked
from rules.games.simple.options import can_shoot, save
from rules.games.simple.state import SimpleStep, SimpleView, one_die
from rules.play.chance.odds import percent
from rules.play.display.marks import Mark, Tone
from rules.play.display.questions import BACK, Choice, Question, who_shoots
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.words import listed

_UNIT = "unit:"


@dataclass(frozen=True)
class ChooseShooter(Task, tag="choose-shooter"):
    """Asks which unit shoots next, while any can."""

    def run(self, step: SimpleStep) -> Question | None:
        step.update(phase="shooting")
        side, units = step.rules_state.active, step.units_of(step.rules_state.active)
        barred = {unit.name: _why_not_shooter(step, unit) for unit in units}
        if all(barred.values()) or not step.board.enemies(units[0]):
            return None
        choices = [
            Choice(
                _UNIT + unit.name,
                unit.name,
                "Broken: keeps the worse of two dice (S23)" if step.rules_state.is_broken(unit) else "",
                unit.name,
                barred[unit.name] or (None if has_target(step, unit) else "No target to shoot (S10)."),
                worth=1,
            )
            for unit in units
        ]
        return who_shoots(step.table, side, "S10", *choices)

    def picked(self, step: SimpleStep, key: str) -> None:
        if key != "done":
            step.push(ChooseTarget(key.removeprefix(_UNIT), step.is_forced(key)))


def _why_not_shooter(view: SimpleView, unit: Unit) -> str | None:
    """Why a unit cannot shoot, if it cannot. S10: each unit shoots once a turn, and locked units cannot."""
    if not can_shoot(unit):
        return "It cannot shoot (S3)."
    if unit.name in view.rules_state.shot:
        return "It has shot this turn (S10)."
    return "It is locked in close combat (S10)." if is_locked(view, unit, surely=True) else None


@dataclass(frozen=True)
class ChooseTarget(Task, tag="choose-target"):
    """Asks whom a unit shoots at. It is `forced` if the players let it shoot against the rules."""

    shooter: str
    forced: bool = False

    def run(self, step: SimpleStep) -> Question | None:
        shooter = step.table.unit[self.shooter]
        if step.is_removed(shooter) or (not self.forced and _why_not_shooter(step, shooter)):
            step.wait_for(ids_of(shooter))
            step.push(ChooseShooter())
            return None
        shots = shots_by(step, shooter)
        targets = sorted(
            (_target(step, shot) for shot in shots), key=lambda choice: (bool(choice.why_not), -choice.worth)
        )
        marks = [mark for shot in shots if not why_not(step, shot) for mark in _aim_marks(step, shot)]
        prompt, choices = f"{self.shooter}: pick a target", (*targets, BACK)
        return Question("pick", prompt, step.rules_state.active, rules=("S10",), choices=choices, marks=tuple(marks))

    def picked(self, step: SimpleStep, key: str) -> None:
        aim = Aim(self.shooter, key.removeprefix(_UNIT), self.forced, step.is_forced(key))
        step.push(ChooseShooter() if key == BACK.key else aim)


def _target(view: SimpleView, shot: Shot) -> Choice:
    rules_state, name, holds = view.rules_state, shot.target.name, shot.as_found(view)
    needs = shot.needs(rules_state, holds)
    harm, removal = (
        chance(rules_state, shot.shooter, shot.target, needs) for chance in (chance_of_harm, chance_of_removal)
    )
    detail = f"{needs}+ to hit, {percent(harm)} to wound" + (f", {percent(removal)} to remove" if removal else "")
    calls = {"sight": (shot.sight,), "range": (shot.in_range,), "the roll to hit": shot.modifiers}
    close = [what for what, each in calls.items() if not all(view.finds(call).sure for call in each)]
    detail += f". {shot.reasons(rules_state, holds)}."
    if close:
        detail += f" Close call on {listed(close)}."
    worth = float(harm + 2 * removal) * (1 + rules_state.hits.get(name, 0) / 10)
    return Choice(_UNIT + name, name, detail, name, why_not(view, shot), worth)


def _aim_marks(view: SimpleView, shot: Shot) -> list[Mark]:
    line = next((line for line in shot.lines if line.sees.measured), shot.lines[0])
    badge = Mark(
        "badge", unit=shot.target.name, text=f"{shot.needs(view.rules_state, shot.as_found(view))}+", tone="good"
    )
    return [Mark("line", (line.start, line.end), tone="good"), badge]


def _find(view: SimpleView, shooter: str, target: str) -> Shot | None:
    return next((shot for shot in shots_by(view, view.table.unit[shooter]) if shot.target.name == target), None)


@dataclass(frozen=True)
class Aim(Task, tag="aim"):
    """Rules on whether the shot may be made, once both units are at rest."""

    shooter: str
    target: str
    shooter_forced: bool
    target_forced: bool

    def run(self, step: SimpleStep) -> None:
        shooter, target = step.table.unit[self.shooter], step.table.unit[self.target]
        step.wait_for(ids_of(shooter, target))
        shot = _find(step, self.shooter, self.target)
        if not self.shooter_forced and decide_locked(step, [shooter]):
            step.log(
                f"{self.shooter} is locked in close combat, and cannot shoot.",
                "S10",
                type="shot-refused",
                unit=self.shooter,
                target=self.target,
            )
            step.push(ChooseShooter())
        elif not self.shooter_forced and _why_not_shooter(step, shooter):
            step.push(ChooseShooter())
        elif shot and (self.target_forced or _is_legal(step, shot)):
            step.push(RollToHit(self.shooter, self.target, self.shooter_forced, self.target_forced))
        else:
            reason = why_not(step, shot) if shot else "One of them is not on the table."
            step.log(
                f"{self.shooter} cannot shoot {self.target}. {reason}",
                "S10",
                type="shot-refused",
                unit=self.shooter,
                target=self.target,
            )
            step.push(ChooseTarget(self.shooter, self.shooter_forced))


def _is_legal(step: SimpleStep, shot: Shot) -> bool:
    if why_not(step, shot) or (not step.rules_state.options.shoot_into_melee and decide_locked(step, [shot.target])):
        return False
    return step.decide([shot.in_range, shot.sight], lambda holds: all(holds.values()))


@dataclass(frozen=True)
class RollToHit(Task, tag="roll-to-hit"):
    """S12: rolls a shot's die. A shot that has stopped being legal meanwhile is ruled on again."""

    shooter: str
    target: str
    shooter_forced: bool = False
    target_forced: bool = False

    def _is_barred(self, step: SimpleStep, shot: Shot) -> bool:
        if not self.shooter_forced and _why_not_shooter(step, shot.shooter):
            return True
        return not self.target_forced and bool(why_not(step, shot))

    def run(self, step: SimpleStep) -> Question | None:
        shot = _find(step, self.shooter, self.target)
        if not shot or self._is_barred(step, shot):
            step.push(Aim(self.shooter, self.target, self.shooter_forced, self.target_forced))
            return None
        rules_state = step.rules_state
        needs = step.decide(shot.modifiers, partial(shot.needs, rules_state))
        harm = percent(chance_of_harm(rules_state, shot.shooter, shot.target, needs))
        tones: dict[str, Tone] = {"yes": "good", "no": "bad", "close": "warn"}
        return Question(
            "roll",
            f"{self.shooter} shoots {self.target}: hit on {needs}+",
            rules_state.active,
            f"{_ruling(step, shot, needs)} They save on {save(shot.target)}+, so {harm} to wound.",
            ("S12", "S23") if rules_state.is_broken(shot.shooter) else ("S12",),
            (BACK,),
            one_die(rules_state.worst_of(shot.shooter, attacking=True), needs, runs_on=False),
            calls=shot.modifiers,
            about=ids_of(shot.shooter),
            marks=tuple(Mark("line", (line.start, line.end), tone=tones[line.sees.call]) for line in shot.lines),
        )

    def picked(self, step: SimpleStep, key: str) -> None:
        step.push(ChooseTarget(self.shooter, self.shooter_forced))

    def rolled(self, step: SimpleStep, faces: tuple[int, ...]) -> None:
        step.update(shot=(*step.rules_state.shot, self.shooter))
        step.push(ChooseShooter())
        if shot := _find(step, self.shooter, self.target):
            needs = shot.needs(step.rules_state, shot.as_found(step))
            hit = min(faces) >= needs
            step.log(
                f"{'Hit' if hit else 'Miss'}. {_ruling(step, shot, needs)}",
                "S10",
                "S12",
                side=step.rules_state.active,
                type="shot",
                unit=self.shooter,
                target=self.target,
                needs=needs,
                hit=hit,
            )
            if hit:
                step.push(Saves(self.target, 1))


def _ruling(view: SimpleView, shot: Shot, needs: int) -> str:
    return f"{sight_as_ruled(view, shot)} (S10). {shot.reasons(view.rules_state, shot.as_found(view))}: {needs}+."
