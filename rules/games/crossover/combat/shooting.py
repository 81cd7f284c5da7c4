"""The Shooting phase: a unit, a target, and the volley."""

from dataclasses import dataclass, replace

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.combat.scores import damage_in_words, expected_damage
from rules.games.crossover.combat.targeting import Orders, Targeting, each_attack, is_screened, volley, why_not_target
from rules.games.crossover.combat.volleys import DeclareAttacks
from rules.games.crossover.nearness import decide_near, engagement
from rules.games.crossover.profiles import has_keyword, is_sigmar, weapons_of
from rules.games.crossover.state import CrossoverStep, CrossoverView, present, record_this_turn
from rules.play.display.questions import BACK, Choice, Question, who_shoots
from rules.play.engine.state import Task
from rules.table.description import Unit
from rules.table.words import counted, listed


def _why_not_shooter(view: CrossoverView, unit: Unit) -> str | None:
    this_turn = view.rules_state.this_turn
    types = {weapon.type for model in present(view, unit) for weapon in weapons_of(view.table, model)}
    flies = not is_sigmar(unit) and all(has_keyword(model, "fly") for model in present(view, unit))
    if unit.name in this_turn.shot:
        return "It has shot this turn (X13)."
    if unit.name in this_turn.fell_back and not flies:
        return "It fell back (X7)."
    if unit.name in this_turn.advances and "assault" not in types:
        return "It advanced or ran (X7)."
    can_shoot = any(each_attack(Targeting(view, unit).hopeful(), Orders(unit.name, "")))
    return None if can_shoot else "No target to shoot (X13)."


def _why_no_attacks(view: CrossoverView, unit: Unit, foe: Unit, kind: str) -> str:
    if kind == "melee":
        return "No model can reach it (X23)."
    if why_not := why_not_target(view, unit, foe):
        return why_not
    why_not = "No model has it in range and sight (X13)."
    if is_screened(view, foe):
        why_not += " It is a character, and not the closest visible enemy (X15)."
    return why_not


def target_choices(view: CrossoverView, unit: Unit, kind: str) -> list[Choice]:
    """A choice for each enemy, saying how many models can attack it, and where the other attacks would go."""
    targeting, choices = Targeting(view, unit), []
    for foe in targeting.foes:
        groups = volley(targeting, orders := Orders(unit.name, foe.name, kind))
        if is_close := all(group.target != foe.name for group in groups):
            groups = volley(targeting.hopeful(), orders)
        if not (own := [group for group in groups if group.target == foe.name]):
            why_not = _why_no_attacks(view, unit, foe, kind)
            choices.append(Choice(f"at:{foe.name}", foe.name, unit=foe.name, why_not=why_not))
            continue
        damage = float(expected_damage(view, unit, own))
        attackers = {model for group in own for model in group.models}
        detail = f"{counted(len(attackers), 'model')}, about {damage_in_words(view, unit, own)}."
        if other_targets := list(dict.fromkeys(group.target for group in groups if group not in own)):
            detail += f" The rest attack {listed(other_targets)}."
        if is_close:
            detail += " Range or sight is a close call."
        worth = 0.0 if is_close else damage + 0.01
        choices.append(Choice(f"at:{foe.name}", foe.name, detail, foe.name, worth=worth))
    return sorted(choices, key=lambda choice: -choice.worth)


@dataclass(frozen=True)
class ChooseShooter(Task, tag="choose-shooter"):
    """Asks which unit shoots next, while any can."""

    def run(self, step: CrossoverStep) -> Question | None:
        side = step.rules_state.active
        armed = [
            u
            for u in step.units_of(side)
            if any(w.type != "melee" for m in present(step, u) for w in weapons_of(step.table, m))
        ]
        choices = [
            Choice(f"unit:{u.name}", u.name, unit=u.name, why_not=_why_not_shooter(step, u), worth=1) for u in armed
        ]
        if all(choice.why_not for choice in choices):
            return None
        return who_shoots(step.table, side, "X13", *choices, after=(ABILITY,))

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key != "done":
            step.push(ChooseUnit() if key == ABILITY.key else ChooseTarget(key.removeprefix("unit:")), self)


@dataclass(frozen=True)
class ChooseTarget(Task, tag="choose-target"):
    """Asks whom a unit shoots at."""

    unit: str

    def run(self, step: CrossoverStep) -> Question | None:
        unit = step.table.unit[self.unit]
        if step.is_removed(unit):
            return None
        decide_near(step, unit, engagement(step, unit), "X13")
        choices = target_choices(step, unit, "shooting")
        give_up = Choice("hold", "Don't shoot", worth=0)
        return Question(
            "pick", f"{self.unit}: pick a target", unit.side, rules=("X13", "X15"), choices=(*choices, give_up, BACK)
        )

    def picked(self, step: CrossoverStep, key: str) -> None:
        if key == "hold":
            record_this_turn(step, shot=(*step.rules_state.this_turn.shot, self.unit))
        elif key != BACK.key:
            step.push(DeclareShots(Orders(self.unit, key.removeprefix("at:"), forced=step.is_forced(key))))


@dataclass(frozen=True)
class DeclareShots(DeclareAttacks, tag="declare-shots"):
    """Declares a unit's shooting. Backing out of it leads to its targets, so the unit stays chosen."""

    def run(self, step: CrossoverStep) -> Question | None:
        question = super().run(step)
        return question and replace(question, type=question.type or DeclareAttacks.tag)

    def back_out(self, step: CrossoverStep) -> None:
        step.push(ChooseTarget(self.orders.unit))
