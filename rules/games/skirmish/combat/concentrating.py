"""K13: a whole unit shoots at one enemy unit, a card for each model."""

from dataclasses import dataclass

from rules.games.skirmish.combat.contests import Contest, describe_odds
from rules.games.skirmish.combat.firing import Fire, use_up, why_unaffordable
from rules.games.skirmish.combat.shots import decide_defence, defence, loaded, targets_of, why_not_shooter
from rules.games.skirmish.state import SkirmishStep, SkirmishView, is_upright, model_of, spend
from rules.games.skirmish.weapons import Weapon
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.words import counted

COST = 3


def _aim(view: SkirmishView, model: str, enemy: Unit) -> tuple[Weapon, list[str]] | None:
    """A model's first weapon that has a target in that unit, and those targets with the least cover first."""
    if is_upright(view, model) and not why_not_shooter(view, model) and model not in view.rules_state.attacked:
        for weapon in loaded(view, model):
            if targets := [foe for foe in targets_of(view, model, weapon) if foe in ids_of(enemy)]:
                return weapon, sorted(targets, key=lambda foe: defence(view, model, foe))
    return None


def _firers(view: SkirmishView, unit: Unit, enemy: Unit) -> list[str]:
    return [model for model in ids_of(unit) if _aim(view, model, enemy)]


def concentrating_choices(view: SkirmishView) -> list[Choice]:
    """A choice for each unit that can concentrate its fire."""
    if view.rules_state.points[view.rules_state.active or ""] < COST:
        return []
    units = view.units_of(view.rules_state.active)
    most = {
        unit: max((len(_firers(view, unit, enemy)) for enemy in view.board.enemies(unit)), default=0) for unit in units
    }
    return [
        Choice(
            f"concentrate:{unit.name}", f"{unit.name}: concentrate fire", f"3 points, {count} firers", worth=count / 3.5
        )
        for unit, count in most.items()
        if count > 1
    ]


@dataclass(frozen=True)
class ChooseEnemyUnit(Task, tag="choose-enemy-unit"):
    """Asks whom a unit concentrates its fire on."""

    unit: str

    def run(self, step: SkirmishStep) -> Question | None:
        unit, choices = step.table.unit[self.unit], []
        if step.is_removed(unit) or why_unaffordable(step, COST):
            return None
        for enemy in step.board.enemies(unit):
            firers = _firers(step, unit, enemy)
            if firers and step.state.options["concentrate"] == "pool":
                for foe in ids_of(enemy):
                    if able := [model for model in firers if (aim := _aim(step, model, enemy)) and foe in aim[1]]:
                        detail = describe_odds(step, len(able), defence(step, able[0], foe))
                        choices.append(
                            Choice(f"model:{foe}", model_of(step, foe).name, detail, worth=len(able), piece=foe)
                        )
            elif firers:
                choices.append(
                    Choice(
                        f"unit:{enemy.name}",
                        enemy.name,
                        f"{counted(len(firers), 'model')} can fire",
                        enemy.name,
                        worth=len(firers),
                    )
                )
        return Question(
            "pick", f"{self.unit}: pick a unit to fire at", unit.side, rules=("K13",), choices=(*choices, BACK)
        )

    def picked(self, step: SkirmishStep, key: str) -> None:
        kind, _, whom = key.partition(":")
        if key != BACK.key:
            spend(step, COST)
            step.log(
                f"{self.unit} concentrates its fire, for 3 points.",
                "K13",
                side=step.rules_state.active,
                type="fire-concentrated",
                unit=self.unit,
            )
            if kind == "model":
                step.push(PooledFire(self.unit, whom))
            else:
                step.push(*(MemberFires(model, whom) for model in ids_of(step.table.unit[self.unit])))


@dataclass(frozen=True)
class MemberFires(Task, tag="member-fires"):
    """One model's share of concentrated fire. Its target is chosen as it fires."""

    model: str
    enemy: str

    def run(self, step: SkirmishStep) -> None:
        if aim := _aim(step, self.model, step.table.unit[self.enemy]):
            step.push(Fire(self.model, aim[0].name, aim[1][0], others=tuple(aim[1])))


@dataclass(frozen=True)
class PooledFire(Task, tag="pooled-fire"):
    """Concentrated fire as a single contest.

    It has the best AP of its firers, against the least cover that any of them sees, and no blast.
    """

    unit: str
    target: str

    def run(self, step: SkirmishStep) -> None:
        aims = {
            model: _aim(step, model, step.table.unit_of[self.target]) for model in ids_of(step.table.unit[self.unit])
        }
        if weapons := {model: aim[0] for model, aim in aims.items() if aim and self.target in aim[1]}:
            against = min(decide_defence(step, model, self.target) for model in weapons)
            for model, weapon in weapons.items():
                use_up(step, model, weapon.name)
            step.push(
                Contest(
                    "shot", next(iter(weapons)), self.target, len(weapons), against, max(w.ap for w in weapons.values())
                )
            )
