"""Choosing an attack: the unit, its target, the weapon and the modifiers, with the odds on show."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rules.games.free.absences import living, whereabouts
from rules.games.free.attacks.profiles import NotGivenError, Profiles
from rules.games.free.attacks.prospect import Prospect
from rules.games.free.attacks.rolling import RollAttacks
from rules.games.free.attacks.stat_questions import answers_for_others, ask_for
from rules.games.free.attacks.wounding import Volley
from rules.games.free.order.activations import latest
from rules.games.free.order.actors import acts_singly, as_one, survivors, together
from rules.games.free.order.watching import note_attack
from rules.games.free.state import FreeStep, FreeView
from rules.play.display.questions import BACK, Choice, Question
from rules.play.engine.state import Task
from rules.play.engine.view import ids_of
from rules.table.description import Unit
from rules.table.gaps import gap
from rules.table.lengths import inches
from rules.table.rule_set.stats import Weapon
from rules.table.words import plain

ATTACK = "attack"
_UNLISTED = Weapon(name="its weapon")


def attack_choices(view: FreeView) -> tuple[Choice, ...]:
    """The way in, for any question that waits on the players. Its answer pushes `ChooseAttacker`."""
    attack = view.table.rules.attack
    return (Choice(ATTACK, attack.name),) if attack.steps and len(view.table.sides) > 1 else ()


def _fighters(view: FreeView) -> dict[str, Unit]:
    """The units that can attack or be attacked, by name. Where models act singly, each is a unit of one, by its id."""
    found = {}
    for unit in view.table.units if view.table.rules.attack.steps else ():
        if not acts_singly(view) or len(unit.models) == 1 or len(together(view, unit)) > 1:
            found[unit.name] = unit
            continue
        size = len(unit.models)
        share = tuple(each.model_copy(update={"count": each.count and -(-each.count // size)}) for each in unit.weapons)
        found |= {model.id: replace(unit, models=(model,), weapons=share) for model in unit.models}
    return {key: unit for key, unit in found.items() if living(view, unit) and not whereabouts(view, unit)}


def _choice_of(verb: str, key: str, unit: Unit, detail: str = "") -> Choice:
    if key == unit.name:
        return Choice(f"{verb}:{key}", key, detail, unit=key)
    return Choice(f"{verb}:{key}", unit.models[0].name, detail, piece=key)


def _is_dismissed(view: FreeView, unit: Unit, weapon: Weapon) -> bool:
    return not weapon.stats and (unit.side, plain(weapon.name)) in view.rules_state.habits.dismissed


def _weapons(view: FreeView, unit: Unit) -> list[Weapon]:
    """Less those that are dismissed. Of two that share a name, as a rifle and its butt may, the second is numbered."""
    weapons: dict[str, Weapon] = {}
    for n, weapon in enumerate(unit.weapons, 1):
        name = f"{weapon.name} ({n})" if weapon.name in weapons else weapon.name
        weapons[name] = weapon.model_copy(update={"name": name})
    return [weapon for weapon in weapons.values() if not _is_dismissed(view, unit, weapon)] or [_UNLISTED]


def _dismissing(profiles: Profiles) -> list[Choice]:
    """The offer to drop wargear that a list could not tell from a weapon."""
    if profiles.weapon.stats or profiles.weapon is _UNLISTED:
        return []
    return [Choice("dismiss", "Not a weapon")]


@dataclass(frozen=True)
class ChooseAttacker(Task, tag="choose-attacker"):
    """Asks which unit attacks. Those of the side whose turn it is come first, led by the one that last moved."""

    def run(self, step: FreeStep) -> Question:
        active = step.rules_state.active
        fighters, acting = _fighters(step), last.models if (last := latest(step)) else ()

        def place(key: str) -> tuple[bool, bool, bool]:
            return fighters[key].side != active, fighters[key].name != step.state.moved, key not in acting

        choices = [_choice_of("unit", key, fighters[key]) for key in sorted(fighters, key=place)]
        return Question("pick", "Who attacks?", detail="Tap it here or on the map.", choices=(*choices, BACK))

    def picked(self, step: FreeStep, key: str) -> None:
        if key != BACK.key:
            step.push(ChooseTarget(key.partition(":")[2]))


@dataclass(frozen=True)
class ChooseTarget(Task, tag="choose-attack-target"):
    """Asks whom a unit attacks, the nearest first. Leaders that are with a unit come last."""

    unit: str

    def run(self, step: FreeStep) -> Question | None:
        fighters = _fighters(step)
        if not (unit := fighters.get(self.unit)):
            return None
        ours, found = step.board.models(as_one(step, unit)), []
        for key, each in fighters.items():
            if each.side == unit.side:
                continue
            whole, apart, detail = as_one(step, each), math.inf, ""
            if whole.name != each.name:
                detail = f"with {whole.name}"
            elif ours and (theirs := step.board.models(whole)):
                apart = gap(ours, theirs, step.table.measuring.straight).value
                detail = inches(apart)
            found.append((apart, _choice_of("target", key, each, detail)))
        choices = [choice for _, choice in sorted(found, key=lambda each: each[0])]
        return Question("pick", f"{_choice_of('unit', self.unit, unit).label}: pick a target", choices=(*choices, BACK))

    def picked(self, step: FreeStep, key: str) -> None:
        step.push(ChooseAttacker() if key == BACK.key else Aim(self.unit, key.partition(":")[2]))


@dataclass(frozen=True)
class Aim(Task, tag="aim-attack"):
    """Shows an attack's odds, and takes changes to it until it is rolled.

    The players may give the `number` of weapons, and tick modifiers `for_now`. They may be looking at `more` of
    them, or `changing` a stat, whose value may be `rare`. The weapons that are `done` have attacked this target.
    """

    unit: str
    target: str
    weapon: str | None = None
    done: tuple[str, ...] = ()
    number: int | None = None
    for_now: Mapping[str, bool] = field(default_factory=dict)
    more: bool = False
    changing: str | None = None
    rare: bool = False

    def _armed(self, view: FreeView) -> dict[str, Profiles]:
        """The stats for each weapon of the unit and of those joined to it, while it and its target are in play.

        A leader's weapons say whose they are. Once the target is dead, a leader that it had takes its place.
        """
        fighters = _fighters(view)
        if not (target := fighters.get(self.target)) and self.target in view.table.unit:
            target = fighters.get(survivors(view, view.table.unit[self.target])[0].name)
        if not ((unit := fighters.get(self.unit)) and target):
            return {}
        joined = [each for each in survivors(view, unit) if each.name in fighters] or [unit]
        armed = {}
        for owner in sorted(joined, key=lambda each: each.name != unit.name):
            for weapon in _weapons(view, owner):
                label = weapon.name if owner is joined[0] else f"{weapon.name} ({owner.name})"
                armed[label] = Profiles(view, owner, weapon, label, target)
        return armed

    def _usable(self, view: FreeView) -> Iterator[str]:
        """The weapons that may reach the target and have yet to attack it, led by the one that the unit last chose."""
        armed, last = self._armed(view), view.rules_state.habits.weapon.get(self.unit)
        for name in sorted(armed, key=lambda name: name != last):
            with suppress(NotGivenError):
                if not Prospect(armed[name]).may_reach:
                    continue
            if name not in self.done:
                yield name

    def _prospect(self, view: FreeView) -> Prospect | None:
        if not (armed := self._armed(view)):
            return None
        name = self.weapon if self.weapon in armed else next(self._usable(view), next(iter(armed)))
        return Prospect(armed[name], self.number, self.for_now)

    def run(self, step: FreeStep) -> Question | None:
        if not (prospect := self._prospect(step)):
            return None
        profiles = prospect.profiles
        names = self._armed(step)
        weapons = [
            Choice(f"weapon:{name}", name, look="ticked" if name == profiles.label else "unticked")
            for name in (names if len(names) > 1 else ())
        ]
        if lacking := prospect.lacking():
            is_begun = any(key.startswith(profiles.key("weapon", "")) for key in profiles.given)
            dismissing = [] if is_begun else _dismissing(profiles)
            return ask_for(profiles, lacking[0], [*dismissing, BACK, *weapons], self.rare, lacking)
        if changing := profiles.used.get(self.changing or ""):
            return ask_for(profiles, changing, [BACK], self.rare)
        if not self.more:
            return prospect.question(weapons)
        units = survivors(step, profiles.unit)
        dismissed = {each.name: None for unit in units for each in unit.weapons if _is_dismissed(step, unit, each)}
        recalls = [Choice(f"recall:{name}", f"Bring back {name}") for name in dismissed]
        return prospect.more_question([*_dismissing(profiles), *recalls])

    def picked(self, step: FreeStep, key: str) -> None:
        if not (prospect := self._prospect(step)):
            return
        (kind, _, which), habits = key.partition(":"), step.rules_state.habits
        profiles, lacking = prospect.profiles, next(iter(prospect.lacking()), None)
        same = replace(self, weapon=profiles.label, rare=False)
        if kind in ("roll", "one-by-one"):
            self._roll(step, prospect, kind == "one-by-one")
        elif kind == "weapon":
            step.push(Aim(self.unit, self.target, which, self.done))
        elif kind == "number":
            numbers = {"fewer": prospect.weapons - 1, "more": prospect.weapons + 1, "all": prospect.all_weapons}
            step.push(replace(same, number=numbers[which]))
        elif kind == "give":
            stat = lacking.key if lacking else self.changing or ""
            step.update(habits=replace(habits, given={**habits.given, stat: which}))
            step.push(replace(same, changing=None, more=False))
        elif kind == "pad":
            step.push(replace(same, rare=not self.rare))
        elif kind == "same" and lacking:
            copied = {lacking.key_of(stat): each for stat, each in answers_for_others(profiles, lacking)[which].items()}
            step.update(habits=replace(habits, given={**habits.given, **copied}))
            step.push(same)
        elif kind in ("dismiss", "recall"):
            dismissed = set(habits.dismissed) ^ {(profiles.unit.side, plain(which or profiles.weapon.name))}
            step.update(habits=replace(habits, dismissed=tuple(sorted(dismissed))))
            after = Aim(self.unit, self.target, which or None, self.done)
            if not self.done or any(after._usable(step)):
                step.push(after)
        elif kind == "tick":
            tick = next(each for each in prospect.ticks if each.key.endswith(f"\n{which}"))
            if tick.is_lasting:
                step.update(habits=replace(habits, ticked={**habits.ticked, tick.key: not tick.is_on}))
            step.push(replace(same, for_now={**self.for_now, tick.key: not tick.is_on}, more=False))
        elif kind in ("more", "change"):
            step.push(replace(same, more=True, changing=which or None))
        elif self.more and not lacking:
            step.push(replace(same, more=False, changing=None))
        elif not self.done:
            step.push(ChooseTarget(self.unit))

    def _roll(self, step: FreeStep, prospect: Prospect, one_by_one: bool) -> None:
        profiles, habits = prospect.profiles, step.rules_state.habits
        unit, target, weapon = profiles.unit, profiles.target, profiles.label
        if not self.done:
            step.update(habits=replace(habits, weapon={**habits.weapon, self.unit: weapon}, inflicted=()))
        after = Aim(self.unit, self.target, done=(*self.done, weapon))
        if next_weapon := next(after._usable(step), None):
            step.push(replace(after, weapon=next_weapon))
        standing = tuple(model for model in ids_of(target) if model in step.board.standing)
        volley = Volley(
            unit.name, unit.side, weapon, target.name, target.side, prospect.plan, standing, one_by_one, next_weapon
        )
        step.log(
            f"{volley.title}. {prospect.summary()}",
            side=unit.side,
            type="attack-declared",
            unit=unit.name,
            weapon=weapon,
            target=target.name,
            weapons=prospect.weapons,
            modifiers=tuple(tick.name for tick in prospect.ticks if tick.is_on),
        )
        note_attack(step, unit)
        step.push(RollAttacks(volley))
