"""X16: a volley or a round of blows, with one roll for each stage of each weapon."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.games.crossover.abilities import ABILITY, ChooseUnit
from rules.games.crossover.amounts import MOST_DICE
from rules.games.crossover.combat.casualties import TakeDamage
from rules.games.crossover.combat.scores import (
    Attacks,
    Need,
    can_use_cover,
    gets_through,
    in_terrain,
    to_hit,
    to_save,
    to_wound,
    typical,
)
from rules.games.crossover.combat.targeting import Orders, Targeting, volley
from rules.games.crossover.nearness import decide_near
from rules.games.crossover.profiles import is_sigmar, weapons_of
from rules.games.crossover.state import CrossoverStep, CrossoverView, bonus, living, record_this_turn, stat, use_up
from rules.play.chance.odds import percent
from rules.play.display.questions import BACK, Choice, Dice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.words import counted

_STAGES = ("count", "hit", "wound", "save", "damage")


def expected_damage(view: CrossoverView, unit: Unit, groups: Sequence[Attacks], overwatch: bool = False) -> Fraction:
    """The average damage that these attacks do."""

    def each(attacks: Attacks) -> Fraction:
        most = stat(view, typical(view, view.table.unit[attacks.target]), "wounds")
        return attacks.weapon.damage.mean if is_sigmar(unit) else min(attacks.weapon.damage.mean, Fraction(most))

    return sum((g.count.mean * gets_through(view, unit, g, overwatch) * each(g) for g in groups), Fraction())


def summary(view: CrossoverView, unit: Unit, groups: Sequence[Attacks], overwatch: bool) -> tuple[str, ...]:
    """A line for each group of attacks, with what it needs and its chance."""
    return tuple(
        f"{g.count} × {g.weapon.name} at {g.target}: hits on {to_hit(view, unit, g, overwatch).score}+, wounds on "
        f"{to_wound(view, unit, g).score}+, and {percent(gets_through(view, unit, g, overwatch))} get through."
        for g in groups
    )


@dataclass(frozen=True)
class DeclareAttacks(Task, tag="declare"):
    """Asks for a volley's first roll, and offers the ways to change its weapons and targets.

    X13: all targets are declared before the first roll. `splitting` names a weapon that is being aimed elsewhere.
    """

    orders: Orders
    splitting: str = ""

    def _volley(self, step: CrossoverStep) -> "Volley | None":
        unit = step.table.unit[self.orders.unit]
        step.wait_for(ids_of(unit, step.table.unit[self.orders.target]))
        if step.is_removed(step.table.unit[self.orders.target]):
            return None
        if self.orders.kind == "overwatch" and decide_near(step, unit, 1.0, "X21"):
            return None
        if not (groups := volley(Targeting(step, unit, step.holds), self.orders)):
            return None
        melee, targets = self.orders.kind == "melee", [step.table.unit[group.target] for group in groups]
        cover = tuple(t.name for t in targets if can_use_cover(step, t, melee) and step.holds(in_terrain(step, t)))
        return Volley(unit.name, tuple(groups), cover, self.orders.kind == "overwatch").started()

    def run(self, step: CrossoverStep) -> Question | None:
        if not (started := self._volley(step)):
            self.back_out(step)
            return None
        unit, target, kind = step.table.unit[self.orders.unit], step.table.unit[self.orders.target], self.orders.kind
        targeting = Targeting(step, unit)
        if self.splitting:
            return self._ask_where_to_aim(targeting)
        dice = started.dice(step)
        if not dice:
            self._commit(step)
            step.push(started)
            return None
        changes = self._other_weapons(targeting)
        if kind != "overwatch" and len(targeting.foes) > 1:
            names = dict.fromkeys(group.weapon.name for group in started.groups)
            changes += [Choice(f"split:{name}", f"Aim {name} elsewhere") for name in names]
        verb = {"shooting": "shoots", "overwatch": "fires Overwatch at", "melee": "fights"}[kind]
        sights = [
            targeting.sight(model, target) for model in targeting.models if kind != "melee" and target in targeting.foes
        ]
        return replace(
            started.ask(step, replace(dice, runs_on=False)),
            prompt=f"{unit.name} {verb} {target.name}. {started.ask(step, dice).prompt}",
            detail=f"About {float(expected_damage(step, unit, started.groups, kind == 'overwatch')):.1f} damage.",
            choices=(*changes, ABILITY, Choice("back", "Hold fire", worth=-1) if kind == "overwatch" else BACK),
            notes=summary(step, unit, started.groups, kind == "overwatch"),
            calls=(in_terrain(step, target), *sights),
        )

    def back_out(self, step: CrossoverStep) -> None:
        """Go on without the attacks, which the players have taken back or which can no longer be made."""

    def _ask_where_to_aim(self, targeting: Targeting) -> Question:
        def can_aim_at(name: str) -> bool:
            groups = volley(targeting, self._split(name))
            return any(group.weapon.name == self.splitting and group.target == name for group in groups)

        names = [foe.name for foe in targeting.foes if can_aim_at(foe.name)]
        choices = tuple(Choice(f"at:{name}", name, unit=name) for name in names) or (Choice("stay", "Back"),)
        return Question("pick", f"{self.splitting}: at whom?", targeting.unit.side, rules=("X13",), choices=choices)

    def _other_weapons(self, targeting: Targeting) -> list[Choice]:
        """A choice for each other way of arming the unit that would change its attacks."""
        carried = {weapon for model in targeting.models for weapon in weapons_of(targeting.view.table, model)}
        if self.orders.kind != "melee":
            labels = {"pistol": "Use pistols", "grenade": "Throw a grenade"}
            ways = {weapon.type: labels[weapon.type] for weapon in carried if weapon.type in labels}
        elif is_sigmar(targeting.unit):
            ways = {}
        else:
            ways = {weapon.name: f"Strike with {weapon.name}" for weapon in carried if weapon.type == "melee"}
        choices = [
            Choice(f"using:{way}", label)
            for way, label in sorted(ways.items())
            if volley(targeting, replace(self.orders, using=way)) != volley(targeting, self.orders)
        ]
        if self.orders.using:
            choices.append(Choice("using:", "Use the usual weapons"))
        return choices

    def _split(self, target: str) -> Orders:
        return replace(self.orders, split=tuple({**dict(self.orders.split), self.splitting: target}.items()))

    def _commit(self, step: CrossoverStep) -> None:
        if self.orders.kind == "shooting":
            record_this_turn(step, shot=(*step.rules_state.this_turn.shot, self.orders.unit))
        elif self.orders.kind == "melee":
            record_this_turn(step, fought=(*step.rules_state.this_turn.fought, self.orders.unit))

    def picked(self, step: CrossoverStep, key: str) -> None:
        action, _, what = key.partition(":")
        if action == ABILITY.key:
            step.push(ChooseUnit((self.orders.unit, self.orders.target)), self)
        elif action == "at":
            step.push(replace(self, orders=self._split(what), splitting=""))
        elif action == "using":
            step.push(replace(self, orders=replace(self.orders, using=what)))
        elif action == "split":
            step.push(replace(self, splitting=what))
        elif action == BACK.key:
            self.back_out(step)
        else:
            step.push(replace(self, splitting=""))

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        if started := self._volley(step):
            self._commit(step)
            started.rolled(step, faces)


@dataclass(frozen=True)
class Volley(Task, tag="volley"):
    """Rolls a unit's attacks, one stage of one weapon at a time.

    The first of `groups` has `left` dice to roll at this `stage`. `blows` wait, by target, until every weapon is done.
    """

    unit: str
    groups: tuple[Attacks, ...]
    cover: tuple[str, ...]
    overwatch: bool
    stage: str = "count"
    left: int = 0
    blows: tuple[tuple[str, int], ...] = ()

    def started(self) -> "Volley":
        """The volley at the first stage of its next group. A fixed number of attacks needs no roll."""
        count = self.groups[0].count if self.groups else None
        if not count or count.dice:
            return replace(self, stage="count")
        return replace(self, stage="hit", left=count.total(()))

    def _need(self, view: CrossoverView) -> Need:
        unit, attacks = view.table.unit[self.unit], self.groups[0]
        if self.stage == "save":
            return to_save(view, unit, attacks, attacks.target in self.cover)
        return to_hit(view, unit, attacks, self.overwatch) if self.stage == "hit" else to_wound(view, unit, attacks)

    def dice(self, view: CrossoverView) -> Dice | None:
        """The dice for this stage, or `None` where no roll could change anything."""
        attacks, unit = self.groups[0], view.table.unit[self.unit]
        if self.stage == "count":
            return attacks.count.roll()
        if self.stage != "damage":
            need = self._need(view)
            if not self.left or need.score >= 7:
                return None
            return Dice(min(self.left, MOST_DICE), need.score, runs_on=True, reroll_below=need.reroll)
        damage = attacks.weapon.damage.times(self.left)
        frail = not is_sigmar(unit) and all(
            stat(view, model, "wounds") == 1 for model in living(view, view.table.unit[attacks.target])
        )
        if frail or not damage.dice:
            return None
        return damage.roll() if is_sigmar(unit) else Dice(damage.dice, runs_on=True)

    def ask(self, view: CrossoverView, dice: Dice) -> Question:
        attacks = self.groups[0]
        weapon, target = attacks.weapon, view.table.unit[attacks.target]
        prompt = {
            "count": f"{weapon.name} makes {attacks.count} attacks",
            "hit": f"{weapon.name} hits on {dice.needs}+",
            "wound": f"{weapon.name} wounds on {dice.needs}+",
            "save": f"{target.name} saves against {weapon.name} on {dice.needs}+",
            "damage": f"{weapon.name} deals {weapon.damage} for each",
        }[self.stage]
        rule = {"wound": "X17", "save": "X18", "damage": "X19"}.get(self.stage, "X21" if self.overwatch else "X16")
        if self.stage == "save":
            side, about = target.side, ids_of(target)
        else:
            side, about = view.table.unit[self.unit].side, attacks.models
        return Question("roll", prompt, side, rules=(rule,), dice=dice, about=about)

    def run(self, step: CrossoverStep) -> Question | None:
        if not self.groups:
            unit = step.table.unit[self.unit]
            use_up(step, unit, "hit", "wound", "attacks", "strength", "ap", "damage")
            targets = dict.fromkeys(target for target, _ in self.blows)
            step.push(
                *(TakeDamage(name, tuple(blow for target, blow in self.blows if target == name)) for name in targets)
            )
            if not targets:
                step.log(f"{self.unit} does no damage.", "X16", side=unit.side, type="no-damage", unit=self.unit)
        elif any(step.is_removed(step.table.unit[name]) for name in (self.unit, self.groups[0].target)):
            step.push(replace(self, groups=self.groups[1:]).started())
        elif dice := self.dice(step):
            return self.ask(step, dice)
        else:
            self.rolled(step, ())
        return None

    def rolled(self, step: CrossoverStep, faces: tuple[int, ...]) -> None:
        attacks, unit = self.groups[0], step.table.unit[self.unit]
        if self.stage == "damage":
            damage, more = attacks.weapon.damage, bonus(step, unit, "damage")
            each = [
                max(damage.total(faces[n * damage.dice : (n + 1) * damage.dice]) + more, 1) for n in range(self.left)
            ]
            # X19: Sigmar's damage carries over, and excess from 40,000 is lost.
            blows = [(attacks.target, blow) for blow in ([1] * sum(each) if is_sigmar(unit) else each)]
            if self.left:
                step.log(
                    f"{attacks.weapon.name}: {counted(self.left, 'unsaved wound')}.",
                    "X19",
                    side=unit.side,
                    type="unsaved-wounds",
                    unit=self.unit,
                    target=attacks.target,
                    weapon=attacks.weapon.name,
                    wounds=self.left,
                )
            step.push(replace(self, groups=self.groups[1:], blows=(*self.blows, *blows)).started())
            return
        if self.stage == "count":
            successes = attacks.count.total(faces)
        else:
            successes = sum(face >= self._need(step).score for face in faces)
        if self.stage == "save" and faces:
            use_up(step, step.table.unit[attacks.target], "save")
        left = self.left - successes if self.stage == "save" else successes
        step.push(replace(self, stage=_STAGES[_STAGES.index(self.stage) + 1], left=left))
