"""For each model: what it may shoot or fight, with which weapons, and a sensible split of its attacks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np

from rules.games.crossover.amounts import Amount
from rules.games.crossover.combat.scores import Attacks
from rules.games.crossover.nearness import engagement, foes_within, model_gaps
from rules.games.crossover.profiles import Weapon, has_keyword, is_sigmar, weapons_of
from rules.games.crossover.state import CrossoverView, bonus, present, stat
from rules.play.engine.view import ids_of
from rules.play.overrides.close_calls import Call
from rules.table.board import Standing
from rules.table.description import Model, Unit
from rules.table.gaps import gap_table
from rules.table.lengths import inches
from rules.table.measures import Finding, Measure
from rules.table.sight import sight_lines
from rules.table.terrain import Terrain

Judge = Callable[[Call], bool]
_FISTS = Weapon("Close combat")
_ONE = Amount(1)
_SCREENED_BELOW = 10


@dataclass(frozen=True)
class Share:
    """Some of a unit's attacks, by their `keys`, that are made with this weapon, and at this `target` if given."""

    weapon: str
    target: str = ""
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Orders:
    """What a unit has been told to attack.

    `split` sends a weapon at another target. `using` chooses pistols, a grenade, or one melee weapon. `shares` make
    exceptions to all of these, and a later one overrules an earlier.
    """

    unit: str
    target: str
    kind: str = "shooting"
    forced: bool = False
    split: tuple[tuple[str, str], ...] = ()
    using: str = ""
    shares: tuple[Share, ...] = ()

    @cached_property
    def shared(self) -> dict[str, Share]:
        """The share that each attack belongs to, by its key."""
        return {key: share for share in self.shares for key in share.keys}

    def target_of(self, key: str, weapon: Weapon) -> str:
        """The unit that an attack goes at, if it can."""
        share = self.shared.get(key)
        return (share and share.target) or dict(self.split).get(weapon.name, self.target)


@dataclass(frozen=True)
class Attack:
    """The least that can be aimed by itself: one weapon's shots, or one blow. Its `key` outlasts a change of orders."""

    key: str
    model: Model
    weapon: Weapon
    target: Unit
    count: Amount
    modifier: int = 0


@lru_cache(maxsize=256)
def _sight(ours: tuple[Standing, ...], theirs: tuple[Standing, ...], terrain: tuple[Terrain, ...]) -> list[Finding]:
    """Whether each of ours sees any of theirs. It is kept, so a casualty costs only the views of its own unit."""
    return [line.sees for line in sight_lines(ours, [theirs], terrain)[0]]


def sight_key(model: str, foe: str) -> str:
    """The key of the call on whether a model sees a unit."""
    return f"sight:{model}:{foe}"


class Targeting:
    """The ranges and sight from one unit's models to some other units, each measured when it is first needed.

    `judge` answers each call, by the camera or by settling it.
    """

    def __init__(
        self, view: CrossoverView, unit: Unit, judge: Judge | None = None, of: Sequence[Unit] | None = None
    ) -> None:
        self.view, self.unit, self.judge = view, unit, judge or (lambda call: view.finds(call).measured)
        self.foes = [foe for foe in (view.board.enemies(unit) if of is None else of) if view.board.models(foe)]
        self.models = present(view, unit)
        self._numbers = {model.id: number for number, model in enumerate(self.models)}
        self._pieces = {foe.name: ids_of(foe) for foe in self.foes}
        self._gaps: dict[str, list[Measure]] = {}
        self._sights: dict[str, list[Finding]] = {}
        self._barred: dict[str, bool] = {}
        self._screened: dict[str, bool] = {}

    def hopeful(self) -> "Targeting":
        """The same measurements, with every open close call going the attacker's way."""
        hopeful = copy(self)
        hopeful.judge = lambda call: self.view.finds(call).possibly if call.favours else self.view.finds(call).surely
        return hopeful

    def is_barred(self, foe: Unit) -> bool:
        """Whether X13 bars all but pistols from shooting this enemy."""
        if foe.name not in self._barred:
            self._barred[foe.name] = bool(why_not_target(self.view, self.unit, foe))
        return self._barred[foe.name]

    def is_screened(self, foe: Unit) -> bool:
        if foe.name not in self._screened:
            self._screened[foe.name] = is_screened(self.view, foe)
        return self._screened[foe.name]

    def gap(self, model: Model, foe: Unit) -> Measure:
        if foe.name not in self._gaps:
            self._gaps[foe.name] = model_gaps(self.view.board.models(self.unit), self.view.board.models(foe))
        return self._gaps[foe.name][self._numbers[model.id]]

    def sight(self, model: Model, foe: Unit) -> Call:
        if foe.name not in self._sights:
            board = self.view.board
            self._sights[foe.name] = _sight(board.models(self.unit), board.models(foe), board.table.terrain)
        finding = self._sights[foe.name][self._numbers[model.id]]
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
        nearer = self._nearer(model, foe)
        return not any(not visible or self.view.finds(self.sight(model, other)).measured for other in nearer)

    def is_screened_from(self, model: Model, foe: Unit) -> bool:
        """X15: whether this is a small character, and the model sees a nearer enemy."""
        if not self.is_screened(foe):
            return False
        sights = [replace(self.sight(model, other), favours=False) for other in self._nearer(model, foe)]
        return any(self.view.finds(call).surely for call in sights) or any(map(self.judge, sights))

    def _nearer(self, model: Model, foe: Unit) -> list[Unit]:
        own = self.gap(model, foe)
        return [other for other in self.foes if self.gap(model, other).value < own.value - own.error - 1e-9]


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


def each_attack(targeting: Targeting, orders: Orders) -> Iterator[Attack]:
    """A unit's attacks under these orders.

    Each goes at its ordered target if it can, and otherwise at the nearest that it may attack.
    """
    attacks = (_strikes if orders.kind == "melee" else _shots)(targeting, orders)
    return (attack for attack in attacks if attack.count.dice or attack.count.plus > 0)


def grouped(targeting: Targeting, orders: Orders, attacks: Iterable[Attack]) -> list[Attacks]:
    """These attacks in groups that need the same rolls, with those at the ordered target first."""
    view, unit = targeting.view, targeting.unit
    found: dict[tuple[Weapon, str, int, int, int], list[Attack]] = {}
    for attack in attacks:
        weapon, model = attack.weapon, attack.model
        if is_sigmar(unit):
            skill, strength = weapon.to_hit, 0
        else:
            skill = stat(view, model, "ws" if weapon.type == "melee" else "bs")
            strength = weapon.times * stat(view, model, "strength") + weapon.plus
            strength = max(strength + bonus(view, unit, "strength"), 1)
        found.setdefault((weapon, attack.target.name, skill, attack.modifier, strength), []).append(attack)
    groups = []
    for (weapon, target, skill, modifier, strength), each in found.items():
        count = Amount(sum(a.count.plus for a in each), sum(a.count.dice for a in each), each[0].count.sides)
        models = tuple(dict.fromkeys(attack.model.id for attack in each))
        groups.append(Attacks(weapon, target, models, count, skill, modifier, strength))
    return sorted(groups, key=lambda group: group.target != orders.target)


def volley(targeting: Targeting, orders: Orders) -> list[Attacks]:
    """A unit's attacks under these orders, in groups that need the same rolls."""
    return grouped(targeting, orders, each_attack(targeting, orders))


def _in_order(targeting: Targeting, orders: Orders, model: Model, wanted: str) -> Iterator[Unit]:
    """The enemies that a model tries: the one that is wanted, and then the nearest first."""
    yield from (foe for foe in targeting.foes if foe.name == wanted)
    if orders.kind != "overwatch":
        others = [foe for foe in targeting.foes if foe.name != wanted]
        yield from sorted(others, key=lambda foe: targeting.gap(model, foe).value)


def _shots(targeting: Targeting, orders: Orders) -> Iterator[Attack]:
    """X13 and X14: the shots of each weapon that fires."""
    view, unit, normal = targeting.view, targeting.unit, orders.kind == "shooting"
    this_turn, more = view.rules_state.this_turn, bonus(view, unit, "attacks")
    engaged_with = foes_within(view, unit, engagement(view, unit))
    advanced = normal and unit.name in this_turn.advances

    def aim(model: Model, key: str, weapon: Weapon) -> Unit | None:
        for foe in _in_order(targeting, orders, model, orders.target_of(key, weapon)):
            if orders.forced and foe.name == orders.target:
                longest = max(each.range for each in weapons_of(view.table, model))
                if weapon.range >= targeting.gap(model, foe).value or weapon.range == longest:
                    return foe
            elif (
                normal
                and targeting.is_barred(foe)
                and not (weapon.type == "pistol" and engaged_with and targeting.is_closest(model, foe, visible=False))
            ):
                continue
            elif (
                targeting.reaches(model, foe, weapon.range)
                and not (normal and targeting.is_screened_from(model, foe))
                and targeting.judge(targeting.sight(model, foe))
            ):
                return foe
        return None

    thrown = False
    for model in targeting.models:
        carried = [
            (f"{model.id}/{number}", w)
            for number, w in enumerate(weapons_of(view.table, model))
            if w.type != "melee" and (is_sigmar(unit) or stat(view, model, "bs"))
        ]
        carried = [(key, w) for key, w in carried if not advanced or w.type == "assault" or orders.forced]
        # X14: one grenade, or its pistols, or its other weapons.
        sets = {
            "": [(key, w) for key, w in carried if w.type not in ("grenade", "pistol")],
            "pistol": [(key, w) for key, w in carried if w.type == "pistol"],
            "grenade": [] if thrown else [(key, w) for key, w in carried if w.type == "grenade"][:1],
        }
        for kind in sorted(sets, key=lambda kind: kind != orders.using):
            if aimed := [(key, weapon, foe) for key, weapon in sets[kind] if (foe := aim(model, key, weapon))]:
                thrown |= kind == "grenade"
                for key, weapon, at in aimed:
                    moved_heavy = weapon.type == "heavy" and model.id in this_turn.moved
                    modifier = -1 if moved_heavy or (weapon.type == "assault" and advanced) else 0
                    doubled = weapon.type == "rapid_fire" and targeting.reaches(model, at, weapon.range / 2)
                    yield Attack(key, model, weapon, at, weapon.shots.times(2 if doubled else 1, more), modifier)
                break


def melee_weapons(view: CrossoverView, model: Model) -> list[Weapon]:
    return [weapon for weapon in weapons_of(view.table, model) if weapon.type == "melee"]


def _blows(view: CrossoverView, unit: Unit, model: Model, orders: Orders) -> Iterator[tuple[str, Weapon, Amount]]:
    """X23: each blow's key, weapon and number of attacks, which is 1 unless it is rolled for.

    A Sigmar model uses all its weapons. A 40,000 model uses its strongest, unless it is told otherwise.
    """
    weapons, more = melee_weapons(view, model), bonus(view, unit, "attacks")
    if is_sigmar(unit):
        for number, weapon in enumerate(weapons):
            count = weapon.shots.times(1, more)
            for n, each in enumerate([count] if count.dice else [_ONE] * count.plus):
                yield f"{model.id}/{number}/{n}", weapon, each
    elif stat(view, model, "ws"):
        usual = max(
            weapons or [_FISTS],
            key=lambda w: (w.name == orders.using, (w.damage.mean + w.ap / 2) * (w.times * 4 + w.plus)),
        )
        for n in range(stat(view, model, "attacks") + more):
            share = orders.shared.get(key := f"{model.id}/{n}")
            yield key, next((w for w in weapons if share and w.name == share.weapon), usual), _ONE


def _strikes(targeting: Targeting, orders: Orders) -> Iterator[Attack]:
    """X23: the blows of each model that can fight."""
    view, unit, models = targeting.view, targeting.unit, targeting.models
    this_turn = view.rules_state.this_turn
    declared = this_turn.declared.get(unit.name) if unit.name in this_turn.charged and not is_sigmar(unit) else None
    bases = view.board.models(unit)
    beside = gap_table(bases, bases) <= 1 + np.array([model.edge_error for model in bases]) + 1e-9
    in_two_ranks = {
        foe.name: (beside & np.array([targeting.reaches(model, foe, 1.0) for model in models], bool)).any(axis=1)
        for foe in targeting.foes
        if not is_sigmar(unit)
    }

    @cache
    def aim(number: int, reach: float, wanted: str) -> Unit | None:
        for foe in _in_order(targeting, orders, models[number], wanted):
            near = targeting.reaches(models[number], foe, reach) if is_sigmar(unit) else in_two_ranks[foe.name][number]
            if (orders.forced and foe.name == orders.target) or (near and (declared is None or foe.name in declared)):
                return foe
        return None

    for number, model in enumerate(models):
        for key, weapon, count in _blows(view, unit, model, orders):
            if target := aim(number, weapon.range, orders.target_of(key, weapon)):
                yield Attack(key, model, weapon, target, count)
