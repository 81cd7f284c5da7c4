"""The shooting step: a shooter, a target, and a roll."""

from dataclasses import dataclass

from rules.games.ancients.combat.attacks import HitFormula, Strike
from rules.games.ancients.facing import arc
from rules.games.ancients.ground import TOWNS, is_in, of_kind
from rules.games.ancients.sight import aim, half_arc
from rules.games.ancients.state import ELIMINATED_AT, AncientsStep, AncientsView, foes_touching, tray
from rules.play.display.marks import Mark
from rules.play.display.questions import BACK, Choice, Dice, Question, who_shoots
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.table.description import Unit
from rules.table.lengths import inches


def can_hit(view: AncientsView, shooter: Unit, target: Unit) -> Call:
    """Whether the shooter can shoot the target.

    A11: some point of the target must be in arc, range and sight from the shooter's front centre.
    """
    found = aim(view, shooter, target)
    claim, evidence = f"{shooter.name} can shoot {target.name}", found.why_not or f"It is {inches(found.distance)} away"
    key = f"shot:{shooter.name}:{target.name}"
    return Call(key, claim, "A11", found.finding, ids_of(shooter, target), evidence=f"{evidence}.")


def cover(view: AncientsView, target: Unit) -> Call:
    """A12: the call on whether a target is in a wood or a town."""
    finding = is_in(tray(view, target), of_kind(view, "wood", *TOWNS))
    return Call(
        f"cover:{target.name}", f"{target.name} is in a wood or town", "A12", finding, ids_of(target), favours=False
    )


def shot_formula(view: AncientsView, shooter: Unit, in_cover: bool) -> HitFormula:
    """How a shooting die becomes hits. A12: cover halves the hits, and so does rain."""
    halvings = ["cover"] if in_cover else []
    if view.rules_state.rain:
        halvings.append("rain")
    return HitFormula(view.rules_state.troop(shooter).shoots or 0, halvings=tuple(halvings))


def stands_to_shoot(view: AncientsView, unit: Unit) -> bool:
    """A11: whether the unit cannot shoot after moving."""
    kind = view.rules_state.types[unit.name]
    return kind == "archers" or (kind == "ballista" and not view.state.options["ballista_move_shoot"])


def why_not_shooter(view: AncientsView, unit: Unit) -> str | None:
    rules_state = view.rules_state
    limit = rules_state.activations.get(unit.side, 0)
    reasons = {
        "It has shot this turn (A11).": unit.name in rules_state.shot,
        "It is engaged (A11).": bool(foes_touching(view, unit)),
        "It has moved (A11).": stands_to_shoot(view, unit) and unit.name in rules_state.moved,
        "It is out of missiles this turn (A19).": unit.name in rules_state.out_of_missiles,
        f"The scenario allows {limit} units a turn (A4).": 0 < limit <= len(rules_state.acted)
        and unit.name not in rules_state.acted,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def why_not_target(view: AncientsView, shooter: Unit, target: Unit) -> str | None:
    if foes_touching(view, target) and not view.state.options["shoot_into_melee"]:
        return "It is engaged (A11)."
    call = can_hit(view, shooter, target)
    return None if view.finds(call).possibly else f"{call.evidence.rstrip('.')} (A11)."


@dataclass(frozen=True)
class ChooseShooter(Task, tag="choose-shooter"):
    """Asks which unit shoots next, while any can."""

    def run(self, step: AncientsStep) -> Question | None:
        step.update(phase="shooting")
        side, choices = step.rules_state.active, []
        for unit in step.units_of(side):
            if step.rules_state.troop(unit).range:
                why_not = why_not_shooter(step, unit)
                if not why_not and all(why_not_target(step, unit, foe) for foe in step.board.enemies(unit)):
                    why_not = "No target in arc, range and sight (A11)."
                choices.append(Choice(f"unit:{unit.name}", unit.name, unit=unit.name, why_not=why_not, worth=1))
        if all(choice.why_not for choice in choices):
            return None
        return who_shoots(step.table, side, "A11", *choices)

    def picked(self, step: AncientsStep, key: str) -> None:
        if key != "done":
            step.push(ChooseTarget(key.removeprefix("unit:"), step.is_forced(key)))


@dataclass(frozen=True)
class ChooseTarget(Task, tag="choose-target"):
    """Asks whom a unit shoots at. It is `forced` if the players let it shoot against the rules."""

    shooter: str
    forced: bool = False

    def run(self, step: AncientsStep) -> Question | None:
        shooter, rules_state, choices, marks = step.table.unit[self.shooter], step.rules_state, [], []
        if step.is_removed(shooter) or (not self.forced and why_not_shooter(step, shooter)):
            step.wait_for(ids_of(shooter))
            step.push(ChooseShooter())
            return None
        if shooter in step.board.units:
            marks.append(
                Mark(
                    "zone",
                    arc(tray(step, shooter), rules_state.troop(shooter).range, half_arc(step, shooter)),
                    tone="good",
                )
            )
            for foe in step.board.enemies(shooter):
                formula = shot_formula(step, shooter, step.finds(cover(step, foe)).measured)
                save, hits = rules_state.troop(foe).save, rules_state.hits.get(foe.name, 0)
                worth = float(formula.mean(save)) * (1 + hits / 10) if hits < ELIMINATED_AT else 0.0
                detail, why_not = formula.describe_odds(save, hits), why_not_target(step, shooter, foe)
                choices.append(Choice(f"unit:{foe.name}", foe.name, detail, foe.name, why_not, worth))
        choices.sort(key=lambda choice: -choice.worth)
        return Question(
            "pick",
            f"{self.shooter}: pick a target",
            shooter.side,
            rules=("A11",),
            choices=(*choices, BACK),
            marks=tuple(marks),
        )

    def picked(self, step: AncientsStep, key: str) -> None:
        shoot = Shoot(self.shooter, key.removeprefix("unit:"), step.is_forced(key), self.forced)
        step.push(ChooseShooter() if key == BACK.key else shoot)


@dataclass(frozen=True)
class Shoot(Task, tag="shoot"):
    """Asks for a shot's die. The players may have allowed an illegal target (`forced`) or shooter."""

    shooter: str
    target: str
    forced: bool
    shooter_forced: bool = False

    def _may_be_made(self, step: AncientsStep, shooter: Unit, target: Unit) -> bool:
        if not {shooter, target} <= set(step.board.units):
            return False
        if not self.shooter_forced and why_not_shooter(step, shooter):
            return False
        return self.forced or (not why_not_target(step, shooter, target) and step.holds(can_hit(step, shooter, target)))

    def _formula(self, step: AncientsStep) -> HitFormula:
        return shot_formula(step, step.table.unit[self.shooter], step.holds(cover(step, step.table.unit[self.target])))

    def run(self, step: AncientsStep) -> Question | None:
        shooter, target = step.table.unit[self.shooter], step.table.unit[self.target]
        step.wait_for(ids_of(shooter, target))
        if not self._may_be_made(step, shooter, target):
            step.push(ChooseTarget(self.shooter, self.shooter_forced))
            return None
        detail = self._formula(step).describe_odds(
            step.rules_state.troop(target).save, step.rules_state.hits.get(self.target, 0)
        )
        return Question(
            "roll",
            f"{self.shooter} shoots {self.target}",
            shooter.side,
            f"{detail}.",
            ("A11", "A12"),
            (BACK,),
            Dice(),
            calls=(cover(step, target),),
            about=ids_of(shooter),
        )

    def picked(self, step: AncientsStep, key: str) -> None:
        step.push(ChooseTarget(self.shooter, self.shooter_forced))

    def rolled(self, step: AncientsStep, faces: tuple[int, ...]) -> None:
        step.update(
            shot=(*step.rules_state.shot, self.shooter),
            acted=tuple(dict.fromkeys((*step.rules_state.acted, self.shooter))),
        )
        step.push(Strike(self.shooter, self.target, self._formula(step), faces[0]), ChooseShooter())
