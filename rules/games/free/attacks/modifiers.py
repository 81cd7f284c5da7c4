"""Which of an attack's modifiers are ticked, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from rules.games.free.attacks.profiles import Profiles
from rules.games.free.attacks.reach import Reach
from rules.games.free.order.activations import activation_of
from rules.games.free.order.actors import actor_of
from rules.games.free.order.conditions import condition_count
from rules.games.free.trails import moves
from rules.table.measures import Finding, at_least
from rules.table.rule_set.amounts import Amount, read_amount
from rules.table.rule_set.attack import Modifier
from rules.table.words import plain

# What the number after a keyword can set.
_SIZED = ("extra_hits", "dice", "critical", "damage", "extra_damage", "hits_times", "worsens_next", "ignore")


@dataclass(frozen=True)
class Tick:
    """A modifier as it stands in one attack, under the `key` that a tick by hand is kept by.

    It may rest on a keyword that its weapon or target lacks, or be barred by one that the weapon has. A `doubt` is for
    the players to check. If the keyword has dice after it, its extra hits are an `extra_roll`.
    """

    modifier: Modifier
    key: str
    is_on: bool
    lacks_keyword: bool
    doubt: str = ""
    extra_roll: Amount | None = None
    is_barred: bool = False

    @property
    def is_unlikely(self) -> bool:
        return self.lacks_keyword and not self.is_on

    @property
    def is_lasting(self) -> bool:
        """Whether a tick by hand holds for later attacks. What the table decides is measured afresh each time."""
        return not self.is_barred and (self.lacks_keyword or not self.modifier.is_measured)

    @property
    def name(self) -> str:
        return self.modifier.name

    def is_for(self, step: str | None) -> bool:
        return self.is_on and plain(self.modifier.step or "") == plain(step or "")


def ticks_of(profiles: Profiles, reach: Reach, for_now: Mapping[str, bool]) -> Iterator[Tick]:
    """The modifiers that suit this weapon. The players' word `for_now` outranks what they said in earlier attacks."""
    for modifier in profiles.attack.modifiers:
        if modifier.only == ("melee" if profiles.range else "ranged"):
            continue
        if modifier.versus and modifier.keyword:
            # What kind of unit the target is holds for every weapon.
            for kind, size in profiles.kinds_after(modifier.keyword).items():
                key = profiles.key("target", f"{modifier.name}: {kind}")
                tick = _tick(profiles, reach, for_now, modifier, key, size, profiles.keyword(kind, True) is not None)
                yield replace(tick, modifier=tick.modifier.model_copy(update={"name": f"{tick.name} against {kind}"}))
        elif modifier.versus:
            key = profiles.key("weapon", f"{profiles.target.name}\n{modifier.name}")
            yield replace(_tick(profiles, reach, for_now, modifier, key, None, False), lacks_keyword=True)
        else:
            key = profiles.key("target" if modifier.of == "target" else "weapon", modifier.name)
            after = profiles.keyword(modifier.keyword, modifier.of == "target") if modifier.keyword else None
            yield _tick(profiles, reach, for_now, modifier, key, after, after is not None)


def _tick(
    profiles: Profiles,
    reach: Reach,
    for_now: Mapping[str, bool],
    modifier: Modifier,
    key: str,
    size: str | None,
    is_listed: bool,
) -> Tick:
    """`size` is what follows the modifier's keyword. Until the players say, it applies if that `is_listed`."""
    said = profiles.view.rules_state.habits.ticked.get(key)
    measured = list(_measured(profiles, reach, modifier))
    applies = at_least(len(measured), measured)
    if modifier.keyword or modifier.versus or not measured:
        applies &= Finding(is_listed if said is None else said)
    is_barred = any(profiles.keyword(word) is not None for word in modifier.unless)
    applies &= Finding(not is_barred)
    doubt = "" if applies.sure or key in for_now else f"Check {modifier.name}: too close to call."
    extra_roll = None
    if size and size.isdecimal():
        modifier = _sized(modifier, min(int(size), 20))
    elif size and modifier.extra_hits and (amount := read_amount(size)) and amount.most <= 20:
        extra_roll = amount
        modifier = modifier.model_copy(update={"extra_hits": 0, "name": f"{modifier.name} {amount}"})
    elif size:
        doubt = f"{modifier.name} {size} is not rolled: the rule set's fixed number is used."
    if modifier.condition and modifier.each:
        modifier = modifier.model_copy(update={"add": modifier.add * max(_condition(profiles, modifier), 1)})
    if modifier.per_models:
        modifier = modifier.model_copy(update={"dice": modifier.dice * (profiles.target_size // modifier.per_models)})
    lacks_keyword = bool(modifier.keyword) and size is None
    return Tick(modifier, key, for_now.get(key, applies.measured), lacks_keyword, doubt, extra_roll, is_barred)


def nearness(profiles: Profiles, modifier: Modifier) -> float | None:
    """The distance within which a modifier applies, if it has one."""
    return (profiles.range or 0.0) / 2 if modifier.half_range else modifier.within


def _measured(profiles: Profiles, reach: Reach, modifier: Modifier) -> Iterator[Finding]:
    if (near := nearness(profiles, modifier)) is not None:
        yield at_least(1, reach.within(near).values())
    if modifier.beyond:
        yield ~reach.gap.within(modifier.beyond) if reach.gap else Finding(False)
    if modifier.moved:
        yield Finding(bool(moves(profiles.view, profiles.target if modifier.of == "target" else profiles.unit)))
    if modifier.condition:
        yield Finding(_condition(profiles, modifier) > 0)


def _condition(profiles: Profiles, modifier: Modifier) -> int:
    """How many of the condition the unit has. The order that it was given this round counts as one."""
    view, unit, name = profiles.view, profiles.target if modifier.of == "target" else profiles.unit, modifier.condition
    go = activation_of(view, actor_of(view, unit))
    return condition_count(view, unit, name or "") or int(bool(go and plain(go.order) == plain(name or "")))


def _sized(modifier: Modifier, size: int) -> Modifier:
    sizes = {key: size if own > 0 else -size for key in _SIZED if (own := getattr(modifier, key))}
    name = f"{modifier.name} {size}{'+' if modifier.critical or modifier.ignore else ''}"
    return modifier.model_copy(update=sizes | {"name": name.replace("+ ", "+")})
