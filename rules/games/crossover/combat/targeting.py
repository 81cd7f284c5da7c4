"""For each model: what it may shoot or fight, with which weapons, and a sensible split of its attacks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from rules.games.crossover.amounts import Amount
from rules.games.crossover.combat.scores import Attacks
from rules.games.crossover.nearness import engagement, foes_within
from rules.games.crossover.profiles import Weapon, has_keyword, is_sigmar, weapons_of
from rules.games.crossover.state import CrossoverView, bonus, present, stat
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.table.board import Standing
from rules.table.description import Model, Unit
from rules.table.gaps import each_gap, gap_table
from rules.table.lengths import inches
from rules.table.measures import Finding, Measure
from rules.table.sight import sight_lines
from rules.table.terrain import Terrain

Judge = Callable[[Call], bool]
_FISTS = Weapon("Close combat")
_SCREENED_BELOW = 10


@dataclass(frozen=True)
class Orders:
    """What a unit has been told to attack.

    `split` sends a weapon at another target. `using` chooses pistols, a grenade, or one melee weapon.
    """

    unit: str
    target: str
    kind: str = "shooting"
    forced: bool = False
    split: tuple[tuple[str, str], ...] = ()
    using: str = ""


@lru_cache(maxsize=32)
def _gaps_and_sight(
    ours: tuple[Standing, ...], foes: tuple[tuple[Standing, ...], ...], terrain: tuple[Terrain, ...]
) -> list[list[tuple[Measure, Finding]]]:
    lines = sight_lines(ours, foes, terrain)
    return [
        list(zip(each_gap(ours, theirs), (line.sees for line in each), strict=True))
        for theirs, each in zip(foes, lines, strict=True)
    ]


def sight_key(model: str, foe: str) -> str:
    """The key of the call on whether a model sees a unit."""
    return f"sight:{model}:{foe}"


class Targeting:
    """The ranges and sight from one unit's models to some other units.

    `judge` answers each call, by the camera or by settling it.
    """

    def __init__(
        self, view: CrossoverView, unit: Unit, judge: Judge | None = None, of: Sequence[Unit] | None = None
    ) -> None:
        self.view, self.unit, self.judge = view, unit, judge or (lambda call: view.finds(call).measured)
        self.foes = [foe for foe in (view.board.enemies(unit) if of is None else of) if view.board.models(foe)]
        self.models = present(view, unit)
        views = (
            _gaps_and_sight(view.board.models(unit), tuple(map(view.board.models, self.foes)), view.table.terrain)
            if self.models
            else []
        )
        self._measured = {
            (m.id, foe.name): each[n]
            for foe, each in zip(self.foes, views, strict=False)
            for n, m in enumerate(self.models)
        }
        self._pieces = {foe.name: ids_of(foe) for foe in self.foes}

    def gap(self, model: Model, foe: Unit) -> Measure:
        return self._measured[model.id, foe.name][0]

    def sight(self, model: Model, foe: Unit) -> Call:
        finding = self._measured[model.id, foe.name][1]
        return Call(
            sight_key(model.id, foe.name),
            f"{model.name} sees {foe.name}",
            "X13",
            finding,
            (model.id, *self._pieces[foe.name]),
        )

    def reaches(self, model: Model, foe: Unit, limit: float) -> bool:
        gap = self.gap(model, foe)
        if abs(gap.value - limit) > gap.error + 0.5:
            return gap.value < limit
        claim, pieces = f"{model.name} is within {inches(limit)} of {foe.name}", (model.id, *self._pieces[foe.name])
        return self.judge(
            Call(
                f"range:{limit:g}:{model.id}:{foe.name}",
                claim,
                "X13",
                gap.within(limit),
                pieces,
                evidence=f"It is {gap}.",
            )
        )

    def is_closest(self, model: Model, foe: Unit, visible: bool = True) -> bool:
        """Whether this is the model's closest enemy.

        X15: joint closest qualifies, and so does one that the camera cannot tell from it.
        """
        own = self.gap(model, foe)
        nearer = [other for other in self.foes if self.gap(model, other).value < own.value - own.error - 1e-9]
        return not any(not visible or self.view.finds(self.sight(model, other)).measured for other in nearer)


def why_not_target(view: CrossoverView, unit: Unit, foe: Unit) -> str | None:
    """Why X13 bars the unit from shooting this enemy with anything but pistols, if it does."""
    engaged_with = foes_within(view, unit, engagement(view, unit))
    if is_sigmar(unit):
        return (
            'It is engaged, and may shoot only at units within 3" (X13).'
            if engaged_with and foe not in engaged_with
            else None
        )
    if engaged_with:
        return "It is engaged, and may fire only pistols at the closest enemy (X13)."
    return 'They are within 1" of a friend (X13).' if foes_within(view, foe, 1.0) else None


def is_screened(view: CrossoverView, foe: Unit) -> bool:
    """Whether a unit is all characters that may be shot only when closest. X15 goes by printed Wounds."""
    return all(
        has_keyword(m, "character", "hero") and int(m.profile.get("wounds") or 0) < _SCREENED_BELOW
        for m in present(view, foe)
    )


def volley(targeting: Targeting, orders: Orders) -> list[Attacks]:
    """A unit's attacks under these orders, in groups that need the same rolls.

    Each weapon goes at the ordered target if it can, and otherwise at the nearest that it may attack.
    """
    found: dict[Attacks, list[tuple[str, int]]] = {}
    for model, attacks, times in (_strikes if orders.kind == "melee" else _shots)(targeting, orders):
        found.setdefault(attacks, []).append((model.id, times))
    more = bonus(targeting.view, targeting.unit, "attacks")
    groups = []
    for attacks, each in found.items():
        total = attacks.count.times(sum(times for _, times in each))
        count = replace(total, plus=total.plus + more * len(each))
        groups.append(replace(attacks, models=tuple(dict.fromkeys(model for model, _ in each)), count=count))
    return sorted((group for group in groups if group.count.mean > 0), key=lambda group: group.target != orders.target)


def _in_order(targeting: Targeting, orders: Orders, model: Model, weapon: Weapon) -> list[Unit]:
    """The enemies that a weapon tries: the ordered one, and then the nearest first."""
    wanted = dict(orders.split).get(weapon.name, orders.target)
    foes = [foe for foe in targeting.foes if orders.kind != "overwatch" or foe.name == wanted]
    return sorted(foes, key=lambda foe: (foe.name != wanted, targeting.gap(model, foe).value))


def _attacks(
    targeting: Targeting, model: Model, weapon: Weapon, foe: Unit, count: Amount, modifier: int = 0
) -> Attacks:
    view, unit = targeting.view, targeting.unit
    skill = weapon.to_hit if is_sigmar(unit) else stat(view, model, "ws" if weapon.type == "melee" else "bs")
    strength = max(weapon.times * stat(view, model, "strength") + weapon.plus + bonus(view, unit, "strength"), 1)
    return Attacks(weapon, foe.name, (), count, skill, modifier, 0 if is_sigmar(unit) else strength)


def _shots(targeting: Targeting, orders: Orders) -> Iterator[tuple[Model, Attacks, int]]:
    """Each shooting model, with an attack and how many times it makes it."""
    view, unit, normal = targeting.view, targeting.unit, orders.kind == "shooting"
    this_turn = view.rules_state.this_turn
    barred = {foe for foe in targeting.foes if normal and why_not_target(view, unit, foe)}
    screened = {foe for foe in targeting.foes if normal and is_screened(view, foe)}
    engaged_with = foes_within(view, unit, engagement(view, unit))
    advanced = normal and unit.name in this_turn.advances

    def aim(model: Model, weapon: Weapon) -> Unit | None:
        for foe in _in_order(targeting, orders, model, weapon):
            if orders.forced and foe.name == orders.target:
                longest = max(each.range for each in weapons_of(view.table, model))
                if weapon.range >= targeting.gap(model, foe).value or weapon.range == longest:
                    return foe
            elif foe in barred and not (
                weapon.type == "pistol" and engaged_with and targeting.is_closest(model, foe, visible=False)
            ):
                continue
            elif (
                (foe not in screened or targeting.is_closest(model, foe))
                and targeting.reaches(model, foe, weapon.range)
                and targeting.judge(targeting.sight(model, foe))
            ):
                return foe
        return None

    thrown = False
    for model in targeting.models:
        carried = [
            w
            for w in weapons_of(view.table, model)
            if w.type != "melee" and (is_sigmar(unit) or stat(view, model, "bs"))
        ]
        carried = [weapon for weapon in carried if not advanced or weapon.type == "assault" or orders.forced]
        # X14: one grenade, or its pistols, or its other weapons.
        sets = {
            "": [w for w in carried if w.type not in ("grenade", "pistol")],
            "pistol": [w for w in carried if w.type == "pistol"],
            "grenade": [] if thrown else [w for w in carried if w.type == "grenade"][:1],
        }
        for kind in sorted(sets, key=lambda kind: kind != orders.using):
            if aimed := [(weapon, foe) for weapon in sets[kind] if (foe := aim(model, weapon))]:
                thrown |= kind == "grenade"
                for weapon, at in aimed:
                    moved_heavy = weapon.type == "heavy" and model.id in this_turn.moved
                    modifier = -1 if moved_heavy or (weapon.type == "assault" and advanced) else 0
                    doubled = weapon.type == "rapid_fire" and targeting.reaches(model, at, weapon.range / 2)
                    yield model, _attacks(targeting, model, weapon, at, weapon.shots, modifier), 2 if doubled else 1
                break


def _strikes(targeting: Targeting, orders: Orders) -> Iterator[tuple[Model, Attacks, int]]:
    """X23: each model that can fight, with an attack and how many times it makes it."""
    view, unit, models = targeting.view, targeting.unit, targeting.models
    this_turn = view.rules_state.this_turn
    declared = this_turn.declared.get(unit.name) if unit.name in this_turn.charged and not is_sigmar(unit) else None
    bases = view.board.models(unit)
    beside = gap_table(bases, bases) <= 1 + np.array([model.edge_error for model in bases]) + 1e-9
    front = {
        foe: np.array([targeting.reaches(model, foe, 1.0) for model in models])
        for foe in targeting.foes
        if not is_sigmar(unit)
    }
    for number, model in enumerate(models):
        weapons = [weapon for weapon in weapons_of(view.table, model) if weapon.type == "melee"]
        if not is_sigmar(unit):
            weapons = [
                max(
                    weapons or [_FISTS],
                    key=lambda w: (w.name == orders.using, (w.damage.mean + w.ap / 2) * (w.times * 4 + w.plus)),
                )
            ]
        for weapon in weapons if is_sigmar(unit) or stat(view, model, "ws") else ():
            for foe in _in_order(targeting, orders, model, weapon):
                near = (
                    targeting.reaches(model, foe, weapon.range)
                    if is_sigmar(unit)
                    else (front[foe] & beside[number]).any()
                )
                if (orders.forced and foe.name == orders.target) or (
                    near and (declared is None or foe.name in declared)
                ):
                    count, times = (weapon.shots, 1) if is_sigmar(unit) else (Amount(1), stat(view, model, "attacks"))
                    yield model, _attacks(targeting, model, weapon, foe, count), times
                    break
